"""Who takes part, as a lesson or a link writes it: "verlet h/2" or "rk4 naive"."""

from typing import Any

from ...engine import INTEGRATORS
from ...engine.analysis.laboratory import Entry, World, at_equal_cost
from ...engine.analysis.laboratory.race import MOST_RACERS
from ...engine.settings import SMALLEST
from ...engine.table import Table
from ..formats import rounded

PARTS = {"h": 1.0, "h/2": 0.5, "h/4": 0.25, "h/10": 0.1, "h/100": 0.01}
ADAPTIVE = {"naive": "dynamical", "symmetric": "symmetric"}
RULES = {**{rule: rule for rule in PARTS}, "naive": "Naive", "symmetric": "Symmetric"}
METHODS = {name: integrator.title for name, integrator in INTEGRATORS.items()}
USUAL = ["verlet h", "rk4 h", "yoshida4 h"]
STEPS_PER_RADIAN, PROBE = 20, 1e-6


def usual_step(world: World) -> float:
    """A pair's own fixed step, as in a lesson. Otherwise one whose errors can be seen."""
    method = world.state.method
    if method.adapt == "fixed" and (world.is_kepler or world.is_oscillator):
        return method.step
    probe = Entry("verlet", PROBE * world.time_scale)  # its resolution indicator knows the fastest pair, moons included
    rate = max(1 / world.time_scale, float(probe.start(world).state.resolution) / probe.step)
    return rounded(min(1 / (STEPS_PER_RADIAN * rate), float(world.state.pace)), 1)


def read_lineup(given: Table, world: World, usual: list[str] = USUAL) -> dict[str, Any]:
    racers = []
    for racer in given.words("racers") if "racers" in given else usual:
        method, _, rule = racer.strip().partition(" ")
        racers.append(f"{given.one_of('method', method, METHODS)} {given.one_of('step rule', rule or 'h', RULES)}")
    if not 1 <= len(racers) <= MOST_RACERS:
        given.refuse(f"'racers' must name from 1 to {MOST_RACERS} methods, not {len(racers)}")
    return {
        "racers": racers,
        "step": given.number("step", usual_step(world), above=0, least=100 * SMALLEST),
        "eta": given.number("eta", 0.025, above=0, least=1e-9, most=1),
    }


def adapts(racer: str) -> bool:
    return racer.split()[1] in ADAPTIVE


def entries(values: dict[str, Any], world: World) -> list[Entry]:
    found = [
        Entry(method, values["eta"], ADAPTIVE[rule])
        if rule in ADAPTIVE
        else Entry(method, values["step"] * PARTS[rule])
        for method, rule in map(str.split, values["racers"])
    ]
    return at_equal_cost(found, world) if values.get("compare") == "cost" else found


def names(racers: list[str]) -> list[str]:
    """The rule is left out where all have the same."""
    pairs = [racer.split() for racer in racers]
    alike = len({rule for _, rule in pairs}) == 1
    return [METHODS[method] if alike else f"{METHODS[method]} {rule}" for method, rule in pairs]


def swatch(series: int) -> str:
    line = '<path class="line" d="M0 5H24"/>'
    return f'<svg class="series-{series}" width="24" height="10" style="flex:none" aria-hidden="true">{line}</svg>'
