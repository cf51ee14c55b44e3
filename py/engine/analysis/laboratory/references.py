"""Where the bodies should be: on the exact path where one is known, or else where a converged run puts them."""

import math
from collections.abc import Iterator

import numpy as np

from ...elements import to_elements, to_state_after
from ...errors import RunStopped
from ...kernel import Array
from ...portable import stumpff
from ...settings import Method
from ...table import LARGEST
from ...vectors import cross
from ..work import run_to
from .world import World, length

ETAS = 0.02, 0.04  # of the reference run, and of the run that checks it
AGREEMENT = 1e-6  # of the world's size
STRAIGHT = 1e-9  # an orbit with a pericentre under this part of its start has no usable plane


class Exact:
    """Gives positions at any times."""

    title: str

    def positions(self, times: Array) -> Array:
        """(times, bodies, 3)"""
        raise NotImplementedError


class Harmonic(Exact):
    title = "the exact oscillation"

    def __init__(self, world: World) -> None:
        self.world = world

    def positions(self, times: Array) -> Array:
        world, elapsed = self.world, (times - self.world.time)[:, None, None]
        r, v, phase = world.centred(world.positions), world.centred(world.velocities), elapsed / world.time_scale
        centre = world.positions[world.centre] + elapsed * world.velocities[world.centre]
        return centre + np.where(world.mobile[:, None], r * np.cos(phase) + v * world.time_scale * np.sin(phase), r)


class Kepler(Exact):
    title = "the exact Kepler orbit"

    def __init__(self, world: World) -> None:
        self.world = world
        self.elements = to_elements(world.pull, world.relative(world.positions), world.relative(world.velocities))

    def _time_since_pericentre(self) -> float:
        """Kepler's equation in the universal anomaly χ, which holds for every conic."""
        q, e = float(self.elements.q), float(self.elements.e)
        half = math.tan(math.radians(self.elements.true_anomaly) / 2) / math.sqrt(1 + e)
        root = math.sqrt(abs(1 - e))
        chi = 2 * (math.atan if e < 1 else math.atanh)(root * half) / root if root else 2 * half
        return (chi + e * chi**3 * float(stumpff(np.array((1 - e) * chi * chi))[1])) * math.sqrt(q**3 / self.world.pull)

    def positions(self, times: Array) -> Array:
        world, orbit, elapsed = self.world, self.elements, times - self.world.time
        since = self._time_since_pericentre() + elapsed
        r, _ = to_state_after(world.pull, orbit.q, orbit.e, orbit.i, orbit.node, orbit.argperi, since)
        shares = (np.arange(2) == world.body) - world.weights[world.body]
        rest_point = world.weights @ world.positions + elapsed[:, None] * (world.weights @ world.velocities)
        return rest_point[:, None] + shares[:, None] * r.T[:, None]

    def conic(self, points: int) -> Array:
        """(points, 3): the whole relative orbit, with NaN in the directions that a hyperbola does not reach."""
        r, v = self.world.relative(self.world.positions), self.world.relative(self.world.velocities)
        forwards, angles = cross(cross(r, v), r), np.linspace(0, 2 * math.pi, points)[:, None]
        nearness = 1 + self.elements.e * np.cos(angles + math.radians(self.elements.true_anomaly))
        distance = self.elements.q * (1 + self.elements.e) / np.where(nearness > 0, nearness, np.nan)
        return distance * (np.cos(angles) * r / length(r) + np.sin(angles) * forwards / length(forwards))


def exact_path(world: World) -> Exact | None:
    if world.is_oscillator and world.is_newtonian:
        return Harmonic(world)
    if not world.is_kepler:
        return None
    kepler, reach = Kepler(world), sum(body.radius for body in world.scenario.bodies)
    return kepler if kepler.elements.q > max(reach, STRAIGHT * world.size) else None


class Converged:
    """A sixth-order adaptive run, trusted for as long as a second one with twice the steps' length agrees with it."""

    title = "a converged run"

    def __init__(self, world: World) -> None:
        self.world, self.uncertainty = world, 0.0
        self.trusted_until = world.time
        self.ended: str | None = None  # why there is none any more
        self._runs = [world.run_with(Method("blanes-moan6", "symmetric", LARGEST, eta, flybys=True)) for eta in ETAS]

    @property
    def positions(self) -> Array:
        """(bodies, 3), at the time that it was last sent to."""
        return self._runs[0].positions

    def run_to(self, time: float) -> Iterator[float]:
        """Times should rise from call to call: an earlier one costs a replay."""
        if self.ended or time == self.trusted_until:
            return
        try:
            yield from run_to(self._runs[0], time)
            yield from (1.0 for _ in run_to(self._runs[1], time))
        except RunStopped:
            self.ended = "bodies collide"
            return
        if any(run.state.bodies < len(self.world.masses) for run in self._runs):
            self.ended = "bodies merge"
        elif (gap := float(length(self.positions - self._runs[1].positions).max())) > AGREEMENT * self.world.size:
            self.ended = "two very accurate runs no longer agree"
        else:
            self.trusted_until, self.uncertainty = time, max(self.uncertainty, gap)
