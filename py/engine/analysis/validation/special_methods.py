"""The methods that suit one kind of system, each on its kind."""

import math

from ...simulation import Simulation, load
from ...units import AU_KM
from ..work import Work, in_turn, part, run_to
from .integrators import PAIR_PERIOD
from .results import REFERENCE, Check, Results, below, near
from .setups import length, pair
from .three_bodies import BURRAU_AT_10

BURRAU_DEPTH = 769 / 60  # U at the start, by which s and the first step differ


def log_h_conics() -> Results:
    results = []
    for k, e in enumerate([0.9, 0.999999]):
        simulation = pair((1, 0.01), e=e, anomaly=180, integrator="log-h", step=0.0031 * (1 + e) / 0.01)
        yield from part(run_to(simulation, 100 * PAIR_PERIOD), k, 2)
        orbit = simulation.orbit("B", "A")
        assert orbit
        results += [near(f"a, e = {e}", orbit.elements.a, 1, 1e-8), near(f"e, e = {e}", orbit.elements.e, e, 1e-8)]
    return results


def log_h_burrau() -> Results:
    early, late = (load("pythagorean", integrator="log-h", step=s / BURRAU_DEPTH) for s in (0.05, 0.07))
    yield from in_turn([run_to(early, 10), run_to(late, 70)])
    binary = late.orbit("Mass 4", "Mass 5")
    assert binary
    return [
        below("miss of the positions at t = 10", abs(early.positions - BURRAU_AT_10).max(), 1e-7),
        below("miss of mass 3 at t = 70", math.dist(late.positions[0], (6.93346, 20.26180, 0)), 0.1),
        near("a of the binary", binary.elements.a, 0.552496, percent=0.5),
        near("e of the binary", binary.elements.e, 0.988699, 2e-4),
    ]


def _misses_km(
    scenario: str, until: float, body: str, host: str, fine_step: float, integrator: str, steps: list[float]
) -> Work[list[float]]:
    """Against Blanes-Moan 6 with a step that has converged, under Newton's law."""

    def start(name: str, step: float) -> Simulation:
        return load(scenario, integrator=name, step=step, dust=False, relativity=False)

    runs = [start("blanes-moan6", fine_step), *(start(integrator, step) for step in steps)]
    yield from in_turn([run_to(run, until) for run in runs])
    true, *found = (run.positions[run.names.index(body)] - run.positions[run.names.index(host)] for run in runs)
    return [float(AU_KM * length(place - true)) for place in found]


def wisdom_holman() -> Results:
    fine, coarse = yield from _misses_km("solar-system", 100, "Mercury", "Sun", 1e-3, "wisdom-holman", [0.0112, 0.02])
    return [below("Mercury, h = 0.0112", fine, 1), near("Mercury, h = 0.02", coarse, 9, percent=25)]


def multi_rate() -> Results:
    (miss,) = yield from _misses_km("solar-system-detailed", 0.6, "Io", "Jupiter", 1e-4, "multi-rate", [6e-4])
    return [near("Io, H = 0.0006 in two substeps", miss, 36, percent=5)]


CHECKS = [
    Check("Log-H: a pair after 100 orbits", "theory: it keeps two bodies exactly on their conic", log_h_conics),
    Check("Log-H: the Pythagorean problem", "converged reference computations, as for the default", log_h_burrau),
    Check("Wisdom-Holman: km from a converged run after 100 years", REFERENCE, wisdom_holman),
    Check("Multi-rate: km from a converged run after 0.6 years", REFERENCE, multi_rate),
]
