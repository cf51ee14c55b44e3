"""Run to a time, or to a date."""

from collections.abc import Callable

from ...engine import BadInput
from ...engine.table import argument
from .. import dom, formats
from . import Panel

DUST_HINT = """<div id="journey-dust" class="entry" hidden><p>Nearly all the work is for the dust.</p>
  <button id="journey-without-dust" class="soft">Dust off</button></div>"""


class GoTo(Panel):
    def connect(self) -> None:
        dom.on_submit("until-form", lambda: self._go("until", lambda text: formats.typed_number(text, "The time")))
        dom.on_submit(
            "date-form", lambda: self._go("date", lambda text: formats.time_of_date(text, self.app.simulation.scenario))
        )
        dom.on_click("cancel-journey", lambda: self.app.play(False))
        dom.element("journey").insertAdjacentHTML("afterend", DUST_HINT)
        dom.on_click("journey-without-dust", lambda: self.app.configure(dust=False))

    def _go(self, field: str, read: Callable[[str], float]) -> None:
        self._clear_faults()
        try:
            time = argument("time", read(dom.element(field).value)).number("time")
        except BadInput as error:
            dom.mark_fault(field, "go-to-fault", str(error))
        else:
            self.app.go_to(time)

    def _clear_faults(self) -> None:
        for field in ("until", "date"):
            dom.mark_fault(field, "go-to-fault")

    def opened(self) -> None:
        scenario = self.app.simulation.scenario
        unit = scenario.units.time_name
        dom.put("date-form", hidden=scenario.epoch is None)
        dom.put("time", title="Go to a time" if scenario.epoch is None else "Go to a date")
        dom.show("until-label", f"Time T, {unit} from the start" if unit else "Time T")
        self._clear_faults()

    def refresh(self) -> None:
        app, running = self.app, self.app.journey.running
        dom.put("journey", hidden=not running)
        state = app.simulation.state
        dom.put("journey-dust", hidden=not (running and state.grains > 30 * state.bodies))
        dom.put("journey-progress", value=max(0.0, min(1.0, app.progress)))
        dom.show("go-to-state", f"{app.progress:.0%} of the way" if running else f"t = {app.simulation.time:.6g}")
