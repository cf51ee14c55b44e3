"""Euler's line, Lagrange's triangle, and the periodic orbits."""

import dataclasses
import math
from typing import Any

from ...engine import BadInput
from ...engine.analysis import periodic
from ...engine.analysis.exact import BROKEN, SHAPES, Departure, Figure, departure, euler_ratio, routh_ratio
from ...engine.scenario.library import heading
from .. import dom, formats
from ..controls import chips, fault_line, field
from ..figures import show_plot
from ..formats import Markup, number
from ..forms import typed
from ..jobs import Job
from ..marks import Line
from ..plots import Axis, Plot, decades, logs
from .bench import Bench, attempt, fill, lab_table, on_chip, on_form, room_for

MASSES = [f"exact-mass-{name}" for name in "abc"]
SAMPLES = {
    "Equal masses": Figure(eccentricity=0.5),
    "Just stable": Figure(masses=(1, 0.02, 0.019), nudge=1e-5),
    "Just unstable": Figure(masses=(1, 0.02, 0.021), nudge=1e-5),
}


class Exact(Bench):
    MARKUP = f"""
<div role="status"><h2 id="exact-verdict"></h2><p id="exact-reason"></p></div>
<figure><h3>Change of shape</h3><div id="exact-plot"></div><dl id="exact-facts" class="facts"></dl></figure>
<form id="exact-form" class="stack">
  <fieldset id="exact-shape" class="segments" aria-label="Shape">
    <label><input type="radio" name="exact-shape" value="triangle">Lagrange’s triangle</label>
    <label><input type="radio" name="exact-shape" value="line">Euler’s line</label>
  </fieldset>
  <div class="fields">{"".join(field(name, f"Mass {name[-1].upper()}") for name in MASSES)}</div>
  <div class="fields">{field("exact-eccentricity", "Eccentricity")}{field("exact-nudge", "Nudge")}
    <button id="exact-play" class="primary">Play it</button></div>
  <progress id="exact-solutions-progress" aria-label="Progress" hidden></progress>{fault_line("exact-form")}
</form>
{chips("exact-samples", "Triangles to try", {name: name for name in SAMPLES})}
<details id="periodic"><summary>Periodic orbits</summary>
  <div class="stack">
    <label class="row">Orbit <select id="periodic-orbit"></select></label>
    <dl id="periodic-facts" class="facts" aria-live="polite"></dl>
    <p>Starting values: Li and Liao (2017). Names: Šuvakov and Dmitrašinović (2013).</p>
  </div>
</details>"""

    def connect(self) -> None:
        self._figure, self._closing = Figure(), Job()
        self._found: Departure | None = None
        self._width = 0
        on_form("exact-form", lambda: self._play(self._typed_figure()))
        dom.on_change("exact-shape", lambda _: attempt("exact-form", lambda: self._play(self._typed_figure())))
        on_chip("exact-samples", lambda name: self._play(SAMPLES[name]))
        dom.on_change("periodic-orbit", lambda name: self.stage(name, orbit=name) if name else None)

    def entered(self) -> None:
        choices = {name: heading(name)[0] for name in periodic.orbits()}
        dom.show("periodic-orbit", formats.options({"": "Choose one"} | choices))
        self._close(self.app.name or "")
        self._examine(self._figure)

    def left(self) -> None:
        super().left()
        self._closing.cancel()

    def inputs(self) -> dict[str, Any]:
        return self._inputs_for(self._figure) | ({"orbit": self._orbit} if self._orbit else {})

    def _inputs_for(self, figure: Figure) -> dict[str, Any]:
        return dataclasses.asdict(figure) | {"masses": list(figure.masses)}

    def take_inputs(self, inputs: dict[str, Any]) -> None:
        table = lab_table(inputs, "orbit", *vars(self._figure))
        if "orbit" in table:
            self._close(table.choice("orbit", periodic.orbits()))
            dom.put("periodic", open=True)
        try:
            self._examine(Figure(**{key: value for key, value in table.content.items() if key != "orbit"}))
        except BadInput as error:
            table.refuse(str(error))

    def _typed_figure(self) -> Figure:
        shape = dom.element("exact-shape").querySelector(":checked").value
        return Figure(shape, [typed(name) for name in MASSES], typed("exact-eccentricity"), typed("exact-nudge"))

    def _play(self, figure: Figure) -> None:
        self.stage(figure.scenario(), **self._inputs_for(figure))

    def _examine(self, figure: Figure) -> None:
        self._figure = figure
        dom.choose("exact-shape", figure.shape)
        values = *figure.masses, figure.eccentricity, figure.nudge
        for name, value in zip((*MASSES, "exact-eccentricity", "exact-nudge"), values, strict=True):
            fill(name, value)
        attempt("exact-form", lambda: None)
        dom.show("exact-verdict", "Measuring…")
        dom.put("exact-solutions-progress", hidden=False, value=0)
        self.job.start(self._measure)

    async def _measure(self) -> None:
        figure = self._figure
        found = await self.measured(departure(figure))
        self._found, self._predicted, self._width = found, figure.predicted_growth(), 0
        dom.put("exact-solutions-progress", hidden=True)
        fate = f"breaks after {found.broke_after:.3g}" if found.broke_after else f"holds for {found.periods[-1]:.0f}"
        dom.show("exact-verdict", f"The {figure.shape} {fate} periods")
        dom.show("exact-reason", self._theory(figure))
        dom.show("exact-facts", formats.facts(self._facts(figure, found)))
        self.refresh()

    def _theory(self, figure: Figure) -> str:
        if figure.shape == "line":
            return "Euler’s line is unstable for all masses, though it breaks slowly if the middle one has nearly all."
        verdict = "stable" if routh_ratio(figure.masses) < 1 else "unstable"
        if not figure.eccentricity:
            return f"Routh’s criterion says that it is {verdict}."
        here = "unstable" if self._predicted else "stable"
        return (
            f"On circles, Routh’s criterion would make it {verdict}. On these ellipses, linear theory finds it {here}."
        )

    def _facts(self, figure: Figure, found: Departure) -> dict[str, str]:
        ratio, facts = routh_ratio(figure.masses), dict[str, str]()
        if figure.shape == "line":
            facts["Distance BC / AB"] = number(euler_ratio(figure.masses), 10)
        else:
            criterion = Markup("Routh: 27 Σ m<sub>i</sub>m<sub>j</sub> / M²")
            facts[criterion] = Markup(f"{number(ratio, 4)} <small>{'below' if ratio < 1 else 'not below'} 1</small>")
        return facts | {
            "Growth per period, predicted": _factor(self._predicted),
            "Growth per period, measured": _factor(found.growth) if found.growth else "Too little to measure",
            "Period": number(figure.period, 6),
        }

    def before_picture(self) -> None:
        """The outline, while the figure is what is on stage."""
        simulation = self.app.simulation
        on_stage = simulation.scenario.title in SHAPES.values() and simulation.state.bodies == 3
        self.show_marks([Line(simulation.state.position[:, [0, 1, 2, 0]], width=1, opacity=0.5)] if on_stage else [])

    def refresh(self) -> None:
        found = self._found
        if found and dom.is_visible("exact-plot"):
            width, before = room_for("exact-plot"), self._width
            self._width = width
            if width != before:
                change = logs(found.change)
                x = Axis(0, max(1.0, float(found.periods[-1])), "Time in periods", quantity="time (periods)")
                y = decades([*change, math.log10(BROKEN)], quantity="change of shape")
                plot = Plot(width, 170, x, y, "The change of shape against time")
                plot.line(found.periods, change)
                show_plot("exact-plot", plot)

    def _close(self, name: str) -> None:
        self._orbit = name if name in periodic.orbits() else ""
        self._closing.cancel()
        dom.put("periodic-orbit", value=self._orbit)
        dom.show("periodic-facts", "")
        if self._orbit:
            self._closing.start(self._measure_closure)

    async def _measure_closure(self) -> None:
        found = await self.measured(periodic.closure(self._orbit))
        facts: dict[str, str] = {"Period": number(found.period, 10), "Miss after one period": number(found.miss, 2)}
        dom.show("periodic-facts", formats.facts(facts | {"Closest approach": number(found.closest, 2)}))


def _factor(growth: float) -> str:
    return Markup(f"× {number(math.exp(growth))}") if growth else "None"
