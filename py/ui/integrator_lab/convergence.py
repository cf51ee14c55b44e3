"""Halves the step again and again."""

import math
from typing import cast

import numpy as np

from ...engine import INTEGRATORS
from ...engine.analysis.laboratory import Convergence, World, converge
from ...engine.analysis.laboratory.convergence import MOST_HALVINGS
from ...engine.exports import unit_names
from ...engine.table import Table
from .. import dom
from ..comparing import lineup
from ..comparing.standings import with_length_unit
from ..controls import fault_line, field, heading_menu
from ..figures import show_plot
from ..formats import Markup, markup, number, rounded, table
from ..panels.laboratories import Laboratories
from ..plots import Plot, covering, decades, logs
from .bench import Bench, Inputs, field_rows
from .lineup_form import LineupForm, lineup_markup

PLOTS = {
    "error": "Position error against step",
    "cost": "Position error against cost",
    "closest-approach": "Closest approach against step",
    "return-time": "Return time against step",
}
LABELS = {"step": "Step h", "eta": "η", "duration": "Duration", "halvings": "Halvings"}
COLUMNS = "Step", "Forces", "Error", "Gain", "Closest", "Return"
MOST_ORBITS = 4  # over more, the coarse steps lose the body altogether


class ConvergenceBench(Bench):
    MARKUP = f"""
    <div><h2>How fast does the error fall?</h2>
      <p>At order p, halving the step divides the error by 2<sup>p</sup>.</p></div>
    <figure id="convergence-result">{heading_menu("convergence-plot", "What to plot", PLOTS)}
      <div id="convergence-figure"></div><p id="convergence-note"></p></figure>
    <div class="stack">
      {field_rows(*(field(f"convergence-{key}", label) for key, label in LABELS.items()))}
      {fault_line("convergence")}
      <progress id="convergence-progress" aria-label="Progress"></progress>
      <button id="convergence-run" class="primary"></button>
    </div>
    <details id="convergence-lineup"><summary>Methods <small id="convergence-lineup-state"></small></summary>
      {lineup_markup("convergence")}</details>
    <div id="convergence-tables"></div>"""
    NUMBERS = {"step": "The step", "eta": "η", "duration": "The duration", "halvings": "The number of halvings"}  # noqa: RUF012
    MENUS, OTHER_KEYS = ("plot",), ("racers",)

    def connect(self) -> None:
        self._lineup = LineupForm(self)
        self.found: list[Convergence] = []
        dom.on_click("convergence-run", self._run_or_stop)

    def arrived(self) -> None:
        self._wanted = False

    def read(self, given: Table, world: World) -> Inputs:
        """It starts with the methods of the race, if there is one."""
        race = self.other(Laboratories).instrument("race").inputs()
        methods = [racer if lineup.adapts(racer) else f"{racer.split()[0]} h" for racer in race.get("racers", [])]
        duration = race.get("duration", math.inf)
        if not duration < MOST_ORBITS * world.period:
            duration = rounded(1.2 * world.period if math.isfinite(world.period) else 10 * world.time_scale, 2)
        return lineup.read_lineup(given, world, list(dict.fromkeys(methods)) or lineup.USUAL) | {
            "duration": given.number("duration", duration, above=0),
            "halvings": given.whole("halvings", 6, least=1, most=MOST_HALVINGS),
            "plot": given.choice("plot", PLOTS, "error"),
        }

    def take(self, changes: Inputs, place: str = "") -> None:
        super().take(changes, place)
        self._wanted = self._wanted or bool(place)

    def change(self, key: str, value: object) -> None:
        self.keep(key, value) if key == "plot" else super().change(key, value)

    def _run_or_stop(self) -> None:
        self._wanted = not self.job.running
        self.begin_again()

    def stop(self) -> None:
        super().stop()
        self.found = []

    def begin(self, world: World) -> None:
        self._lineup.show()
        self._world, values = world, self.values
        if self._wanted:
            work = converge(world, lineup.entries(values, world), values["duration"], values["halvings"])
            self.measure(work, self.found.extend)

    def draw(self, width: float) -> None:
        racers = self.values.get("racers", [])
        dom.show("convergence-run", "Stop" if self.job.running else "Halve the step")
        dom.put("convergence-progress", hidden=not self.job.running)
        dom.put("convergence-result", hidden=not self.found)
        dom.show("convergence-lineup-state", ", ".join(lineup.names(racers)))
        tables = (_table(k + 1, found, lineup.names(racers)[k]) for k, found in enumerate(self.found))
        dom.show("convergence-tables", Markup("".join(tables)))
        if self.found:
            show_plot("convergence-figure", self._plot(self.values["plot"], lineup.names(racers), width))
            dom.show("convergence-note", self._note(self.values["plot"]))

    def _plot(self, kind: str, names: list[str], width: float) -> Plot:
        world, is_error = self._world, kind in ("error", "cost")
        steps, costs, errors, closest, returns = np.array([found.runs for found in self.found]).transpose(2, 0, 1)
        across = logs(costs if kind == "cost" else steps)
        unit = unit_names(world.scenario.units)["time"]
        adapts = any(found.entry.adapt != "fixed" for found in self.found)
        label = "Evaluations of the force" if kind == "cost" else "Step h, or η" if adapts else "Step h"
        x = decades(across, label, label if kind == "cost" or adapts else f"step ({unit})")
        if (exact := covering(across)).high - exact.low > 1.5:  # so that the lines reach their names
            x = x._replace(low=exact.low, high=exact.high)
        if is_error:
            up = logs(errors)
            y = decades(up, quantity=with_length_unit("position error", world))
            names = [f"{name}: {_slope(found)}" for name, found in zip(names, self.found, strict=True)]
        elif kind == "closest-approach":
            up, y = closest, covering(closest, quantity=with_length_unit("closest approach", world))
        else:
            up, y = returns, covering(returns, quantity=f"return time ({unit})")
        plot = Plot(width, 250, x, y, PLOTS[kind], names)
        for k, found in enumerate(self.found):
            solid = np.array(found.fitted) | (not is_error)
            plot.line(across[k], up[k], k + 1, names[k])
            plot.dots(across[k, solid], up[k, solid], k + 1)
            plot.dots(across[k, ~solid], up[k, ~solid], k + 1, hollow=True)
        return plot

    def _note(self, kind: str) -> str:
        if kind in ("error", "cost"):
            return "Beside each name is the order, fitted to the filled points. Round-off and long steps are left out."
        values = [run[3 if kind == "closest-approach" else 4] for found in self.found for run in found.runs]
        if not np.isnan(values).all():
            return "It is found between steps, on the cubic through their positions and velocities."
        if kind == "return-time":
            return "The bodies did not come back to their start. Try a longer duration."
        return "This needs a few bodies in orbit round each other."


def _slope(found: Convergence) -> str:
    return "none" if math.isnan(found.order) else f"{found.order:.2f}"


def _table(series: int, found: Convergence, name: str) -> str:
    rows, before = [], math.nan
    for run in found.runs:
        gain = before / run.error if run.error else math.nan
        cells = [f"{run.step:.3g}", f"{run.evaluations:,}", number(run.error, 6 if run.error > 1e-3 else 3)]
        cells += [number(gain), number(run.closest_approach, 5), number(run.return_time, 6)]
        rows.append(cells)
        before = run.error
    declared = INTEGRATORS[cast(str, found.entry.method)].order
    title = Markup(f"{lineup.swatch(series)} {markup(name)}")
    return table(COLUMNS, rows, title, f"Order {_slope(found)} measured, {declared} in theory")
