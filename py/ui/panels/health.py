"""The energy error and the cost of a frame: in the corner of the sky, and in full under Measurements."""

import math

import numpy as np

from ...engine import ledger
from .. import dom, formats
from ..figures import show_plot
from ..plots import Axis, History, Plot, points, time_axis
from . import Panel

FLOOR = 1e-17  # for the logarithm of an error of 0


class Health(Panel):
    def opened(self) -> None:
        self._history = History()

    def refresh(self) -> None:
        app, simulation = self.app, self.app.simulation
        error, measured = simulation.energy_error, ledger.kind(simulation.state)
        if simulation.steps:
            self._history.add(simulation.time, math.log10(max(FLOOR, error)))
        else:
            self.opened()
        shown = "n/a" if measured == "nothing" else formats.number(error, 2)
        scenario = simulation.scenario  # an edit restarts the ledger too, but opening a saved run does not
        events = simulation.state.events[0 if scenario.run else len(scenario.events) :]
        merged = any(event.kind == "merger" for event in events)
        doubtful = bool(simulation.state.unresolved) or not error < ledger.WARNING
        dom.show("energy-label", "Energy error since the last merger" if merged else "Energy error")
        dom.show("energy", shown)
        dom.put("energy", className="warn" if doubtful else "")
        self._sparkline(measured != "nothing")
        steps = app.player.steps_per_frame
        remark = "coarsened" if simulation.coarsened else "lagging" if app.player.lagging and app.playing else ""
        readouts = {
            "steps": f"{steps:,.0f}" if steps >= 9.95 or abs(steps - round(steps)) < 0.05 else f"{steps:.1f}",
            "throttle": formats.Markup(f"{app.throttle.value:.2f}" + (remark and f" <small>{remark}</small>")),
            "fps": f"{app.throttle.frame_rate:.0f}" if app.playing else "–",
        }
        for name, text in readouts.items():
            dom.show(name, text)
        dom.show("measurements-state", formats.Markup(f"Energy error {shown}"))
        if dom.is_visible("energy-title"):
            self._in_full(readouts, measured, merged)

    def _sparkline(self, meaningful: bool) -> None:
        logs = np.array([value for _, value in self._history.points if value > math.log10(FLOOR) and meaningful])
        logs = np.maximum.reduceat(logs, np.arange(0, len(logs), len(logs) // 36 + 1)) if len(logs) else logs
        top = logs.max(initial=-17.0)
        line = points(np.linspace(0, 72, len(logs)), np.minimum(13, 1 + 12 * (top - logs) / 3))
        dom.element("spark").setAttribute("points", line)

    def _in_full(self, readouts: dict[str, str], measured: str, merged: bool) -> None:
        simulation = self.app.simulation
        units, state = simulation.scenario.units, simulation.state
        subject = "Worst energy error of the massless bodies" if measured == "companions" else "Energy error"
        dom.show("energy-title", subject + (", since the last merger" if merged else ""))
        times, logs = self._history.columns()
        top = max(-12, math.ceil(np.max(logs, initial=-17)))
        y = Axis(max(-17, top - 8), top, powers=True, quantity="relative energy error")
        x = time_axis(times, units)
        plot = Plot(dom.element("energy-title").clientWidth, 150, x, y, "The energy error against time")
        plot.line(times, logs, series=1)
        show_plot("energy-plot", plot)
        dom.show("warnings", " ".join(simulation.warnings))
        facts = {
            "Steps per frame": readouts["steps"],
            "Throttle λ": readouts["throttle"],
            "Frames per second": readouts["fps"],
            "Present step": formats.duration(float(state.next_step), units) if state.next_step < 1e29 else "unlimited",
            "Steps so far": f"{simulation.steps:,}",
            "Force evaluations": f"{simulation.force_evaluations:,}",
        }
        if state.grains:
            facts["Grains of dust"] = f"{simulation.dust_count:,}; {state.grains - simulation.dust_count:,} absorbed"
        dom.show("readouts", formats.facts(facts))
