"""Puts into words why a run cannot go on."""

import numpy as np

from .errors import BadInput
from .forces.gravity import fine_separation
from .integrators import INTEGRATORS
from .mergers import touching_groups
from .methods import why_unsuited
from .state import Halt, State
from .vectors import dot

CAUSES = {
    Halt.CONTACT: "{} and {} touch, and a merger cannot be run backwards",
    Halt.COLLISION_OF_POINTS: (
        "{} and {} collide, or pass too closely to be followed. Between points the force grows without limit; "
        "give both a radius large enough to merge them, or set a softening"
    ),
    Halt.FASTER_THAN_LIGHT: "{} reaches the speed of light relative to {}, where this model does not hold",
    Halt.NOT_FINITE: "the next step would give numbers that are not finite; {} and {} pull hardest on each other",
}
REFUSALS = {
    Halt.FASTER_THAN_LIGHT: "the 'velocity' of '{}' relative to '{}' is not below the speed of light",
    Halt.NOT_FINITE: "the 'position' of '{}' is so close to that of '{}' that the force between them is not finite",
}


def explain(state: State, backend: str) -> str:
    halt = Halt(int(state.halt))
    if halt == Halt.UNSUITED:
        cause = f"{INTEGRATORS[state.method.integrator].title} cannot go on, as {why_unsuited(state)}"
        return f"The run stopped at t = {float(state.time):.10g}: {cause}. Choose another integrator."
    with np.errstate(all="ignore"):
        pair = touching_groups(state, backend)[0][:2] if halt == Halt.CONTACT else _culprits(state, halt)
    cause = CAUSES[halt].format(*(state.name(body) for body in pair))
    return f"The run stopped at t = {float(state.time):.10g}: {cause}."


def refuse_halted(state: State) -> None:
    """For a state that a file or a change of settings has just made."""
    if (halt := Halt(int(state.halt))) in REFUSALS:
        with np.errstate(all="ignore"):
            raise BadInput(REFUSALS[halt].format(*(state.name(body) for body in _culprits(state, halt))))


def _culprits(state: State, halt: Halt) -> tuple[int, int]:
    """The most extreme body, and its strongest partner."""
    too_fast = halt == Halt.FASTER_THAN_LIGHT
    extreme = state.velocity - state.velocity[:, :1] if too_fast else state.acceleration
    body = int(np.argmax(dot(extreme, extreme)))
    r = fine_separation(state, np.s_[..., [body]], np.s_[..., :])
    v = state.velocity - state.velocity[:, [body]]
    strength = dot(v, v) if too_fast else (state.gm + state.gm[body]) / dot(r, r)
    strength[body] = -1.0
    partner = int(np.argmax(np.nan_to_num(strength, nan=-1.0)))
    return (body, partner) if too_fast or state.body_id[body] < state.body_id[partner] else (partner, body)
