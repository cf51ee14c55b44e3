"""Where the bodies have been: for each a ring of knots, which the painter joins with curves.

A knot holds the time, the bend of the path so far, and the position and velocity relative to the body's anchor. One is
kept whenever the path has bent enough, so a fast moon and a slow planet are drawn equally well.
"""

import numpy as np
from numpy.typing import NDArray

from ..engine.kernel import Array

KNOT = 8
BEND_PER_KNOT = 0.14  # radians
KNOTS_PER_LIFE = 40  # on a straight path
GAP = 1e3  # a bend so large that the painter ends the trail there


class Trails:
    def __init__(self, bodies: int, life: float) -> None:
        self.life = life
        winding = bodies <= 4 and life < np.inf  # a periodic orbit or a horseshoe has many loops to show
        self.knots = np.empty((bodies, 1024 if winding else 128 if bodies <= 200 else 24, KNOT))
        self.newest = np.zeros(bodies)
        self._last = np.zeros((KNOT, bodies))  # the latest waypoint, whether it was kept or not
        self.clear()

    @property
    def longest_bend(self) -> float:
        return BEND_PER_KNOT * (self.knots.shape[1] - KNOTS_PER_LIFE * (self.knots.shape[1] > KNOTS_PER_LIFE) - 2)

    @property
    def latest(self) -> Array:
        """The last waypoint, as (bodies, KNOT)."""
        return self._last.T

    @property
    def is_full(self) -> bool:
        """Whether the first body's ring could soon overwrite its oldest knot."""
        return bool(np.isnan(self.knots[0, :, 0]).sum() < 32)

    def clear(self) -> None:
        self.knots[...] = np.nan
        self.time = -np.inf

    def keep(self, places: NDArray[np.intp]) -> None:
        """After a merger: the new cast's bodies had these places."""
        self.knots, self.newest, self._last = self.knots[places], self.newest[places], self._last[:, places]

    def forget(self, bodies: NDArray[np.bool_]) -> None:
        self.knots[bodies] = np.nan
        self._last[2:, bodies] = np.nan

    def add(self, times: Array, position: Array, velocity: Array, sparse: bool) -> None:
        """Waypoints as (rows), and (rows, dim, bodies) twice. If `sparse`, whole orbits may lie between them."""
        later = times > self.time
        if not later.all():
            times, position, velocity = times[later], position[later], velocity[later]
        if not len(times):
            return
        rows, dim, bodies = position.shape
        path = np.zeros((rows + 1, KNOT, bodies))
        path[0] = self._last if np.isfinite(self.time) else np.nan
        path[1:, 0], path[1:, 2 : 2 + dim], path[1:, 5 : 5 + dim] = times[:, None], position, velocity
        bend = self._bends(path[:-1], path[1:], sparse)
        path[0, 1] = self._last[1]
        path[1:, 1] = path[0, 1] + np.cumsum(bend, axis=0)
        due = np.floor(path[:, 1] / BEND_PER_KNOT) + np.floor(path[:, 0] * (KNOTS_PER_LIFE / self.life))
        kept = due[1:] != due[:-1]
        slots = (self.newest + np.cumsum(kept, axis=0)) % self.knots.shape[1]
        row, body = np.nonzero(kept)
        self.knots[body, slots[row, body].astype(np.intp)] = path[row + 1, :, body]
        self.newest, self._last, self.time = slots[-1].copy(), path[-1], float(times[-1])

    def tips(self, time: float, position: Array, velocity: Array) -> Array:
        """Knots for the bodies as they are now, (bodies, KNOT)."""
        tip = np.empty_like(self._last)
        tip[0], tip[2:5], tip[5:] = time, position, velocity
        tip[1] = self._last[1] + self._bends(self._last[None], tip[None], sparse=False)[0]
        return np.ascontiguousarray(tip.T)

    @staticmethod
    def _bends(before: Array, after: Array, sparse: bool) -> Array:
        change = after - before
        speeds = _length(before[:, 5:]) + _length(after[:, 5:])
        bend = 2 * _length(change[:, 5:]) / (speeds + 1e-300)
        if sparse:
            bend[change[:, 0] * speeds > 2.2 * _length(change[:, 2:5])] = GAP  # it went much farther than the chord
        return np.where(np.isnan(bend), GAP, bend)


def _length(vectors: Array) -> Array:
    return np.sqrt((vectors * vectors).sum(axis=1))
