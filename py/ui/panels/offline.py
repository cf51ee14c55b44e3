"""Has the browser keep the site, says whether it has, and offers the single file."""

import asyncio
from typing import Any

import js
from pyodide.ffi import JsException

from .. import dom, surroundings
from . import Panel

MARKUP = f"""
<details id="offline"><summary>Offline <small id="offline-state" role="status"></small></summary>
  <p id="offline-note"></p>
  <div id="offline-offer" class="stack">
    <p>Or take all of Perihel as one file, which opens with a double click and needs no network.</p>
    <a id="offline-file" class="button" href="{surroundings.SINGLE_FILE}" download>
      {dom.icon("save")}Download the file</a>
  </div>
</details>"""
PACKED = "Works offline", "This one file holds all of Perihel. Copy it to any computer."
KEEPING = "Being stored…", "This browser is storing Perihel."
KEPT = (
    "Works offline",
    "This address now opens without a network. For an icon, use Install or Add to Home Screen in the browser’s menu.",
)
NOT_KEPT = (
    "Needs a network",
    "This browser has not stored Perihel. That needs HTTPS, free storage and a page of its own.",
)


class Offline(Panel):
    def connect(self) -> None:
        dom.add("share", MARKUP)
        dom.put("offline-offer", hidden=surroundings.PACKED)
        self._say(*(PACKED if surroundings.PACKED else NOT_KEPT))
        if not (surroundings.PACKED or surroundings.EMBEDDED):
            self._task = asyncio.ensure_future(self._register())

    def _say(self, state: str, note: str) -> None:
        dom.show("offline-state", state)
        dom.show("offline-note", note)

    async def _register(self) -> None:
        await self.app.stage.next_picture()  # the first frame must not wait for this
        try:
            registration = await js.navigator.serviceWorker.register("service-worker.js")
        except JsException, AttributeError:
            return
        if registration:
            self._report(registration)
            if worker := registration.installing or registration.waiting:
                dom.listen(worker, "statechange", lambda _: self._report(registration, worker.state == "redundant"))

    def _report(self, registration: Any, failed: bool = False) -> None:
        self._say(*(KEPT if registration.active else NOT_KEPT if failed else KEEPING))
