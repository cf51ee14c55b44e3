"""Says when relativity and radiation can act, and switches them as the bodies change."""

import math

from .events import Event
from .forces.relativity import DOMINANCE
from .state import State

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
    return None


def why_no_radiation(state: State) -> str | None:
    if math.isinf(state.light_speed):
        return NO_LIGHT
    if state.massive < 2:
        return "it needs two bodies with mass"
    if not state.mobile[:2].all():
        return "the two heaviest bodies must both be free to move"
    return None


def apply_laws(state: State) -> None:
    """Each acts while it is wanted and valid."""
    reason = why_no_relativity(state)
    if state.relativity and state.relativity_wanted and reason:
        state.events += (Event(float(state.time), "relativity-off", f"Relativity is off: {reason}.", {}),)
    state.relativity = bool(state.relativity_wanted) and not reason
    state.radiation = bool(state.radiation_wanted) and not why_no_radiation(state)
    state.radiation_power = 0.0
