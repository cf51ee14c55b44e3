"""For what a frame may forbid without a word: shows a link or a file, for the user to take by hand."""

import functools
from typing import Any

import js

from . import dom

MARKUP = """
<dialog id="by-hand" class="panel" aria-labelledby="by-hand-note"><div class="stack">
  <p id="by-hand-note" role="status"></p>
  <textarea id="by-hand-text" readonly rows="7" wrap="off" aria-labelledby="by-hand-note"></textarea>
  <div id="by-hand-media" class="stack"></div>
  <div class="fields">
    <button id="by-hand-copy" class="primary">Copy</button><button id="by-hand-close" class="soft">Close</button>
  </div>
</div></dialog>"""


def copy_from(field: str) -> bool:
    """Says whether the browser has copied the text. If not, it stays selected."""
    button = js.document.activeElement
    dom.element(field).select()
    copied = js.document.execCommand("copy")  # the clipboard's own API is missing on http and in frames
    if copied:
        button.focus()
    return copied


def show_text(note: str, text: str) -> None:
    _show(note, text)


def show_media(note: str, blob: Any) -> None:
    media = js.document.createElement("img" if blob.type.startswith("image/") else "video")
    media.src, media.alt, media.controls = js.URL.createObjectURL(blob), "The picture to save", True
    _show(note, "", media)


def _show(note: str, text: str, *media: Any) -> None:
    dialog = _dialog()
    dom.show("by-hand-note", note)
    dom.put("by-hand-text", value=text, hidden=bool(media))
    dom.put("by-hand-copy", textContent="Copy", hidden=bool(media))
    for old in dom.element("by-hand-media").children:
        js.URL.revokeObjectURL(old.src)
    dom.element("by-hand-media").replaceChildren(*media)
    dialog.showModal()


def _copy() -> None:
    dom.put("by-hand-copy", textContent="Copied" if copy_from("by-hand-text") else "Selected: copy it")


@functools.cache
def _dialog() -> Any:
    js.document.body.insertAdjacentHTML("beforeend", MARKUP)
    dom.on_click("by-hand-copy", _copy)
    dom.on_click("by-hand-close", lambda: dom.element("by-hand").close())
    dom.listen("by-hand", "keydown", lambda event: event.stopPropagation())  # Escape closes this, not the drawer
    return dom.element("by-hand")
