"""The latest part of the orbits under a student's force law, which the worker computes a little ahead of the clock."""

import numpy as np

from ...engine.analysis.laboratory.passages import between
from ...engine.analysis.laboratory.world import Samples, World, joined
from ..marks import Dots, Line, Mark, polyline

MOST_POINTS, FEWEST_STEPS = 12_000, 8  # behind the clock: of all bodies together, and of each
SERIES = 2


def samples_from(message: list[list[float] | int]) -> Samples:
    """As a worker sends them."""
    times, positions, velocities, evaluations = map(np.array, message)
    return Samples(times, positions, velocities, int(evaluations))


class Paths:
    def __init__(self, world: World) -> None:
        self._samples, self._moving, self._named = world.start, world.mobile, world.body
        self._most = max(FEWEST_STEPS, MOST_POINTS // len(world.masses))

    @property
    def last(self) -> float:
        return float(self._samples.times[-1])

    def is_full(self, now: float) -> bool:
        """Of steps that the clock has yet to reach."""
        return len(self._samples.times) - int(np.searchsorted(self._samples.times, now)) > self._most

    def add(self, samples: Samples, now: float) -> None:
        both = joined([self._samples, samples])
        self._samples = both.part(slice(max(0, int(np.searchsorted(both.times, now)) - self._most), None))

    def marks(self, now: float) -> list[Mark]:
        times, x, v, _ = self._samples
        count = max(1, int(np.searchsorted(times, now, "right")))
        head = x[count - 1]
        if count < len(times):
            around = slice(count - 1, count + 1)
            head = between(times[around], x[around], v[around], np.array([max(now, times[count - 1])]))[0][0]
        path = polyline(np.concatenate([x[:count], head[None]])[:, self._moving])
        return [
            Line(path, SERIES, width=1.2, opacity=0.75, dashed=False),
            Dots(head[self._moving].T, SERIES, radius=4),
            Dots(head[self._named, :, None], SERIES, radius=7, hollow=True, name="Your law"),
        ]
