"""Copies of the state along a run, from which an earlier time can be replayed."""

from collections.abc import Callable

from .state import State
from .stepping import time_left

MOST = 40
MOST_BYTES = 20_000_000


class Checkpoints:
    """They crowd towards the newest, so that a short way back is a short replay, in bounded memory."""

    def __init__(self) -> None:
        self.states: list[State] = []
        self.most = MOST

    def add(self, state: State) -> None:
        self.states.append(state.copy())
        steps = [0.0, *(float(kept.steps) for kept in self.states)]
        if len(self.states) > max(1, min(self.most, MOST_BYTES // state.nbytes)):
            hole_left = [(steps[k + 2] - steps[k]) / (steps[-1] - steps[k + 1] + 1) for k in range(len(steps) - 2)]
            del self.states[hole_left.index(min(hole_left))]

    def latest_before(self, time: float, direction: float) -> State | None:
        """Forgets those that come later."""
        self.states = [s for s in self.states if s.direction == direction and time_left(s, time) >= 0]
        return self.states[-1].copy() if self.states else None

    def replace_each(self, change: Callable[[State], State]) -> None:
        self.states = [change(state) for state in self.states]
