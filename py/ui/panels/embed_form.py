"""Makes the iframe for a course page, and shows it running."""

import dataclasses
import json
from typing import Any

import js

from ...engine import BadInput
from .. import dom, embedding, formats, surroundings
from ..by_hand import copy_from
from ..kept import at_this_moment
from . import Panel
from .address import ask_for_address, page_address

PICTURE_SIZE, PICTURE_QUALITY = (560, 336), 0.55  # it travels in the address
SWITCHES = "".join(
    f'<label class="row"><span>{control.label}</span><input type="checkbox" role="switch" value="{name}"'
    f"{' checked' * (name in embedding.ON_THE_SKY)}></label>"
    for name, control in embedding.CONTROLS.items()
)
MARKUP = f"""
<details id="embed"><summary>Embed <small>In a course page</small></summary>
  <p>One plain iframe of this setup, with the controls that you tick.</p>
  <div class="stack">
    <div id="embed-preview"></div>
    <fieldset id="embed-controls" class="plain" aria-label="Controls">{SWITCHES}</fieldset>
    <div class="row">Theme <fieldset id="embed-theme" class="segments" aria-label="The embed’s theme">
      <label><input type="radio" name="embed-theme" value="dark" checked>Night</label>
      <label><input type="radio" name="embed-theme" value="light">Projector</label>
    </fieldset></div>
    <label class="row">Starts <select id="embed-start">{formats.options(embedding.STARTS)}</select></label>
    <label class="row"><span>From this moment <small>not the beginning</small></span>
      <input id="embed-now" type="checkbox" role="switch"></label>
    <button id="copy-embed" class="soft">Copy the iframe</button>
    <textarea id="embed-code" readonly rows="4" aria-label="The iframe"></textarea>
    <p id="embed-result" class="status" role="status"></p>
    <p id="embed-fault" class="status warn" role="alert"></p>
  </div>
</details>"""
NO_ADDRESS = "An embed needs the address of a hosted Perihel. Give it at the top of this tab."


class EmbedForm(Panel):
    def connect(self) -> None:
        dom.add("share", MARKUP)
        self._made_for: object = None
        self._previewed, self._listening = "", False
        dom.listen("embed-preview", "load", self._preview_loaded, capture=True)
        dom.listen("embed", "toggle", lambda _: self.changed())
        dom.listen("embed", "change", lambda _: self._make())
        dom.on_click("copy-embed", self._copy)

    def opened(self) -> None:
        self._made_for = None

    def changed(self) -> None:
        if not dom.is_visible("embed-preview"):
            self._made_for = None
            self._preview("")
        elif self._made_for != (wanted := (self.app.revision, page_address())) and not self.app.held:
            self._made_for = wanted
            self._make()

    def _copy(self) -> None:
        self._make()  # the view may have moved
        if dom.element("embed-code").value:
            copied = copy_from("embed-code")
            dom.show("embed-result", "It is on the clipboard." if copied else "It is selected: copy it from there.")
        elif not page_address():
            ask_for_address()

    def _make(self) -> None:
        title, address = self.app.simulation.scenario.title, page_address()
        controls = [box.value for box in dom.element("embed-controls").querySelectorAll(":checked")]
        theme, start = dom.element("embed-theme").querySelector(":checked").value, dom.element("embed-start").value
        query = embedding.embed_query(controls, theme, start, title)
        try:
            fragment = self._fragment()
        except BadInput as error:
            self._preview("")
            self._say("", str(error))
            return
        if start == "wait":
            fragment = embedding.with_picture(fragment, self._picture(theme))
            self._preview(query + fragment)
        elif not self._preview(query + fragment, same_as=start + fragment):  # it takes the rest without a new start
            self._tell_preview(controls=",".join(controls), theme=theme)
        if address:
            self._say(embedding.iframe(address + query + fragment, title, self._height), "")
        else:
            self._say("", NO_ADDRESS)

    @property
    def _height(self) -> int:
        return embedding.HEIGHT_WITH_INSTRUMENT if self.app.experiment() else embedding.HEIGHT

    def _say(self, code: str, fault: str) -> None:
        dom.put("embed-code", value=code, hidden=not code)
        dom.show("embed-result", "")
        dom.show("embed-fault", fault)

    def _fragment(self) -> str:
        simulation, view = self.app.simulation, dataclasses.replace(self.app.view(), until=None)
        now = dom.element("embed-now").checked
        return simulation.to_link("", at_this_moment(simulation, view).view if now else view)

    def _picture(self, theme: str) -> str:
        """The middle of the sky, in the embed's theme."""
        root, sky, canvas = js.document.documentElement, dom.element("sky"), js.document.createElement("canvas")
        canvas.width, canvas.height = wide, high = PICTURE_SIZE
        left, top, width, height = (edge * sky.width / sky.clientWidth for edge in self.app.scene.camera.box)
        scale = min(width / 1.35, height) / high  # as the camera fits its span
        part = left + (width - scale * wide) / 2, top + (height - scale * high) / 2, scale * wide, scale * high
        usual, labels, layers = root.dataset.theme, self.app.scene.layers.labels, self.app.scene.layers
        root.dataset.theme, layers.labels = theme, False
        self.app.stage.fit(force=True)
        pen = canvas.getContext("2d")
        pen.imageSmoothingQuality, pen.fillStyle = "high", js.getComputedStyle(root).getPropertyValue("--sky")
        pen.fillRect(0, 0, wide, high)
        pen.drawImage(sky, *part, 0, 0, wide, high)
        root.dataset.theme, layers.labels = usual, labels
        self.app.stage.fit(force=True)
        return canvas.toDataURL("image/jpeg", PICTURE_QUALITY)

    def _preview(self, rest: str, same_as: str = "") -> bool:
        """Says whether it has started afresh. It runs this very copy, so it needs no network."""
        if self._previewed == (same_as or rest) and (self._listening or not same_as):
            return False
        self._previewed, self._listening = same_as or rest, False
        frame = embedding.iframe(surroundings.OWN_ADDRESS + rest, "Preview", self._height)
        dom.put("embed-preview", innerHTML=frame if rest else "")
        return True

    def _preview_loaded(self, _: Any) -> None:
        self._listening = True

    def _tell_preview(self, **commands: str) -> None:
        for name, value in commands.items():
            message = js.JSON.parse(json.dumps({"perihel": name, "value": value}))
            dom.element("embed-preview").firstElementChild.contentWindow.postMessage(message, "*")
