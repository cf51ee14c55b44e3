"""The forces. Newton's depends on the positions alone; the others also on the velocities."""

from collections.abc import Callable

from ..kernel import routine, when
from ..state import State
from .radiation import add_radiation_reaction
from .relativity import find_central_field, set_relativity

Force = Callable[[State], None]  # sets `acceleration` from `position`


def prepare_extra(state: State) -> None:
    """Once for each set of positions, before `accelerate_extra`."""
    for _ in when(state.relativity):
        find_central_field(state)


def accelerate_extra(state: State) -> None:
    """Set `extra_acceleration` to the forces that depend on velocity, at `trial_velocity`."""
    for _ in when(state.relativity):
        set_relativity(state)
    for _ in when(~state.relativity):
        state.extra_acceleration = 0.0
    for _ in when(state.radiation):
        add_radiation_reaction(state)
    for _ in when(state.has_pins):
        state.extra_acceleration *= state.mobile


@routine
def find_extra(state: State) -> None:
    """Set `extra_acceleration` at the present positions and velocities."""
    state.trial_velocity = state.velocity
    prepare_extra(state)
    accelerate_extra(state)
