"""What these instruments share: fields for numbers, a place for faults, and one measurement at a time."""

import dataclasses
from collections.abc import Callable
from typing import Any

from ...engine import BadInput, Simulation
from ...engine.analysis.work import Work
from ...engine.scenario.library import built_in
from ...engine.scenario.model import Scenario
from ...engine.scenario.reader import read_scenario
from ...engine.table import Table
from .. import dom, formats
from ..jobs import Job, work_through
from ..panels.instrument import Instrument


def field(name: str, label: str, value: str = "") -> str:
    entry = f'<input id="{name}" value="{value}" autocomplete="off">'
    return f'<label class="field"><span>{label}</span>{entry}</label>'


def fault_place(form: str) -> str:
    return f'<p id="{form}-fault" class="status warn" role="alert"></p>'


def chips(name: str, label: str, choices: dict[str, str]) -> str:
    buttons = "".join(f'<button class="soft" value="{value}">{text}</button>' for value, text in choices.items())
    return f'<fieldset id="{name}" class="chips" style="border:0;padding:0" aria-label="{label}">{buttons}</fieldset>'


def on_chip(name: str, action: Callable[[str], object]) -> None:
    dom.listen(name, "click", lambda event: event.target.matches("button") and action(event.target.value))


def typed(name: str) -> float:
    entry = dom.element(name)
    try:
        return formats.typed_number(entry.value, entry.previousElementSibling.textContent)
    except BadInput:
        entry.ariaInvalid = "true"
        raise


def typed_or_none(name: str) -> float | None:
    return typed(name) if dom.element(name).value.strip() else None


def fill(name: str, value: float | None, digits: int = 12) -> None:
    dom.put(name, value="" if value is None else f"{value + 0.0:.{digits}g}")


def attempt(form: str, action: Callable[[], object]) -> None:
    """Show what is wrong, if anything, in the form's `fault_place`."""
    dom.show(f"{form}-fault", "")
    for entry in dom.element(form).querySelectorAll("input"):
        entry.ariaInvalid = "false"
    try:
        action()
    except BadInput as error:
        words = str(error).removesuffix(".")
        dom.show(f"{form}-fault", f"{words[:1].upper() if words[:1].isascii() else words[:1]}{words[1:]}.")


def on_form(form: str, action: Callable[[], object]) -> None:
    dom.on_submit(form, lambda: attempt(form, action))


def room_for(plot: str) -> int:
    """The width that a plot may take. Its own element is hidden while it is empty."""
    return dom.element(plot).parentElement.clientWidth


def lab_table(inputs: dict[str, Any], *keys: str) -> Table:
    return Table(inputs, "view, lab", keys)


class Bench(Instrument):
    TAB = "three-body"

    def connect(self) -> None:
        self.job = Job()

    def left(self) -> None:
        self.job.cancel()

    async def measured[T](self, work: Work[T]) -> T:
        return await work_through(work, lambda progress: dom.put(f"{self.NAME}-progress", value=progress))

    def stage(self, scenario: Scenario | str, **inputs: Any) -> None:
        """Play a scenario, or a built-in one, with this instrument set to the `inputs`."""
        name = scenario if isinstance(scenario, str) else None
        scenario = read_scenario(built_in(scenario), scenario) if isinstance(scenario, str) else scenario
        view = dataclasses.replace(scenario.view, lab=scenario.view.lab | {"instrument": self.NAME, **inputs})
        self.app.open(Simulation(dataclasses.replace(scenario, view=view), self.app.simulation.backend), name)
        self.app.play(True)
