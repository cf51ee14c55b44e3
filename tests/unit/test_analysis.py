"""Precession, gravitational waves and the belt, against the formulas."""

import math

import numpy as np
import pytest

from perihel.engine import SCENARIOS, BadInput, load
from perihel.engine.analysis import inspiral
from perihel.engine.analysis.belt import semi_major_axes, trojan_counts
from perihel.engine.analysis.inspiral import chirp, peters_curve, separation, strain
from perihel.engine.analysis.precession import advance_of, largest_advance, measure_precession
from perihel.engine.analysis.validation.setups import pair, world
from perihel.engine.analysis.work import finish
from perihel.engine.forces.radiation import reaction
from perihel.engine.laws import why_no_relativity

ARCSECOND = math.pi / 180 / 3600
G, C = 132.712440041, 299.792458  # in 1000 km, solar masses and seconds
SUN = {"mass": 1, "position": [0, 0, 0], "velocity": [0, 0, 0]}


@pytest.mark.parametrize("name", ["solar-system", "solar-system-detailed"])
def test_mercury_is_measured_and_the_simulation_left_alone(name):
    simulation = load(name, relativity=False)
    simulation.advance_to(0.01)
    before, work, progress = simulation.summary(), measure_precession(simulation, "Mercury"), []
    with pytest.raises(StopIteration) as end:
        while True:
            progress.append(next(work))
    found = end.value.value
    assert 100 * found.rate / ARCSECOND == pytest.approx(42.98, abs=0.02)
    assert found.per_orbit == pytest.approx(found.predicted_per_orbit, rel=1e-3)
    assert found.off[-1] > 5 * (found.on - found.off)[-1] > 0  # the planets turn it far more
    assert progress == sorted(progress) and progress[0] == 0 and 0.9 < progress[-1] <= 1
    assert simulation.summary() == before


@pytest.mark.parametrize("i", [0, 90, 180])
def test_the_advance_is_along_the_orbit_whichever_way_it_faces(i):
    simulation = world([SUN, {"name": "P", "mass": 0, "orbit": {"a": 1, "e": 0.6, "i": i}}], light_speed=1e3)
    assert finish(measure_precession(simulation, "P")).per_orbit == pytest.approx(6 * math.pi / 0.64e6, rel=1e-3)


@pytest.mark.parametrize(
    "scenario, name, cause",
    [
        ("figure-eight", "A", "no speed of light"),
        ("three-suns", "Planet", "dominant mass"),
        ("solar-system", "Sun", "choose a body"),
        ("solar-system", "Mercuri", "did you mean 'Mercury'"),
        ("solar-system", "Neptune", "moves too much"),
        ("solar-system-detailed", "Io", "ellipse about Sun"),
        ("solar-system-detailed", "Sedna", "too long"),
        ("sagittarius-a", "S111", "ellipse"),
    ],
)
def test_what_cannot_be_measured_is_refused(scenario, name, cause):
    with pytest.raises(BadInput, match=cause):
        finish(measure_precession(load(scenario), name))


def test_a_circle_has_no_pericentre_to_measure():
    with pytest.raises(BadInput, match="circle"):
        finish(measure_precession(pair((1, 0), 0, units="astro"), "B"))


def test_no_moon_has_the_largest_advance():
    simulation = load("solar-system-detailed", dust=False)
    for time in np.linspace(0, 0.005, 100):  # an orbit of Io, whose own speed can cancel Jupiter's
        simulation.advance_to(time)
        found = largest_advance(simulation.state)
        assert found == advance_of(simulation.state, "Mercury")
        assert 100 * found.per_orbit / found.period / ARCSECOND == pytest.approx(42.98, abs=0.02)
    assert [advance_of(simulation.state, name) for name in ("Io", "Sun", "Nobody")] == [None] * 3


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_readouts_work_in_every_scenario(name):
    state = load(name).state
    assert (largest_advance(state) is None) == bool(why_no_relativity(state))
    assert np.isfinite([separation(state), strain(state), *np.ravel(peters_curve(state))]).all()
    assert len(semi_major_axes(state)) == state.grains


@pytest.mark.parametrize("i, node", [(0, 0), (60, 20), (90, 90), (180, 0)])
def test_the_strain_of_a_circle_has_the_quadrupole_amplitude_at_twice_the_frequency(i, node):
    bodies = [SUN | {"mass": 36}, {"mass": 29, "orbit": {"a": 2, "i": i, "node": node}}]
    simulation, period, wave = world(bodies, "compact"), 2 * math.pi * math.sqrt(8 / (65 * G)), []
    for eighth in range(3):
        simulation.advance_to(eighth * period / 8)
        wave.append(strain(simulation.state) / (4 * G**2 * 36 * 29 / (C**4 * 2)))
    assert math.hypot(*wave[:2]) == pytest.approx(1)
    assert wave[2] == pytest.approx(-wave[0])
    assert separation(simulation.state) == pytest.approx(2)


def test_peters_curve_of_a_circle():
    simulation = load("black-holes", dust=False)
    times, separations = peters_curve(simulation.state, 50)
    lifetime = 5 * C**5 * 2**4 / (256 * G**3 * 36 * 29 * 65)
    np.testing.assert_allclose(separations**4, 2**4 * (1 - times / lifetime), atol=1e-7)
    simulation.advance_to(3)
    assert peters_curve(simulation.state)[0][[0, -1]] == pytest.approx([3, lifetime], rel=1e-3)


def test_peters_curve_follows_an_eccentric_pair():
    simulation = pair((36, 29), 0.6, 10, 180, units="compact", radiation=True)
    times, axes = peters_curve(simulation.state, 11)
    simulation.advance_to(times[4])
    assert simulation.orbit("B").elements.a == pytest.approx(axes[4], rel=5e-3)


def test_the_chirp_runs_from_the_start_to_the_merger():
    simulation = load("black-holes")
    simulation.advance_to(1)
    wave = finish(chirp(simulation, 8000))
    assert len(wave) / 8000 == pytest.approx(4.7742, abs=5e-4)
    assert wave[8000] == pytest.approx(strain(simulation.state), abs=1e-3 * abs(wave[0]))
    orbits = 2**2.5 * C**5 / (64 * math.pi * G**2.5 * 36 * 29 * math.sqrt(65)) * (1 - (0.19196 / 2) ** 2.5)
    assert np.count_nonzero(np.diff(np.sign(wave))) / 4 == pytest.approx(orbits, abs=0.5)


def test_the_chirp_is_bounded():
    assert 0 < len(finish(chirp(load("black-holes", radiation=False), 8000))) <= inspiral.MOST_SAMPLES
    assert len(finish(chirp(load("empty"), 8000))) == 0


def test_the_belt_counts_only_grains_that_are_left():
    rings = [{"count": 5, "inner": radius, "outer": radius} for radius in (0.1, 2)]
    assert semi_major_axes(world([SUN | {"radius": 0.5}], dust=rings).state) == pytest.approx([2] * 5)


@pytest.mark.parametrize("i, sense", [(0, 1), (180, 0)])
def test_trojans_share_the_planets_orbit_and_its_sense(i, sense):
    rings = [{"count": 50, "inner": radius, "outer": radius} for radius in (1, 1.3)]
    simulation = world([SUN, {"mass": 0, "orbit": {"a": 1, "i": i}}], dust=rings)
    ahead = np.count_nonzero(simulation.dust_positions[:50, 1] > 0)
    assert trojan_counts(simulation.state, 1) == (sense * ahead, sense * (50 - ahead))


@pytest.mark.parametrize("e", [0, 0.3, 0.9])
def test_the_radiation_reaction_averages_to_the_losses_of_peters(e):
    """With G = M = a = c = 1, and per unit of the reduced mass squared."""
    anomaly = np.linspace(0, 2 * math.pi, 400, endpoint=False)
    d, width = 1 - e * np.cos(anomaly), math.sqrt(1 - e * e)  # dt is in proportion to d
    r = np.array([np.cos(anomaly) - e, width * np.sin(anomaly)])
    v = np.array([-np.sin(anomaly), width * np.cos(anomaly)]) / d
    a = reaction(r / d, v, 1 / d) / d**3
    power, torque = (np.mean(d * rate) for rate in ((a * v).sum(axis=0), r[0] * a[1] - r[1] * a[0]))
    assert power == pytest.approx(-32 / 5 * (1 + 73 / 24 * e**2 + 37 / 96 * e**4) / width**7, rel=1e-10)
    assert torque == pytest.approx(-32 / 5 * (1 + 7 / 8 * e**2) / width**4, rel=1e-10)
