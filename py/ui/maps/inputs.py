"""What the instrument is asked for, as it travels in `[view.lab]`, and the sweep that this stands for."""

import math
from typing import Any

from ...engine import BadInput, Simulation
from ...engine.analysis.chaos import plan_for
from ...engine.analysis.stability import BinarySweep, SetupSweep, binary_sweep, knobs, setup_sweep
from ...engine.analysis.stability.charts import LABELS
from ...engine.analysis.stability.maps import KINDS
from ...engine.analysis.stability.ranges import Bounds
from ...engine.analysis.stability.setups import MEASURES
from ...engine.exports import unit_names
from ...engine.portable import rounded
from ...engine.table import Table

Inputs = dict[str, Any]

RANGES = ["x_range", "y_range"]  # each is first, last and count
NUMBERS = ["mu", "eccentricity", "periods", "duration", "closest", "escape", "refine"]
COUNT, MOST_BODIES_OFFERED = Bounds(2, 100), 50
OF_BINARIES = {
    "s": {"eccentricity": [0, 0.5, 11], "mu": [0.1, 0.9, 9], "radius": [0.09, 0.48, 40]},
    "p": {"eccentricity": [0, 0.7, 15], "mu": [0.1, 0.5, 9], "radius": [1.5, 5, 36]},
}
ORBITS = 100  # of the swept body, in the usual duration
MOST_FRAMES = 100_000  # unless far faster bodies set the pace


def completed(given: Inputs, simulation: Simulation) -> Inputs:
    """With the types checked, the usual value for what is missing, and without what does not apply."""
    table = Table(given, "view, lab", ["kind", "x", "y", *RANGES, *NUMBERS])
    kind = table.choice("kind", [*KINDS, *MEASURES], "p")
    usual: Inputs
    if kind in KINDS:
        x, y = table.choice("x", ["eccentricity", "mu"], "eccentricity"), table.choice("y", ["radius"], "radius")
        usual = {"mu": 0.5, "eccentricity": 0, "periods": 300, "closest": None, "escape": None, "refine": 1}
        del usual[x]
    else:
        x, y, duration = _usual_sweep(simulation)
        x, y = (knobs.checked(simulation, table.text(key, knob)) for key, knob in {"x": x, "y": y}.items())
        usual = {"duration": duration, "escape": None}
    ranges = {
        key: list(table.vector(key, [3])) if key in table else _usual_range(kind, knob, simulation)
        for key, knob in zip(RANGES, (x, y), strict=True)
    }
    return {"kind": kind, "x": x, "y": y, **ranges, **{key: table.number(key, value) for key, value in usual.items()}}


def sweep_of(inputs: Inputs, simulation: Simulation) -> BinarySweep | SetupSweep:
    """From `completed` inputs."""
    kind, x, y = inputs["kind"], inputs["x"], inputs["y"]
    xs, ys = (
        f"{first!r}:{last!r}:{COUNT.check_whole(f'the count of {knob}', count)}"
        for knob, (first, last, count) in [(x, inputs["x_range"]), (y, inputs["y_range"])]
    )
    numbers = {key: inputs[key] for key in NUMBERS if key in inputs}
    if kind in KINDS:
        numbers[x] = xs
        return binary_sweep(kind, radius=ys, **numbers)
    return setup_sweep(simulation, x, xs, y, ys, measure=kind, **numbers)


def choices(inputs: Inputs, simulation: Simulation) -> dict[str, dict[str, str]]:
    """The labels of the numbers that each axis can have."""
    if inputs["kind"] in KINDS:
        return {"x": {key: LABELS[key] for key in ("eccentricity", "mu")}, "y": {"radius": LABELS["radius"]}}
    chosen = [inputs[axis].rpartition(".")[0] for axis in "xy"]
    bodies = dict.fromkeys([*simulation.names[:MOST_BODIES_OFFERED], *filter(None, chosen)])
    names = [*(f"{body}.{key}" for body in bodies for key in knobs.OF_A_BODY), *knobs.OF_THE_WORLD]
    units = unit_names(simulation.scenario.units) if simulation.scenario.units.has_scale else {}
    return dict.fromkeys("xy", {name: knobs.label(name, units) for name in names})  # noqa: RUF024 (it is only read)


def _usual_sweep(simulation: Simulation) -> tuple[str, str, float]:
    """The orbit of the lightest body if that is a planet, or else its position."""
    if len(simulation.names) < 2:
        raise BadInput("a sweep needs a setup with at least two bodies")
    masses = simulation.masses
    body = simulation.names[int(masses.argmin())]
    orbit, longest = simulation.orbit(body), MOST_FRAMES * float(simulation.state.pace)
    if orbit and masses.min() < 0.01 * masses.sum() and orbit.elements.e < 1 and math.isfinite(orbit.elements.i):
        return f"{body}.a", f"{body}.e", rounded(min(ORBITS * float(orbit.elements.period), longest))
    return f"{body}.x", f"{body}.y", plan_for(simulation).duration


def _usual_range(kind: str, knob: str, simulation: Simulation) -> list[float]:
    if kind in KINDS:
        return list(OF_BINARIES[kind][knob])
    if (key := knob.rpartition(".")[2]) == "e":
        return [0, 0.5, 11]
    if key in knobs.ANGLES:
        return [0, 180 if key == "i" else 360, 13]
    value = knobs.value_of(simulation, knob)
    return [*sorted([rounded(value / 2), rounded(1.5 * value) or 0.1]), 11]
