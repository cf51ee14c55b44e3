"""Exact solutions, the turning frame, the restricted problem, and the scenarios that go with them."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perihel.engine import BadInput, Simulation, load
from perihel.engine.analysis import periodic, poincare, restricted
from perihel.engine.analysis.exact import Figure, departure, routh_ratio
from perihel.engine.analysis.restricted import TEST_BODY, jacobi_constant, lagrange_points, pair_in, restricted_problem
from perihel.engine.analysis.validation.setups import pair, world
from perihel.engine.analysis.work import finish
from perihel.engine.scenario.catalogue import rows
from perihel.engine.scenario.library import SHELVES
from perihel.ui.scene import Scene

quick = settings(max_examples=15, deadline=None, derandomize=True)
EARTH_MOON = 0.01215


def seen(simulation, first="Primary", second="Secondary"):
    """The test body's place and rate in the pair's frame."""
    vectors = simulation.positions[-1:].T, simulation.velocities[-1:].T
    return pair_in(simulation, first, second).to_frame(*vectors)


def path(name, until, first="Star", second="Planet"):
    simulation, places = load(name), []
    for time in np.linspace(0, until, 200):
        simulation.advance_to(time)
        places.append(seen(simulation, first, second)[0][:2, 0])
    return np.transpose(places)


@quick
@given(st.sampled_from(["line", "triangle"]), st.tuples(*[st.floats(1e-3, 1e3)] * 3), st.floats(0, 0.9))
def test_any_figure_shrinks_to_its_pericentre_in_half_a_period(shape, masses, e):
    figure = Figure(shape, masses, e, nudge=0)
    simulation = Simulation(figure.scenario())
    start = simulation.positions
    simulation.advance_to(figure.period / 2)
    assert simulation.positions == pytest.approx(-start * (1 - e) / (1 + e), abs=1e-6 * abs(start).max())


@pytest.mark.parametrize(
    "figure", [Figure("line", (1, 2, 3), 0.6), Figure(eccentricity=0.9), Figure("triangle", (1, 0.02, 0.01), 0.2)]
)
def test_figures_on_ellipses_break_at_the_predicted_rate(figure):
    assert finish(departure(figure)).growth == pytest.approx(figure.predicted_growth(), rel=0.01)


@pytest.mark.parametrize("mu", [0.001, 0.0385, 0.0386, 0.3])
def test_linear_theory_agrees_with_routh(mu):
    masses = 1 - mu, mu, 0
    assert (Figure(masses=masses).predicted_growth() == 0) == (routh_ratio(masses) < 1) == (mu < 0.0385209)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"masses": (1, 0, 0)}, "one of them may be 0"),
        ({"masses": (1, -1, 1)}, "each mass"),
        ({"masses": (1, 1)}, "3 components"),
        ({"eccentricity": 1}, "at most 0.99"),
        ({"shape": "square"}, "unknown shape"),
    ],
)
def test_bad_figures_are_refused(keys, words):
    with pytest.raises(BadInput, match=words):
        Figure(**keys)


def test_every_periodic_orbit_is_offered_and_the_eight_closes_too():
    assert set(periodic.orbits()) == {"figure-eight", *SHELVES["Periodic orbits"]}  # validation closes the others
    closure = finish(periodic.closure("figure-eight"))
    assert closure.miss < 1e-7
    assert closure.closest == pytest.approx(0.69, abs=0.005)


@pytest.mark.parametrize("system", ["TRAPPIST-1", "Kepler-16"])
def test_exoplanets_have_their_measured_masses_and_periods(system):
    table, simulation = [row for row in rows("exoplanets") if row["system"] == system], load(system.lower())
    assert simulation.masses.tolist() == [float(row["mass_msun"]) for row in table]
    mass, r, v = simulation.masses, simulation.positions, simulation.velocities
    for k, row in enumerate(table[1:], 1):
        distance, speed = (np.linalg.norm(x[k] - mass[:k] @ x[:k] / mass[:k].sum()) for x in (r, v))
        gm = simulation.scenario.units.G * mass[: k + 1].sum()
        days = 365.25 * 2 * math.pi / math.sqrt(gm * (2 / distance - speed**2 / gm) ** 3)
        assert days == pytest.approx(float(row["period_d"]), rel=1e-4)


def test_kepler_16_b_transits_when_it_was_seen_to():
    simulation = load("kepler-16")
    simulation.advance_to((2455425.2038 - simulation.scenario.epoch) / 365.25)
    (x, towards_us, z), speed = simulation.positions[2] - simulation.positions[0], simulation.velocities[[0, 2], 0]
    assert abs(x / np.ptp(speed)) * 365.25 * 1440 < 5  # minutes
    assert towards_us > 0 and abs(z) < simulation.radii[0]


def test_both_galaxies_throw_out_a_tail():
    simulation = load("galaxies")
    simulation.advance_to(4)
    distances = np.linalg.norm(simulation.dust_positions[:, None] - simulation.positions, axis=2).min(axis=1)
    assert all(0.03 < np.mean(disc > 1.5) < 0.4 for disc in np.split(distances, 2))


@pytest.mark.parametrize("e", [0, 0.4])
@pytest.mark.parametrize("point", range(5))
def test_a_body_at_a_lagrange_point_stays_there(point, e):
    place = lagrange_points(0.1)[:, point]
    simulation = Simulation(restricted_problem(0.1, e, [*place, 0, 0]))
    simulation.advance_to(2)
    assert seen(simulation)[0][:2, 0] == pytest.approx(place, abs=1e-8)
    assert pair_in(simulation, "Primary", "Secondary").eccentricity == pytest.approx(e, abs=1e-10)


def test_the_jacobi_constant_holds_for_a_body_that_leaves_the_plane():
    stars = [{"name": "A", "mass": 0.8, "position": [0, 0, 0], "velocity": [0, 0, 0]}]
    stars += [{"name": "B", "mass": 0.2, "orbit": {"a": 1}}]
    simulation = world([*stars, {"mass": 0, "orbit": {"around": "A", "a": 0.25, "i": 50}}])
    start = jacobi_constant(0.2, *seen(simulation, "A", "B"))
    simulation.advance_to(2.2)
    assert jacobi_constant(0.2, *seen(simulation, "A", "B")) == pytest.approx(start, abs=1e-8)


@pytest.mark.parametrize("tilt", [0, 70, 180])
def test_the_jacobi_constant_holds_for_any_plane_and_units(tilt):
    star = {"name": "A", "mass": 2, "position": [5, 0, 1], "velocity": [0, 3, 1]}
    simulation = world([star, {"name": "B", "mass": 0.5, "orbit": {"a": 3, "i": tilt, "node": 40}}], "astro")
    restricted.launch(simulation, "A", "B", (0.1, 0.2), (-0.5, 1.0))
    expected = 0.1**2 + 0.2**2 + 2 * 0.8 / math.hypot(0.3, 0.2) + 2 * 0.2 / math.hypot(0.7, 0.2) - 1.25
    simulation.advance_to(2)
    assert jacobi_constant(0.2, *seen(simulation, "A", "B")) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: pair((1, 1), 1.5, a=-1), "not on an ellipse"),
        (lambda: pair((1, 0), 0), "lighter needs"),
        (lambda: pair((1, 1), 0, softening=0.1), "without softening"),
    ],
)
def test_pairs_without_lagrange_points_say_why(make, words):
    with pytest.raises(BadInput, match=words):
        pair_in(make(), "A", "B")


@quick
@given(st.sampled_from([3e-6, EARTH_MOON, 0.5, 0.9]), st.integers(0, 3), st.sampled_from([-0.2, 0.2, 3]))
def test_the_shaded_region_is_where_no_body_can_be(mu, point, excess):
    levels = jacobi_constant(mu, lagrange_points(mu))
    jacobi = levels[point] + excess * (levels[0] - levels[3]) / 10
    curves, forbidden = restricted.zero_velocity_curves(mu, jacobi)
    x, y = np.random.default_rng(1).normal(size=(2, 3000, 1)) * [[[1]], [[0.3]]]
    if mu < 1e-3:  # round the planet
        x, y = 1 + x / 50, y / 50
    (x0, y0), (x1, y1) = forbidden[:, :-1], forbidden[:, 1:]
    with np.errstate(all="ignore"):
        inside = (((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))).sum(axis=1) % 2 == 1
    assert np.mean(inside != (jacobi_constant(mu, np.hstack([x, y]).T) < jacobi)) < 0.003
    assert np.isfinite(curves).any() == (jacobi > levels[3])


def test_the_presets_do_what_their_names_say():
    x, y = path("horseshoe", 200)
    angles = np.degrees(np.arctan2(y, x)) % 360
    assert 10 < angles.min() < 30 and 330 < angles.max() < 350
    x, _ = path("l1-passage", 25, "Earth", "Moon")
    assert x[0] < lagrange_points(EARTH_MOON)[0, 0] < 1 < x.max() and x[-1] < 0.83


def test_the_section_of_a_kepler_orbit_lies_on_its_exact_curve():
    """With a vanishing μ, the angular momentum x(y′ + x) is conserved as well as C."""
    start = poincare.start_at(1e-12, 3.3, 0.4, 0.2)
    x, rate = finish(poincare.section(1e-12, start, count=30))
    momentum = x * (np.sqrt(x * x + 2 / abs(x) - 3.3 - rate * rate) + x)
    assert len(x) == 30 and np.ptp(x) > 0.1
    assert momentum == pytest.approx(0.4 * (start[3] + 0.4), abs=1e-6)


def test_a_section_refuses_a_forbidden_start_and_ends_for_a_tadpole():
    with pytest.raises(BadInput, match="no orbit with C"):
        poincare.start_at(EARTH_MOON, 3.18, -1, 0)
    assert finish(poincare.section(0.001, (0.5, 0.87, 0, 0), count=3)).shape == (2, 0)


def test_a_pulsating_view_holds_the_pair_and_its_trails_still():
    simulation = Simulation(restricted_problem(0.01, 0.5, [*lagrange_points(0.01)[:, 3], 0, 0]))
    scene = Scene(simulation, simulation.scenario.view)
    scene.camera.box = 0, 0, 800, 600
    scene.turn_with("Secondary", "Primary", pulsates=True)
    scene.camera.pan(50, 20)
    scene.frame(0.0, haze=False)
    before = scene.spots[:, :2].copy()
    simulation.advance_towards(2.0, math.inf, scene.watch)
    scene.frame(0.0, haze=False)
    assert scene.spots[:, :2] == pytest.approx(before, abs=1e-5)
    knots = scene.trails.knots[scene.cast.places[TEST_BODY]]
    assert np.nanmax(abs(knots[:, 2:] - [0.49, math.sqrt(0.75), 0, 0, 0, 0])) < 1e-8
