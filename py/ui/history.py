"""Undo and redo, over whole simulations."""

from typing import NamedTuple

from ..engine import Simulation
from ..engine.scenario.model import Scenario, View

MOST = 100
MOST_BYTES = 30_000_000  # the latest step back is kept whatever its size


class Setup(NamedTuple):
    """What is on stage."""

    simulation: Simulation
    name: str | None  # of the built-in scenario that it began as
    original: Scenario  # as it was opened
    edited: bool
    view: View | None = None  # kept with a step back


class History:
    def __init__(self) -> None:
        self.past: list[Setup] = []
        self.future: list[Setup] = []

    def remember(self, setup: Setup) -> None:
        self.past, self.future = [*self.past[1 - MOST :], setup], []
        held = 0
        for age, older in enumerate(reversed(self.past)):
            held += older.simulation.release_memory()
            if age and held > MOST_BYTES:
                del self.past[:-age]
                break

    def undo(self, present: Setup) -> Setup:
        present.simulation.release_memory()
        self.future.append(present)
        return self.past.pop()

    def redo(self, present: Setup) -> Setup:
        present.simulation.release_memory()
        self.past.append(present)
        return self.future.pop()
