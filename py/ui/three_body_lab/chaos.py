"""Perturb: a twin of the setup, and the Lyapunov exponent."""

import dataclasses
import math
from typing import Any

import numpy as np

from ...engine import BadInput, Simulation
from ...engine.analysis import chaos
from ...engine.analysis.chaos import Growth, Lyapunov, Verdict
from ...engine.analysis.twins import Run
from ...engine.scenario.reader import build_scenario
from .. import dom, formats
from ..controls import chips, fault_line, field
from ..figures import show_plot
from ..formats import Markup, number
from ..forms import typed_or_none
from ..plots import Plot, decades, time_axis
from .bench import Bench, attempt, fill, lab_table, on_chip, on_form, room_for
from .ghost import Ghost

PLAN_KEYS = ("offset", "interval", "duration")
METHOD_KEYS = ("integrator", "step")  # so that an exercise can try a built-in scenario with another method
HORIZON_KEYS = {"exponent": "λ", "error": "First error", "tolerance": "Tolerance"}
SAMPLES = {"pythagorean": "Pythagorean", "figure-eight": "Figure-eight", "kepler": "Kepler orbit"}
KEPLER = {
    "format": 1,
    "units": "nbody",
    "title": "Kepler orbit",
    "text": "The control. Two bodies are never chaotic: their twin falls behind only in proportion to the time.",
    "recentre": True,
    "pace": 0.02,
    "view": {"span": 2.6, "trail": 4.0},
    "body": [
        {"name": "A", "mass": 1.0, "position": [0, 0], "velocity": [0, 0]},
        {"name": "B", "mass": 0.5, "orbit": {"a": 1.0, "e": 0.5}},
    ],
}
HEADLINES = {Verdict.CHAOTIC: "Chaotic", Verdict.REGULAR: "No chaos seen", Verdict.UNRESOLVED: "Unresolved"}
QUESTION = "How far ahead can you predict?"
INVITATION = "Perturb runs a twin that starts almost where this setup does. Rings show it on the sky."


class Chaos(Bench):
    MARKUP = f"""
<div role="status"><h2 id="chaos-verdict"></h2><p id="chaos-reason"></p></div>
<form id="chaos-form" class="stack">
  <div class="fields">
    {field("chaos-offset", "Offset δ₀")}{field("chaos-interval", "Interval")}{field("chaos-duration", "Duration")}
  </div>
  <div class="fields"><button id="perturb" class="primary">Perturb</button>
    <button id="chaos-stop" type="button" class="soft" hidden>Remove the twin</button></div>
  <progress id="chaos-progress" aria-label="Progress" hidden></progress>{fault_line("chaos-form")}
</form>
<figure id="chaos-result" hidden>
  <h3>Separation δ</h3><div id="chaos-plot"></div><dl id="chaos-facts" class="facts"></dl>
</figure>
<div class="stack"><h3>Try it on</h3>{chips("chaos-samples", "Setups to perturb", SAMPLES)}</div>
<details id="horizon"><summary>Prediction horizon <small id="horizon-state"></small></summary>
  <form id="horizon-form" class="stack">
    <p>An error grows to the tolerance after ln(tolerance / error) / λ. Empty fields take the measured values.</p>
    <div class="fields">{"".join(field(f"horizon-{key}", label) for key, label in HORIZON_KEYS.items())}</div>
    <button id="horizon-find" class="soft">Work it out</button>{fault_line("horizon-form")}
    <p id="horizon-result" role="status"></p>
  </form>
</details>"""

    def connect(self) -> None:
        on_form("chaos-form", self._perturb_and_play)
        on_form("horizon-form", self._read_horizon)
        on_chip(
            "chaos-samples", lambda name: self.stage(build_scenario(KEPLER) if name == "kepler" else name, perturb=True)
        )
        dom.on_click("chaos-stop", self._remove_twin)
        self._horizon: dict[str, float] = {}
        self._forget()

    def entered(self) -> None:
        self._set_fields({})
        self._suggest()

    def left(self) -> None:
        self._forget()

    def changed(self) -> None:
        if self._ghost and self._revision != self.app.revision:  # the twin was of another setup
            self._forget()

    def opened(self) -> None:
        if self.in_use:
            self._suggest()

    def inputs(self) -> dict[str, Any]:
        return {"perturb": self._ghost is not None, **self._given, **self._horizon}

    def take_inputs(self, inputs: dict[str, Any]) -> None:
        table = lab_table(inputs, "perturb", *PLAN_KEYS, *HORIZON_KEYS, *METHOD_KEYS)
        if method := {key: table.content[key] for key in METHOD_KEYS if key in table}:
            self.app.configure(**method)
        self._set_fields({key: table.number(key, above=0) for key in (*PLAN_KEYS, *HORIZON_KEYS) if key in table})
        dom.put("horizon", open=bool(self._horizon))
        if table.flag("perturb"):
            attempt("chaos-form", self._perturb)

    def _set_fields(self, values: dict[str, float]) -> None:
        for group, keys in {"chaos": PLAN_KEYS, "horizon": HORIZON_KEYS}.items():
            for key in keys:
                fill(f"{group}-{key}", values.get(key))
        self._given = {key: values[key] for key in PLAN_KEYS if key in values}
        attempt("chaos-form", lambda: None)
        attempt("horizon-form", self._read_horizon)

    def _suggest(self) -> None:
        """What an empty field stands for."""
        if self.app.simulation.state.mobile.any():
            self._show_plan(chaos.plan_for(self.app.simulation))

    def _show_plan(self, plan: chaos.Plan) -> None:
        for key in PLAN_KEYS:
            dom.put(f"chaos-{key}", placeholder=f"{getattr(plan, key):.4g}")

    def _forget(self) -> None:
        self.job.cancel()
        self._ghost: Ghost | None = None
        self._free: Growth | None = None
        self._found: Lyapunov | None = None
        self._spread: list[Growth] | None = None
        self.app.scene.marks.pop(self.name, None)
        self._show()

    def _remove_twin(self) -> None:
        self._forget()
        dom.element("perturb").focus()
        self.app.changed()

    def _perturb_and_play(self) -> None:
        self._perturb()
        self.app.go_to(self._start, then_play=True)

    def _perturb(self) -> None:
        """From the start or the last change, which is what a link holds."""
        given = {key: value for key in PLAN_KEYS if (value := typed_or_none(f"chaos-{key}")) is not None}
        start = Simulation(dataclasses.replace(self.app.simulation.setup(), clouds=()), self.app.simulation.backend)
        plan = chaos.plan_for(start, **given)
        self._forget()
        self._given, self._plan, self._start, self._revision = given, plan, start.time, self.app.revision
        self._ghost = Ghost(Run.of(start).twin(plan.offset, plan.seed))
        self._show_plan(plan)
        self._show()
        self.job.start(lambda: self._measure(start, vars(plan)))

    async def _measure(self, start: Simulation, plan: dict[str, Any]) -> None:
        self._free = await self.measured(chaos.twin_run(start, **plan))
        self._show()
        self._found = await self.measured(chaos.lyapunov(start, **plan))
        self._show()
        self._spread = [] if self._found.exponent is None else await self.measured(chaos.neighbours(start, **plan))
        self._show()

    def before_picture(self) -> None:
        if self._ghost:
            self.show_marks(self._ghost.marks(self.app.scene) if self.app.simulation.time >= self._start else [])
            if self._ghost.behind:
                self.app.stage.redraw()

    def refresh(self) -> None:
        if self._free and dom.is_visible("chaos-plot"):
            show_plot("chaos-plot", self._plot(self._free) if len(self._free.times) else None)

    def _show(self) -> None:
        found, waiting = self._found, "Measuring…" if self._ghost else QUESTION
        dom.show("chaos-verdict", HEADLINES[found.verdict] if found else waiting)
        dom.show("chaos-reason", found.reason if found else INVITATION)
        dom.put("chaos-stop", hidden=self._ghost is None)
        dom.put("chaos-progress", hidden=self._ghost is None or self._spread is not None)
        dom.put("chaos-result", hidden=self._free is None)
        dom.show("chaos-facts", formats.facts(self._facts(found)) if found else "")
        self._show_horizon()
        self.refresh()

    def _facts(self, found: Lyapunov) -> dict[str, str]:
        error: dict[str, str] = {"Largest energy error": number(found.at_step.energy_error, 2)}
        if found.exponent is None or self._free is None:
            return error
        plain, units = chaos.plain_estimate(self._free), self.app.simulation.scenario.units
        facts: dict[str, str] = {"Benettin’s exponent λ": self._rate(found.at_step)}
        facts["At half the step"] = self._rate(found.at_half_step)
        if len(plain.times):
            facts["Plain estimate"] = self._rate(plain)
        if exponents := [growth.exponent for growth in self._spread or [] if growth.trusted]:
            spread = f"{number(min(exponents))} to {number(max(exponents))}"
            facts[f"{len(exponents)} neighbouring starts"] = Markup(spread)
        if found.lyapunov_time:
            tolerance = self._horizon.get("tolerance", chaos.TOLERANCE)
            ahead = max(0.0, chaos.horizon(found.exponent, found.plan.offset, tolerance))
            facts["Lyapunov time 1/λ"] = formats.duration(found.lyapunov_time, units)
            facts[f"Prediction horizon, to δ = {tolerance:g}"] = formats.duration(ahead, units)
        else:
            facts["Why λ is not 0"] = "Steady drift gives about ln t / t"
        return facts | error

    def _rate(self, growth: Growth) -> Markup:
        unit = self.app.simulation.scenario.units.time_name
        rate = formats.with_unit(growth.exponent, unit and f"per {unit}")
        return Markup(f"{rate} <small>up to t = {growth.duration:.4g} {unit}</small>")

    def _plot(self, free: Growth) -> Plot:
        units, found, plan = self.app.simulation.scenario.units, self._found, self._plan
        growths = {"Twin": free} | ({"Benettin": found.at_step} if found and found.exponent is not None else {})
        curves = {
            name: np.append(0, each.logs) / math.log(10) + math.log10(plan.offset) for name, each in growths.items()
        }
        x = time_axis([0, plan.duration], units)
        y = decades(np.concatenate(list(curves.values())), quantity="separation", most=300)
        plot = Plot(room_for("chaos-plot"), 200, x, y, "The twin’s separation against time", curves)
        for series, (name, curve) in zip((2, 1), curves.items(), strict=False):
            plot.line(np.append(0, growths[name].times), curve, series, name)
        if 0 < (now := self.app.simulation.time - self._start) <= plan.duration:
            plot.mark(now, "now")
        return plot

    def _read_horizon(self) -> None:
        given = {key: value for key in HORIZON_KEYS if (value := typed_or_none(f"horizon-{key}")) is not None}
        for key, value in given.items():
            if not 1e-30 <= value <= 1e30:
                raise BadInput(f"{HORIZON_KEYS[key]} must be from 1e-30 to 1e30")
        self._horizon = given
        self._show()

    def _show_horizon(self) -> None:
        found = self._found
        usual = {"error": found.plan.offset if found else chaos.OFFSET, "tolerance": chaos.TOLERANCE}
        usual["exponent"] = found.at_step.exponent if found and found.lyapunov_time else math.nan
        for key, value in usual.items():
            dom.put(f"horizon-{key}", placeholder="" if math.isnan(value) else f"{value:.3g}")
        exponent, error, tolerance = ((usual | self._horizon)[key] for key in HORIZON_KEYS)
        if math.isnan(exponent):
            state, words = "", "Give λ, or perturb a chaotic setup."
        else:
            state, gain = number(max(0.0, chaos.horizon(exponent, error, tolerance))), number(math.log(10) / exponent)
            words = Markup(f"The horizon is <b>t = {state}</b>. Each further digit at the start adds only {gain}.")
        dom.show("horizon-state", state)
        dom.show("horizon-result", words)
