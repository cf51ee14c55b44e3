"""The real solar system and galactic centre, against measurements."""

import math

import numpy as np

from ...scenario.catalogue import rows, state_vectors
from ...simulation import Simulation, load
from ...units import AU_KM, YEAR_DAYS
from ..belt import semi_major_axes, trojan_counts
from ..work import part, run_to
from .results import Check, Results, below, near
from .setups import length, pair

PLANETS = ["Mercury", "Venus", "Mars", "Jupiter"]  # the Earth needs its Moon as a body of its own
DE440 = "JPL's ephemeris DE440 (Park et al. 2021)"


def _miss_km(simulation: Simulation, name: str) -> float:
    """Relative to the Sun, after a whole number of years."""
    truth = {row["name"]: row for row in rows("horizons_truth") if float(row["years_after_epoch"]) == simulation.time}
    true, _ = state_vectors([truth[name], truth["Sun"]])
    found = dict(zip(simulation.names, simulation.positions, strict=True))
    return float(AU_KM * length(found[name] - found["Sun"] - (true[:, 0] - true[:, 1])))


def ephemeris() -> Results:
    simulation, results = load("solar-system", dust=False), []
    for k, years in enumerate([1, 10, 50]):
        yield from part(run_to(simulation, years), k, 3)
        results += [below(f"{name} after {years} yr", _miss_km(simulation, name), 100) for name in PLANETS]
    return results


def real_sky() -> Results:
    einstein = yield from part(run_to(load("solar-system", dust=False, integrator="blanes-moan6", step=2e-3), 10), 0, 2)
    newton = yield from part(
        run_to(load("solar-system", dust=False, integrator="blanes-moan6", step=2e-3, relativity=False), 10), 1, 2
    )
    return [
        *(below(name, _miss_km(einstein, name), 20) for name in PLANETS),
        near("Earth and Moon as one body", _miss_km(einstein, "Earth"), 1039, percent=10),
        near("Mercury without relativity", _miss_km(newton, "Mercury"), 1806, percent=10),
    ]


def year() -> Results:
    simulation = yield from run_to(pair((1, 0), e=0, units="astro", integrator="yoshida4", step=4e-4), 1)
    x, y, _ = simulation.positions[1]
    return [near("degrees short of a turn", -math.degrees(math.atan2(y, x)), 0.00680, 1e-5)]


def _period(simulation: Simulation, name: str, around: str) -> float:
    orbit = simulation.orbit(name, around)
    return float(orbit.elements.period) if orbit else math.nan


def moon_periods() -> Results:
    simulation, table, results = load("solar-system-detailed", dust=False), rows("moons"), []
    for k, row in enumerate(table):
        yield k / len(table)
        days = YEAR_DAYS * _period(simulation, row["name"], row["parent"])
        results.append(near(row["name"], days, float(row["sidereal_period_d"]), percent=0.6))
    return results


def planet_periods() -> Results:
    planets = load("solar-system", dust=False)
    yield 0.5
    expected = {"Mercury": 0.24085, "Jupiter": 11.862, "Neptune": 166.83}
    return [
        *(near(name, _period(planets, name, "Sun"), years, percent=0.1) for name, years in expected.items()),
        near("S2", _period(load("sagittarius-a"), "S2", "Sgr A*"), 16.31, percent=0.1),
    ]


def real_belt() -> Results:
    simulation = load("solar-system-detailed")
    yield 0.5
    a = semi_major_axes(simulation.state)
    leading, trailing = trojan_counts(simulation.state, simulation.place_of("Jupiter"))
    bands = [
        ("inside the 3:1 gap", 2.44, 2.48, 27),
        ("the 3:1 gap", 2.48, 2.52, 3),
        ("outside the 3:1 gap", 2.52, 2.56, 68),
        ("inside the 2:1 gap", 3.18, 3.24, 202),
        ("the 2:1 gap", 3.24, 3.30, 10),
    ]
    return [
        *(
            near(f"{name}, {low:.2f}-{high:.2f} au", np.count_nonzero((low <= a) & (a < high)), count)
            for name, low, high, count in bands
        ),
        near("Trojans ahead of Jupiter", leading, 295),
        near("Trojans behind Jupiter", trailing, 202),
    ]


CHECKS = [
    Check("The solar system with default settings: km from JPL", DE440, ephemeris),
    Check(
        "Ten years with a shorter step: km from JPL",
        f"{DE440}; the two large misses are the model's own, measured with REBOUND's IAS15",
        real_sky,
    ),
    Check("An orbit of 1 au after a Julian year", "Kepler's third law with DE440's GM of the Sun", year),
    Check("Periods of the moons, in days", "tabulated sidereal periods, whose origin is not on record", moon_periods),
    Check(
        "Periods of the present ellipses, in years",
        "Kepler's third law on DE440's states, and on the orbit of Gillessen et al., ApJ 837, 30 (2017). "
        "Neptune's mean period is 164.8, and S2's measured one 16.00",
        planet_periods,
    ),
    Check("The real asteroid belt", "counts in JPL's Small-Body Database (2022), for H < 12", real_belt),
]
