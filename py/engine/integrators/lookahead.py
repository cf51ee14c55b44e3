"""For methods that learn only by taking a step how long it is, or whether it is safe. They work one step ahead.

Such a method keeps the present, takes the step, and exchanges the two. The outcome then waits until the clock moves.
"""

from ..kernel import Array, store
from ..state import State

MOVING = ("position", "velocity", "acceleration", "position_carry", "velocity_carry")
KEPT = tuple(f"kept_{name}" for name in MOVING)


def _present_and_kept(state: State) -> list[tuple[Array, Array]]:
    return [(state.array(name), state.array(kept)) for name, kept in zip(MOVING, KEPT, strict=True)]


def keep(state: State) -> None:
    store(*[(kept, present) for present, kept in _present_and_kept(state)])


def take_kept(state: State) -> None:
    store(*_present_and_kept(state))


def exchange(state: State) -> None:
    pairs = _present_and_kept(state)
    store(*pairs, *[(kept, present) for present, kept in pairs])
