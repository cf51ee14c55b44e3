"""What a check is, and the comparisons that it reports. NaN passes none of them."""

import math
from collections.abc import Callable
from typing import NamedTuple, SupportsFloat

from ..work import Work

REFERENCE = "a separate reference computation with the same method"


class Result(NamedTuple):
    quantity: str
    expected: str
    measured: str
    tolerance: str
    passed: bool


Results = Work[list[Result]]


class Check(NamedTuple):
    title: str
    source: str
    run: Callable[[], Results]


def near(
    quantity: str, measured: SupportsFloat, expected: float, within: float = 0.0, *, percent: float = 0.0
) -> Result:
    value, margin = float(measured), within + abs(expected) * percent / 100
    digits = 2 + math.ceil(math.log10(max(abs(expected) / margin, 100))) if margin else 10  # enough to show a miss
    tolerance = f"± {percent:g}%" if percent else f"± {within:g}" if within else "exact"
    return Result(quantity, f"{expected:.{digits}g}", f"{value:.{digits}g}", tolerance, abs(value - expected) <= margin)


def below(quantity: str, measured: SupportsFloat, limit: float) -> Result:
    """For an error, which would ideally be 0."""
    return Result(quantity, "0", f"{float(measured):.3g}", f"< {limit:g}", abs(float(measured)) < limit)


def about(quantity: str, measured: SupportsFloat, expected: float, factor: float) -> Result:
    passed = expected / factor <= float(measured) <= expected * factor
    return Result(quantity, f"{expected:g}", f"{float(measured):.3g}", f"factor {factor:g}", passed)
