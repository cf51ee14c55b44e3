"""Orbits under a student's force law.

Two bodies a distance r apart attract each other with G m₁ m₂ `force(r)`, and hold the energy G m₁ m₂ `potential(r)`.
"""

import math
from time import perf_counter

import numpy as np

from ...errors import RunStopped
from ...integrators import INTEGRATORS
from ...kernel import Array
from ...simulation import Simulation
from ...state import State
from ...vectors import cross
from ..laboratory.gauges import Pairs
from ..laboratory.world import Samples, World, inner, length, world_of
from .program import CodeError, Program, described, real_array

METHOD = INTEGRATORS["blanes-moan4"]
ETA = 0.05  # a step lasts this part of the time in which the quickest pair falls together or passes
SHORTEST, LONGEST = 1e-9, 1e3  # steps, in the world's time scale
ROUND = 1e-6  # an orbit whose radial speed stays under this part of its speed has no pericentre to find


class Orbits:
    """The bodies of a setup as points, from its start. Raises `CodeError`, here and in `advance`."""

    def __init__(self, program: Program, setup: Simulation | World) -> None:
        program.require("force", "r")
        self._program, self.world = program, (world := world_of(setup))
        self._pairs = pairs = Pairs(world)
        self._pulls = world.gm[pairs.j] * world.mobile[pairs.i], world.gm[pairs.i] * world.mobile[pairs.j]
        self._state = state = State(dim=3, bodies=len(world.masses), massive=0, grains=0)
        state.position, state.velocity = world.positions.T, world.velocities.T
        METHOD.load(state)
        self.time, self.notes, self._apsides = world.time, [], Apsides(world)
        self.has_energy = program.defines("potential")
        with np.errstate(all="ignore"):
            self._accelerate(state)
            if self.has_energy:
                program.require("potential", "r")
                self.notes = self._mismatch()
                self._energy = self._energies(world.start)[0]
                typical = abs(self._distance * self._force) @ pairs.strengths  # the energy itself may be 0
                self._scale = np.where(abs(self._energy) > 1e-3 * typical, abs(self._energy), typical + (typical == 0))

    @property
    def turn_degrees(self) -> float:
        """How far the pericentre of `world.body` moves in an orbit, on average. NaN until it has passed two."""
        return self._apsides.turn_degrees

    def advance(self, until: float, seconds: float = math.inf) -> Samples:
        """At least one whole step, and on until the time is passed or the seconds are spent.

        Raises `RunStopped` where two bodies collide.
        """
        rows: list[tuple[float, Array, Array]] = []
        state, deadline = self._state, perf_counter() + seconds
        with np.errstate(all="ignore"):
            while not rows or (self.time < until and perf_counter() < deadline):
                h, pair = self._next_step()
                if not h > SHORTEST * self.world.time_scale:
                    if rows:
                        break  # the next call says why
                    first, second = (self.world.scenario.bodies[k[pair]].name for k in (self._pairs.i, self._pairs.j))
                    raise RunStopped(f"Under this law, {first} and {second} collide at t = {self.time:.6g}.")
                METHOD.take_step(state, np.array(h), self._accelerate)
                self.time += h
                rows.append((self.time, state.position.T.copy(), state.velocity.T.copy()))
            times, positions, velocities = (np.array(column) for column in zip(*rows, strict=True))
            samples = Samples(times, positions, velocities, int(state.force_evaluations))
            self._apsides.take(samples)
        return samples

    def energy_errors(self, samples: Samples) -> Array:
        """Relative, at each of their times. It needs `has_energy`."""
        with np.errstate(all="ignore"):
            return abs((self._energies(samples) - self._energy) / self._scale).max(axis=1)

    def _distances(self, separations: Array) -> Array:
        return np.sqrt(inner(separations, separations) + self.world.softening2)

    def _accelerate(self, state: State) -> None:
        pairs, acceleration = self._pairs, np.zeros(self.world.positions.shape)
        r = pairs.between(state.position.T)
        self._distance = self._distances(r)
        self._force = self._law("force", self._distance)
        pull = (self._force / self._distance)[:, None] * r
        np.add.at(acceleration, pairs.i, self._pulls[0][:, None] * pull)
        np.subtract.at(acceleration, pairs.j, self._pulls[1][:, None] * pull)
        state.acceleration = acceleration.T

    def _next_step(self) -> tuple[float, int]:
        """And the pair that sets it."""
        v, d = self._pairs.between(self._state.velocity.T), self._distance
        rates2 = self._pairs.pulls * abs(self._force) / d + inner(v, v) / (d * d)
        pair = int(rates2.argmax())
        return min(float(ETA / np.sqrt(rates2[pair])), LONGEST * self.world.time_scale), pair

    def _energies(self, samples: Samples) -> Array:
        """(times, accounts)"""
        world, pairs = self.world, self._pairs
        distances = self._distances(pairs.between(samples.positions))
        wells = self._law("potential", distances.ravel()).reshape(distances.shape)
        v = samples.velocities if world.accounts == "total" else world.centred(samples.velocities)
        return inner(v, v) @ pairs.holdings / 2 + wells @ pairs.strengths

    def _law(self, name: str, r: Array) -> Array:
        try:
            result = self._program.call(name, r)
        except CodeError as error:
            if "truth value of an array" in error.cause or "converted to Python scalars" in error.cause:
                advice = "r is an array of distances: use np.exp for math.exp, and np.where for if."
                raise CodeError(f"{error.cause.partition('. ')[0]}. {advice}", error.line) from None
            raise
        values = real_array(result)
        if values is None or values.shape not in (r.shape, ()):
            cause = f"{name} must return a real number for each r, in the shape {r.shape}, not {described(result)}."
            raise CodeError(cause, self._program.trace(name, r).returned)
        if not np.isfinite(values).all():
            returned, first_nan = self._program.trace(name, r)
            where = r[np.broadcast_to(~np.isfinite(values), r.shape)][0]
            raise CodeError(f"{name} gives NaN or infinity at r = {where:.6g}.", first_nan or returned)
        return values if values.shape else np.full(r.shape, values)

    def _mismatch(self) -> list[str]:
        r = self._distance
        slope = (self._law("potential", r * 1.0001) - self._law("potential", r * 0.9999)) / (0.0002 * r)
        excess = abs(slope - self._force) - 1e-4 * abs(self._force) - 1e-10 * abs(self._law("potential", r) / r)
        if excess[k := excess.argmax()] <= 0:
            return []
        return [
            f"The energy will not be conserved: at r = {r[k]:.4g} the potential’s slope is {slope[k]:.5g}, "
            f"but the force is {self._force[k]:.5g}."
        ]


class Apsides:
    """Adds up the angle that a body sweeps between its first pericentre and its latest."""

    def __init__(self, world: World) -> None:
        self._world, self._swept, self._most_radial = world, 0.0, 0.0
        self._r, self._v = world.relative(world.positions), world.relative(world.velocities)
        self._first, self._latest, self._passages = 0.0, 0.0, 0

    @property
    def turn_degrees(self) -> float:
        if self._passages < 2 or self._most_radial < ROUND:
            return math.nan
        return math.degrees((self._latest - self._first) / (self._passages - 1)) - 360

    def take(self, samples: Samples) -> None:
        r = np.vstack([self._r, self._world.relative(samples.positions)])
        v = np.vstack([self._v, self._world.relative(samples.velocities)])
        turns = np.arctan2(length(cross(r[:-1].T, r[1:].T).T), inner(r[:-1], r[1:]))
        swept, radial = self._swept + np.cumsum(turns), inner(r, v) / (length(r) * length(v))
        for k in np.flatnonzero((radial[:-1] < 0) & (radial[1:] >= 0)):
            self._latest = float(swept[k] - turns[k] * radial[k + 1] / (radial[k + 1] - radial[k]))
            self._first, self._passages = self._first if self._passages else self._latest, self._passages + 1
        self._r, self._v, self._swept = r[-1], v[-1], float(swept[-1])
        self._most_radial = max(self._most_radial, float(abs(radial).max()))
