"""A run beside its twin: a copy whose positions and velocities are offset by a tiny amount.

Their separation is δ = √Σ(|Δr|² + |Δv|²) over all bodies, in the scenario's units and at equal times.
"""

import dataclasses
import math
import random

import numpy as np

from ..assembly import without_dust
from ..kernel import Array
from ..methods import fall_back_if_needed, set_method, start_steps
from ..settings import Method
from ..simulation import Simulation
from ..state import State
from ..timeline import Timeline
from ..vectors import add_compensated
from .work import SLICE_SECONDS, Work


def phase(state: State) -> Array:
    """Positions and velocities as (2, dim, bodies)."""
    return np.array([state.position, state.velocity])


def gap(one: State, other: State) -> Array:
    """From one to the other in phase space. The carries of the compensated sums hold digits that the vectors lack."""
    carries = other.position_carry - one.position_carry, other.velocity_carry - one.velocity_carry
    return (phase(other) - phase(one)) + carries


def separation(one: State, other: State) -> float:
    """NaN once different bodies have merged in the two."""
    if not np.array_equal(one.body_id, other.body_id):
        return math.nan
    return float(np.linalg.norm(gap(one, other)))


def direction(state: State, seed: int) -> Array:
    """A unit vector in phase space, the same on every platform. Pinned bodies have no part in it."""
    draw = random.Random(seed).uniform
    vector = np.reshape([draw(-1, 1) for _ in range(2 * state.dim * state.bodies)], (2, state.dim, -1)) * state.mobile
    return vector / math.sqrt(math.fsum((vector * vector).ravel().tolist()))


class Run:
    """The bodies of a simulation, going on from its present. Unlike an edit, a move keeps method and ledger."""

    def __init__(self, state: State, backend: str) -> None:
        self.backend = backend
        self._timeline = Timeline(state, backend)

    @classmethod
    def of(cls, simulation: Simulation, step_factor: float = 1.0) -> Run:
        state = without_dust(simulation.state)
        if step_factor != 1:
            set_method(state, _scaled(dataclasses.replace(state.method, step=float(state.step)), step_factor))
            state.fallback = state.fallback and _scaled(state.fallback, step_factor)
        return cls(state, simulation.backend).moved()

    @property
    def state(self) -> State:
        return self._timeline.present

    def moved(self, shift: Array | None = None) -> Run:
        """Another run that starts afresh from the present, or from this far off in phase space."""
        state = self.state.copy()
        if shift is not None:
            add_compensated(state.position, state.position_carry, shift[0])
            add_compensated(state.velocity, state.velocity_carry, shift[1])
        start_steps(state, self.backend)
        fall_back_if_needed(state, self.backend)
        moved = Run(state, self.backend)
        moved._timeline.steps_per_second = self._timeline.steps_per_second
        return moved

    def twin(self, offset: float, seed: int = 0) -> Run:
        return self.moved(offset * direction(self.state, seed))

    def advance_towards(self, time: float, seconds: float) -> bool:
        return self._timeline.advance(time, seconds, None, None, False)

    def run_to(self, time: float, progress: float) -> Work[None]:
        """Yields the caller's `progress` between slices."""
        self._timeline.checkpoints.most = 1  # a measurement never goes back
        while not self.advance_towards(time, SLICE_SECONDS):
            yield progress


def _scaled(method: Method, factor: float) -> Method:
    return dataclasses.replace(method, step=method.step * factor, eta=method.eta * factor)
