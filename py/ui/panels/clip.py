"""Records the sky as a video."""

import asyncio
from typing import Any

import js
from pyodide.ffi import create_proxy

from .. import dom
from ..downloads import download
from . import Panel
from .exports import report

LONGEST_SECONDS = 60
KINDS = {"video/webm": ".webm", "video/mp4": ".mp4"}


class Clip(Panel):
    def connect(self) -> None:
        self._recorder: Any = None
        self._on_data = create_proxy(self._save)
        dom.on_click("export-video", lambda: self._stop() if self._recorder else self._start())

    def _start(self) -> None:
        kinds = [kind for kind in KINDS if hasattr(js, "MediaRecorder") and js.MediaRecorder.isTypeSupported(kind)]
        if not kinds:
            report(fault="This browser cannot record video.")
            return
        self._ending, stream = KINDS[kinds[0]], dom.element("sky").captureStream(30)
        self._recorder = js.MediaRecorder.new(stream, mimeType=kinds[0], videoBitsPerSecond=6_000_000)
        self._recorder.ondataavailable = self._on_data
        self._recorder.start()
        self._timer = asyncio.get_event_loop().call_later(LONGEST_SECONDS, self._stop)
        self._show(f"Recording, for {LONGEST_SECONDS} seconds at most…")
        self.app.play(True)  # a still canvas gives no frames

    def _stop(self) -> None:
        self._timer.cancel()
        recorder, self._recorder = self._recorder, None
        recorder.stop()
        for track in recorder.stream.getTracks():
            track.stop()
        self._show("")

    def _save(self, event: Any) -> None:
        if self._recorder == event.target:  # the browser has ended it
            self._stop()
        if event.data.size:
            name = download(event.data, self.app.simulation.scenario.title, self._ending)
            report(f"Saved {name}.")
        else:
            report(fault="The clip was too short to hold a frame.")

    def _show(self, words: str) -> None:
        dom.show("export-video", "Stop, and save" if self._recorder else "Record a video")
        dom.put("export-video", ariaPressed=str(bool(self._recorder)).lower())
        report(words)
