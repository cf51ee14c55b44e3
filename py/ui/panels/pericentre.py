"""The relativistic advance: the formula's figure, and "Measure it"."""

import math

import numpy as np

from ...engine import BadInput
from ...engine.analysis.precession import Precession, advance_of, largest_advance, measure_precession
from ...engine.units import YEAR_S
from .. import dom, formats
from ..figures import show_plot
from ..formats import Markup, angle, markup
from ..jobs import Job, work_through
from ..plots import Plot, covering, time_heading
from . import Panel

MOST_OFFERED = 100


class Pericentre(Panel):
    def connect(self) -> None:
        self._job = Job()
        dom.on_click("measure", self._start_or_stop)

    def opened(self) -> None:
        self._job.cancel()
        simulation, state = self.app.simulation, self.app.simulation.state
        names = [name for name in simulation.names[:MOST_OFFERED] if advance_of(state, name)]
        largest, wish = largest_advance(state), simulation.scenario.view.measure
        dom.show("measured", formats.options({name: name for name in [*names, *(largest[:1] if largest else ())]}))
        dom.put("measured", value=wish if wish in names else largest.name if largest else "")
        self._time, self._name, self._summed = simulation.time, "", 0.0
        self._was_on, self._switched = bool(state.relativity), -math.inf
        self._show_result("")

    def refresh(self) -> None:
        simulation = self.app.simulation
        advance = largest_advance(simulation.state)
        dom.put("pericentre", hidden=advance is None)
        if advance is None:
            return
        is_on = bool(simulation.state.relativity)
        if is_on != self._was_on:
            self._was_on, self._switched = is_on, simulation.time
        rate = advance.per_orbit / advance.period * is_on
        gone_back = abs(simulation.time) < abs(self._time) and self._switched == -math.inf  # the rate was another then
        # A replay from before a switch has the new setting throughout.
        if advance.name != self._name or gone_back or simulation.time < self._switched:
            self._time, self._name, self._summed, self._switched = 0.0, advance.name, 0.0, -math.inf
        self._summed, self._time = self._summed + rate * (simulation.time - self._time), simulation.time
        summed = angle(self._summed) if simulation.state.relativity or self._summed else "Relativity is off"
        facts = {"Turns most": advance.name, "In each orbit": angle(advance.per_orbit), "Summed so far": summed}
        dom.show("advance", formats.facts(facts))

    def _start_or_stop(self) -> None:
        if self._job.running:
            self._job.cancel()
            self._show_result("")
        else:
            self._job.start(self._measure)

    async def _measure(self) -> None:
        self._show_result("Running with relativity and without…", busy=True)
        work = measure_precession(self.app.simulation, dom.element("measured").value)
        try:
            found = await work_through(work, lambda progress: dom.put("measure-progress", value=progress))
        except BadInput as error:
            self._show_result(str(error))
        else:
            self._show_result(self._in_words(found), self._plot(found))

    def _show_result(self, words: str, plot: Plot | None = None, busy: bool = False) -> None:
        dom.show("measure", "Stop" if busy else "Measure it")
        dom.put("measure-progress", hidden=not busy, value=0)
        dom.show("measure-result", words)
        show_plot("measure-plot", plot)

    def _in_words(self, found: Precession) -> Markup:
        units, century = self.app.simulation.scenario.units, ""
        if units.name == "astro":
            century = f", or <b>{angle(found.rate * 100 * YEAR_S / units.time_s)} a century</b>"
        return Markup(
            f"Relativity turns the orbit of {markup(found.name)} by <b>{angle(found.per_orbit)} an orbit</b>{century}. "
            f"Einstein’s formula gives {angle(found.predicted_per_orbit)} an orbit."
        )

    def _plot(self, found: Precession) -> Plot:
        units = self.app.simulation.scenario.units
        degrees, unit = math.degrees(np.abs(found.on).max()), units.time_name
        per_radian, name = (math.degrees(60), "arcminutes") if degrees > 0.5 else (math.degrees(3600), "arcseconds")
        on, off, fit = found.on * per_radian, found.off * per_radian, found.rate * (found.times - found.times[0])
        x = covering(found.times, f"Turning in {name} against time{unit and ' in '}{unit}", time_heading(units))
        y = covering([on, off, fit * per_radian], quantity=f"turning ({name})")
        plot = Plot(dom.element("pericentre").clientWidth, 190, x, y, x.label)
        plot.line(found.times, on, 1, "With relativity", at=(0.03, 0))
        plot.line(found.times, off, 2, "Without", at=(0.03, 0.12))
        plot.line(found.times, fit * per_radian, 3, "Fitted difference", at=(0.03, 0.24))
        return plot
