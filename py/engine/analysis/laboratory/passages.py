"""Finds the closest approach of a run, and its first return to the start. Both usually fall between two steps."""

import math
from collections.abc import Callable

import numpy as np

from ...kernel import Array
from .gauges import Pairs
from .world import Samples, World, inner, joined, length

NEAR = 0.3  # of the world's size: a return brings every body at least this close to its start
FRACTIONS = np.linspace(0, 1, 33)
ZOOMS = 7


def between(times: Array, x: Array, v: Array, at: Array) -> tuple[Array, Array]:
    """Positions and velocities on the cubic through two steps, at the times `at`."""
    h = times[1] - times[0]
    s = ((at - times[0]) / h).reshape(-1, *[1] * (x.ndim - 1))
    chord = (x[1] - x[0]) / h
    bend, twist = 3 * chord - 2 * v[0] - v[1], v[0] + v[1] - 2 * chord
    return x[0] + h * s * (v[0] + s * (bend + s * twist)), v[0] + s * (2 * bend + 3 * s * twist)


class Passages:
    """Listens to a racer. Each result is NaN until there is one. The closest approach needs a small world."""

    def __init__(self, world: World) -> None:
        self.world, self._before = world, world.start
        self.closest_approach = self.return_time = math.nan
        self._pairs = Pairs(world) if world.is_small and not world.is_oscillator else None
        self._x, self._v = world.centred(world.positions), world.centred(world.velocities)
        # Bodies that start at rest return when their velocities do.
        self._a = np.zeros_like(self._x) if self._v.any() else world.centred(world.acceleration(world.positions))

    def take(self, samples: Samples) -> None:
        samples, self._before = joined([self._before, samples]), samples.part(slice(-1, None))
        with np.errstate(all="ignore"):
            if self._pairs:
                self._find_closest(samples, self._pairs)
            if math.isnan(self.return_time):
                self._find_return(samples)

    def _find_closest(self, samples: Samples, pairs: Pairs) -> None:
        r, v = pairs.between(samples.positions), pairs.between(samples.velocities)
        distances, closing = length(r), inner(r, v)
        found = [self.closest_approach, np.fmin.reduce(distances, axis=None)]
        turns = (closing[:-1] < 0) & (closing[1:] >= 0) & (distances[1:] < 1.5 * np.fmin(*found))
        for step, pair in np.argwhere(turns):
            two = samples.times[step : step + 2], r[step : step + 2, pair], v[step : step + 2, pair]
            found.append(float(length(_crossing(inner, *two)[1])))
        self.closest_approach = float(np.fmin.reduce(found))

    def _ahead(self, x: Array, v: Array) -> Array:
        """Negative just before the start, and positive just after."""
        return (inner(x - self._x, self._v) + inner(v, self._a)).sum(axis=-1)

    def _find_return(self, samples: Samples) -> None:
        x, v = self.world.centred(samples.positions), self.world.centred(samples.velocities)
        ahead = self._ahead(x, v)
        for step in np.flatnonzero((ahead[:-1] < 0) & (ahead[1:] >= 0) & (samples.times[:-1] > self.world.time)):
            time, place = _crossing(self._ahead, samples.times[step : step + 2], x[step : step + 2], v[step : step + 2])
            if length(place - self._x).max() < NEAR * self.world.size:
                self.return_time = time - self.world.time
                return


def _crossing(rising: Callable[[Array, Array], Array], times: Array, x: Array, v: Array) -> tuple[float, Array]:
    """The time and position between two steps at which a function of position and velocity passes 0."""
    low, high = times
    for _ in range(ZOOMS):
        at = low + (high - low) * FRACTIONS
        places, motions = between(times, x, v, at)
        above = 1 + int(np.append(rising(places, motions)[1:-1] >= 0, True).argmax())
        low, high = at[above - 1], at[above]
    return float(high), places[above]
