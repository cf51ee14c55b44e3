"""The energy ledger, and the other quantities that should be conserved.

The error is |E − E_ref − W| / S. E_ref is the energy at the start or at the last merger, W the work of radiation since,
and S = |E_ref|, or T + |V| if E_ref is nearly 0. Where no body with mass can accelerate, that says nothing, and each
massless body keeps an account of its own energy per unit mass instead.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .backends import run
from .forces.gravity import find_potential, softened_distance
from .forces.relativity import energy_correction, exact_integral
from .kernel import Array
from .state import State
from .vectors import cross, dot, in_space

WARNING = 1e-3
NEARLY_PARABOLIC = 1e-3
DEEP = 1e-6


class Energies(NamedTuple):
    kinetic: float
    potential: float
    relativistic: float

    @property
    def total(self) -> float:
        return self.kinetic + self.potential + self.relativistic


def energies(state: State, backend: str) -> Energies:
    run(backend, find_potential, state)
    n = state.massive
    mass, velocity = state.mass[:n], state.velocity[:, :n]
    relativistic = 0.0
    if state.relativity:
        relativistic = float(mass[1:] @ energy_correction(*_about_the_centre(state, slice(1, n)), state.light_speed))
    kinetic, potential = (mass * dot(velocity, velocity)).sum() / 2, (mass * state.potential[:n]).sum() / 2
    return Energies(float(kinetic), float(potential), relativistic)


def momentum(state: State) -> Array:
    return (state.mass * in_space(state.velocity)).sum(axis=1)


def angular_momentum(state: State) -> Array:
    """About the origin."""
    return (state.mass * cross(in_space(state.position), in_space(state.velocity))).sum(axis=1)


def kind(state: State) -> str:
    """What the error measures: the `total` energy, the worst of the massless `companions`, or `nothing`."""
    if state.massive > 1 and state.mobile[: state.massive].any():
        return "total"
    return "companions" if state.massive and state.mobile[state.massive :].any() else "nothing"


def error(state: State, backend: str) -> float:
    balance, _ = _accounts(state, backend)
    count = len(balance)
    drift = abs(balance - state.reference_energy[:count] - state.radiated_work) / state.energy_scale[:count]
    return float(drift.max(initial=0.0))


def restart(state: State, backend: str) -> None:
    with np.errstate(invalid="ignore"):  # bodies that are about to merge may be in one place
        balance, turnover = _accounts(state, backend)
    state.reference_energy[: len(balance)] = balance
    state.energy_scale[: len(balance)] = np.where(abs(balance) < NEARLY_PARABOLIC * turnover, turnover, abs(balance))
    state.radiated_work = 0.0


@contextmanager
def carried_over(state: State, backend: str) -> Iterator[None]:
    """For a change in what counts as energy: the reference moves by as much, so the error does not jump."""
    before, _ = _accounts(state, backend)
    yield
    state.reference_energy[: len(before)] += _accounts(state, backend)[0] - before


def _accounts(state: State, backend: str) -> tuple[Array, Array]:
    """The energy of each account, and its T + |V|."""
    measured = kind(state)
    if measured == "nothing":
        return np.zeros(0), np.zeros(0)
    if measured == "total":
        energy = energies(state, backend)
        return np.array([energy.total]), np.array([energy.kinetic - energy.potential])
    run(backend, find_potential, state)
    companions = state.massive + np.flatnonzero(state.mobile[state.massive :])
    potential, (gm_over_r, speed2) = state.potential[companions], _about_the_centre(state, companions)
    if state.relativity:
        return exact_integral(gm_over_r, speed2, state.light_speed) + (potential + gm_over_r), speed2 / 2 - potential
    if state.massive == 1 and state.softening2:
        potential = _from_the_bottom_if_deep(state, companions, potential, speed2)
    return speed2 / 2 + potential, speed2 / 2 + abs(potential)


def _from_the_bottom_if_deep(state: State, bodies: NDArray[np.intp], potential: Array, speed2: Array) -> Array:
    """A body that stays deep inside a softened mass is an oscillator. The depth of the well would swamp its energy."""
    r, core = state.position[:, bodies] - state.position[:, :1], np.sqrt(state.softening2)
    distance, depth = softened_distance(state, r)[0], state.gm[0] / core
    height = depth * dot(r, r) / (distance * (distance + core))
    return np.where(speed2 / 2 + height < DEEP * depth, height, potential)


def _about_the_centre(state: State, bodies: slice | NDArray[np.intp]) -> tuple[Array, Array]:
    """GM/r and v² relative to the heaviest body."""
    r, v = (vectors[:, bodies] - vectors[:, :1] for vectors in (state.position, state.velocity))
    with np.errstate(divide="ignore"):
        return state.gm[0] / softened_distance(state, r)[0], dot(v, v)
