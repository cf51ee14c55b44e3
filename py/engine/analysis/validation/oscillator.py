"""The integrators on the harmonic oscillator, where what each does is known in closed form."""

import math

import numpy as np

from ...integrators import INTEGRATORS
from ...kernel import Array
from ..laboratory import stability_limit
from ..work import Work, in_turn, record
from .results import REFERENCE, Check, Results, below, near
from .setups import world

CORE = 2.0**33  # deep inside a softened mass, a = −GM r/ε³
STEP, STEPS = 0.25, 100
LIMITS = {
    "verlet": 2.0,
    "rk4": 2 * math.sqrt(2),
    "yoshida4": 1.5734,
    "yoshida6": 2.2691,
    "yoshida8": 2.3565,
    "optimised8": 3.3932,
    "blanes-moan4": 3.1635,
    "blanes-moan6": 3.1414,
}


def _swing(integrator: str) -> Work[Array]:
    """q and p after every step, from q = 1 and p = 0."""
    bodies = [
        {"mass": CORE**3, "position": [0, 0], "pinned": True},
        {"mass": 0, "position": [1, 0], "velocity": [0, 0]},
    ]
    simulation = world(bodies, softening=CORE, integrator=integrator, step=STEP)
    return (yield from record(simulation, STEPS * STEP, lambda r, v: np.array([r[0, 1], v[0, 1]])))[1]


def invariants() -> Results:
    h, results, names = STEP, [], ["euler", "rk4", "symplectic-euler", "verlet"]
    swings = dict(zip(names, (yield from in_turn([_swing(name) for name in names])), strict=True))
    for name, formula, factor in [
        ("euler", "1 + h²", 1 + h**2),
        ("rk4", "1 − h⁶/72 + h⁸/576", 1 - h**6 / 72 + h**8 / 576),
    ]:
        energies = (swings[name] ** 2).sum(axis=0)
        worst = abs(energies[1:] / energies[:-1] - factor).max()
        results.append(below(f"{INTEGRATORS[name].title}: energy's factor in a step, less {formula}", worst, 1e-12))
    q, p = swings["symplectic-euler"]
    results.append(below("Symplectic Euler: range of p² + q² − hpq", np.ptp(p**2 + q**2 - h * p * q), 1e-12))
    q, p = swings["verlet"]
    return [*results, below("Verlet: range of p² + (1 − h²/4) q²", np.ptp(p**2 + (1 - h**2 / 4) * q**2), 1e-12)]


def stability_limits() -> Results:
    found = yield from in_turn([stability_limit(name) for name in LIMITS])
    return [near(INTEGRATORS[name].title, h, LIMITS[name], 1e-3) for name, h in zip(LIMITS, found, strict=True)]


CHECKS = [
    Check("Oscillator: what each method does to the energy", "theory: one step is a 2 × 2 matrix", invariants),
    Check("Oscillator: stability limits", f"theory for Verlet and Runge-Kutta; else {REFERENCE}", stability_limits),
]
