"""The 1PN term and gravitational radiation."""

import math

import numpy as np

from ...forces.relativity import energy_correction, exact_integral
from ...kernel import Array
from ...simulation import Simulation, load
from ...vectors import dot
from ..fitting import slope
from ..inspiral import peters_curve
from ..precession import measure_precession, towards_pericentre, turning
from ..work import Work, in_turn, part, record, run_to, sample
from .results import REFERENCE, Check, Results, about, below, near
from .setups import length, pair, relative_motion

ARCMINUTES, ARCSECONDS = 60 * 180 / math.pi, 3600 * 180 / math.pi  # in a radian


def _turning(simulation: Simulation, period: float, orbits: int) -> Work[float]:
    """Radians per orbit, of a pair that starts at apocentre."""

    def apsis(run: Simulation) -> list[float]:
        r, v = run.positions[1] - run.positions[0], run.velocities[1] - run.velocities[0]
        return towards_pericentre(run.state.gm.sum(), r, v).tolist()

    count = np.arange(orbits + 1.0)
    apsides = yield from sample(simulation, period * count, apsis)
    return slope(count, turning(apsides.T, np.array([0.0, 0.0, 1.0])))


def _period(simulation: Simulation) -> float:
    orbit = simulation.orbit("B", "A")
    assert orbit
    return float(orbit.elements.period)


def mercury() -> Results:
    runs = [
        pair((1, 1.66e-7), 0.205630, 0.387098, 180, units="astro", integrator="yoshida4", step=step, relativity=on)
        for step, on in [(4e-4, True), (4e-4, False), (1e-4, False)]
    ]
    period = _period(runs[0])
    turns = yield from part(in_turn([_turning(run, period, int(100 / period)) for run in runs]), 0, 2)
    on, off, finer = np.array(turns) * 100 / period * ARCSECONDS
    among_planets = yield from part(measure_precession(load("solar-system", dust=False), "Mercury"), 1, 2)
    return [
        near("with the Sun alone, on minus off", on - off, 42.98, 0.02),
        near("among the planets, on minus off", among_planets.rate * 100 * ARCSECONDS, 42.98, 0.02),
        near("Yoshida 4's own, h = 4e-4 yr", off, 19.2, 0.05),  # the reference has three digits
        near("Yoshida 4's own, h = 1e-4 yr", finer, 0.075, 0.02),
    ]


def s2() -> Results:
    alone = pair((4.28e6, 0), 0.8839, 1044.16, 180, units="astro", relativity=True)
    turn = yield from part(_turning(alone, _period(alone), 1), 0, 2)
    measured = yield from part(measure_precession(load("sagittarius-a"), "S2"), 1, 2)
    return [
        near("from apocentre to apocentre", turn * ARCMINUTES, 11.999, 0.005),
        near("in the scenario, on minus off", measured.per_orbit * ARCMINUTES, 11.999, 0.005),
        near("first-order formula", measured.predicted_per_orbit * ARCMINUTES, 11.987, 0.005),
    ]


def s_star_integral() -> Results:
    runs = {"default": load("sagittarius-a"), "Yoshida 4": load("sagittarius-a", integrator="yoshida4")}
    state = runs["default"].state

    def integrals(r: Array, v: Array) -> Array:
        return exact_integral(state.gm[0] / length(r[:, 1:]), dot(v[:, 1:], v[:, 1:]), state.light_speed)

    start = integrals(state.position[..., None], state.velocity[..., None])
    changes = yield from in_turn(
        [record(run, 200, lambda r, v: abs(integrals(r, v) / start - 1).max(axis=0)) for run in runs.values()]
    )
    return [below(f"worst change, {name}", change.max(), 5e-5) for name, (_, change) in zip(runs, changes, strict=True)]


def residual() -> Results:
    results = []
    for k, (c, expected) in enumerate([(50, 1.69e-5), (100, 1.05e-6), (200, 6.53e-8)]):
        simulation = pair((1, 0), e=0.4, light_speed=c, relativity=True, integrator="blanes-moan6", step=0.01)
        _, r, v = yield from part(relative_motion(simulation, 20), k, 3)
        energy = dot(v, v) / 2 - 1 / length(r) + energy_correction(1 / length(r), dot(v, v), np.array(float(c)))
        results.append(near(f"range of the energy, c = {c}", np.ptp(energy / energy[0]), expected, percent=10))
    return results


def solar_ledger() -> Results:
    def measure(run: Simulation) -> list[float]:
        energies = run.energies
        return [run.energy_error, energies.kinetic + energies.potential]

    runs = [
        load("solar-system", dust=False, integrator="blanes-moan6", step=5.6e-3, relativity=on) for on in (False, True)
    ]
    newton, einstein = yield from in_turn([sample(run, 5.6e-3 * np.arange(0.0, 3572, 5), measure) for run in runs])
    return [
        about("Newton", newton[:, 0].max(), 7e-13, 3),
        about("1PN", einstein[:, 0].max(), 1.4e-11, 3),
        about("1PN, its energy left out", abs(einstein[:, 1] / einstein[0, 1] - 1).max(), 2.1e-9, 3),
    ]


def merger_time() -> Results:
    results = [near("Peters' time to coalesce, s", peters_curve(load("black-holes").state)[0][-1], 4.77095, 5e-4)]
    runs = [("2.5PN", "2.5pn", 6.4e-5, 4.7742), ("drag", "peters", 6.4e-5, 4.7749), ("default", None, None, 4.7742)]
    for k, (name, model, step, expected) in enumerate(runs):
        simulation = load("black-holes", dust=False, radiation_model=model, step=step)
        errors = yield from part(sample(simulation, np.linspace(0, 4.5, 46), lambda run: run.energy_error), 2 * k, 6)
        yield from part(run_to(simulation, 4.8), 2 * k + 1, 6)
        contact = next((event["time"] for event in simulation.events), math.nan)
        results.append(near(f"contact, {name}, s", contact, expected, 5e-4))
        if step:
            results.append(below(f"ledger until 4.5 s, {name}", errors.max(), 1e-8))
    return results


def eccentric_decay() -> Results:
    results = []
    for k, (model, expected_a, expected_e) in enumerate([("2.5pn", -0.1292, -0.00210), ("peters", -0.093, None)]):
        simulation = pair((36, 29), 0.6, 20, 180, units="compact", radiation=True, radiation_model=model)
        yield from part(run_to(simulation, 20 * _period(simulation)), k, 2)
        orbit, name = simulation.orbit("B", "A"), "2.5PN" if expected_e else "drag"
        assert orbit
        results.append(near(f"change of a, {name}", orbit.elements.a - 20, expected_a, percent=2))
        if expected_e:
            results.append(near(f"change of e, {name}", orbit.elements.e - 0.6, expected_e, percent=2))
    return results


CHECKS = [
    Check(
        "Mercury's perihelion, in arcseconds a century",
        f"Einstein's formula 6πGM/(c²a(1 − e²)) gives 42.981; the method's own turning is from {REFERENCE}",
        mercury,
    ),
    Check(
        "S2's pericentre, in arcminutes an orbit",
        "Einstein's formula with the orbit of Gillessen et al., ApJ 837, 30 (2017); 11.999 is from a reference "
        "computation of the same 1PN equation",
        s2,
    ),
    Check("S-stars: 200 years", "theory: the 1PN equation of a test body has an exact integral", s_star_integral),
    Check(
        "The 1PN energy is kept up to terms in 1/c⁴",
        "theory for the factor 16; ranges from a reference computation of the same equation",
        residual,
    ),
    Check("Solar system: the worst energy error in 20 years of Blanes-Moan 6", REFERENCE, solar_ledger),
    Check(
        "Black holes of 36 and 29 Suns merge",
        f"Peters, Phys. Rev. 136, B1224 (1964), for the time to coalesce; contact times from {REFERENCE}",
        merger_time,
    ),
    Check(
        "An orbit with e = 0.6 decays for 20 periods",
        "a reference computation of the same equations; the 2.5PN term averages to the rates of Peters (1964)",
        eccentric_decay,
    ),
]
