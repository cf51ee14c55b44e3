"""The integrators and step rules, on Kepler's problem."""

import math

import numpy as np

from ...integrators import GENERAL, INTEGRATORS
from ...simulation import Simulation
from ...vectors import cross
from ..fitting import slope
from ..laboratory import structure
from ..precession import towards_pericentre, turning
from ..work import in_turn, part, run_to
from .results import REFERENCE, Check, Results, below, near
from .setups import bodies_of, energy_changes, length, pair, relative_motion, world

ORBIT_ERRORS = [  # integrator, steps in one orbit, error in position, its tolerance in percent
    ("verlet", 200, 4.45e-2, 2),
    ("verlet", 400, 1.11e-2, 2),
    ("verlet-dkd", 200, 1.20e-2, 2),
    ("verlet-dkd", 400, 3.00e-3, 2),
    ("rk4", 200, 2.60e-5, 2),
    ("rk4", 400, 1.38e-6, 2),
    ("yoshida4", 200, 3.31e-4, 2),
    ("yoshida4", 400, 2.08e-5, 2),
    ("yoshida6", 100, 2.43e-5, 5),
    ("yoshida6", 200, 3.83e-7, 5),
    ("yoshida8", 100, 1.90e-6, 5),
    ("yoshida8", 200, 8.24e-9, 5),
    ("optimised8", 100, 5.08e-9, 5),
    ("optimised8", 200, 1.92e-11, 5),
    ("blanes-moan4", 200, 3.05e-8, 2),
    ("blanes-moan4", 400, 2.14e-9, 2),
    ("blanes-moan6", 100, 2.90e-9, 5),
    ("blanes-moan6", 200, 4.66e-11, 5),
]
ENERGY_ERRORS = {
    "verlet": 2.21e-2,
    "verlet-dkd": 4.65e-3,
    "yoshida4": 6.23e-4,
    "blanes-moan4": 7.04e-8,
    "blanes-moan6": 9.79e-10,
}
PAIR_PERIOD = 2 * math.pi / math.sqrt(1.01)  # of masses 1 and 0.01 with a = 1


def order() -> Results:
    results = []
    for k, (name, steps, expected, percent) in enumerate(ORBIT_ERRORS):
        simulation = pair((1, 0), e=0.5, integrator=name, step=2 * math.pi / steps)
        start = simulation.positions[1]
        yield from part(run_to(simulation, 2 * math.pi), k, len(ORBIT_ERRORS))
        miss = length(simulation.positions[1] - start)
        results.append(near(f"{INTEGRATORS[name].title}, {steps} steps", miss, expected, percent=percent))
    return results


def reversal() -> Results:
    results, names = [], [name for name in GENERAL if INTEGRATORS[name].reversible]
    for k, name in enumerate(names):
        method, out = INTEGRATORS[name], pair((1, 0.5), e=0.5, integrator=name, step=0.01)
        start, spin = out.positions, out.angular_momentum
        yield from part(run_to(out, 10), 2 * k, 2 * len(names))
        back = world(bodies_of(out, velocity_sign=-1), integrator=name, step=0.01)
        yield from part(run_to(back, 10), 2 * k + 1, 2 * len(names))
        results += [
            below(f"{method.title}, miss of the start", abs(back.positions - start).max(), 1e-11),
            below(f"{method.title}, change of L", length(out.angular_momentum - spin) / length(spin), 1e-11),
            below(f"{method.title}, momentum", length(out.momentum), 1e-11),
        ]
    return results


def modified_hamiltonian() -> Results:
    results = []
    for k, (h, plain, modified) in enumerate([(0.02, 1.63e-3, 2.21e-6), (0.01, 4.08e-4, 1.38e-7)]):
        found = yield from part(structure.modified_hamiltonian(pair((1, 0.5), e=0.5), "verlet", h, round(10 / h)), k, 2)
        results += [
            near(f"range of H, h = {h}", np.ptp(found.true), plain, percent=5),
            near(f"range of modified H, h = {h}", np.ptp(found.modified), modified, percent=5),
        ]
    return results


def _circle(step: float) -> Simulation:
    bodies = [{"mass": 1, "position": [0, 0], "pinned": True}, {"mass": 0, "position": [1, 0], "velocity": [0, 1]}]
    return world(bodies, integrator="verlet", step=step)


def kepler_lab() -> Results:
    first = _circle(0.1)
    first.step()
    state = *first.positions[1, :2], *first.velocities[1, :2]
    by_hand = {"x": 0.995, "y": 0.1, "vx": -0.099748134, "vy": 0.995000187}
    results = [near(f"{key} after one step", state[k], by_hand[key], 1e-8) for k, key in enumerate(by_hand)]
    for k, (h, expected) in enumerate([(0.1, 0.0618719), (0.05, 0.0155147), (0.025, 0.00388153)]):
        simulation = yield from part(run_to(_circle(h), 20), k, 4)
        miss = length(simulation.positions[1] - [math.cos(20), math.sin(20), 0])
        results.append(near(f"miss at t = 20, h = {h}", miss, expected, percent=1e-3))
    changes = yield from part(energy_changes(_circle(0.1), 20), 3, 4)
    return [*results, near("worst energy error, h = 0.1", abs(changes).max(), 2.46282e-5, percent=1e-3)]


def eccentric_pair() -> Results:
    results = []
    for k, (name, expected) in enumerate(ENERGY_ERRORS.items()):
        simulation = pair((1, 0.01), e=0.7, anomaly=180, integrator=name, step=0.03)
        changes = yield from part(energy_changes(simulation, 20840 * 0.03), k, len(ENERGY_ERRORS))
        for orbits, half in zip(["1-50", "51-100"], np.array_split(abs(changes), 2), strict=True):
            results.append(near(f"{INTEGRATORS[name].title}, orbits {orbits}", half.max(), expected, percent=2))
    return results


def runge_kutta_drift() -> Results:
    simulation = pair((1, 0.01), e=0.7, anomaly=180, integrator="rk4", step=0.03)
    changes = yield from energy_changes(simulation, 20840 * 0.03)
    return [
        near("after 50 orbits", changes[len(changes) // 2], -3.33e-3, percent=2),
        near("after 100 orbits", changes[-1], -6.65e-3, percent=2),
    ]


def numerical_precession() -> Results:
    results = []
    for k, (h, expected) in enumerate([(0.02, -1.57e-3), (0.01, -3.92e-4)]):
        simulation = pair((1, 0), e=0.5, integrator="verlet", step=h)
        times, r, v = yield from part(relative_motion(simulation, 200 * math.pi), k, 2)
        times, r, v = times[::10], r[:, ::10], v[:, ::10]
        angle = turning(towards_pericentre(1.0, r, v), cross(r[:, 0], v[:, 0]))
        results.append(near(f"radians per orbit, h = {h}", 2 * math.pi * slope(times, angle), expected, percent=2))
    return results


def adaptive_steps() -> Results:
    def run(adapt: str, name: str = "verlet") -> Simulation:
        return pair((1, 0.01), e=0.9, anomaly=180, tuning={name: {"adapt": adapt, "eta": 0.025, "step": 1e3}})

    naive_dkd, naive, short, long = yield from in_turn(
        [
            energy_changes(run("dynamical", "verlet-dkd"), 100 * PAIR_PERIOD),
            energy_changes(run("dynamical"), 100 * PAIR_PERIOD),
            *(energy_changes(run("symmetric"), orbits * PAIR_PERIOD) for orbits in (100, 1000)),
        ]
    )
    return [
        near("naive, drift in 100 orbits", naive[-1], 1.76e-2, percent=25),
        near("naive with drift-kick-drift", naive_dkd[-1], -2.67e-2, percent=25),
        near("symmetric, worst in 100 orbits", abs(short).max(), 3.44e-3, percent=5),
        near("symmetric, worst in 1000 orbits", abs(long).max(), 3.44e-3, percent=5),
    ]


CHECKS = [
    Check("Order: the miss after one orbit with e = 0.5", f"Kepler's closed orbit; errors from {REFERENCE}", order),
    Check("Reversal: 1000 steps out and back", "theory: symmetric kicks and drifts reverse, and keep L, P", reversal),
    Check(
        "Verlet's modified Hamiltonian",
        f"backward error analysis for the formula; ranges from {REFERENCE}",
        modified_hamiltonian,
    ),
    Check("Kepler lab: Verlet on a circle", f"the exact path (cos t, sin t); errors from {REFERENCE}", kepler_lab),
    Check("Eccentric pair: the worst energy error does not grow", REFERENCE, eccentric_pair),
    Check("Eccentric pair: Runge-Kutta 4 loses energy", REFERENCE, runge_kutta_drift),
    Check("Verlet's own precession", REFERENCE, numerical_precession),
    Check("Adaptive steps: the energy error of Verlet with e = 0.9", REFERENCE, adaptive_steps),
]
