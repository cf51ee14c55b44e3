"""The measurements of the three-body laboratory."""

import numpy as np

from ...kernel import Array
from ...simulation import Simulation, load
from .. import chaos, periodic
from ..exact import Figure, departure, euler_ratio
from ..frames import frame_of, pair_weights
from ..restricted import jacobi_constant, lagrange_points
from ..work import in_turn, record
from .results import REFERENCE, Check, Result, Results, about, below, near
from .setups import pair

COLLINEAR = [(0.83691801, 3.18833572), (1.15567991, 3.17215584), (-1.00506240, 3.01214657)]  # x and C, for μ = 0.01215


def _verdict(quantity: str, found: chaos.Lyapunov, expected: chaos.Verdict) -> Result:
    return Result(quantity, expected.value, found.verdict.value, "exact", found.verdict == expected)


def lyapunov_exponents() -> Results:
    runs: list[tuple[str, Simulation, float, float]] = [
        ("Pythagorean", load("pythagorean"), 20, 0.17),
        ("Pythagorean", load("pythagorean"), 60, 0.295),
        ("circular pair", pair((1, 1), 0), 50, 0.11),
        ("circular pair", pair((1, 1), 0), 500, 0.0145),
        ("figure-eight", load("figure-eight"), 50, 0.11),
        ("figure-eight", load("figure-eight"), 500, 0.0145),
    ]
    growths = yield from in_turn([chaos.benettin(simulation, time, interval=0.5) for _, simulation, time, _ in runs])
    return [
        about(f"{name}, t = {time:g}", growth.exponent, expected, 1.5)
        for (name, _, time, expected), growth in zip(runs, growths, strict=True)
    ]


def chaos_verdicts() -> Results:
    too_coarse = load("pythagorean", integrator="verlet", step=1e-4)
    runs = [(load("pythagorean"), 60), (pair((1, 1), 0.5), 60), (too_coarse, 20)]
    burrau, kepler, false = yield from in_turn([chaos.lyapunov(*run, interval=0.5) for run in runs])
    return [
        _verdict("Pythagorean, t = 60", burrau, chaos.Verdict.CHAOTIC),
        _verdict("Kepler orbit, t = 60", kepler, chaos.Verdict.REGULAR),
        _verdict("Pythagorean by Verlet at h = 1e-4", false, chaos.Verdict.UNRESOLVED),
        about("the false exponent that it withholds", false.at_step.exponent, 1, 1.5),
    ]


def exact_solutions() -> Results:
    line = Figure("line", (1, 2, 3))
    figures = [Figure(), Figure(masses=(1, 0.02, 0.019)), Figure(masses=(1, 0.02, 0.021))]
    equal, stable, unstable = yield from in_turn([departure(figure) for figure in figures])
    return [
        near("d₂₃/d₁₂ for masses 1, 2, 3 on a line", euler_ratio(line.masses), 1.280947928, 1e-8),
        near("its ω²", line.spin_squared, 1.748275424, 1e-8),
        near("growth per period of the equal triangle, π√2", equal.growth or 0, np.pi * np.sqrt(2), percent=1),
        below("change of shape in 50 periods at 0.985 of Routh’s limit", stable.change.max(), 1e-6),
        near("growth per period at 1.032 of it", unstable.growth or 0, figures[2].predicted_growth(), percent=2),
    ]


def periodic_orbits() -> Results:
    rows = periodic.orbits()
    del rows["figure-eight"]  # its scenario has Simó's start, and a check of its own
    found = yield from in_turn([periodic.closure(name) for name in rows])
    return [
        below(f"{row['name']}: miss after a period", closure.miss, 2 * float(row["closure_error"]))
        for row, closure in zip(rows.values(), found, strict=True)
    ]


def restricted_problem() -> Results:
    points, results = lagrange_points(0.01215), []
    for k, (x, jacobi) in enumerate(COLLINEAR):
        results.append(near(f"x of L{k + 1}, μ = 0.01215", points[0, k], x, 1e-7))
        results.append(near(f"C at L{k + 1}", jacobi_constant(0.01215, points)[k], jacobi, 1e-7))
    tadpole = load("tadpole", integrator="yoshida4", step=0.01)

    def measure(*vectors: Array) -> Array:
        position, velocity = (each.transpose(2, 0, 1) for each in vectors)
        frame = frame_of(position, velocity, *pair_weights(tadpole.state.mass, 0, 1))
        place, rate = frame.places(position)[..., 2].T, frame.rates(position, velocity)[..., 2].T
        return np.array([jacobi_constant(0.001, place, rate), np.degrees(np.arctan2(place[1], place[0]))])

    _, (constants, angles) = yield from record(tadpole, 630, measure)
    return [
        *results,
        near("the tadpole’s C at its worst", constants[abs(constants - 2.99923606).argmax()], 2.99923606, 1e-8),
        near("its least angle ahead of the planet, °", angles.min(), 28, 2),
        near("its greatest, °", angles.max(), 116, 2),
    ]


CHECKS = [
    Check("Lyapunov exponents", f"{REFERENCE}; they depend on the offset’s direction", lyapunov_exponents),
    Check("Chaos, and false chaos", f"the Kepler problem is integrable; otherwise {REFERENCE}", chaos_verdicts),
    Check(
        "Euler’s line and Lagrange’s triangle", "Euler’s quintic; Routh’s criterion and linear theory", exact_solutions
    ),
    Check(
        "Periodic orbits",
        "Li & Liao, Sci. China Phys. Mech. Astron. 60, 129511 (2017); twice the miss in extended precision",
        periodic_orbits,
    ),
    Check("Restricted problem", f"the roots of ∂Φ/∂x; for the tadpole, {REFERENCE}", restricted_problem),
]
