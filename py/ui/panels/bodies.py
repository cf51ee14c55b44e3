"""The scene as a table, and the log."""

from .. import dom
from ..by_hand import copy_from
from ..describe import event_log, state_table
from . import Panel
from .view import offer_bodies

MOST_LIVE_BODIES = 100  # a longer table is filled in only while the run is paused


class Bodies(Panel):
    def connect(self) -> None:
        dom.on_change("selected", lambda name: self.app.select(name or None))
        dom.on_click("copy-state", self._copy)

    def _copy(self) -> None:
        dom.put("state-table", value=state_table(self.app.simulation))
        copied = copy_from("state-table")
        self.app.notice.tell(
            "The table is on the clipboard." if copied else "The table is selected: copy it from there."
        )

    def changed(self) -> None:
        state, scene = self.app.simulation.state, self.app.scene
        offer_bodies("selected", scene.cast, "None", scene.selected)
        bodies, events = state.bodies, len(state.events)
        counts = f"{bodies:,} bod{'y' if bodies == 1 else 'ies'}, {events or 'no'} event{'' if events == 1 else 's'}"
        dom.show("bodies-state", counts)
        dom.show("events", event_log(self.app.simulation))

    def refresh(self) -> None:
        simulation, table = self.app.simulation, dom.element("state-table")
        in_use = self.app.playing and (simulation.state.bodies > MOST_LIVE_BODIES or table.matches(":focus"))
        if dom.is_visible("state-table") and not in_use:
            table.value = state_table(simulation)
