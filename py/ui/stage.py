"""The animation loop and the canvas. A frame is asked for only while something moves."""

import asyncio
from time import perf_counter
from typing import TYPE_CHECKING, Any

import js
from perihel_page import memory, painter
from pyodide.ffi import create_proxy

from . import dom
from .jobs import give_way_to_the_sky
from .throttle import QUALITIES

if TYPE_CHECKING:
    from .app import App
    from .cast import Cast

HIDDEN_SECONDS = 0.05  # a hidden tab gets no frames, and work must not wait for one


class Stage:
    def __init__(self, app: App) -> None:
        self.app = app
        self.sky = painter.Sky.new(dom.element("sky"), memory)
        self.frame = 0
        self._dressed: Cast | None = None
        self._surface: tuple[object, ...] = ()
        self._requested = False
        self._last_frame: float | None = None
        self._computed = self._started = 0.0
        self._owed: list[tuple[int, asyncio.Future[None]]] = []  # the frame that ends each script's request
        self._waiting: list[asyncio.Future[None]] = []
        self._on_frame = create_proxy(self._tick)
        # The browser rasterises after the frame's callback has returned. A message arrives once it is done.
        self._channel = js.MessageChannel.new()
        self._channel.port1.onmessage = create_proxy(self._frame_ended)
        self._observer = js.ResizeObserver.new(create_proxy(lambda *_: self.fit()))
        for name in ("stage", "sky", "live-card"):
            self._observer.observe(dom.element(name))
        dom.listen("sky", "contextrestored", lambda _: self.fit(force=True))

    def fit(self, force: bool = False) -> None:
        """Follow a change of size, theme or quality."""
        canvas, free = dom.element("sky"), dom.element("stage").getBoundingClientRect()
        ratio = min(QUALITIES[self.app.throttle.quality][1], js.devicePixelRatio)
        surface = canvas.clientWidth, canvas.clientHeight, ratio
        card = dom.element("live-card").getBoundingClientRect()
        bottom = card.top + 40 if card.width > free.width / 2 else free.bottom  # on a phone, it takes the lower sky
        self.app.scene.camera.box = free.left, free.top, max(1, free.width), max(1, bottom - free.top)
        if force or surface != self._surface:
            self._surface = surface
            self.sky.reset(ratio)
            self.app.scene.catch_up()
            self._paint()  # a resized canvas is blank
        self.redraw()

    def redraw(self) -> None:
        if not self._requested:
            self._requested = True
            js.requestAnimationFrame(self._on_frame)

    def play_frames(self, count: int) -> asyncio.Future[None]:
        done: asyncio.Future[None] = asyncio.get_event_loop().create_future()
        self._owed.append((self.frame + count, done))
        self._settle()
        self.app.changed()
        return done

    @property
    def owes_frames(self) -> bool:
        return bool(self._owed)

    def abandon_frames(self, reason: Exception | None = None) -> None:
        for _, done in self._owed:
            done.set_exception(reason) if reason else done.cancel()
        self._owed = []

    async def next_picture(self) -> None:
        self._waiting.append(asyncio.get_event_loop().create_future())
        self.redraw()
        await asyncio.wait(self._waiting[-1:], timeout=0 if js.document.hidden else HIDDEN_SECONDS)

    def _tick(self, timestamp: float) -> None:
        app, self._requested, self._started = self.app, False, perf_counter()
        moving = (app.playing or bool(self._owed)) and not (app.journey.running or app.held)
        if moving:
            if self._last_frame is not None:
                app.throttle.record_interval(timestamp - self._last_frame)
            share = 1.0 if self._owed else app.throttle.frame_share
            app.run(lambda: app.player.play_frame(share, app.watch))
            self.frame += 1
            give_way_to_the_sky()
        self._last_frame, self._computed = timestamp if moving else None, perf_counter()
        if app.take_note():
            app.changed()
        for panel in app.panels:
            panel.before_picture()
        self._paint(moving)
        self.update_panels(at_once=self._settle())
        if moving:
            self._channel.port2.postMessage(0)
        for waiting in self._waiting:
            waiting.set_result(None)
        self._waiting = []
        if app.playing or self._owed or not app.scene.settled:
            self.redraw()

    def _paint(self, moving: bool = False) -> None:
        haze = QUALITIES[self.app.throttle.quality][0]
        self._dressed_sky().paint(self.app.scene.frame(perf_counter(), haze=haze, moving=moving))

    def paint_portrait(self, canvas: str, place: int) -> None:
        self._dressed_sky().portrait(dom.element(canvas), place)

    def _dressed_sky(self) -> Any:
        """The painter, once it knows the looks of the present bodies."""
        scene = self.app.scene
        if self._dressed is not scene.cast:
            self._dressed = scene.cast
            self.sky.dress(scene.look_of_everything())
        return self.sky

    def update_panels(self, at_once: bool) -> None:
        """While the run plays, the panels take turns, so that no frame has to pay for them all."""
        app = self.app
        in_turns = (app.playing or bool(self._owed)) and not (at_once or app.journey.running)
        for turn, panel in enumerate(app.panels):
            if not in_turns or (self.frame + turn) % panel.FRAMES_PER_REFRESH == 0:
                panel.refresh()

    def _settle(self) -> bool:
        ended = [done for last, done in self._owed if last <= self.frame]
        self._owed = [(last, done) for last, done in self._owed if last > self.frame]
        for done in ended:
            done.set_result(None)
        if ended:
            self.app.changed()
        return bool(ended)

    def _frame_ended(self, _: Any) -> None:
        throttle, quality = self.app.throttle, self.app.throttle.quality
        throttle.record(1000 * (self._computed - self._started), 1000 * (perf_counter() - self._computed))
        if throttle.quality != quality:
            self.fit()
