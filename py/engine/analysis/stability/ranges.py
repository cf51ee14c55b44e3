"""The values along one axis of a sweep: a number, a list, or a range written FIRST:LAST:COUNT."""

import math
from collections.abc import Iterable
from numbers import Real
from typing import NamedTuple

import numpy as np

from ...errors import BadInput
from ...table import LARGEST

Values = str | float | Iterable[float]

MOST_VALUES = 2000


class Bounds(NamedTuple):
    least: float = -LARGEST
    most: float = LARGEST

    def check(self, name: str, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, Real):
            raise BadInput(f"{name} must be a number, not {repr(value)[:40]}")
        if not self.least <= float(value) <= self.most:
            raise BadInput(f"{name} must be from {self.least:,.10g} to {self.most:,.10g}, not {float(value):.10g}")
        return float(value) + 0.0

    def check_whole(self, name: str, value: object) -> int:
        if (number := self.check(name, value)) != int(number):
            raise BadInput(f"{name} must be a whole number from {self.least:,.0f} to {self.most:,.0f}, not {number:g}")
        return int(number)


def axis(name: str, values: Values, bounds: Bounds) -> list[float]:
    """In rising order, each once."""
    listed = _parsed(name, values, bounds) if isinstance(values, str) else values
    numbers = sorted({bounds.check(name, value) for value in (listed if isinstance(listed, Iterable) else [listed])})
    if not 1 <= len(numbers) <= MOST_VALUES:
        raise BadInput(f"{name} must have from 1 to {MOST_VALUES:,} values, not {len(numbers):,}")
    return numbers


def _parsed(name: str, text: str, bounds: Bounds) -> list[float]:
    try:
        numbers = [float(part) for part in text.replace("−", "-").split(":")]
    except ValueError:
        numbers = []
    if len(numbers) == 1:
        return numbers
    if len(numbers) != 3:
        raise BadInput(f"{name} must be a number or a range FIRST:LAST:COUNT, such as 0.1:0.5:5, not {text[:40]!r}")
    first, last = (bounds.check(name, end) for end in numbers[:2])
    count = Bounds(2, MOST_VALUES).check_whole(f"the COUNT in FIRST:LAST:COUNT of {name}", numbers[2])
    if first == last:
        return [first]
    decimals = 9 - math.floor(math.log10(abs(last - first)))  # 0.3, not 0.30000000000000004
    return [first, *(round(value, decimals) for value in np.linspace(first, last, count)[1:-1].tolist()), last]


def edges(values: list[float]) -> list[float]:
    """Of the cells of a picture, which have the values in their middles."""
    if len(values) == 1:
        return [values[0] - (half := 0.05 * abs(values[0]) or 0.05), values[0] + half]
    middles = ((np.array(values[:-1]) + values[1:]) / 2).tolist()
    return [2 * values[0] - middles[0], *middles, 2 * values[-1] - middles[-1]]
