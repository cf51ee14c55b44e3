"""For a lecture hall: full screen, large type, the light theme, and a screen that stays awake."""

import asyncio
import contextlib
from typing import Any

import js
from pyodide.ffi import JsException

from .. import dom
from ..plots import Plot
from ..scene import Scene
from . import Panel

MARKUP = """
<label class="row"><span>Present <small>PageUp and PageDown change the sky</small></span>
  <input id="present" type="checkbox" role="switch"></label>"""
# A browser may lack full screen or the wake lock, or refuse them. The rest is of use without.
REFUSAL = JsException, AttributeError
PLAIN_REM = 18  # pixels. In larger type than this, the plots and the bodies grow too
MOST_WEIGHT = 1.5


class Presentation(Panel):
    def connect(self) -> None:
        self._on, self._theme_before = False, "dark"
        self._lock: Any = None
        dom.add("view", MARKUP)
        dom.on_change("present", self._switch)
        dom.listen(
            js.document, "fullscreenchange", lambda _: self._switch(self._on and bool(js.document.fullscreenElement))
        )
        dom.listen(js.window, "resize", lambda _: self._size_pictures())
        dom.listen(js.document, "keydown", self._escape, capture=True)
        dom.listen(js.document, "visibilitychange", lambda _: asyncio.ensure_future(self._keep_awake()))

    def _switch(self, on: bool) -> None:
        if on == self._on:
            return
        root, self._on = js.document.documentElement, on
        dom.put("present", checked=on)
        root.toggleAttribute("data-presenting", on)
        self._size_pictures()
        if on:
            self._theme_before = root.dataset.theme
            dom.element("close-tools").click()
            dom.element("sky").focus(focusVisible=False)
        dom.element("theme").querySelector(f"[value={'light' if on else self._theme_before}]").click()
        self.app.stage.fit(force=True)  # the labels have another size
        self._tasks = [asyncio.ensure_future(work) for work in (self._fill_screen(), self._keep_awake())]

    def _size_pictures(self) -> None:
        rem = float(js.getComputedStyle(js.document.documentElement).fontSize.removesuffix("px")) if self._on else 0
        Plot.zoom = max(1.0, rem / PLAIN_REM)
        Scene.weight = min(MOST_WEIGHT, Plot.zoom)

    def _escape(self, event: Any) -> None:
        """In full screen the browser takes this key itself."""
        if event.key == "Escape" and dom.element("tools").hidden and not event.target.closest("dialog"):
            self._switch(False)

    async def _fill_screen(self) -> None:
        with contextlib.suppress(*REFUSAL):
            await (js.document.documentElement.requestFullscreen() if self._on else js.document.exitFullscreen())

    async def _keep_awake(self) -> None:
        """The browser drops the lock whenever the tab is hidden."""
        with contextlib.suppress(*REFUSAL):
            lock = await js.navigator.wakeLock.request("screen") if self._on and not js.document.hidden else None
            stale, self._lock = self._lock, lock
            if stale:
                await stale.release()
            if self._lock and not self._on:  # switched off while the browser was deciding
                await self._lock.release()
