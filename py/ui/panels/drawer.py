"""Opens and closes the one drawer."""

import functools
from typing import Any

import js

from .. import dom
from . import Panel

LABORATORIES = ("integrators", "three-body")
TABS = ("settings", "edit", *LABORATORIES, "share", "manual")


class Drawer(Panel):
    def connect(self) -> None:
        dom.on_click("open-tools", lambda: self.open("settings"))
        dom.on_click("close-tools", self.close)
        dom.on_click("health", lambda: self.open("settings", "measurements"))
        dom.on_click("card-edit", lambda: self.open("edit"))
        dom.on_click("time", lambda: self.open("settings", "go-to"))
        for tab in TABS:
            dom.on_click(f"tab-{tab}", functools.partial(self.open, tab))
        dom.listen("tabs", "keydown", self._next_tab)
        dom.listen(js.document, "keydown", self._escape)
        dom.listen("tools", "toggle", lambda _: self.app.stage.redraw(), capture=True)  # what was hidden is out of date

    def open(self, tab: str, section: str | None = None) -> None:
        self.show(tab)
        if section:
            dom.put("manual-reader", hidden=True)  # it would cover the manual's sections
            dom.put(section, open=True)
            self.app.stage.update_panels(at_once=True)  # so that it has its full height
            dom.element(section).scrollIntoView()
        (dom.element(section).firstElementChild if section else dom.element(f"tab-{tab}")).focus()

    def close(self) -> None:
        self.show("")
        dom.element("open-tools").focus()

    def show(self, shown: str) -> None:
        """Unlike `open`, this leaves the focus where it is."""
        js.document.documentElement.dataset.tool = shown
        dom.put("tools", hidden=not shown)
        for tab in TABS:
            dom.put(tab, hidden=tab != shown)
            dom.put(f"tab-{tab}", ariaSelected=str(tab == shown).lower())
        self.app.changed()

    def _next_tab(self, event: Any) -> None:
        tabs = [tab for tab in TABS if dom.element(f"tab-{tab}").checkVisibility()]
        here = tabs.index(event.target.getAttribute("aria-controls"))
        if (there := {"ArrowLeft": here - 1, "ArrowRight": here + 1, "Home": 0, "End": -1}.get(event.key)) is not None:
            event.preventDefault()
            self.open(tabs[there % len(tabs)])

    def _escape(self, event: Any) -> None:
        if event.key == "Escape" and not dom.element("gallery").open:
            self.app.notice.clear()
            self.app.select(None) if dom.element("tools").hidden else self.close()
