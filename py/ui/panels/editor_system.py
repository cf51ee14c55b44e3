"""Dust round a body, and what belongs to the whole system."""

import functools

from ...engine import Simulation
from .. import dom, formats
from ..controls import field
from ..editing.measures import field_text
from ..editing.presets import ring_size
from .editor import Editing

MARKUP = f"""
<details id="ring"><summary>Dust ring <small id="ring-state"></small></summary>
  <div class="stack">
    <div class="fields">{field("ring-inner")}{field("ring-outer")}</div>
    <div class="fields">{field("ring-count", "Grains")}{field("ring-i", "Thickness, °")}</div>
    <p id="ring-fault" class="status warn" role="alert"></p>
    <div class="fields">
      <button id="add-ring" class="soft">Add dust</button><button id="remove-ring" class="soft">Remove its dust</button>
    </div>
  </div>
</details>
<details id="system"><summary>Whole system <small>Softening, restore</small></summary>
  <div class="stack">
    {field("softening")}
    <p id="system-fault" class="status warn" role="alert"></p>
    <p>Softening weakens gravity within this distance. Reset returns to your last edit.</p>
    <button id="restore" class="soft">Restore the original</button>
  </div>
</details>
"""
RING_FIELDS = {
    "inner": "The inner edge",
    "outer": "The outer edge",
    "count": "The number of grains",
    "i": "The thickness",
}
USUAL_GRAINS = 1500


class SystemForm(Editing):
    def connect(self) -> None:
        super().connect()
        dom.add("edit", MARKUP)
        self._shown: object = None
        self._unit = 1.0
        dom.on_click("add-ring", self._add_ring)
        dom.on_click("remove-ring", lambda: self.edit(lambda simulation: simulation.remove_dust(self.body)))
        dom.on_change("softening", lambda text: self.attempt("softening", "system-fault", lambda: self._soften(text)))
        dom.on_click("restore", self.app.restore)

    def _add_ring(self) -> None:
        keys: dict[str, float] = {}

        def read(key: str) -> None:
            keys[key] = formats.typed_number(dom.element(f"ring-{key}").value, RING_FIELDS[key])

        for key in RING_FIELDS:
            self.attempt(f"ring-{key}", "ring-fault", functools.partial(read, key))
            if key not in keys:
                return
        keys |= {edge: keys[edge] * self._unit for edge in ("inner", "outer")}

        def add(simulation: Simulation) -> None:
            simulation.add_dust(around=self.body, colour="#cfd8ff", e=keys["i"] / 100, **keys)
            simulation.configure(dust=True)

        self.attempt("ring-count", "ring-fault", lambda: self.edit(add))
        if self.fault.control:  # the message names the key at fault
            message = dom.element("ring-fault").textContent.removeprefix("Dust: ")
            blamed = next((f"ring-{key}" for key in RING_FIELDS if message.startswith(f"'{key}'")), "ring-count")
            self.fault.show(blamed, "ring-fault", message)

    def _softening_unit(self) -> tuple[float, str]:
        return formats.length_unit(self.app.scene.camera.span, self.app.simulation.scenario.units)

    def _soften(self, text: str) -> None:
        length = formats.typed_number(text, "The softening") * self._softening_unit()[0] if text.strip() else 0.0
        self.edit(lambda simulation: simulation.soften(length))

    def changed(self) -> None:
        app, body = self.app, self.body
        simulation = app.simulation
        has_mass = body is not None and simulation.state.mass[simulation.place_of(body)] > 0
        dom.put("ring", hidden=not has_mass)
        dom.put("restore", disabled=not app.setup.edited)
        size, name = self._softening_unit()
        dom.show("softening-label", formats.labelled("Softening", name))
        self.fill("softening", field_text(simulation.settings.softening / size))
        if body is None or not has_mass or not dom.is_visible("edit"):
            return
        grains = sum(len(cloud.shine) for cloud in simulation.scenario.clouds if body in cloud.recipe.get("around", []))
        dom.show("ring-state", f"{grains:,} grains" if grains else "None")
        dom.put("remove-ring", disabled=not grains)
        if self._shown != (app.setup.original, body):
            self._shown = app.setup.original, body
            self._suggest_ring(body)

    def _suggest_ring(self, body: str) -> None:
        inner, outer = ring_size(self.app.scene, body)
        self._unit, name = formats.length_unit(outer, self.app.simulation.scenario.units)
        for edge, radius in {"inner": inner, "outer": outer}.items():
            dom.show(f"ring-{edge}-label", formats.labelled(f"{edge.capitalize()} edge", name))
            dom.put(f"ring-{edge}", value=field_text(formats.rounded(radius / self._unit, 2)))
        dom.put("ring-count", value=str(USUAL_GRAINS))
        dom.put("ring-i", value="0")
