"""Mouse, touch and keys on the sky."""

import math
from collections.abc import Callable
from typing import Any

import js

from . import dom
from .app import App
from .panels.drawer import Drawer

CLICK_PIXELS = 6  # a press that moves farther is a drag
KEY_PIXELS, KEY_ZOOM = 24, 1.35
ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}
WHEEL_PIXELS = (1, 33, 400)  # by the event's unit: pixel, line or page


class Gestures:
    def __init__(self, app: App, embedded: bool) -> None:
        self.app, self.embedded = app, embedded
        self._pointers: dict[int, tuple[float, float]] = {}
        self._travel = self._spread = 0.0
        self._shift = 0.0, 0.0
        for event, handler in {
            "pointerdown": self._down,
            "pointermove": self._move,
            "pointerup": self._up,
            "pointercancel": lambda event: self._pointers.pop(event.pointerId, None),
            "dblclick": self._double_click,
            "wheel": self._wheel,
            "contextmenu": lambda event: event.preventDefault(),
        }.items():
            dom.listen("sky", event, handler)
        dom.listen(js.document, "keydown", self._key)
        self._keys: dict[str, Callable[[], object]] = {
            " ": app.play_or_pause,
            ".": app.single_step,
            "r": app.reset,
            "[": lambda: self._change_speed(-1),
            "]": lambda: self._change_speed(1),
            "+": lambda: app.scene.camera.zoom_by(KEY_ZOOM),
            "=": lambda: app.scene.camera.zoom_by(KEY_ZOOM),
            "-": lambda: app.scene.camera.zoom_by(1 / KEY_ZOOM),
            "0": lambda: app.scene.camera.go_home(),
            "n": self._select_next,
            "f": lambda: app.follow(app.scene.selected),
            "g": lambda: dom.element("open-gallery").click(),
            "?": lambda: app.panels[0].other(Drawer).open("manual", "keys"),
            "p": lambda: dom.element("present").click(),
        }

    def _down(self, event: Any) -> None:
        dom.element("sky").setPointerCapture(event.pointerId)
        self._travel = math.inf if self._pointers else 0.0
        self._shift, self._spread = (0.0, 0.0), 0.0
        self._pointers[event.pointerId] = event.clientX, event.clientY

    def _move(self, event: Any) -> None:
        camera, here = self.app.scene.camera, (event.clientX, event.clientY)
        if event.pointerId not in self._pointers:
            dom.put("sky", className="pointing" if self.app.scene.body_at(*here) else "")
            return
        before, self._pointers[event.pointerId] = self._pointers[event.pointerId], here
        across, down = here[0] - before[0], here[1] - before[1]
        self._travel += math.hypot(across, down)
        if self._travel < CLICK_PIXELS:
            return
        if others := [place for pointer, place in self._pointers.items() if pointer != event.pointerId]:
            gap_before, gap = max(1.0, math.dist(before, others[0])), max(1.0, math.dist(here, others[0]))
            camera.zoom_by(gap / gap_before)
            self._pan_by_two(across / 2, down / 2, gap - gap_before)
        elif event.shiftKey or event.buttons & 6:
            camera.pan(across, down)
        else:
            camera.drag(across, down)
        self.app.stage.redraw()

    def _pan_by_two(self, across: float, down: float, spread: float) -> None:
        """Only if the fingers move together more than apart, so that a pinch keeps the followed body in the middle."""
        self._shift = self._shift[0] + across, self._shift[1] + down
        self._spread += spread
        if math.hypot(*self._shift) > CLICK_PIXELS + abs(self._spread):
            self.app.scene.camera.pan(across, down)

    def _up(self, event: Any) -> None:
        if self._pointers.pop(event.pointerId, None) and self._travel < CLICK_PIXELS:
            self.app.select(self.app.scene.body_at(event.clientX, event.clientY))

    def _double_click(self, _: Any) -> None:
        if self.app.scene.selected:
            self.app.follow(self.app.scene.selected)

    def _wheel(self, event: Any) -> None:
        if self.embedded and not js.document.hasFocus():
            return  # the reader is scrolling the page around it
        event.preventDefault()
        pixels = event.deltaY * WHEEL_PIXELS[event.deltaMode] * (4 if event.ctrlKey else 1)  # a touchpad's pinch
        self.app.scene.camera.zoom_by(math.exp(-0.0025 * max(-600, min(600, pixels))))
        self.app.stage.redraw()

    def _key(self, event: Any) -> None:
        target, key = event.target, event.key
        on_the_sky = target.matches("body, #sky")
        typing = target.matches(
            "input:not([type=range], [type=checkbox], [type=radio]), select, textarea, dialog, dialog *, "
            "[contenteditable]"
        )
        if event.ctrlKey or event.metaKey or event.altKey or typing:
            return
        if key in ARROWS and (on_the_sky or target.matches("#stage button")):
            camera, (across, down) = self.app.scene.camera, ARROWS[key]
            (camera.pan if event.shiftKey else camera.drag)(KEY_PIXELS * across, KEY_PIXELS * down)
        elif key.lower() in self._keys and (on_the_sky if key == " " else dom.element("shortcuts").checked):
            self._keys[key.lower()]()
        else:
            return
        event.preventDefault()
        self.app.stage.redraw()

    def _change_speed(self, notches: int) -> None:
        slider = dom.element("speed")
        slider.stepUp(notches)
        slider.dispatchEvent(js.Event.new("input"))

    def _select_next(self) -> None:
        names = [None, *self.app.scene.cast.in_file_order, None]
        selected = self.app.scene.selected
        self.app.select(names[names.index(selected) + 1] if selected in names else None)
