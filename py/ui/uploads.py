"""Takes a file from the user."""

from collections.abc import Callable
from typing import Any

import js
from pyodide.ffi import JsException

from ..engine import BadInput
from ..engine.scenario.files import decoded
from . import dom


def file_chooser(chosen: Callable[[Any], object], accept: str = "") -> Callable[[], None]:
    """Gives a function that opens the browser's dialog."""
    chooser = js.document.createElement("input")
    chooser.type, chooser.accept = "file", accept

    def changed(_: Any) -> None:
        if file := chooser.files.item(0):
            chosen(file)
        chooser.value = ""  # or the same file could not be chosen again

    dom.listen(chooser, "change", changed)
    return lambda: chooser.click()


async def text_of(file: Any, most_bytes: int) -> str:
    """Raises `BadInput`."""
    if file.size > most_bytes:
        limit = f"{most_bytes // 10**6} MB" if most_bytes >= 10**6 else f"{most_bytes // 1000} kB"
        raise BadInput(f"{file.name}: the file is over the limit of {limit}")
    try:
        return decoded((await file.arrayBuffer()).to_bytes(), file.name)
    except JsException:
        raise BadInput(f"{file.name}: cannot be read; is it a folder?") from None
