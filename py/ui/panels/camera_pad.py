"""Moves the camera with plain presses, for those who cannot drag or pinch."""

from typing import Any

from .. import dom
from ..gestures import ARROWS, KEY_PIXELS, KEY_ZOOM
from . import Panel

BUTTONS = {
    **{key: (key.removeprefix("Arrow"), sign) for key, sign in zip(ARROWS, "←→↑↓", strict=True)},
    **{"out": ("Zoom out", "−"), "in": ("Zoom in", "+"), "home": ("Back to the first view", dom.icon("reset"))},
}
MARKUP = f"""
<details id="camera"><summary>Camera <small>Turn, pan and zoom by button</small></summary>
  <div class="stack">
    <fieldset id="camera-arrows" class="segments" aria-label="What the arrows do">
      <label><input type="radio" name="camera-arrows" value="turn" checked>Turn</label>
      <label><input type="radio" name="camera-arrows" value="pan">Pan</label>
    </fieldset>
    <fieldset id="camera-pad" class="plain pad" aria-label="Move the camera">
      {"".join(f'<button class="soft" name="{k}" aria-label="{n}">{sign}</button>' for k, (n, sign) in BUTTONS.items())}
    </fieldset>
  </div>
</details>"""


class CameraPad(Panel):
    def connect(self) -> None:
        dom.element("view").insertAdjacentHTML("afterend", MARKUP)
        dom.listen("camera-pad", "click", self._press)

    def changed(self) -> None:
        dom.put("camera-arrows", hidden=self.app.scene.camera.planar)

    def _press(self, event: Any) -> None:
        camera, button = self.app.scene.camera, event.target.closest("button")
        if not button:
            return
        if button.name in ARROWS:
            pans = dom.element("camera-arrows").querySelector(":checked").value == "pan"
            (camera.pan if pans else camera.drag)(*(2 * KEY_PIXELS * side for side in ARROWS[button.name]))
        elif button.name == "home":
            camera.go_home()
        else:
            camera.zoom_by(KEY_ZOOM if button.name == "in" else 1 / KEY_ZOOM)
        self.app.stage.redraw()
