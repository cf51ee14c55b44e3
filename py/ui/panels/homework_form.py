"""The lecturer's form, which makes a homework of the setup on stage."""

import dataclasses
import re
from typing import Any

from ...engine import BadInput, Simulation
from ...engine.homework import MOST_VARIABLES, QUESTIONS, VARIABLES, homework_of, personalised, read_homework, unit_of
from ...engine.scenario.files import encoded
from ...engine.scenario.model import Scenario
from .. import dom, formats
from ..downloads import download
from . import Panel
from .address import page_address
from .share import hand_out


def _field(label: str, name: str, choices: dict[str, str] | None = None, value: str = "") -> str:
    common = f'name="{name}" aria-describedby="homework-fault"'
    control = f'<input {common} autocomplete="off" value="{value}">'
    if choices is not None:
        control = f"<select {common}>{formats.options(choices)}</select>"
    return f'<label class="field"><span>{label}</span>{control}</label>'


VARIABLE = f"""<div class="stack">
  <div class="fields">{_field("Vary", "quantity", VARIABLES)}{_field("of", "body", {})}</div>
  <div class="fields">{_field("From", "low")}{_field("To", "high")}</div>
</div>"""
MARKUP = f"""
<details id="homework"><summary>Set homework <small>Each student gets other numbers</small></summary>
  <fieldset id="homework-form" class="plain stack" aria-label="Homework">
    <textarea id="homework-task" class="sentences" rows="2" aria-label="The task" placeholder="The task"></textarea>
    <div id="homework-vary" class="stack"></div>
    <div class="fields">
      <button id="homework-more" class="quiet">{dom.icon("plus")}Vary another</button>
      <button id="homework-fewer" class="quiet">Remove the last</button>
    </div>
    <div id="homework-ask" class="stack">
      <div class="fields">{_field("Ask for", "quantity", QUESTIONS)}{_field("of", "body", {})}</div>
      <div class="fields">{_field("Measured from", "other", {})}{_field("At time", "time")}</div>
      <div class="fields">{_field("Tolerance", "tolerance", value="1")}
        {_field("in", "relative", {"yes": "per cent", "": "its own unit"})}</div>
    </div>
    <div class="fields">
      <button id="homework-copy" class="soft">Copy its link</button>
      <button id="homework-save" class="soft">Save its file</button>
    </div>
    <textarea id="homework-link" readonly rows="3" aria-label="The homework link" hidden></textarea>
    <p id="homework-result" class="status" role="status"></p>
    <p id="homework-fault" class="status warn" role="alert"></p>
    <p>Mark the answers with <code>perihel grade</code>.</p>
  </fieldset>
</details>"""
NUMBERS = ("low", "high", "time", "tolerance")


def _control(group: Any, name: str) -> Any:
    return group.querySelector(f"[name={name}]")


class HomeworkForm(Panel):
    def connect(self) -> None:
        dom.add("share", MARKUP)
        dom.add("homework-vary", VARIABLE)
        self._names: list[str] | None = None
        self._original: Scenario | None = None
        dom.on_click("homework-more", lambda: self._count_variables(len(self._variables) + 1))
        dom.on_click("homework-fewer", lambda: self._count_variables(len(self._variables) - 1))
        dom.on_click("homework-copy", lambda: self._hand_over(as_link=True))
        dom.on_click("homework-save", lambda: self._hand_over(as_link=False))
        dom.listen("homework-form", "input", lambda _: self._outdate())

    @property
    def _variables(self) -> list[Any]:
        return list(dom.element("homework-vary").children)

    def opened(self) -> None:
        self._names = None  # the menus are filled when they are seen
        self._outdate()

    def refresh(self) -> None:
        if self._names is None and dom.is_visible("homework-form"):
            self._names = [body.name for body in self.app.simulation.setup().bodies]
            self._count_variables(len(self._variables))
            if self._original is not self.app.setup.original:
                self._original = self.app.setup.original
                self._take_from(self._original)

    def _count_variables(self, count: int) -> None:
        for group in self._variables[count:]:
            group.remove()
        dom.add("homework-vary", VARIABLE * (count - len(self._variables)))
        dom.put("homework-more", disabled=count >= MOST_VARIABLES)
        dom.put("homework-fewer", disabled=not count)
        names = self._names or []
        for menu in dom.element("homework-form").querySelectorAll("[name=body], [name=other]"):
            chosen, none = menu.value, {"": "(default)"} if menu.name == "other" else {}
            menu.innerHTML = str(formats.options(none | {name: name for name in names}))
            menu.value = chosen if chosen in names else "" if none or not names else names[-1]
        self._outdate()

    def _take_from(self, scenario: Scenario) -> None:
        """So that a lecturer can change a homework that is already set."""
        try:
            homework = read_homework(scenario)
        except BadInput:
            return  # the student's panel says why
        if homework:
            dom.put("homework-task", value=homework.task)
            self._count_variables(len(homework.vary))
            ask = vars(homework.ask) | {"relative": "yes" * homework.ask.relative}
            ask["tolerance"] = float(f"{ask['tolerance'] * (100 if homework.ask.relative else 1):.12g}")
            groups = [*self._variables, dom.element("homework-ask")]
            for group, values in zip(groups, [*map(vars, homework.vary), ask], strict=True):
                for name, value in values.items():
                    _control(group, name).value = "" if value is None else str(value)
            self._outdate()

    def _outdate(self) -> None:
        units = self.app.simulation.scenario.units
        for group in self._variables:
            unit = unit_of(_control(group, "quantity").value, units)
            for name, word in {"low": "From", "high": "To"}.items():
                _control(group, name).previousElementSibling.textContent = formats.labelled(word, unit)
        time = _control(dom.element("homework-ask"), "time")
        time.previousElementSibling.textContent = formats.labelled("At time", units.time_name)
        for control in dom.element("homework-form").querySelectorAll("[aria-invalid]"):
            control.removeAttribute("aria-invalid")
        dom.put("homework-link", hidden=True)
        dom.show("homework-result", "")
        dom.show("homework-fault", "")

    def _hand_over(self, as_link: bool) -> None:
        self._outdate()
        try:
            scenario = dataclasses.replace(self.app.simulation.setup(self.app.view()), homework=self._typed())
            question = homework_of(scenario).question(scenario)
            Simulation(personalised(scenario, "a student"), dust=False)  # refuses what no student could start
            homework = Simulation(scenario, self.app.simulation.backend)
            if as_link:
                done = hand_out(homework.to_link(page_address()), "homework-link")
            else:
                done = f"Saved {download(encoded(homework.to_toml()), f'{scenario.title} homework', '.toml')}."
        except BadInput as error:
            self._blame(str(error))
        else:
            dom.show("homework-result", f"{done} It asks: {question}")

    def _typed(self) -> dict[str, Any]:
        vary = [self._read(group, f"vary {k}") for k, group in enumerate(self._variables, 1)]
        ask = self._read(dom.element("homework-ask"), "ask")
        ask["relative"] = "relative" in ask
        if ask["relative"] and not 0 < ask["tolerance"] < 100:
            raise BadInput("homework, ask: 'tolerance' must be above 0 and below 100 per cent")
        ask["tolerance"] /= 100 if ask["relative"] else 1
        return {"task": dom.element("homework-task").value, "vary": vary, "ask": ask}

    def _read(self, group: Any, place: str) -> dict[str, Any]:
        typed = {control.name: control.value for control in group.querySelectorAll("[name]")}
        return {
            name: formats.typed_number(text, f"homework, {place}: '{name}'") if name in NUMBERS else text
            for name, text in typed.items()
            if text or name in NUMBERS
        }

    def _blame(self, words: str) -> None:
        """The engine names a place in the file, such as "vary 2", and the key at fault."""
        if found := re.match(r"homework, (?:vary (\d+)|ask): (?:'(\w+)')?", words):
            group = self._variables[int(found[1]) - 1] if found[1] else dom.element("homework-ask")
            control = _control(group, found[2] or "quantity")
            control.setAttribute("aria-invalid", "true")
            control.focus()
            label = f"“{control.previousElementSibling.textContent}”" if found[2] else ""
            words = label + words[found.end() :]
        dom.show("homework-fault", formats.capitalised(words))
