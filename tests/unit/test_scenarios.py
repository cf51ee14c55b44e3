"""The built-in scenarios, and worlds at the edges: pinned, massless, lonely and empty."""

import math
import tracemalloc
from datetime import date, datetime, timedelta

import numpy as np
import pytest

from perihel.engine import SCENARIOS, load
from perihel.engine.analysis.validation.setups import bodies_of, world
from perihel.engine.backends import BACKENDS
from perihel.engine.scenario.library import FOLDER
from tests.lessons import LESSONS, USUAL

every_scenario = pytest.mark.parametrize("name", SCENARIOS)
every_backend = pytest.mark.parametrize("backend", BACKENDS)


def point(mass, position, velocity=(0, 0), **keys):
    return {"mass": mass, "position": position, "velocity": velocity, **keys}


def test_every_file_is_listed():
    assert sorted(path.stem for path in FOLDER.glob("*.toml")) == sorted(SCENARIOS)


@every_scenario
def test_400_frames_keep_the_energy(name):
    simulation = load(name)
    assert simulation.scenario.title and simulation.scenario.summary and simulation.scenario.text
    pace = float(simulation.state.pace)
    for frame in range(1, 401):
        simulation.advance_to(frame * pace)
        assert simulation.energy_error < LESSONS.get(name, USUAL)
    assert simulation.warnings == [] or name in LESSONS


@every_scenario
def test_numpy_agrees_with_the_compiled_kernels(name):
    compiled, plain = load(name), load(name, backend="numpy")
    for simulation in (compiled, plain):
        simulation.advance_to(5.5 * float(compiled.state.pace))
    assert plain.steps == compiled.steps
    for part in ("positions", "velocities", "dust_positions", "dust_velocities"):
        expected = getattr(compiled, part)
        np.testing.assert_allclose(getattr(plain, part), expected, rtol=0, atol=1e-12 * abs(expected).max(initial=0))


def test_the_detailed_solar_system_is_complete():
    simulation = load("solar-system-detailed")
    assert (len(simulation.names), simulation.dust_count) == (44, 2848)
    assert [simulation.orbit(name).around for name in ("Moon", "Io", "Earth")] == [("Earth",), ("Jupiter",), ("Sun",)]
    assert simulation.orbit("Sun") is None


def test_halley_returns_in_july_2061():
    simulation, distances = load("solar-system-detailed", dust=False), []
    noons = [datetime(2061, 7, 1, 12) + timedelta(days) for days in range(60)]
    for noon in noons:
        simulation.advance_to((noon - datetime(2022, 8, 9)) / timedelta(365.25))
        distances.append(simulation.orbit("Halley", "Sun").distance)
    assert noons[np.argmin(distances)].date() == date(2061, 7, 29)  # without the planets it would be 11 September


@every_backend
@pytest.mark.parametrize("settings", [{}, {"step": 0.01}, {"adapt": "dynamical", "softening": 0.1}])
def test_planar_equals_space_bit_for_bit(backend, settings):
    draw = np.random.default_rng(3)
    bodies = [point(m, draw.normal(0, 3, 2).tolist(), draw.normal(0, 0.3, 2).tolist()) for m in [1, 0, 2, 3] * 3]
    flat = world(bodies, **settings)
    full = world(bodies_of(flat), **settings)
    for simulation in (flat, full):
        simulation.configure(backend=backend)
        simulation.advance_to(0.3)
    assert (flat.state.dim, full.state.dim) == (2, 3)
    assert flat.summary() == full.summary()


def test_outputs_keep_the_order_of_the_file_and_are_copies():
    simulation = world([point(0, (1, 0), name="C"), point(1, (2, 0), name="A"), point(5, (3, 0), name="B")])
    simulation.positions[:] = 0
    assert (simulation.names, simulation.masses.tolist()) == (["C", "A", "B"], [0, 1, 5])
    assert simulation.positions.tolist() == [[1, 0, 0], [2, 0, 0], [3, 0, 0]]


def test_a_pinned_body_pulls_but_stays():
    simulation = world([point(1, (0, 0), pinned=True), point(0, (9, 9)), {"mass": 7, "orbit": {"a": 1}}])
    assert simulation.velocities[2].tolist() == [0, 1, 0]  # its own mass does not count
    simulation.advance_to(2)
    assert simulation.positions[0].tolist() == [0, 0, 0]
    np.testing.assert_allclose(simulation.positions[2], [math.cos(2), math.sin(2), 0], atol=1e-10)


def test_a_pinned_marker_keeps_no_account_of_energy():
    simulation = world([point(1, (0, 0), (1, 0)), point(0, (1, 1), pinned=True), point(0, (0, 2), (1.5, 0))])
    simulation.advance_to(5)
    assert simulation.energy_error < 1e-10


@every_backend
def test_massless_bodies_pull_on_nothing_and_may_share_a_place(backend):
    simulation = world([point(1, (0, 0)), point(0, (1, 0), (0, 1)), point(0, (1, 0), (0, 1))])
    simulation.configure(backend=backend)
    simulation.advance_to(1)
    on_circle = [math.cos(1), math.sin(1), 0]
    np.testing.assert_allclose(simulation.positions, [[0, 0, 0], on_circle, on_circle], atol=1e-10)


def test_the_ledger_sees_the_error_of_massless_bodies():
    simulation = world([point(1, (0, 0)), point(0, (1, 0), (0, 0.5))], integrator="verlet", step=0.01)
    simulation.advance_to(1.3)
    r, v = simulation.positions[1], simulation.velocities[1]
    assert simulation.energy_error == pytest.approx(abs((v @ v / 2 - 1 / np.linalg.norm(r)) / -0.875 - 1))


def test_a_parabola_has_a_meaningful_energy_error():
    simulation = world([point(1, (0, 0)), {"mass": 1, "orbit": {"q": 1, "e": 1, "true_anomaly": -120}}], recentre=True)
    simulation.advance_to(20)
    assert simulation.energy_error < 1e-10


@every_backend
@pytest.mark.parametrize("masses", [[], [1], [0], [0, 0]])
@pytest.mark.parametrize("settings", [{}, {"step": 0.7}])
def test_without_a_force_everything_goes_straight_on(backend, masses, settings):
    simulation = world([point(mass, (k, 0), (1, 2)) for k, mass in enumerate(masses)], **settings)
    simulation.configure(backend=backend)
    simulation.step()
    assert 0 < simulation.time < 1
    for time in (10, -10):
        simulation.advance_to(time)
        expected = np.reshape([[k + time, 2 * time, 0] for k in range(len(masses))], (-1, 3))
        np.testing.assert_allclose(simulation.positions, expected)
        assert (simulation.energy_error, simulation.warnings) == (0, [])


def test_memory_is_linear_on_the_numpy_back_end():
    def peak(count):
        places = np.random.default_rng(0).uniform(-1, 1, (count, 2)).tolist()
        simulation = world([point(1e-9, place, radius=1e-9) for place in places], integrator="verlet")
        simulation.configure(backend="numpy")
        tracemalloc.start()
        simulation.step()
        assert simulation.energy_error < 1e-6
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    small, large = peak(500), peak(2000)
    assert large < 4 * small
    assert large < 2000 * 2000 * 8  # one table of all pairs
