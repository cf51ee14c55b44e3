"""Dragging a body and its velocity arrow on the sky, with the path that it will take."""

import math
from dataclasses import dataclass
from typing import Any

import js
import numpy as np

from ...engine import BadInput
from ...engine.kernel import Array
from ...engine.vectors import in_space
from .. import dom, formats
from ..editing.forecast import Forecast
from ..editing.orbit_entry import vectors_of
from ..gestures import ARROWS, CLICK_PIXELS
from ..scene import Overlay
from .editor import Editing

MARKUP = """<button id="handle" title="Arrow keys change the velocity; with Shift they move the body" data-keep-clear
  hidden><i id="handle-name" class="unseen"></i> <span id="handle-speed"></span></button>"""
FRAMES_OF_REST = 2  # between forecasts in a drag, since starting one costs half a frame
GAP = 40.0  # pixels from the body to the handle at speed 0, so that a finger can take either
CIRCULAR_PIXELS, LONGEST_PIXELS = 45.0, 130.0
KEY_PIXELS = 4.0
FORECAST_FRAMES = 20  # between forecasts while the run plays


@dataclass
class Drag:
    pointer: int
    of_arrow: bool
    start: Array  # on the screen
    moved: Array
    speeded: Array
    began: bool = False
    is_news: bool = False


class Handles(Editing):
    FRAMES_PER_REFRESH = 1

    def connect(self) -> None:
        super().connect()
        dom.element("sky").insertAdjacentHTML("afterend", MARKUP)
        self._drag: Drag | None = None
        self._forecast: Forecast | None = None
        self._forecast_of: object = None
        self._forecast_frame, self._pixels_per_speed, self._scaled_for = 0, 1.0, object()
        self._open, self._style, self._rest = False, "", 0
        for event, handler in {"down": self._down, "move": self._move, "up": self._up, "cancel": self._cancel}.items():
            dom.listen(js.document, f"pointer{event}", handler, capture=True)  # before the camera's gestures
        dom.listen("handle", "keydown", self._key)

    def changed(self) -> None:
        self._open = dom.is_visible("edit")

    def opened(self) -> None:
        self._cancel(None)

    # Pointer and keys

    def _down(self, event: Any) -> None:
        if not self._open or self._drag or event.button:
            return
        of_arrow = bool(event.target.closest("#handle"))
        name = self.app.scene.body_at(event.clientX, event.clientY) if event.target.id == "sky" else None
        if of_arrow or name:
            event.stopPropagation()
            event.target.setPointerCapture(event.pointerId)
            self.app.select(name or self.body)
            start = np.array([event.clientX, event.clientY], dtype=float)
            self._drag, self.app.held = Drag(event.pointerId, of_arrow, start, np.zeros(3), np.zeros(3)), True

    def _move(self, event: Any) -> None:
        drag = self._drag
        if drag and drag.pointer == event.pointerId:
            event.stopPropagation()
            pixels = np.array([event.clientX, event.clientY]) - drag.start
            drag.began = drag.began or math.hypot(*pixels) >= CLICK_PIXELS
            if drag.began:
                self._pull(drag, pixels)
                self.app.stage.redraw()

    def _pull(self, drag: Drag, pixels: Array) -> None:
        camera, drag.is_news = self.app.scene.camera, True
        if drag.of_arrow:
            arrow = self._arrow(np.zeros(3))
            tip = _with_gap(arrow) + pixels
            change = tip * max(0.0, 1 - GAP / (math.hypot(*tip) or GAP)) - arrow
            drag.speeded = camera.shift_for(*change) * camera.scale / self._pixels_per_speed
        else:
            drag.moved = camera.shift_for(*pixels)

    def _up(self, event: Any) -> None:
        drag = self._drag
        if drag and drag.pointer == event.pointerId:
            event.stopPropagation()
            self._cancel(None)
            if drag.began:
                self._commit(drag)

    def _cancel(self, _: Any) -> None:
        self._drag, self.app.held = None, False
        self._forecast_of = None
        self.app.stage.redraw()

    def _key(self, event: Any) -> None:
        if event.key in ARROWS and self.body:
            event.preventDefault()
            drag = Drag(0, not event.shiftKey, np.zeros(2), np.zeros(3), np.zeros(3))
            self._pull(drag, KEY_PIXELS * np.array(ARROWS[event.key]))
            self._commit(drag)

    def _commit(self, drag: Drag) -> None:
        if body := self.body:
            position, velocity = vectors_of(self.app.simulation, body)
            try:
                self.edit(lambda simulation: simulation.move_body(body, position + drag.moved, velocity + drag.speeded))
            except BadInput as error:
                self.app.notice.tell(f"That cannot be: {error}.")

    # The picture

    def _motion(self) -> Array:
        """A moon's velocity is shown relative to its planet."""
        assert self.body is not None
        velocity, place = in_space(self.app.simulation.state.velocity), self.app.scene.cast.places[self.body]
        host = self.app.scene.cast.hosts[place]
        return velocity[:, place] - (velocity[:, host] if host else 0.0)

    def _arrow(self, speeded: Array) -> Array:
        camera = self.app.scene.camera
        return camera.axes()[:2] @ (self._motion() + speeded) * self._pixels_per_speed / camera.scale

    def _rescale(self, place: int) -> None:
        """A circular orbit gives an arrow of a handy length. The scale then holds, unless the arrow grows too long."""
        state, camera = self.app.simulation.state, self.app.scene.camera
        if self._scaled_for != (key := (self.app.setup.original, self.body, state.bodies)):
            orbit = self.app.simulation.orbit(self.app.scene.cast.names[place])
            hosts = [self.app.simulation.place_of(name) for name in orbit.around] if orbit else []
            gm, distance = state.gm[[place, *hosts]].sum(), (orbit and orbit.distance) or camera.span / camera.zoom
            self._scaled_for, speed = key, math.sqrt(gm / distance) or distance / (400 * float(state.pace))
            self._pixels_per_speed = CIRCULAR_PIXELS / speed
        self._pixels_per_speed = min(self._pixels_per_speed, LONGEST_PIXELS / (math.hypot(*self._motion()) or 1e-300))

    def before_picture(self) -> None:
        scene, state, drag, body = self.app.scene, self.app.simulation.state, self._drag, self.body
        if not self._open or body is None or self.app.journey.running:
            scene.overlay = None
            return
        place, frame = scene.cast.places[body], self.app.stage.frame
        playing = self.app.playing and not drag
        due = self._forecast_of != (state, body) and not (playing and frame - self._forecast_frame < FORECAST_FRAMES)
        self._rest -= 1
        if due or self._forecast is None or (drag and drag.is_news and self._rest < 0):
            self._rest = FRAMES_OF_REST
            if drag:
                drag.is_news = False
            if due or self._forecast is None:
                self._forecast, self._forecast_of, self._forecast_frame = Forecast(scene, place), (state, body), frame
            if not (drag and drag.began):
                self._rescale(place)
            position, velocity = vectors_of(self.app.simulation, body)
            self._forecast.start(position + (drag.moved if drag else 0.0), velocity + (drag.speeded if drag else 0.0))
        self._forecast.work()
        if self._forecast.unfinished or (drag and drag.is_news):
            self.app.stage.redraw()
        carried = (np.arange(state.bodies) == place) | ((scene.cast.hosts == place) & (place > 0))
        moved = drag.moved if drag else np.zeros(3)
        host = scene.cast.hosts[place]
        anchor = in_space(state.position[:, host]) if host else np.zeros(3)
        scene.overlay = Overlay(moved[:, None] * carried, self._forecast.path(), anchor)

    def refresh(self) -> None:
        scene, body = self.app.scene, self.body
        place = scene.cast.place(body)
        shown = (
            place is not None and scene.overlay and self.app.simulation.state.mobile[place] and scene.spots[place, 3]
        )
        if shown or not dom.element("handle").hidden:
            dom.put("handle", hidden=not shown)
        if not shown:
            return
        speeded = self._drag.speeded if self._drag else np.zeros(3)
        tip, (x, y, _, radius) = _with_gap(self._arrow(speeded)), scene.spots[place, :4]
        length, angle = max(0.0, math.hypot(*tip) - radius - 8), math.atan2(tip[1], tip[0])
        style = f"left:{x + tip[0]:.1f}px;top:{y + tip[1]:.1f}px;--length:{length:.1f}px;--angle:{angle:.3f}rad"
        if style != self._style:
            self._style = dom.element("handle").style.cssText = style
            self.app.stage.redraw()  # the labels make room for it
        dom.show(
            "handle-speed", formats.speed(math.hypot(*self._motion() + speeded), self.app.simulation.scenario.units)
        )
        dom.show("handle-name", f"Velocity of {body}:")


def _with_gap(arrow: Array) -> Array:
    length = math.hypot(*arrow)
    return arrow * (1 + GAP / length) if length > 1e-6 else np.array([GAP, 0.0])
