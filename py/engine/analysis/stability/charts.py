"""What a picture of a sweep shows, whoever draws it: the page or the command line."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...exports import unit_names
from ...kernel import Array
from ..chaos import Verdict
from . import knobs
from .ensembles import STARTS
from .maps import BinarySweep, Fate
from .regression import holman_wiegert
from .setups import CANNOT_START, SetupSweep
from .survival import SURVIVED, UNRESOLVED
from .sweep import Cell, Outcome, Results

SHADES = 6  # of a cell that does not last. 0 is the mildest
LASTS, BREAKS_UP, NO_RESULT, WAITING = range(SHADES, SHADES + 4)
CURVE_POINTS = 41
LABELS = {"mu": "Mass ratio μ", "eccentricity": "Eccentricity of the binary", "radius": "Radius of the planet’s orbit"}


class Ramp(NamedTuple):
    """Shades on a logarithmic scale."""

    label: str
    mildest: float
    worst: float

    def shade(self, value: float) -> int:
        share = math.log(max(value, 1e-300) / self.mildest) / math.log(self.worst / self.mildest)
        return min(max(int(SHADES * share), 0), SHADES - 1)


class Boundary(NamedTuple):
    """The critical radius. NaN stands where a curve has no value."""

    measured: Array  # in each column
    x: Array  # of the curves
    fitted: Array
    error: Array
    published: Array


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    xs: list[float]
    y_label: str
    ys: list[float]
    cell: Callable[[float, float], Cell]  # at x and y
    look: Callable[[Outcome], int]
    describe: Callable[[Outcome], str]
    ramp: Ramp
    key: dict[int, str]  # of the looks that are no shade
    boundary: Callable[[Results], Boundary] | None = None

    def looks(self, done: Results) -> NDArray[np.intp]:
        """(xs, ys)"""
        outcomes = ([done.get(self.cell(x, y)) for y in self.ys] for x in self.xs)
        return np.array([[self.look(each) if each else WAITING for each in column] for column in outcomes])


def binary_charts(sweep: BinarySweep) -> list[Chart]:
    """One over μ if only that varies, or else one over the eccentricity for each μ."""
    if len(sweep.mus) > 1 and len(sweep.eccentricities) == 1:
        e = sweep.eccentricities[0]
        return [_binary_chart(sweep, f"e = {e:g}", "mu", sweep.mus, lambda mu: (mu, e))]

    def at(mu: float) -> Chart:
        return _binary_chart(sweep, f"μ = {mu:g}", "eccentricity", sweep.eccentricities, lambda e: (mu, e))

    return [at(mu) for mu in sweep.mus]


def _binary_chart(
    sweep: BinarySweep, fixed: str, across: str, xs: list[float], binary: Callable[[float], tuple[float, float]]
) -> Chart:
    ramp = Ramp("First loss, in periods", sweep.periods, min(1.0, sweep.periods / 10))

    def describe(outcome: Outcome) -> str:
        fate = Fate._make(outcome)
        if fate.shortest_life is None:
            return f"all {len(STARTS)} planets survive"
        return (
            f"{fate.survivors} of {len(STARTS)} survive, and the first is lost after {fate.shortest_life:.4g} periods"
        )

    def boundary(done: Results) -> Boundary:
        radii, fit, x = sweep.critical_radii(done), sweep.fit(done), np.linspace(xs[0], xs[-1], CURVE_POINTS)
        measured = np.array([radii[binary(each)] for each in xs], dtype=float)
        binaries, known = [binary(each) for each in x.tolist()], np.array(xs)[np.isfinite(measured)]
        curve = np.full((2, len(x)), np.nan)
        if fit and len(known):  # a polynomial says nothing beyond its data
            curve = np.where((x >= known[0]) & (x <= known[-1]), fit.at(*np.transpose(binaries)), np.nan)
        published = np.array([holman_wiegert(sweep.kind, *each) for each in binaries], dtype=float)
        return Boundary(measured, x, curve[0], curve[1], published)

    return Chart(
        f"{sweep.kind.upper()}-type, {fixed}, {sweep.periods:,} periods",
        *(LABELS[across], xs, LABELS["radius"], sweep.radii),
        cell=lambda x, radius: (*binary(x), radius),
        look=lambda outcome: LASTS if outcome[1] is None else ramp.shade(outcome[1]),
        describe=describe,
        ramp=ramp,
        key={LASTS: f"All {len(STARTS)} survive"},
        boundary=boundary,
    )


def setup_chart(sweep: SetupSweep) -> Chart:
    scenario, duration = sweep.start.scenario, sweep.duration
    units = unit_names(scenario.units)
    if sweep.measure == "survival":
        ramp, key = Ramp(f"Survival time ({units['time']})", duration, duration / 100), {LASTS: "Survives"}
    else:
        ramp = Ramp(f"Exponent (1/{units['time']})", 10 / duration, 100 / duration)
        key = {LASTS: "No chaos seen", BREAKS_UP: "Breaks up"}

    def look(outcome: Outcome) -> int:
        value, words, _ = outcome
        if words in (SURVIVED, Verdict.REGULAR):
            return LASTS
        return NO_RESULT if words in (UNRESOLVED, CANNOT_START) else BREAKS_UP if value is None else ramp.shade(value)

    def describe(outcome: Outcome) -> str:
        value, words, _ = outcome
        if value is None or words == SURVIVED:
            return words
        if sweep.measure == "survival":
            return f"{words} after {value:.4g} {units['time']}"
        return f"{words}, λ = {value:.3g} per {units['time']}"

    return Chart(
        f"{scenario.title[:60] or 'This setup'}, for {duration:,.6g} {units['time']}",
        *(knobs.label(sweep.x, units), sweep.xs, knobs.label(sweep.y, units), sweep.ys),
        cell=lambda x, y: (x, y),
        look=look,
        describe=describe,
        ramp=ramp,
        key=key | {NO_RESULT: "Unresolved"},
    )
