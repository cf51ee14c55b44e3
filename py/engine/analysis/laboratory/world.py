"""The start that every method of an experiment shares."""

import dataclasses
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import ledger
from ...errors import BadInput
from ...kernel import Array
from ...scenario.model import Scenario, columns
from ...settings import Method
from ...simulation import Simulation
from ...state import FEW_BODIES

LINEAR = 1e-8  # within this part of the softening length, the pull of a mass is a spring's to round-off


class Samples(NamedTuple):
    """Successive steps of one run, with the bodies in the order of the file. One that has merged is NaN."""

    times: Array
    positions: Array  # (times, bodies, 3)
    velocities: Array
    evaluations: int  # of the force, from the start to the last of these times

    def part(self, rows: slice | NDArray[np.bool_]) -> Samples:
        return Samples(self.times[rows], self.positions[rows], self.velocities[rows], self.evaluations)


def joined(batches: list[Samples]) -> Samples:
    times, positions, velocities = (np.concatenate([batch[k] for batch in batches]) for k in (0, 1, 2))
    return Samples(times, positions, velocities, batches[-1].evaluations)


def inner(a: Array, b: Array) -> Array:
    """The dot product of vectors that lie along the last axis."""
    return np.einsum("...k,...k->...", a, b)


def length(vectors: Array) -> Array:
    return np.sqrt(inner(vectors, vectors))


class World:
    """A simulation's bodies as they were at its start, or at its last change, without the dust."""

    def __init__(self, simulation: Simulation) -> None:
        self.scenario: Scenario = dataclasses.replace(simulation.setup(), clouds=(), events=())
        self.backend = simulation.backend
        self.state = state = Simulation(self.scenario, self.backend).state
        self.accounts = ledger.kind(state)
        if self.accounts == "nothing":
            raise BadInput("an experiment needs a body that is pulled by another")
        self.time, self.softening2 = self.scenario.time, float(state.softening2)
        self.masses, position, velocity = columns(self.scenario.bodies)
        self.positions, self.velocities = position.T.copy(), velocity.T.copy()
        self.gm = float(state.G) * self.masses
        self.mobile = np.array([not body.pinned for body in self.scenario.bodies])
        self.centre = int(
            state.body_id[0] if self.mobile.all() else np.argmax(self.masses * ~self.mobile + ~self.mobile)
        )
        self.weights = self.masses / self.masses.sum() if self.mobile.all() else np.eye(1, state.bodies, self.centre)[0]

        distances = length(self.positions - self.positions[self.centre])
        self.size = float(distances.max()) or math.sqrt(self.softening2)
        self.is_newtonian = not (state.relativity or state.radiation)
        self.is_small = state.bodies <= FEW_BODIES
        self.is_oscillator = state.massive == 1 and self.size**2 < LINEAR**2 * self.softening2

        # The body that goes round the centre fastest stands for the rest.
        pulls = self.gm[self.centre] + self.gm * self.mobile[self.centre]
        others = np.flatnonzero(self.mobile & (np.arange(state.bodies) != self.centre))
        rates2 = pulls[others] / (distances[others] ** 2 + self.softening2) ** 1.5
        self.body = int(others[rates2.argmax()])
        self.pull, self.time_scale = float(pulls[self.body]), float(rates2.max() or 1.0) ** -0.5

    @property
    def start(self) -> Samples:
        return Samples(np.array([self.time]), self.positions[None], self.velocities[None], 0)

    @property
    def is_kepler(self) -> bool:
        return len(self.masses) == 2 and self.is_newtonian and not self.softening2

    @property
    def period(self) -> float:
        """Of the exact motion. Infinite where that is unknown or never repeats."""
        if self.is_oscillator:
            return 2 * math.pi * self.time_scale
        r, v = self.relative(self.positions), self.relative(self.velocities)
        inverse_a = float(2 / length(r) - inner(v, v) / self.pull) if self.is_kepler else 0.0
        return 2 * math.pi / math.sqrt(self.pull * inverse_a**3) if inverse_a > 0 else math.inf

    def relative(self, vectors: Array) -> Array:
        """(..., bodies, 3) to (..., 3): of `body`, seen from the centre."""
        return vectors[..., self.body, :] - vectors[..., self.centre, :]

    def centred(self, vectors: Array) -> Array:
        """(..., bodies, 3), seen from the barycentre, or from the heaviest pinned body."""
        return vectors - (self.weights @ vectors)[..., None, :]

    def acceleration(self, x: Array) -> Array:
        """Newton's, for positions as (..., bodies, 3). This is the `acceleration` that a plain `step` is given."""
        x, sources = np.asarray(x), np.flatnonzero(self.gm)
        r = x[..., None, sources, :] - x[..., :, None, :]
        distance2 = inner(r, r) + self.softening2
        distance2[..., sources, np.arange(len(sources))] = np.inf  # nothing pulls on itself
        strength = self.gm[sources] / (distance2 * np.sqrt(distance2))
        return (strength[..., None] * r).sum(axis=-2) * self.mobile[:, None]

    def run_with(self, method: Method) -> Simulation:
        settings = dataclasses.replace(
            self.scenario.settings, integrator=method.integrator, step=None, adapt=None, eta=None, tuning=(method,)
        )
        run = Simulation(dataclasses.replace(self.scenario, settings=settings), self.backend)
        run.expect_no_way_back()
        return run

    def moved(self, positions: Array, velocities: Array) -> World:
        """The same bodies and laws, from another start."""
        bodies = tuple(
            dataclasses.replace(body, position=tuple(r), velocity=tuple(v))
            for body, r, v in zip(self.scenario.bodies, positions.tolist(), velocities.tolist(), strict=True)
        )
        return World(Simulation(dataclasses.replace(self.scenario, bodies=bodies), self.backend))


def world_of(setup: Simulation | World) -> World:
    return setup if isinstance(setup, World) else World(setup)
