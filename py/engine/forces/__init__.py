"""The forces. Newton's depends on the positions alone; the others also on the velocities."""

from ..kernel import when
from ..state import State
from .radiation import add_radiation_reaction
from .relativity import add_relativity


def accelerate_extra(state: State) -> None:
    """Set `extra_acceleration` to the forces that depend on velocity, at `trial_velocity`."""
    state.extra_acceleration = 0.0
    for _ in when(state.relativity):
        add_relativity(state)
    for _ in when(state.radiation):
        add_radiation_reaction(state)
    for _ in when(state.has_pins):
        state.extra_acceleration *= state.mobile
