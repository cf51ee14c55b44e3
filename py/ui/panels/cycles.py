"""A body's orbital elements, plotted over a long time."""

import numpy as np

from ...engine import BadInput, RunStopped
from ...engine.analysis.secular import ElementHistory, usual_span
from ...engine.exports import unit_names
from .. import dom, formats
from ..figures import show_plot
from ..jobs import Job, work_through
from ..plots import Plot, covering, time_heading
from . import Panel

MARKUP = """
<figure id="cycles">
  <h3>An orbit over time</h3>
  <div class="fields">
    <label class="field"><span>Body</span><select id="cycles-body"></select></label>
    <label class="field"><span>Element</span><select id="cycles-element"></select></label>
  </div>
  <form id="cycles-form" class="entry">
    <label class="field"><span id="cycles-span-label"></span>
      <input id="cycles-span" autocomplete="off" aria-describedby="cycles-fault"></label>
    <button id="cycles-start" class="soft">Plot it</button>
  </form>
  <progress id="cycles-progress" aria-label="Progress" hidden></progress>
  <p id="cycles-fault" class="status warn" role="alert"></p>
  <div id="cycles-plot"></div>
</figure>
"""
ELEMENTS = {
    "e": "Eccentricity",
    "a": "Semi-major axis",
    "q": "Pericentre distance",
    "i": "Inclination",
    "node": "Ascending node",
    "argperi": "Argument of pericentre",
}
SYMBOLS = {"node": "Ω", "argperi": "ω"}
MOST_OFFERED = 100
SAMPLES_PER_PICTURE = 10


class Cycles(Panel):
    def connect(self) -> None:
        dom.add("measurements", MARKUP)
        dom.show("cycles-element", formats.options(ELEMENTS))
        dom.on_submit("cycles-form", self._start_or_stop)
        dom.on_change("cycles-body", lambda _: self._suggest_span())
        dom.on_change("cycles-element", lambda _: self._draw())
        self._job, self._drawn = Job(), 0
        self._history: ElementHistory | None = None

    def opened(self) -> None:
        self._job.cancel()
        simulation = self.app.simulation
        state, unit = simulation.state, simulation.scenario.units.time_name
        dominant = state.name(0) if state.bodies and not simulation.orbit(state.name(0)) else None
        names = [name for name in simulation.names[:MOST_OFFERED] if name != dominant]
        dom.put("cycles", hidden=not names)
        dom.show("cycles-body", formats.options({name: name for name in names}))
        dom.show("cycles-span-label", formats.labelled("For how long", unit))
        dom.mark_fault("cycles-span", "cycles-fault")
        dom.put("cycles-span", value="")
        if names:
            dom.element("cycles-body").value = "Earth" if "Earth" in names else names[0]
            self._suggest_span()
        self._history = None
        self._set_busy(False)

    def _suggest_span(self) -> None:
        simulation, name = self.app.simulation, dom.element("cycles-body").value
        if name in simulation.names:
            dom.put("cycles-span", placeholder=f"{usual_span(simulation, name):g}")

    def _start_or_stop(self) -> None:
        if self._job.running:
            self._job.cancel()
            self._set_busy(False)
        else:
            self._job.start(self._follow)

    async def _follow(self) -> None:
        dom.mark_fault("cycles-span", "cycles-fault")
        field = dom.element("cycles-span")
        try:
            span = formats.typed_number(field.value.strip() or field.placeholder, "The length of time")
            self._history = ElementHistory(self.app.simulation, dom.element("cycles-body").value, span)
            self._set_busy(True)
            await work_through(self._history.follow(), self._report)
        except (BadInput, RunStopped) as error:
            dom.mark_fault("cycles-span", "cycles-fault", str(error))
        self._set_busy(False)

    def _report(self, progress: float) -> None:
        dom.put("cycles-progress", value=progress)
        if self._history and len(self._history.times) >= self._drawn + SAMPLES_PER_PICTURE:
            self._draw()

    def _set_busy(self, busy: bool) -> None:
        dom.show("cycles-start", "Stop" if busy else "Plot it")
        dom.put("cycles-progress", hidden=not busy, value=0)
        self._draw()

    def _draw(self) -> None:
        self._drawn = len(self._history.times) if self._history else 0
        show_plot("cycles-plot", self._plot(self._history) if self._history and self._drawn > 1 else None)

    def _plot(self, history: ElementHistory) -> Plot:
        key, units = dom.element("cycles-element").value, self.app.simulation.scenario.units
        values = getattr(history.elements, key)
        length, time_unit = unit_names(units)["length"], units.time_name
        unit = {"e": "", "a": length, "q": length}.get(key, "degrees")
        what = f"{SYMBOLS.get(key, key)} of {history.name}"
        y = covering(values, quantity=f"{what} ({unit})" if unit else what)
        x = covering(history.times, f"{y.heading} against time{time_unit and ' in '}{time_unit}", time_heading(units))
        plot = Plot(dom.element("cycles").clientWidth, 190, x, y, x.label)
        plot.line(history.times, np.where(np.isfinite(values), values, np.nan))
        return plot
