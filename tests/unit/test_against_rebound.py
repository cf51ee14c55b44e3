"""Files that name no method, against REBOUND's IAS15 and REBOUNDx's relativity."""

import math

import numpy as np
import pytest
import rebound
import reboundx

from perihel.engine import load
from perihel.engine.analysis.validation.setups import world

SUN = {"mass": 1, "position": [0, 0, 0], "velocity": [0, 0, 0]}


def twin_of(simulation):
    """The dust becomes test particles after the bodies."""
    twin = rebound.Simulation()
    twin.G, twin.softening = simulation.scenario.units.G, simulation.settings.softening
    masses = [*simulation.masses, *[0] * simulation.dust_count]
    positions = np.vstack([simulation.positions, simulation.dust_positions])
    velocities = np.vstack([simulation.velocities, simulation.dust_velocities])
    for m, (x, y, z), (vx, vy, vz) in zip(masses, positions, velocities, strict=True):
        twin.add(m=m, x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)
    return twin


def positions_at(twin, time):
    twin.integrate(time)
    return np.array([particle.xyz for particle in twin.particles])


def miss(simulation, time):
    expected = positions_at(twin_of(simulation), time)
    simulation.advance_to(time)
    return abs(simulation.positions - expected).max()


def orbit(draw, a, largest_e, largest_i):
    angles = {key: draw.uniform(0, 360) for key in ("node", "argperi", "mean_anomaly")}
    return {"a": a, "e": draw.uniform(0, largest_e), "i": draw.uniform(0, largest_i), **angles}


@pytest.mark.parametrize("seed", range(10))
def test_planets(seed):
    draw = np.random.default_rng(seed)
    masses = [10 ** draw.uniform(-7, -3) * (draw.random() < 0.8) for _ in range(draw.integers(2, 7))]
    planets = [{"mass": mass, "orbit": orbit(draw, 1.9**k, 0.15, 10)} for k, mass in enumerate(masses)]
    assert miss(world([SUN, *planets]), 50 * 2 * math.pi) < 1e-6


@pytest.mark.parametrize("seed", range(10))
def test_triple_stars(seed):
    draw = np.random.default_rng(seed)
    stars = [{"mass": draw.uniform(0.1, 2), "orbit": orbit(draw, a, e, 180)} for a, e in [(1, 0.9), (15, 0.3)]]
    assert miss(world([SUN, *stars], "astro"), 40) < 1e-6


def test_a_moon_and_a_comet():
    planet = {"name": "P", "mass": 1e-3, "orbit": {"a": 1, "e": 0.05}}
    moon = {"mass": 1e-8, "orbit": {"around": "P", "a": 0.01, "e": 0.1, "i": 150}}
    comet = {"mass": 0, "orbit": {"a": 3, "e": 0.995, "i": 70, "argperi": 90, "mean_anomaly": -20}}
    assert miss(world([SUN, planet, moon, comet]), 20 * 2 * math.pi) < 1e-6


def test_a_softened_cluster():
    scenario = load("star-cluster")
    assert miss(world(scenario.summary()["bodies"], "astro", softening=1.5), 30) < 1e-6


def test_dust_keeps_short_steps_after_the_bodies_have_met():
    """Near pericentre the pair's steps are a million times shorter than the dust's, and then they grow back."""
    comet = {"mass": 1e-3, "orbit": {"a": 0.5, "e": 0.9999}}
    simulation = world([SUN, comet], dust=[{"count": 10, "inner": 3, "outer": 4}], pace=0.1)
    expected = positions_at(twin_of(simulation), 10)[2:]
    simulation.advance_to(10)
    assert abs(simulation.dust_positions - expected).max() < 1e-3  # Verlet with ωH = 0.01 errs by (ωH)² r ωt


@pytest.mark.parametrize("seed", range(3))
def test_an_eccentric_grain_gets_steps_that_suit_its_pericentre(seed):
    simulation = world([SUN], dust=[{"count": 1, "inner": 1, "outer": 1, "e": 5, "largest_e": 0.9, "seed": seed}])
    expected = positions_at(twin_of(simulation), 20)[1:]
    simulation.advance_to(20)
    assert abs(simulation.dust_positions - expected).max() < 0.01  # of the orbit's size, after three orbits


@pytest.mark.parametrize("seed", range(5))
def test_relativity(seed):
    """The planets are light, because REBOUNDx lets the star feel their reaction and Perihel does not."""
    draw, c, end = np.random.default_rng(seed), 1e3, 30 * 2 * math.pi
    planets = [{"mass": 1e-9, "orbit": orbit(draw, 4.0**k, 0.5, 180)} for k in range(3)]
    simulation = world([SUN, *planets], light_speed=c, relativity=True)
    newton, einstein = twin_of(simulation), twin_of(simulation)
    extras = reboundx.Extras(einstein)
    force = extras.load_force("gr_full")
    extras.add_force(force)
    force.params["c"] = c
    simulation.advance_to(end)
    assert abs(simulation.positions - positions_at(einstein, end)).max() < 1e-6
    assert abs(simulation.positions - positions_at(newton, end)).max() > 1e-4


def test_relativity_acts_on_dust():
    ring, c, end = {"count": 3, "inner": 1, "outer": 1.2, "e": 0.2}, 100.0, 20.0
    simulation = world([SUN], dust=[ring], light_speed=c, relativity=True, step=5e-4, pace=5e-4)
    newton, einstein = twin_of(simulation), twin_of(simulation)
    extras = reboundx.Extras(einstein)
    force = extras.load_force("gr")
    extras.add_force(force)
    force.params["c"] = c
    simulation.advance_to(end)
    assert abs(simulation.dust_positions - positions_at(einstein, end)[1:]).max() < 1e-4
    assert abs(simulation.dust_positions - positions_at(newton, end)[1:]).max() > 5e-3
