"""Hands a file to the user."""

import asyncio
from typing import Any

import js
from pyodide.ffi import to_js

from . import by_hand, surroundings
from .file_names import file_name

KEPT_SECONDS = 60  # some browsers read the file only after asking where to put it


def download(content: Any, title: str, ending: str) -> str:
    """`content` is text, bytes or a Blob. Returns the file's name."""
    part = to_js(content) if isinstance(content, bytes) else content
    blob = js.Blob.new(js.Array.of(part), type="application/octet-stream")  # or a phone adds .txt to the name
    anchor = js.document.createElement("a")
    anchor.href, anchor.download = js.URL.createObjectURL(blob), file_name(title, ending)
    anchor.click()
    asyncio.get_event_loop().call_later(KEPT_SECONDS, js.URL.revokeObjectURL, anchor.href)
    if surroundings.FRAMED:  # the page around may forbid downloads, and a browser does not tell
        _offer_by_hand(content, anchor.download)
    return anchor.download


def _offer_by_hand(content: Any, name: str) -> None:
    words = "If no download has begun, this page forbids them."
    if isinstance(content, str | bytes):
        text = content if isinstance(content, str) else content.decode(errors="replace")
        by_hand.show_text(f"{words} Copy this text, and save it as {name}.", text)
    else:
        by_hand.show_media(f"{words} Save this with a right click or a long press.", content)


async def download_canvas(canvas: Any, title: str) -> str:
    made = js.Promise.withResolvers()
    canvas.toBlob(made.resolve)
    return download(await made.promise, title, ".png")
