"""Reads the errors of many steps at once."""

import numpy as np

from ... import ledger
from ...backends import run
from ...kernel import Array
from ...state import State
from ...stepping import prepare
from ...vectors import cross
from ..precession import ROUNDEST, towards_pericentre
from .world import Samples, World, inner, length

QUANTITIES = {
    "energy": "Energy error |ΔE/E|",
    "position": "Position error",
    "momentum": "Momentum error",
    "angular-momentum": "Angular momentum error",
    "pericentre": "Laplace-Runge-Lenz angle, degrees",
    "resolution": "Resolution indicator",
}
ROWS = {name: row for row, name in enumerate(QUANTITIES)}


class Pairs:
    """Those in which one body pulls the other, in a small world."""

    def __init__(self, world: World) -> None:
        i, j = np.triu_indices(len(world.masses), 1)
        pulls = world.gm[j] * world.mobile[i] + world.gm[i] * world.mobile[j]
        self.i, self.j, self.pulls = i[pulls > 0], j[pulls > 0], pulls[pulls > 0]
        # Each pair's share of each account of the ledger, as (pairs, accounts).
        if world.accounts == "total":
            self.holdings = world.masses[:, None]
            self.strengths = (world.gm[self.i] * world.masses[self.j])[:, None]
        else:
            self.holdings = np.eye(len(world.masses))[:, (world.masses == 0) & world.mobile]
            self.strengths = self.pulls[:, None] * (self.holdings[self.i] + self.holdings[self.j])

    def between(self, vectors: Array) -> Array:
        """(..., bodies, 3) to (..., pairs, 3)"""
        return vectors[..., self.j, :] - vectors[..., self.i, :]


def energies(world: World, pairs: Pairs, samples: Samples) -> Array:
    """Newton's, as (times, accounts). An oscillator's is counted from the bottom of its well."""
    r, v = pairs.between(samples.positions), samples.velocities
    v = v if world.accounts == "total" else world.centred(v)
    distance2 = inner(r, r)
    wells = (
        distance2 / (2 * world.softening2**1.5) if world.is_oscillator else -((distance2 + world.softening2) ** -0.5)
    )
    return inner(v, v) @ pairs.holdings / 2 + wells @ pairs.strengths


class Gauges:
    """Each reading is (QUANTITIES, times), with NaN for what cannot be known. The position is left to a reference."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.pairs = Pairs(world) if world.is_small and world.is_newtonian else None
        self._time, self._angle = world.time, 0.0
        if self.pairs:
            self._energy = energies(world, self.pairs, world.start)
            self._energy_scale = world.state.energy_scale[: self._energy.shape[1]]
        self._spins = self._spins_of(world.start)
        # Where the bodies start at rest or cancel each other, the scale is what they would have in orbit.
        speeds = length(world.velocities) + world.size / world.time_scale * (not world.velocities.any())
        self._momentum_scale = float(world.masses @ speeds)
        typical = self._per_account((speeds * length(world.centred(world.positions)))[None, :, None])[0, :, 0]
        own = length(self._spins[0])
        self._spin_scale = np.where(own > ledger.NEARLY_PARABOLIC * typical, own, np.where(typical > 0, typical, 1.0))
        r, v = world.relative(world.positions), world.relative(world.velocities)
        self._apse = towards_pericentre(world.pull, r, v) if r.any() else r
        normal = cross(r, v)
        self._across = cross(normal, self._apse) / (length(normal) or np.nan)

    def why_not(self, quantity: str) -> str | None:
        """Why this world has no such reading."""
        world, pins = self.world, int((~self.world.mobile).sum())
        if quantity == "momentum" and (pins or world.accounts != "total"):
            return "Momentum is not conserved beside a pinned body, and bodies without mass carry none."
        if quantity == "angular-momentum" and pins > 1:
            return "Angular momentum is not conserved beside two pinned bodies."
        if quantity == "pericentre" and (world.is_oscillator or not length(self._across) > ROUNDEST):
            return "A circle, a straight fall and an oscillator have no pericentre to follow."
        return None

    def read(self, samples: Samples) -> Array:
        """Of every step, which needs `pairs`."""
        assert self.pairs
        readings, pairs = self._shared(samples), self.pairs
        errors = (energies(self.world, pairs, samples) - self._energy) / self._energy_scale
        readings[ROWS["energy"]] = errors[np.arange(len(errors)), abs(errors).argmax(axis=1)]
        r, v = pairs.between(samples.positions), pairs.between(samples.velocities)
        distance2 = inner(r, r) + self.world.softening2
        rates2 = np.maximum(pairs.pulls / np.sqrt(distance2), inner(v, v)) / distance2
        readings[ROWS["resolution"]] = np.diff(samples.times, prepend=self._time) * np.sqrt(rates2.max(axis=1))
        self._time = float(samples.times[-1])
        return readings

    def read_last(self, samples: Samples, state: State | None) -> Array:
        """Of the last step alone, from the engine's ledger, which knows relativity, radiation and mergers."""
        last = samples.part(slice(-1, None))
        if state is None:
            state = self._state_at(last, float(np.diff(samples.times, prepend=self._time)[-1]))
        readings, self._time = self._shared(last), float(last.times[0])
        readings[ROWS["energy"]], readings[ROWS["resolution"]] = (
            ledger.error(state, self.world.backend),
            state.resolution,
        )
        return readings

    def _state_at(self, sample: Samples, step: float) -> State:
        state = self.world.state.copy()
        ids = state.body_id.astype(np.intp)
        state.position, state.velocity = (
            sample.positions[0, ids, : state.dim].T,
            sample.velocities[0, ids, : state.dim].T,
        )
        state.adaptive, state.symmetric, state.step = False, False, step
        run(self.world.backend, prepare, state)
        return state

    def _shared(self, samples: Samples) -> Array:
        world, readings = self.world, np.full((len(QUANTITIES), len(samples.times)), np.nan)
        if not self.why_not("momentum"):
            change = world.masses @ (samples.velocities - world.velocities)
            readings[ROWS["momentum"]] = length(change) / self._momentum_scale
        if not self.why_not("angular-momentum"):
            changes = length(self._spins_of(samples) - self._spins) / self._spin_scale
            readings[ROWS["angular-momentum"]] = changes.max(axis=1)
        if not self.why_not("pericentre"):
            r, v = world.relative(samples.positions).T, world.relative(samples.velocities).T
            apse = towards_pericentre(world.pull, r, v)
            turns = np.diff(np.arctan2(self._across @ apse, self._apse @ apse), prepend=self._angle)
            angles = self._angle + np.cumsum((turns + np.pi) % (2 * np.pi) - np.pi)
            readings[ROWS["pericentre"]], self._angle = np.degrees(angles), float(angles[-1])
        return readings

    def _spins_of(self, samples: Samples) -> Array:
        """(times, accounts, 3)"""
        r, v = (self.world.centred(vectors).T for vectors in (samples.positions, samples.velocities))
        return self._per_account(cross(r, v).T)

    def _per_account(self, values: Array) -> Array:
        """(times, bodies, n) per unit mass, to (times, accounts, n)."""
        world = self.world
        return (world.masses @ values)[:, None] if world.accounts == "total" else values[:, world.masses == 0]
