"""The selected body's position, velocity, orbit and nature, as fields."""

import functools
from typing import Any

from ...engine import BadInput
from ...engine.kernel import Array
from .. import dom, formats
from ..controls import field, menu
from ..describe import body_facts
from ..editing.measures import field_text, measures
from ..editing.orbit_entry import OrbitEntry, planes, possible_centres, vectors_of
from ..editing.presets import duplicate
from .editor import Editing

# For each field: its part of the form, its label, and the quantity that sets its unit.
NUMBERS = {
    **{f"edit-{axis}": ("position", axis, "length") for axis in "xyz"},
    **{f"edit-v{axis}": ("velocity", axis, "speed") for axis in "xyz"},
    "edit-a": ("orbit", "a", "length"),
    "edit-e": ("orbit", "Eccentricity", ""),
    "edit-period": ("orbit", "Period", "period"),
    "edit-q": ("orbit", "Closest", "length"),
    "edit-i": ("orbit", "Tilt, °", ""),
    "edit-node": ("orbit", "Node, °", ""),
    "edit-argperi": ("orbit", "Pericentre, °", ""),
    "edit-true_anomaly": ("orbit", "Anomaly, °", ""),
    "edit-mass": ("nature", "Mass", "mass"),
    "edit-radius": ("nature", "Radius", "radius"),
}
UNIT_MENUS = {"length-unit": "length", "speed-unit": "speed", "orbit-unit": "length", "mass-unit": "mass"}
PARTS = {"position": "Position", "velocity": "Velocity", "orbit": "Orbit", "nature": "Body"}


def _numbers(part: str) -> str:
    return "".join(field(name, enterkeyhint="done") for name, (own, _, _) in NUMBERS.items() if own == part)


MARKUP = f"""
<div id="body-form" class="stack">
  <fieldset id="entry" class="segments" aria-label="What to change">
    {"".join(f'<label><input type="radio" name="entry" value="{key}">{word}</label>' for key, word in PARTS.items())}
  </fieldset>
  <div id="part-position" class="fields thirds">{_numbers("position")}{menu("length-unit", "Unit")}</div>
  <div id="part-velocity" class="fields thirds">{_numbers("velocity")}{menu("speed-unit", "Unit")}</div>
  <div id="part-orbit" class="stack">
    <div class="fields">{menu("around", "Around")}{menu("plane", "Angles from")}</div>
    <div class="fields thirds">{_numbers("orbit")}{menu("orbit-unit", "Unit")}</div>
  </div>
  <div id="part-nature" class="stack">
    <div class="fields thirds">{_numbers("nature")}{menu("mass-unit", "Mass in")}</div>
    <div class="fields">
      {field("edit-name", "Name")}
      <label class="row"><span>Pinned</span><input id="pinned" type="checkbox" role="switch"></label>
    </div>
  </div>
  <p id="edit-fault" class="status warn" role="alert"></p>
  <p id="outcome" class="status"></p>
  <div class="fields" id="body-actions">
    <button id="duplicate" class="soft">Duplicate</button><button id="remove" class="soft">Remove</button>
  </div>
  <button id="circular" class="soft">Put on a circular orbit</button>
</div>
"""


class BodyForm(Editing):
    def connect(self) -> None:
        super().connect()
        dom.add("edit", MARKUP)
        self._part, self._shown = "position", (object(), "")
        self._centres: dict[str, tuple[str, ...]] = {}
        self._typed: tuple[object, dict[str, float]] = None, {}
        actions = {name: functools.partial(self._set_number, name) for name in NUMBERS}
        for name, action in {**actions, "edit-name": self._rename, "pinned": self._pin}.items():
            dom.on_change(name, functools.partial(self._on_change, name, action))
        for name, press in {"circular": self._circular, "duplicate": self._duplicate, "remove": self._remove}.items():
            dom.on_click(name, functools.partial(self.attempt, name, "edit-fault", press))
        for name in (*UNIT_MENUS, "around", "plane"):
            dom.on_change(name, lambda _: self.app.changed())
        dom.on_change("entry", self._show_part)

    def _on_change(self, name: str, action: Any, value: Any) -> None:
        if self.body:
            self.attempt(name, "edit-fault", lambda: action(value))
            self.changed()

    def _show_part(self, part: str) -> None:
        self._part = part
        self.fault.clear()
        self.app.changed()

    # Edits

    def _set_number(self, name: str, text: str) -> None:
        (part, label, _), body, key = NUMBERS[name], self._name(), name.removeprefix("edit-")
        value = formats.typed_number(text, label.removesuffix(", °")) * self._unit(name)[1]
        if part == "nature":
            self.edit(lambda simulation: simulation.change_body(body, **{key: value}))
            return
        position, velocity = vectors_of(self.app.simulation, body)
        values: dict[str, float] = {}
        if part == "orbit":
            values, position, velocity = self._entry().with_value(key, value)
        else:
            (position if part == "position" else velocity)["xyz".index(key[-1])] = value
        self.edit(lambda simulation: simulation.move_body(body, position, velocity))
        self._typed = self._moment() if values else None, values

    def _circular(self) -> None:
        body, velocity = self._name(), self._entry().circular_velocity()
        self.edit(lambda simulation: simulation.move_body(body, velocity=velocity))

    def _rename(self, text: str) -> None:
        body, name = self._name(), text.strip()
        if not name:
            raise BadInput("A body needs a name.")
        scene = self.app.scene
        was_followed, was_turning = (scene.cast.living(role) == body for role in (scene.followed, scene.turns_with))
        self.app.edit(lambda simulation: simulation.change_body(body, name=name), name)
        scene.turns_with = name if was_turning else scene.turns_with
        scene.turns_about = name if scene.turns_about == body else scene.turns_about
        if was_followed:
            self.app.follow(name)

    def _pin(self, pinned: bool) -> None:
        self.edit(lambda simulation: simulation.change_body(self._name(), pinned=pinned))

    def _duplicate(self) -> None:
        keys = duplicate(self.app.scene, self._name())
        self.app.edit(lambda simulation: simulation.add_body(**keys), keys["name"])

    def _remove(self) -> None:
        body = self._name()
        self.app.edit(lambda simulation: simulation.remove_body(body), None)
        dom.element("undo").focus()

    # What the fields show

    def _name(self) -> str:
        assert self.body is not None
        return self.body

    def _unit(self, name: str) -> tuple[str, float]:
        part, _, quantity = NUMBERS[name]
        if not quantity:
            return "", 1.0
        choices = measures(quantity, self.app.simulation.scenario.units)
        chooser = "orbit-unit" if (part, quantity) == ("orbit", "length") else f"{quantity}-unit"
        unit = dom.element(chooser).value if chooser in UNIT_MENUS else next(iter(choices))
        return unit, choices[unit]

    def _moment(self) -> object:
        return self.app.simulation.state, self.body, dom.element("around").value, dom.element("plane").value

    def _planes(self) -> dict[str, Array]:
        hosts = self._centres.get(dom.element("around").value)
        return planes(self.app.simulation, hosts) if hosts else {}

    def _entry(self) -> OrbitEntry:
        axes = self._planes().get(dom.element("plane").value)
        if axes is None:
            raise BadInput("That plane no longer exists. Choose another.")
        entry = OrbitEntry(self.app.simulation, self._name(), self._centres[dom.element("around").value], axes)
        if self._typed[0] == self._moment():
            entry.values = self._typed[1]
        return entry

    def changed(self) -> None:
        simulation, body = self.app.simulation, self.body
        dom.put("body-form", hidden=body is None)
        if body is None or not dom.is_visible("edit"):
            self._shown = object(), ""
            return
        is_new, self._shown = self._shown != (self.app.setup.original, body), (self.app.setup.original, body)
        if is_new:
            self.fault.clear()
        self._offer_units(is_new)
        self._centres = hosts = possible_centres(simulation, body)
        _offer("around", list(hosts), reset=is_new)
        _offer("plane", list(self._planes()), reset=is_new)
        dom.choose("entry", self._part)
        for part in PARTS:
            dom.put(f"part-{part}", hidden=part != self._part or (part == "orbit" and not hosts))
        pinned = not simulation.state.mobile[simulation.place_of(body)]
        dom.put("pinned", checked=pinned)
        dom.put("body-actions", hidden=self._part != "nature")
        dom.put("circular", hidden=self._part == "nature" or not hosts, disabled=pinned)
        dom.show("circular", f"Put on a circular orbit round {dom.element('around').value[:26]}")
        for name, (_, label, _) in NUMBERS.items():
            unit = self._unit(name)[0]
            dom.show(f"{name}-label", formats.labelled(label, unit))

    def _offer_units(self, is_new: bool) -> None:
        simulation, scene = self.app.simulation, self.app.scene
        units, place = simulation.scenario.units, simulation.place_of(self._name())
        for name, quantity in UNIT_MENUS.items():
            _offer(name, list(measures(quantity, units)), reset=is_new)
            dom.put(f"{name}-field", hidden=not units.has_scale)
        if is_new and units.has_scale:
            dom.put("mass-unit", value="Suns" if simulation.state.mass[place] >= 0.01 else "Earths")
            if scene.cast.hosts[place]:
                dom.put("orbit-unit", value="km")

    def refresh(self) -> None:
        simulation, body = self.app.simulation, self.body
        if body is None or self.app.held or not dom.is_visible("edit"):
            return
        state, place = simulation.state, simulation.place_of(body)
        position, velocity = vectors_of(simulation, body)
        values = dict(zip(("x", "y", "z", "vx", "vy", "vz"), (*position, *velocity), strict=True))
        values |= {"mass": state.mass[place], "radius": state.radius[place]}
        if dom.is_visible("part-orbit") and dom.element("plane").value in self._planes():
            values |= self._entry().values
        for name, (part, _, _) in NUMBERS.items():
            if part == self._part and (key := name.removeprefix("edit-")) in values:
                self.fill(name, field_text(float(values[key]) / self._unit(name)[1]))
        self.fill("edit-name", body)
        status, bound, facts = body_facts(simulation, body)
        details = [f"e = {facts['Eccentricity']}"] if "Eccentricity" in facts else []
        details += [f"period {facts['Period']}"] if "Period" in facts else []
        dom.show("outcome", formats.Markup(" · ".join([formats.markup(status), *details])))
        dom.put("outcome", className="status" if bound else "status warn")


def _offer(select: str, choices: list[str], reset: bool) -> None:
    """Keeps the choice if it is still there."""
    chosen = dom.element(select).value
    dom.show(select, formats.options({choice: choice for choice in choices}))
    dom.put(select, value=chosen if chosen in choices and not reset else next(iter(choices), ""))
