"""The top of the Edit tab: which body, a new one, undo and redo."""

import functools
from collections.abc import Callable
from typing import Any

import js

from ...engine import Simulation
from .. import dom
from ..editing.presets import PRESETS, Preset, new_body
from ..forms import Fault
from . import Panel
from .view import offer_bodies

MARKUP = f"""
<div class="row">
  <h2 class="grow"><select id="edited-body" class="bare" aria-label="Body to edit"></select></h2>
  <button id="undo" class="quiet" aria-label="Undo" title="Undo (Ctrl+Z)">{dom.icon("undo")}</button>
  <button id="redo" class="quiet" aria-label="Redo" title="Redo (Ctrl+Shift+Z)">{dom.icon("redo")}</button>
  <button id="add" class="soft" aria-controls="presets">{dom.icon("plus")}Add</button>
</div>
<div id="presets" class="chips" role="group" aria-label="Kind of body to add">
  {"".join(f'<button id="add-{key}" class="soft">{preset.title}</button>' for key, preset in PRESETS.items())}
</div>
<p id="add-fault" class="status warn" role="alert"></p>
<p id="edit-hint"></p>
"""


class Editing(Panel):
    """A part of the Edit tab. It shows a fault where it was caused."""

    def connect(self) -> None:
        self.fault = Fault()

    @property
    def body(self) -> str | None:
        return self.app.scene.cast.living(self.app.scene.selected)

    def attempt(self, control: str, message_place: str, action: Callable[[], object]) -> None:
        self.fault.attempt(control, message_place, action, unsaid=f"body {self.body!r}: ")

    def edit(self, change: Callable[[Simulation], object]) -> None:
        self.app.edit(change, self.body)

    def fill(self, field: str, text: str) -> None:
        """Leaves alone what the user is typing, or typed wrongly."""
        if not (self.fault.control == field or dom.element(field).matches(":focus")):
            dom.put(field, value=text)

    def opened(self) -> None:
        self.fault.clear()


class Editor(Editing):
    def connect(self) -> None:
        super().connect()
        app, self._adding = self.app, False
        dom.add("edit", MARKUP)
        dom.on_change("edited-body", lambda name: app.select(name or None))
        dom.on_click("undo", app.undo)
        dom.on_click("redo", app.redo)
        dom.on_click("add", self._toggle_presets)
        for key, preset in PRESETS.items():
            add = functools.partial(self._add, preset)
            dom.on_click(f"add-{key}", functools.partial(self.attempt, f"add-{key}", "add-fault", add))
        dom.listen(js.document, "keydown", self._key)

    def _toggle_presets(self) -> None:
        self._adding = not self._adding
        self.changed()

    def _add(self, preset: Preset) -> None:
        keys = new_body(self.app.scene, preset)
        self.app.edit(lambda simulation: simulation.add_body(**keys), keys["name"])
        self._adding = False
        self.app.play(False)  # so that it can be aimed
        dom.element("add").focus()

    def _key(self, event: Any) -> None:
        key = (event.key or "").lower()
        typing = event.target.matches("textarea, input:not([type])")
        if (event.ctrlKey or event.metaKey) and key in ("z", "y") and not typing:
            event.preventDefault()
            self.app.redo() if key == "y" or event.shiftKey else self.app.undo()

    def changed(self) -> None:
        app, empty = self.app, not self.app.simulation.state.bodies
        offer_bodies("edited-body", app.scene.cast, "Body…", self.body)
        dom.put("undo", disabled=not app.history.past)
        dom.put("redo", disabled=not app.history.future)
        showing = self._adding or self.body is None
        dom.put("presets", hidden=not showing)
        dom.put("add", ariaExpanded=str(showing).lower())
        hint = "Start with a star." if empty else "Add a body, or pick one in the sky. You can drag it and its arrow."
        dom.show("edit-hint", "" if self.body else hint)
