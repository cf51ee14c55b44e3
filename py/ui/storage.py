"""The browser's two stores, either of which may be blocked or full, and this page's own key in them."""

import contextlib
from typing import Any

import js
from pyodide.ffi import JsException

from .surroundings import FRAMED


class WebStore:
    def __init__(self, name: str) -> None:
        self._store: Any = None
        with contextlib.suppress(JsException, AttributeError):
            self._store = getattr(js, name)

    def _call(self, method: str, *arguments: str) -> tuple[bool, Any]:
        try:
            return True, getattr(self._store, method)(*arguments)
        except JsException, AttributeError:
            return False, None

    def get(self, key: str) -> str | None:
        return self._call("getItem", key)[1] or None

    def put(self, key: str, text: str) -> bool:
        return self._call("setItem", key, text)[0]

    def remove(self, key: str) -> None:
        self._call("removeItem", key)

    def names(self) -> list[str]:
        return list(js.Object.keys(self._store)) if self._store else []


def page_key() -> str:
    """The frames of a tab share its store, so each goes by its place among them, and by the page around it."""
    places, frame = [], js.window
    with contextlib.suppress(JsException):
        while frame != frame.parent:
            places.append(js.Array.prototype.indexOf.call(frame.parent, frame))
            frame = frame.parent
    around = f" in {js.document.referrer} at {places}" if FRAMED else ""
    return f"perihel tab {js.location.pathname}{js.location.search}{around}"
