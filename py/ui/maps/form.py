"""The instrument's fields."""

from ...engine import Simulation
from ...engine.analysis.stability.maps import KINDS
from ...engine.exports import unit_names
from .. import dom, formats
from ..forms import typed
from .inputs import NUMBERS, RANGES, Inputs, choices

ENDS = ["from", "to", "count"]
OPTIONAL = ["closest", "escape"]
LIMITS = {
    "s": "From the planet’s star, in the binary’s semi-major axis. Usually 0 and 1.",
    "p": "From the barycentre, in the binary’s semi-major axis. Usually the farther star’s apocentre, and 10.",
}
OTHER_LIMITS = "From the barycentre. Usually 10 times as far as any body starts. A merger also ends a run."


def chosen(key: str) -> str:
    return dom.element(f"stability-{key}").value


def write(inputs: Inputs, simulation: Simulation) -> None:
    kind = inputs["kind"]
    dom.put("stability-kind", value=kind)
    for (axis, labels), key in zip(choices(inputs, simulation).items(), RANGES, strict=True):
        dom.show(f"stability-{axis}", formats.options(labels))
        dom.put(f"stability-{axis}", value=inputs[axis])
        for end, value in zip(ENDS, inputs[key], strict=True):
            _put(f"{axis}-{end}", value)
    for key in NUMBERS:
        _put(key, inputs.get(key))
        dom.element(f"stability-{key}").parentElement.hidden = key not in inputs
    dom.show("stability-time-unit", unit_names(simulation.scenario.units)["time"])
    dom.show("stability-limits-note", LIMITS[kind] if kind in KINDS else OTHER_LIMITS)


def read() -> Inputs:
    ranges = {key: [typed(f"stability-{axis}-{end}") for end in ENDS] for axis, key in zip("xy", RANGES, strict=True)}
    shown = [key for key in NUMBERS if not dom.element(f"stability-{key}").parentElement.hidden]
    numbers = {key: typed(f"stability-{key}") for key in shown if key not in OPTIONAL or chosen(key).strip()}
    return {key: chosen(key) for key in ("kind", "x", "y")} | ranges | numbers


def _put(key: str, value: float | None) -> None:
    dom.put(f"stability-{key}", value="" if value is None else repr(value).removesuffix(".0"), ariaInvalid="false")
