"""The logarithmic-Hamiltonian leapfrog (Mikkola & Tanikawa, MNRAS 310, 745; Preto & Tremaine, AJ 118, 2532; 1999).

It steps by a constant s in a fictitious time. A drift lasts s/(T + B) and a kick s/U, where U = −V and B = U − T is
constant, so the steps shrink by themselves in an encounter. Two bodies stay exactly on their conic at any eccentricity,
and only the timing errs. The leapfrog is composed to eighth order, and s is set by the length of the first step.

It is valid for a few bodies of comparable mass under Newton's law alone, since it senses only pairs that matter in U.
"""

from dataclasses import dataclass

import numpy as np

from ..contact import stop_short_of_contact
from ..forces.gravity import accelerate_finely, fine_separation, softened_distance
from ..kernel import Array, Pick, loop, over_pairs, routine, when
from ..state import MOST_FOR_SPECIAL, Halt, State
from ..step_control import UNRESOLVED, squared_rate
from ..vectors import add_compensated, dot
from .integrator import Integrator
from .lookahead import KEPT, exchange, keep, take_kept
from .optimised import OPTIMISED8
from .splitting import drift

FELT = 0.5  # a pair with this share of U is regularised
MOST_TRIALS, TIMING = 60, 1e-14  # when a step has to last a given time


@dataclass(frozen=True)
class LogH(Integrator):
    general = False
    own_slots = ("planned_step", "fictitious_step", "binding_energy", *KEPT)

    @property
    def evaluations(self) -> int:
        return OPTIMISED8.evaluations

    def why_not(self, state: State) -> str | None:
        if state.relativity or state.radiation:
            return "it needs Newton's law alone, without relativity or radiation"
        if state.massive < state.bodies:
            return f"it cannot sense {state.name(state.massive)}, which has no mass"
        return None if 2 <= state.bodies <= MOST_FOR_SPECIAL else f"it needs from 2 to {MOST_FOR_SPECIAL} bodies"

    def load(self, state: State) -> None:
        OPTIMISED8.load(state)

    def strain(self, state: State, i: Pick, j: Pick) -> Array:
        return _unfelt_rate(state, i, j, _depth(state))


LOG_H = LogH("Log-H 8", order=8, safe_eta=0.004)


def _pair_depth(state: State, i: Pick, j: Pick) -> Array:
    return state.gm[i] * state.mass[j] / softened_distance(state, fine_separation(state, i, j))[0]


def _depth(state: State) -> Array:
    """U"""
    return over_pairs(lambda i, j: (_pair_depth(state, i, j),), state.massive, state.bodies, np.add)[0]


def _kinetic_energy(state: State) -> np.float64:
    return (state.mass * dot(state.velocity, state.velocity)).sum() / 2


@routine
def _try_step(state: State, s: Array) -> None:
    """Leave the outcome as the kept state, and the time that it takes as `planned_step`."""

    def timed_drift(length: Array) -> None:
        duration = length / (_kinetic_energy(state) + state.binding_energy)
        drift(state, duration)
        state.planned_step += duration

    keep(state)
    state.planned_step = 0.0
    timed_drift(s * state.kicks[0])  # this leapfrog is drift-kick-drift, so the two tables change places
    for stage in loop(state.stages):
        accelerate_finely(state)
        duration = s * state.drifts[stage] / _depth(state)
        add_compensated(state.velocity, state.velocity_carry, duration * state.acceleration)
        timed_drift(s * state.kicks[stage + 1])
    exchange(state)


def _shorten_to(state: State, h: Array) -> None:
    """Find the part of s that lasts h, by Newton's method with ds/dt = U. Halve the bracket where that leaves it."""
    bracket, part, s = state.bracket, state.trial_part, state.direction * state.fictitious_step
    bracket[0], bracket[1] = 0.0, 1.0
    part[...] = h / state.planned_step
    for _ in loop(MOST_TRIALS, until=lambda: abs(state.planned_step - h) <= TIMING * abs(h)):
        _try_step(state, s * part)
        too_long = abs(state.planned_step) > abs(h)
        bracket[0], bracket[1] = np.where(too_long, bracket[0], part), np.where(too_long, part, bracket[1])
        depth = (state.mass * dot(state.kept_velocity, state.kept_velocity)).sum() / 2 + state.binding_energy
        better = part + (h - state.planned_step) * depth / s
        part[...] = np.where((better > bracket[0]) & (better < bracket[1]), better, (bracket[0] + bracket[1]) / 2)


def _unfelt_rate(state: State, i: Pick, j: Pick, depth: Array) -> Array:
    return np.where(_pair_depth(state, i, j) < FELT * depth, squared_rate(state, i, j), 0.0)


def begin(state: State) -> None:
    for _ in when((state.planned_step == 0) & (state.halt == Halt.NONE)):
        depth = _depth(state)
        state.binding_energy = depth - _kinetic_energy(state)
        state.fictitious_step = state.next_step * depth
        state.halt = np.where(depth > 0, state.halt, Halt.UNSUITED)  # the last pair has merged
        for _ in when(depth > 0):
            plan(state)


def step(state: State, h: Array) -> None:
    for _ in when(h != state.planned_step):
        _shorten_to(state, h)
    take_kept(state)
    accelerate_finely(state)
    state.force_evaluations += state.stages


@routine
def plan(state: State) -> None:
    _try_step(state, state.direction * state.fictitious_step)
    span = state.direction * state.planned_step
    state.next_step = np.where(state.adaptive, np.minimum(span, state.step), span)
    for _ in when(state.has_radii):
        stop_short_of_contact(state)
    depth = _depth(state)
    (fastest,) = over_pairs(lambda i, j: (_unfelt_rate(state, i, j, depth),), state.massive, state.bodies, np.fmax)
    state.resolution = state.next_step * np.sqrt(fastest)
    sound = (state.resolution < UNRESOLVED) & (span > 0)
    state.halt = np.where((state.halt == Halt.NONE) & ~sound, Halt.UNSUITED, state.halt)
