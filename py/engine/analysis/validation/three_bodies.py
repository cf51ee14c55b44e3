"""Two classic solutions of the three-body problem."""

import numpy as np

from ...kernel import Array
from ...simulation import load
from ..work import in_turn, part, record, run_to
from .results import REFERENCE, Check, Results, below, near
from .setups import length

EIGHT_PERIOD = 6.32591398
BURRAU_AT_10 = [[0.77848041, 0.14139230, 0], [-2.02509248, 0.09721938, 0], [1.15298574, -0.16261089, 0]]


def figure_eight() -> Results:
    baseline, default = load("figure-eight", integrator="yoshida4", step=EIGHT_PERIOD / 7907), load("figure-eight")
    start = default.positions
    yield from in_turn([run_to(baseline, EIGHT_PERIOD), run_to(default, EIGHT_PERIOD)])
    return [
        near("energy", baseline.energies.total, -1.28714199, 1e-8),
        below("miss after a period, Yoshida 4", length((baseline.positions - start).T).max(), 1e-7),
        below("miss after a period, default", length((default.positions - start).T).max(), 1e-7),
    ]


def burrau_events() -> Results:
    def distances(r: Array, _: Array) -> Array:
        """Masses 5, 4 and 3 are bodies 0, 1 and 2."""
        return np.array([length(r[:, 0] - r[:, 1]), (r * r).sum(axis=0).T @ [5, 4, 3], length(r[:, 2])])

    times, (apart, inertia, lightest) = yield from record(load("pythagorean"), 70, distances)
    late = times > 55
    return [
        near("closest approach of masses 4 and 5", apart.min(), 4.14e-4, percent=5),
        near("its time", times[apart.argmin()], 15.830, 0.1),
        near("time of the last triple encounter", times[late][inertia[late].argmin()], 59.36, 0.1),
        near("mass 3 passes distance 10 at", np.interp(10, lightest[times > 60], times[times > 60]), 63.7, 0.1),
    ]


def burrau_outcome() -> Results:
    simulation = yield from part(run_to(load("pythagorean"), 10), 0, 3)
    early = abs(simulation.positions - BURRAU_AT_10).max()
    yield from part(run_to(simulation, 70), 1, 3)
    baseline = yield from part(run_to(load("pythagorean", integrator="yoshida4"), 70), 2, 3)
    binary, rough = simulation.orbit("Mass 4", "Mass 5"), baseline.orbit("Mass 4", "Mass 5")
    assert binary and rough
    return [
        below("miss of the positions at t = 10", early, 1e-7),
        near("x of mass 3 at t = 70", simulation.positions[0, 0], 6.93346, 0.1),
        near("y of mass 3 at t = 70", simulation.positions[0, 1], 20.26180, 0.1),
        near("a of the binary", binary.elements.a, 0.552496, percent=0.5),
        near("e of the binary", binary.elements.e, 0.988699, 2e-4),
        near("a of the binary by Yoshida 4", rough.elements.a, 0.549, percent=1),
    ]


CHECKS = [
    Check("Figure-eight", "Chenciner & Montgomery, Ann. Math. 152, 881 (2000), with Simó's values", figure_eight),
    Check(
        "Pythagorean problem: the encounters",
        "a converged reference computation of the orbit of Szebehely & Peters, AJ 72, 876 (1967)",
        burrau_events,
    ),
    Check(
        "Pythagorean problem: the outcome",
        f"converged reference computations, in 128-bit arithmetic for t = 70; for Yoshida 4, {REFERENCE}",
        burrau_outcome,
    ),
]
