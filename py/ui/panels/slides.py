"""Steps through the lecturer's setups, or without any through the built-in scenarios, and lists the former."""

from typing import Any

import js

from ...engine import SCENARIOS
from .. import dom, lecture, surroundings
from ..app import start_built_in
from ..formats import markup
from . import Panel

MOVES = {"PageUp": -1, "PageDown": 1}  # what a presenter's remote sends
SHOWPIECES = [name for name in SCENARIOS if not name.startswith("empty")]


class Slides(Panel):
    def connect(self) -> None:
        self._place = -1  # it stays during a detour to another sky
        dom.listen(js.document, "keydown", self._key)
        if lecture.TITLES:
            buttons = "".join(
                f'<button class="soft" value="{place}"><small>{place + 1}</small><span>{markup(title)}</span></button>'
                for place, title in enumerate(lecture.TITLES)
            )
            shelf = f'<nav id="slides" aria-label="This course’s setups">{buttons}</nav>'
            dom.element("tiles").insertAdjacentHTML("beforebegin", shelf)
            dom.listen("slides", "click", self._choose)

    def opened(self) -> None:
        names = lecture.TITLES or SHOWPIECES
        name = (None if self.app.name else self.app.simulation.scenario.title) if lecture.TITLES else self.app.name
        if name in names and (self._place < 0 or names[self._place] != name):  # two may share a title
            self._place = names.index(name)
        for place, button in enumerate(js.document.querySelectorAll("#slides button")):
            button.ariaCurrent = str(name in names and place == self._place).lower()

    def _choose(self, event: Any) -> None:
        if button := event.target.closest("button"):
            dom.element("gallery").close()
            self._open(int(button.value))

    def _key(self, event: Any) -> None:
        if (
            event.key not in MOVES
            or event.ctrlKey
            or event.metaKey
            or event.target.matches("textarea, select, dialog, dialog *")
        ):
            return
        presenting = js.document.documentElement.hasAttribute("data-presenting")
        if presenting or (lecture.TITLES and not surroundings.EMBEDDED and not event.target.closest("#tools")):
            event.preventDefault()
            if 0 <= (place := self._place + MOVES[event.key]) < len(lecture.TITLES or SHOWPIECES):
                self._open(place)

    def _open(self, place: int) -> None:
        app, self._place = self.app, place
        if lecture.TITLES:
            app.open(lecture.start_setup(place, app.simulation.backend), None)
        else:
            app.open(start_built_in(SHOWPIECES[place], backend=app.simulation.backend), SHOWPIECES[place])
        if not app.journey.running:  # a setup may ask to be shown at a later time
            app.play(True)
        app.notice.tell(f"{place + 1} of {len(lecture.TITLES or SHOWPIECES)}")
