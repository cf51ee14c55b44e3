"""The Poincaré section of the planar, circular restricted problem: (x, x′) whenever y rises through 0.

All orbits in one section have the same Jacobi constant, so a point of it fixes y′ and with that the whole orbit.
"""

import contextlib
import math
from collections.abc import Callable

import numpy as np

from ..errors import BadInput, RunStopped
from ..kernel import Array
from ..simulation import Simulation
from ..state import State
from ..table import argument
from .frames import frame_of, pair_weights
from .restricted import TEST_BODY, checked_mu, jacobi_constant, pair_at, restricted_problem
from .work import SLICE_SECONDS, Work

CROSSINGS = 200
TIME_PER_CROSSING = 30.0  # at most, on average. A tadpole never crosses
STEPS_PER_CROSSING = 5000
ESCAPED = 10.0
DRIFT = 1e-5  # in C. A point that is farther off belongs to another section


def start_at(mu: float, jacobi: float, x: float, rate: float) -> tuple[float, float, float, float]:
    """(x, y, x′, y′) for a point of the section."""
    x, rate, jacobi = argument("point", [x, rate, jacobi]).vector("point", [3])
    speed2 = jacobi_constant(checked_mu(mu), np.array([[x], [0.0]])).item() - jacobi - rate * rate
    if not 0 < speed2 < 1e12:
        raise BadInput(f"no orbit with C = {jacobi:.6g} crosses at x = {x:.4g} with x′ = {rate:.4g}")
    return x, 0.0, rate, math.sqrt(speed2)


def crossings(mu: float, anomalies: Array, places: Array, rates: Array) -> Array:
    """(x, x′, C) of each crossing, as (3, n), on a path given as (2, steps). Cubics join the steps."""
    before = np.flatnonzero((places[1, :-1] < 0) & (places[1, 1:] >= 0))
    if not len(before):
        return np.zeros((3, 0))
    h = anomalies[before + 1] - anomalies[before]
    ends = [np.vstack([places[:, k], rates[:, k]]) for k in (before, before + 1)]
    (start, end), (out, back) = ends, (h * _slopes(mu, each) for each in ends)
    square, cube = 3 * (end - start) - 2 * out - back, 2 * (start - end) + out + back
    share = start[1] / (start[1] - end[1])
    for _ in range(5):  # Newton's method
        point = start + share * (out + share * (square + share * cube))
        share = np.clip(share - point[1] / (out[1] + share * (2 * square[1] + 3 * share * cube[1])), 0, 1)
    return np.array([point[0], point[2], jacobi_constant(mu, point[:2], point[2:])])


def _slopes(mu: float, point: Array) -> Array:
    """The equations of motion, for (x, y, x′, y′)."""
    x, y, u, v = point
    first, second = (1 - mu) / np.hypot(x + mu, y) ** 3, mu / np.hypot(x - 1 + mu, y) ** 3
    return np.array([u, v, x + 2 * v - first * (x + mu) - second * (x - 1 + mu), y - 2 * u - (first + second) * y])


class Cutter:
    """Finds where one body of a run crosses the section of a circular pair. Bodies are given by their places."""

    def __init__(self, state: State, first: int, second: int, body: int) -> None:
        self._bodies, self._body, self._weights = state.bodies, body, pair_weights(state.mass, first, second)
        pair = pair_at(state, first, second)
        self._mu, self._turning = pair.mu, pair.frame.turning.item()
        self._last = self._path(state.time[None], state.position[None], state.velocity[None])
        self._jacobi = jacobi_constant(self._mu, self._last[1:3], self._last[3:]).item()

    @property
    def escaped(self) -> bool:
        return math.hypot(*self._last[1:3, 0]) > ESCAPED

    def fits(self, state: State) -> bool:
        return state.bodies == self._bodies

    def cut(self, times: Array, position: Array, velocity: Array) -> Array:
        """(x, x′) as (2, n), from the next waypoints of the run. Those too far apart to join give none."""
        path = np.hstack([self._last, self._path(times, position, velocity)])
        self._last = path[:, -1:]
        with np.errstate(all="ignore"):
            points = crossings(self._mu, path[0], path[1:3], path[3:])
        return points[:2, (abs(points[2] - self._jacobi) < DRIFT) & (abs(points[0]) < ESCAPED)]

    def _path(self, times: Array, position: Array, velocity: Array) -> Array:
        """Rows of the anomaly, x, y, x′ and y′."""
        frame, (r, v) = (
            frame_of(position, velocity, *self._weights),
            (x[..., [self._body]] for x in (position, velocity)),
        )
        seen = frame.places(r), frame.rates(r, v) / self._turning
        return np.vstack([times * self._turning, *(vectors[:, :2, 0].T for vectors in seen)])


def checked_start(mu: float, start: tuple[float, ...]) -> tuple[float, ...]:
    """Raises `BadInput` now for a start that `section` would refuse."""
    Simulation(restricted_problem(mu, 0.0, start))
    return start


def section(
    mu: float, start: tuple[float, ...], count: int = CROSSINGS, found: Callable[[Array], object] = lambda points: None
) -> Work[Array]:
    """Up to `count` points (x, x′) of the orbit from (x, y, x′, y′), as (2, n). `found` gets them as they come.

    There are fewer if the body escapes, hits one of the pair or seldom crosses.
    """
    count = argument("count", count).whole("count", least=1, most=100_000)
    simulation, until = Simulation(restricted_problem(mu, 0.0, start)), count * TIME_PER_CROSSING
    cutter = Cutter(simulation.state, *map(simulation.place_of, ("Primary", "Secondary", TEST_BODY)))
    batches, total = [np.zeros((2, 0))], 0

    def watch(_: State, times: Array, position: Array, velocity: Array) -> None:
        nonlocal total
        batches.append(cutter.cut(times, position, velocity)[:, : count - total])
        total += batches[-1].shape[1]
        found(batches[-1])

    with contextlib.suppress(RunStopped):
        while total < count and not cutter.escaped and simulation.steps < count * STEPS_PER_CROSSING:
            if simulation.advance_towards(until, SLICE_SECONDS, watch, every_step=True):
                break
            yield max(total / count, simulation.time / until)
    return np.hstack(batches)
