"""The state of a simulation, in words and tables."""

import csv
import io
import math

import numpy as np

from ..engine import Simulation
from ..engine.analysis.orbits import Orbit
from ..engine.exports import inert
from . import formats
from .formats import Markup, number


def body_facts(simulation: Simulation, name: str) -> tuple[str, bool, dict[str, str]]:
    """Whether the body is bound, in words and as a truth value, and its figures."""
    scenario, state, place = simulation.scenario, simulation.state, simulation.place_of(name)
    units, orbit = scenario.units, simulation.orbit(name)
    facts: dict[str, str] = {"Mass": formats.mass(float(state.mass[place]), units)}
    facts["Speed"] = formats.speed(orbit.speed if orbit else float(np.linalg.norm(state.velocity[:, place])), units)
    if orbit is None:
        if state.radius[place]:
            facts["Radius"] = formats.length(float(state.radius[place]), units)
        alone = state.bodies == 1 or not state.mass[place]
        return "Pinned" if not state.mobile[place] else "Moving freely" if alone else "The dominant mass", True, facts
    a, q, e, i, *_, period = map(float, orbit.elements)
    facts["Distance"] = formats.length(orbit.distance, units)
    if len(orbit.around) <= 3:  # in a crowd, no conic describes the path
        facts["Semi-major axis" if a > 0 else "Pericentre"] = formats.length(a if a > 0 else q, units)
        facts["Eccentricity"] = f"{e:.4f}" if 0.99 < e < 1.01 else f"{e:.3f}" if e < 1e4 else number(e)
        if state.dim == 3 and not math.isnan(i):
            facts[f"Tilt to {scenario.view.plane}"] = f"{i:.2f}°"
        if math.isfinite(period):
            facts["Period"] = formats.duration(period, units)
    return f"{'Bound to' if orbit.bound else 'Not bound to'} {_hosts(orbit)}", orbit.bound, facts


def _hosts(orbit: Orbit) -> str:
    names = ["the Sun" if name == "Sun" else name for name in orbit.around]
    return " and ".join(names) if len(names) <= 2 else "the others"


def state_table(simulation: Simulation) -> str:
    """Tab-separated, as a spreadsheet takes it. Every number reads back to the same float."""
    energies, units = simulation.energies, simulation.scenario.units
    rows: list[list[object]] = [["name", "mass", "x", "y", "z", "vx", "vy", "vz"]]
    rows += [[inert(b["name"]), b["mass"], *b["position"], *b["velocity"]] for b in simulation.summary()["bodies"]]
    rows += [[], ["time", simulation.time], ["units", units.description]]
    rows += [["kinetic energy", energies.kinetic], ["potential energy", energies.potential]]
    if simulation.state.relativity:
        rows.append(["relativistic energy", energies.relativistic])
    rows.append(["total energy", energies.total])
    if simulation.state.radiated_work:
        rows.append(["radiated energy", -float(simulation.state.radiated_work)])
    rows += [["energy error", simulation.energy_error], ["momentum", *simulation.momentum.tolist()]]
    rows.append(["angular momentum", *simulation.angular_momentum.tolist()])
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()


def event_log(simulation: Simulation, most: int = 100) -> Markup:
    """The newest first."""
    scenario, items = simulation.scenario, []
    for event in simulation.state.events[: -most - 1 : -1]:
        detail = formats.markup(formats.clock(event.time, scenario, float(simulation.state.pace) / 10))
        if event.kind == "merger":
            change = event.details["energy_change"]
            detail = Markup(f"{detail} · at {formats.speed(event.details['relative_speed'], scenario.units)}")
            if change is not None:
                detail = Markup(
                    f"{detail} · orbital energy {'rose' if change > 0 else 'fell'} by {number(abs(change))}"
                )
        items.append(f"<li><b>{formats.markup(event.text)}</b>{detail}</li>")
    return Markup("".join(items) or "<li>Nothing has happened yet.</li>")
