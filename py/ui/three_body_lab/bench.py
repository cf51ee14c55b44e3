"""What these instruments share: forms with a place for faults, and putting a setup on stage."""

import dataclasses
from collections.abc import Callable
from typing import Any

from ...engine import BadInput, Simulation
from ...engine.scenario.library import built_in
from ...engine.scenario.model import Scenario
from ...engine.scenario.reader import read_scenario
from ...engine.table import Table
from .. import dom, formats
from ..panels.instrument import Instrument


def on_chip(name: str, action: Callable[[str], object]) -> None:
    dom.listen(name, "click", lambda event: event.target.matches("button") and action(event.target.value))


def fill(name: str, value: float | None, digits: int = 12) -> None:
    dom.put(name, value="" if value is None else f"{value + 0.0:.{digits}g}")


def attempt(form: str, action: Callable[[], object]) -> None:
    """Show what is wrong, if anything, in the form's `fault_line`."""
    dom.show(f"{form}-fault", "")
    for entry in dom.element(form).querySelectorAll("input"):
        entry.ariaInvalid = "false"
    try:
        action()
    except BadInput as error:
        dom.show(f"{form}-fault", as_sentence(error))


def as_sentence(error: BadInput) -> str:
    return f"{formats.capitalised(str(error)).removesuffix('.')}."


def on_form(form: str, action: Callable[[], object]) -> None:
    dom.on_submit(form, lambda: attempt(form, action))


def room_for(plot: str) -> int:
    """The width that a plot may take. Its own element is hidden while it is empty."""
    return dom.element(plot).parentElement.clientWidth


def lab_table(inputs: dict[str, Any], *keys: str) -> Table:
    return Table(inputs, "view, lab", keys)


class Bench(Instrument):
    def stage(self, scenario: Scenario | str, **inputs: Any) -> None:
        """Play a scenario, or a built-in one, with this instrument set to the `inputs`."""
        name = scenario if isinstance(scenario, str) else None
        scenario = read_scenario(built_in(scenario), scenario) if isinstance(scenario, str) else scenario
        view = dataclasses.replace(scenario.view, lab=scenario.view.lab | {"instrument": self.name, **inputs})
        self.app.open(Simulation(dataclasses.replace(scenario, view=view), self.app.simulation.backend), name)
        self.app.play(True)
