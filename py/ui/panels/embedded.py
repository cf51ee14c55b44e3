"""The page as a guest in another: with fewer controls, at rest while out of view, and with a way out."""

from typing import Any

import js
from pyodide.ffi import JsException, create_proxy

from ...engine import BadInput
from .. import by_hand, dom, surroundings
from ..embedding import CONTROLS, ON_THE_SKY, TOOLS, read_controls
from ..kept import at_this_moment
from . import Panel
from .address import page_address
from .drawer import LABORATORIES, Drawer
from .laboratories import INSTRUMENTS

MARKUP = """
<button id="open-full" class="panel" aria-label="Open full page" title="Open full page" data-keep-clear>
  <svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d="M11 4h5v5m0-5-7 7M8 5H4v11h11v-4"/></svg>
</button>"""
LEADS_TO = {"open-gallery": "gallery", "time": "settings", "health": "settings"}  # these also show something


class Embedded(Panel):
    def connect(self) -> None:
        self._in_view, self._play_when_seen = True, False
        dom.choose("theme", js.document.documentElement.dataset.theme)
        if not surroundings.EMBEDDED:
            return
        dom.add("stage", MARKUP)
        dom.on_click("open-full", self._open_full_page)
        dom.listen(js.window, "click", self._click, capture=True)
        dom.listen(js.window, "keydown", self._key, capture=True)
        self._observer = js.IntersectionObserver.new(create_proxy(self._seen))
        self._observer.observe(dom.element("sky"))
        self._complaint = ""
        try:
            self.offer(read_controls(surroundings.QUERY.get("controls", ",".join(ON_THE_SKY))))
        except BadInput as error:
            self.offer(list(ON_THE_SKY))
            self._complaint = str(error)

    # The controls

    def offer(self, controls: list[str]) -> None:
        self._chosen = controls
        needed_tabs = self._tabs_of_the_setup()
        self._controls = controls = [*controls, *needed_tabs]
        self._tools = list(dict.fromkeys([*needed_tabs, *(name for name in TOOLS if name in controls)]))
        for tab in LABORATORIES:  # one that is not ticked shows only the setup's own instrument
            dom.element(f"{tab}-instruments").toggleAttribute("data-withheld", tab not in self._chosen)
        js.document.documentElement.toggleAttribute("data-one-tool", len(self._tools) == 1)
        for name, control in CONTROLS.items():
            for element in js.document.querySelectorAll(control.selector):
                element.toggleAttribute("data-withheld", name not in controls)
        dom.element("heading").toggleAttribute("data-withheld", not {"title", "gallery"} & set(controls))
        dom.element("open-tools").toggleAttribute("data-withheld", not self._tools)
        for button, needed in LEADS_TO.items():
            dom.put(button, ariaDisabled=str(needed not in controls).lower(), tabIndex=0 if needed in controls else -1)
        self.app.stage.redraw()

    def _tabs_of_the_setup(self) -> list[str]:
        """Where its instrument and its homework are."""
        named = str(self.app.scene.first_view.lab.get("instrument", "")).casefold()
        tabs = [INSTRUMENTS[named].tab] if named in INSTRUMENTS else []
        return tabs + ["share"] * bool(self.app.simulation.scenario.homework)

    def _click(self, event: Any) -> None:
        if event.target.closest('[aria-disabled="true"]'):
            event.stopPropagation()
        elif event.target.closest("#open-tools"):
            event.stopPropagation()
            self.other(Drawer).open(self._tools[0])

    def _key(self, event: Any) -> None:
        withheld = "p" + "".join(control.keys for name, control in CONTROLS.items() if name not in self._controls)
        if event.key.lower() in set(withheld):
            event.stopPropagation()

    # Out of view

    def play(self, playing: bool) -> None:
        self._play_when_seen = False
        self.app.stage.abandon_frames()
        self.app.play(playing)

    @property
    def playing(self) -> bool:
        return self.app.playing or self._play_when_seen

    def opened(self) -> None:
        self._play_when_seen = False
        if surroundings.EMBEDDED:
            self.offer(self._chosen)

    def changed(self) -> None:
        if surroundings.EMBEDDED and js.document.documentElement.dataset.tool not in ("", *self._tools):
            self.other(Drawer).show("")
        if self.app.playing and not self._in_view:
            self._play_when_seen = True
            self.app.play(False)
        elif self.app.journey.running:
            self._play_when_seen = False

    def _seen(self, entries: Any, _: Any) -> None:
        self._in_view = entries.at(-1).isIntersecting
        if self._complaint:  # only now, since opening the first sky clears the notice
            self.app.notice.warn(self._complaint)
            self._complaint = ""
        if self._in_view and self._play_when_seen and not self.app.journey.running:
            self.play(True)
        self.changed()

    # The way out

    def _open_full_page(self) -> None:
        simulation, view = self.app.simulation, self.app.view()
        query = f"?theme={js.document.documentElement.dataset.theme}" + "&paused=1" * (not self.app.playing)
        try:
            rest = simulation.to_link(query, at_this_moment(simulation, view).view)
        except BadInput:
            note = "This setup is too large for a link. Copy it, and paste it into Perihel’s full page."
            by_hand.show_text(note, simulation.to_toml(view))
            return
        self.play(False)
        if not _open_tab(surroundings.OWN_ADDRESS + rest):
            note = "This page may not open another. Copy the link into a new tab."
            by_hand.show_text(note, page_address() + rest if page_address() else "#" + rest.partition("#")[2])


def _open_tab(address: str) -> bool:
    try:
        return bool(js.window.open(address))
    except JsException:  # Firefox's way to refuse
        return False
