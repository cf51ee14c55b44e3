"""Obeys the page around an embed, by `postMessage`. It gets these commands, and sees only what is on stage."""

import asyncio
import json
from typing import Any

import js

from ...engine.table import argument
from .. import api, dom, surroundings
from ..embedding import read_controls
from . import Panel
from .embedded import Embedded


class Messages(Panel):
    def connect(self) -> None:
        if not (surroundings.EMBEDDED and surroundings.FRAMED):
            return
        self._embedded, scripted = self.other(Embedded), api.actions(self.app)
        self._commands: dict[str, api.Action] = {
            "load": scripted["load"],
            "play": lambda _: self._embedded.play(True),
            "pause": lambda _: self._embedded.play(False),
            "advanceTo": scripted["advanceTo"],
            "state": lambda _: None,
            "theme": self._set_theme,
            "controls": self._set_controls,
        }
        asyncio.get_event_loop().call_soon(self._begin)  # once the first sky is up

    def _begin(self) -> None:
        js.window.onmessage = None
        dom.listen(js.window, "message", self._hear)
        self._send({"perihel": "ready"})
        for event in js.earlyMessages.splice(0):
            self._hear(event)

    def _hear(self, event: Any) -> None:
        name = getattr(event.data, "perihel", None)
        if event.source != js.window.parent or not isinstance(name, str):
            return
        value, label = getattr(event.data, "value", None), getattr(event.data, "id", None)

        def answer(fault: str) -> None:
            outcome = (
                {"error": fault} if fault else {"state": api.state_of(self.app), "playing": self._embedded.playing}
            )
            self._send({"perihel": "answer"} | outcome, label)

        if name in self._commands:
            api.carry_out(self.app, self._commands[name], value, answer)
        else:
            answer(f"There is no command “{name[:40]}”. Choose from {', '.join(self._commands)}.")

    def _send(self, content: dict[str, Any], label: Any = None) -> None:
        message = js.JSON.parse(json.dumps(content))
        message.id = label
        js.window.parent.postMessage(message, "*")  # a frame has one parent for life, whose origin may have no name

    def _set_controls(self, names: Any) -> None:
        self._embedded.offer(read_controls(argument("controls", names).text("controls")))
        self.app.changed()

    def _set_theme(self, theme: Any) -> None:
        chosen = argument("theme", theme).choice("theme", ("dark", "light"))
        dom.element("theme").querySelector(f"[value={chosen}]").click()
