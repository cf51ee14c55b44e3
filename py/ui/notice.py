"""The line above the transport, for the latest event or the reason for a stop."""

import asyncio

from . import dom

BRIEF_SECONDS = 6.0


class Notice:
    def __init__(self) -> None:
        self._timer: asyncio.Handle | None = None

    def tell(self, text: str) -> None:
        self._show(text, "panel")
        self._timer = asyncio.get_event_loop().call_later(BRIEF_SECONDS, self.clear)

    def warn(self, text: str) -> None:
        """Stays until it is pressed, or the run starts afresh."""
        self._show(text, "panel warn")

    def clear(self) -> None:
        self._show("", "panel")

    def _show(self, text: str, classes: str) -> None:
        if self._timer:
            self._timer.cancel()
        dom.show("notice", text)
        dom.put("notice", className=classes)
