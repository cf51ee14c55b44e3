"""The gallery's last shelf: edited work from any tab."""

from typing import Any

import js

from ...engine import BadInput
from .. import dom
from ..formats import Markup, markup
from ..kept import Entry
from . import Panel
from .keeper import Keeper

MARKUP = """<fieldset id="my-work" aria-label="My work" hidden>
  <p id="my-work-note"></p>
  <ol id="my-work-list"></ol>
</fieldset>"""
NOTE = "Work that you have edited stays here, in this browser alone. Save a file to keep it for good."


class MyWork(Panel):
    def connect(self) -> None:
        dom.add("shelf", '<label><input type="radio" name="shelf" value="my-work">My work</label>')
        dom.add("gallery", MARKUP)
        dom.on_change("shelf", self._show)
        dom.listen("gallery", "close", lambda _: dom.put("my-work", hidden=True))
        dom.listen("my-work-list", "click", self._press)

    def _show(self, shelf: str) -> None:
        dom.put("my-work", hidden=shelf != "my-work")
        if shelf == "my-work":
            self.other(Keeper).store()
            self._list()

    def _list(self) -> None:
        keeper = self.other(Keeper)
        entries = keeper.shelf.entries()
        dom.show("my-work-note", NOTE if entries else f"Nothing yet. {NOTE}")
        dom.show("my-work-list", Markup("".join(_row(each, each.key == keeper.key_on_stage) for each in entries)))

    def _press(self, event: Any) -> None:
        if not (button := event.target.closest("button")):
            return
        keeper, key = self.other(Keeper), button.closest("li").dataset.key
        if button.name == "open":
            self._open(key)
        elif button.ariaPressed != "true":  # there is no way back, so it takes a second press
            button.ariaPressed, button.textContent = "true", "Delete for good"
        else:
            keeper.shelf.store.remove(key)
            self._list()
            dom.element("gallery").focus()

    def _open(self, key: str) -> None:
        try:
            self.other(Keeper).take_from_shelf(key)
        except BadInput as error:
            dom.show("gallery-fault", str(error))
            self._list()
        else:
            dom.element("gallery").close()


def _row(entry: Entry, on_stage: bool) -> str:
    when = js.Date.new(1000 * entry.when).toLocaleString("en-GB", dateStyle="medium", timeStyle="short")
    words = f"<b>{markup(entry.title or 'Your setup')}</b>{entry.bodies:,} bod{'y' if entry.bodies == 1 else 'ies'}"
    buttons = '<button name="open" class="soft">Open</button><button name="delete" class="quiet">Delete</button>'
    actions = '<span class="status">Open now</span>' if on_stage else buttons
    return f'<li class="row" data-key="{markup(entry.key)}"><span class="grow">{words} · {when}</span>{actions}</li>'
