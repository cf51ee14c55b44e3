"""Says when relativity and radiation can act, and switches them as the bodies change."""

import math

import numpy as np

from .contact import contact_distance
from .events import Event
from .forces.relativity import DOMINANCE
from .state import State
from .vectors import cross, dot, in_space

NO_LIGHT = 'these units have no speed of light; use "astro" or "compact", or give \'light_speed\''


def why_no_relativity(state: State) -> str | None:
    if math.isinf(state.light_speed):
        return NO_LIGHT
    if state.massive == 0:
        return "it needs one dominant mass, and there is no mass"
    if state.massive > 1 and state.mass[0] < DOMINANCE * state.mass[1]:
        ratio = math.floor(100 * state.mass[0] / state.mass[1]) / 100
        return (
            f"it needs one dominant mass, {DOMINANCE} times the next, "
            f"but {state.name(0)} has only {ratio:g} times the mass of {state.name(1)}"
        )
    r = state.position[:, 1:] - state.position[:, :1]
    inside = np.flatnonzero(dot(r, r) + state.softening2 <= _horizon(state) ** 2)
    return f"{state.name(inside[0] + 1)} is inside the horizon of {state.name(0)}" if len(inside) else None


def why_doubt_relativity(state: State) -> str | None:
    """Near the horizon the 1PN term repels, so a body that should be swallowed bounces back, and keeps its energy."""
    if not state.relativity:
        return None
    r, v = (in_space(vectors[:, 1:] - vectors[:, :1]) for vectors in (state.position, state.velocity))
    spin, horizon = cross(r, v), _horizon(state)
    captured = dot(spin, spin) < (2 * horizon * state.light_speed) ** 2  # Schwarzschild's limit is ℓ = 4GM/c
    merges_first = contact_distance(state, np.s_[..., :1], np.s_[..., 1:]) > 4 * horizon
    doubtful = np.flatnonzero(captured & ~merges_first & (state.mobile[1:] > 0))
    if not len(doubtful) or state.softening2 > horizon**2:
        return None
    body, centre = state.name(doubtful[0] + 1), state.name(0)
    return f"{body} is on a path into the horizon of {centre}. The 1PN term fails there, and can throw it back out."


def _horizon(state: State) -> float:
    return float(2 * state.gm[0] / state.light_speed**2)


def why_no_radiation(state: State) -> str | None:
    if math.isinf(state.light_speed):
        return NO_LIGHT
    if state.massive < 2:
        return "it needs two bodies with mass"
    if not state.mobile[:2].all():
        return "the two heaviest bodies must both be free to move"
    return None


def apply_laws(state: State, after_merger: bool = False) -> None:
    """Each acts while it is wanted and valid."""
    reason = why_no_relativity(state)
    if state.relativity and state.relativity_wanted and reason:
        state.events += (Event(float(state.time), "relativity-off", f"Relativity is off: {reason}.", {}),)
    if after_merger and state.relativity_wanted and not (state.relativity or reason):
        text = f"Relativity is on again: {state.name(0)} is the dominant mass."
        state.events += (Event(float(state.time), "relativity-on", text, {}),)
    state.relativity = bool(state.relativity_wanted) and not reason
    state.radiation = bool(state.radiation_wanted) and not why_no_radiation(state)
    state.radiation_power = 0.0
