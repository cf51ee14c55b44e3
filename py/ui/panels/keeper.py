"""Keeps the work: for this tab's next reload, and on the shelf that all tabs share."""

import asyncio
import dataclasses
import json
from typing import Any
from weakref import WeakKeyDictionary

import js

from ...engine import SCENARIOS, BadInput, Simulation
from ...engine.scenario.library import built_in
from ...engine.scenario.links import is_link
from ...engine.scenario.model import Scenario, View
from ...engine.scenario.reader import read_scenario
from .. import dom, kept
from ..history import Setup
from ..storage import WebStore, page_key
from ..surroundings import EMBEDDED, FRAMED
from . import Panel

QUIET_SECONDS = 0.8  # storing waits for a pause in the editing
NOT_KEPT = "This browser’s storage is blocked or full, so your work is not kept. Use Save file, under Share."
DUST_NOT_KEPT = "Some of this dust is too large for the browser to keep. Use Save file, under Share."


class Keeper(Panel):
    def connect(self) -> None:
        self.shelf, self._tab, self._tab_key = (
            kept.Shelf(WebStore("localStorage")),
            WebStore("sessionStorage"),
            page_key(),
        )
        self._keys: WeakKeyDictionary[Scenario, str] = WeakKeyDictionary()  # on the shelf, by `Setup.original`
        self._setup, self._view = self.app.setup, self.app.view()
        self._revision = self.app.revision
        self._configured = False  # whether the settings may differ from a built-in scenario's
        self._linked: Simulation | None = None  # what the link in the address stands for
        self._timer: asyncio.Handle | None = None
        self._said: set[str] = set()
        dom.listen(js.window, "pagehide", lambda _: self.store())
        dom.listen(js.document, "visibilitychange", lambda _: self.store() if js.document.hidden else None)

    @property
    def key_on_stage(self) -> str | None:
        return self._keys.get(self.app.setup.original) if self.app.setup.edited else None

    # Bringing work back

    def resume(self, whatever_the_link: bool = False) -> bool:
        """Go on with this tab's work, unless the address has a link that is new to it."""
        record, fragment = kept.read_record(self._tab, self._tab_key), js.location.hash
        if not record or not (whatever_the_link or record.get("fragment") == fragment or not is_link(fragment)):
            return False
        self._open(record, record.get("key"))
        self._linked = self.app.simulation
        return True

    def take_from_shelf(self, key: str) -> None:
        if not (record := kept.read_record(self.shelf.store, key)):
            raise BadInput("Another tab has changed or deleted that work.")
        self._open(record | {"backend": self.app.simulation.backend}, key)

    def _open(self, record: dict[str, Any], key: str | None) -> None:
        app, name = self.app, record.get("name") if record.get("name") in SCENARIOS else None
        app.open(Simulation(kept.unpacked(record["setup"]), record.get("backend")), name, bool(record.get("edited")))
        if name:
            self._setup = app.setup = app.setup._replace(original=read_scenario(built_in(name), name))
        if key:
            self._keys[app.setup.original] = key
        self._configured = True
        app.changed()

    def link_opened(self) -> None:
        self._linked = self.app.simulation

    # Noticing changes

    def leaving(self) -> None:
        self._view = self.app.view()

    def opened(self) -> None:
        app, before, self._setup = self.app, self._setup, self.app.setup
        replaced = app.setup.original is not before.original
        undone = any(setup.simulation is before.simulation for setup in app.history.future[-1:])
        if before.edited and (replaced or not (app.setup.edited or undone)):
            self._shelve(before, self._moment(before, self._view))
            if not replaced:  # the original is back, and edits to it will be other work
                self._keys.pop(before.original, None)
        if replaced:
            self._configured, self._revision = False, app.revision
        self._store_soon()

    def changed(self) -> None:
        if self._revision != self.app.revision:
            self._configured, self._revision = True, self.app.revision
            self._store_soon()

    def _store_soon(self) -> None:
        asyncio.get_event_loop().call_soon(self._drop_stale_link)  # a reload takes the address before `store` runs
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_event_loop().call_later(
            QUIET_SECONDS, lambda: self._store_soon() if self.app.held else self.store()
        )

    # Storing. It is all synchronous, because a page that is closing does not wait.

    def store(self) -> None:
        app, setup = self.app, self.app.setup
        if (setup.name or EMBEDDED) and not (setup.edited or self._configured):  # the address brings it back
            self._tab.remove(self._tab_key)
            return
        moment = self._moment(setup, app.view())
        if setup.edited:
            self._shelve(setup, moment)
        record = {"name": setup.name, "edited": setup.edited, "backend": setup.simulation.backend}
        record |= {"key": self.key_on_stage, "fragment": js.location.hash}
        for most_grains in (kept.MOST_EXACT_GRAINS, 0):
            if self._tab.put(self._tab_key, json.dumps(record | {"setup": kept.packed(moment, most_grains)[0]})):
                return
        self._tab.remove(self._tab_key)  # older work must not pose as the latest
        if setup.edited:
            self._say_once(NOT_KEPT)

    def _moment(self, setup: Setup, view: View) -> Scenario:
        moment, goal = kept.at_this_moment(setup.simulation, view), setup.simulation.scenario.view.until
        if self.app.journey.running and goal is not None and setup is self.app.setup and setup.simulation.time < goal:
            return dataclasses.replace(moment, view=dataclasses.replace(moment.view, until=goal))  # still on its way
        return moment

    def _shelve(self, setup: Setup, moment: Scenario) -> None:
        content, whole = kept.packed(moment, most_grains=0)
        record = {"name": setup.name, "edited": True, "setup": content}
        if key := self.shelf.add(record, replacing=self._keys.get(setup.original)):
            self._keys[setup.original] = key
        if not (key and whole):
            self._say_once(DUST_NOT_KEPT if key else NOT_KEPT)

    def _drop_stale_link(self) -> None:
        """So that nobody copies it for the work on stage. A frame's link comes back with the page around it."""
        if self._linked is not self.app.simulation and is_link(js.location.hash) and not FRAMED:
            js.history.replaceState(None, "", js.location.href.partition("#")[0])

    def _say_once(self, words: str) -> None:
        if words not in self._said:
            self._said.add(words)
            self.app.notice.warn(words)
