"""Splitting methods: a step is a sequence of kicks, v += s a, and drifts, x += s v.

Each is symplectic, and reversible if it is symmetric. They differ only in their table of lengths.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..forces import Force, accelerate_extra, prepare_extra
from ..kernel import Array, loop, routine, when
from ..state import State
from ..vectors import add_compensated
from .integrator import Integrator


@dataclass(frozen=True)
class Splitting(Integrator):
    """Kick, drift, kick, ..., drift, kick, with lengths in units of the step."""

    kicks: Sequence[float]
    drifts: Sequence[float]
    leads: Sequence[float]  # how far into each kick the forces that depend on velocity are evaluated

    @property
    def evaluations(self) -> int:
        """Per step: the last kick hands its force to the first kick of the next."""
        return len(self.drifts)

    def load(self, state: State) -> None:
        super().load(state)
        state.stages = self.evaluations
        for name in ("kicks", "leads", "drifts"):
            lengths = getattr(self, name)
            state.array(name)[: len(lengths)] = lengths

    def take_step(self, state: State, h: Array, accelerate: Force) -> None:
        kick(state, h * state.kicks[0], h * state.leads[0])
        for stage in loop(state.stages):
            drift(state, h * state.drifts[stage])
            accelerate(state)
            kick(state, h * state.kicks[stage + 1], h * state.leads[stage + 1])
        state.force_evaluations += state.stages


def compose(title: str, order: int, safe_eta: float, outer_weights: Sequence[float]) -> Splitting:
    """Leapfrog steps of the given weights, a middle one that makes the sum 1, and the weights again in reverse."""
    weights = [*outer_weights, 1 - 2 * math.fsum(outer_weights), *outer_weights[::-1]]
    closing, opening = [0.0, *weights], [*weights, 0.0]
    kicks = [(before + after) / 2 for before, after in zip(closing, opening, strict=True)]
    return Splitting(title, order, safe_eta, kicks, weights, leads=[before / 2 for before in closing])


def drift(state: State, length: Array) -> None:
    add_compensated(state.position, state.position_carry, length * state.velocity)


def kick(state: State, length: Array, lead: Array) -> None:
    depends_on_velocity = state.relativity | state.radiation
    for _ in when(~depends_on_velocity):
        add_compensated(state.velocity, state.velocity_carry, length * state.acceleration)
    for _ in when(depends_on_velocity):
        _kick_with_extra(state, length, lead)


@routine
def _kick_with_extra(state: State, length: Array, lead: Array) -> None:
    """The force needs the velocity that it helps to make. It is small, so two rounds of guessing settle it."""
    prepare_extra(state)
    state.trial_velocity = state.velocity + lead * state.acceleration
    accelerate_extra(state)
    state.trial_velocity += lead * state.extra_acceleration
    accelerate_extra(state)
    add_compensated(state.velocity, state.velocity_carry, length * (state.acceleration + state.extra_acceleration))
    state.radiated_work += length * state.radiation_power
