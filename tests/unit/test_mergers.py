"""Mergers, and what they do to the ledger, the dust and the laws."""

import math

import numpy as np
import pytest

from perihel.engine import BadInput, RunStopped, load
from perihel.engine.analysis.validation.setups import pair, world
from perihel.engine.backends import BACKENDS
from perihel.engine.integrators import GENERAL

every_backend = pytest.mark.parametrize("backend", BACKENDS)
LIGHT = 1e-20  # a mass that bends no path


def ball(name, mass, position, velocity=(0, 0), radius=0.1, **keys):
    return {"name": name, "mass": mass, "position": position, "velocity": velocity, "radius": radius, **keys}


def run(bodies, until, backend="compiled", **keys):
    simulation = world(bodies, **keys)
    simulation.configure(backend=backend)
    simulation.advance_to(until)
    return simulation


@every_backend
def test_a_fall_ends_at_the_time_and_speed_of_theory(backend):
    simulation = run([ball("Small", 1, (4, 0), radius=0.3), ball("Large", 3, (0, 0), radius=0.7)], 5, backend)
    (event,) = simulation.events
    x = 1 / 4  # of the first distance
    assert event["time"] == pytest.approx(math.sqrt(8) * (math.sqrt(x * (1 - x)) + math.acos(math.sqrt(x))), abs=1e-3)
    assert event["relative_speed"] == pytest.approx(math.sqrt(6), rel=1e-3)
    assert event["energy_change"] == pytest.approx(3 / 4)  # from −Gm₁m₂/d to 0
    assert (event["names"], event["masses"]) == (["Large", "Small"], [3, 1])
    assert (simulation.names, simulation.masses.tolist()) == (["Large"], [4])
    assert simulation.radii[0] ** 3 == pytest.approx(0.3**3 + 0.7**3)
    np.testing.assert_allclose([simulation.positions[0], simulation.velocities[0]], [[1, 0, 0], [0, 0, 0]], atol=1e-14)


@every_backend
@pytest.mark.parametrize("settings", [{}, {"step": 0.05}])
def test_simultaneous_impacts_all_merge(backend, settings):
    ring = [ball(f"R{k}", LIGHT, (x, y), (-x, -y)) for k, (x, y) in enumerate([(1, 0), (0, 1), (-1, 0), (0, -1)])]
    apart = [ball("A", LIGHT, (-1, 9), (1, 0)), ball("B", LIGHT, (0, 9))]
    simulation = run([*ring, ball("Hub", 2 * LIGHT, (0, 0)), *apart], 0.9, backend, **settings)
    assert simulation.names == ["Hub", "A"]
    assert simulation.masses / LIGHT == pytest.approx([6, 2])
    assert [event["time"] for event in simulation.events] == pytest.approx([0.8, 0.8], abs=1e-3)


@every_backend
def test_overlaps_at_the_start_merge_at_once_in_chains(backend):
    chain = [ball(f"C{k}", 1, (1.9 * k, 0), radius=1) for k in range(5)]
    reached_later = ball("Later", 1, (3.8, 2.5), radius=1)  # only the merged chain, of radius ∛5, touches it
    simulation = run([*chain, reached_later, ball("Far", 1, (50, 0))], 0, backend)
    assert (simulation.names, simulation.masses.tolist()) == (["C0", "Far"], [6, 1])
    assert [len(event["names"]) for event in simulation.events] == [5, 2]
    assert all("overlapped at the start" in event["text"] for event in simulation.events)


@every_backend
def test_bodies_in_one_place_merge(backend):
    simulation = run([ball("A", 1, (0, 0), (1, 0)), ball("B", 3, (0, 0)), ball("C", LIGHT, (9, 0))], 1, backend)
    assert simulation.events[0]["energy_change"] is None
    np.testing.assert_allclose(simulation.positions[0], [0.25, 0, 0])
    assert simulation.warnings == []


def test_a_pinned_partner_keeps_the_result_in_place():
    simulation = run([ball("Pin", 1, (1, 1), pinned=True), ball("Heavy", 5, (2, 1)), ball("Far", 1, (30, 0))], 5)
    assert simulation.names == ["Heavy", "Far"]
    assert (simulation.positions[0].tolist(), simulation.velocities[0].tolist()) == ([1, 1, 0], [0, 0, 0])


@pytest.mark.parametrize("other", [{"kind": "black-hole", "radius": 0.0295325}, {"radius": 0.5}])
def test_a_black_hole_grows_with_its_mass(other):
    hole = {"mass": 5, "kind": "black-hole", "position": [0, 0], "velocity": [0, 0]}
    simulation = run([hole, ball("B", 10, (3, 0), **other)], 1, units="compact")
    assert simulation.radii == pytest.approx([15 * 0.00295325], rel=1e-6)


@pytest.mark.parametrize("settings", [{}, {"adapt": "dynamical"}, *({"integrator": n, "step": 0.3} for n in GENERAL)])
@pytest.mark.parametrize("speed", [1, 1e3, 1e6])
@pytest.mark.parametrize("offset, left", [(0, 1), (1.98e-3, 1), (2.02e-3, 2)])
def test_fast_bodies_do_not_tunnel(settings, speed, offset, left):
    bodies = [ball("A", LIGHT, (0, 0), radius=1e-3), ball("B", 0, (-10.1, offset), (speed, 0), radius=1e-3)]
    assert len(run(bodies, 21, **settings).names) == left


@pytest.mark.parametrize("settings", [{}, {"step": 0.1}])
def test_softening_does_not_hide_a_contact(settings):
    bodies = [ball("A", 1, (0, 0), radius=1e-3), ball("B", 1, (3, 0), (-50, 0), radius=1e-3)]
    assert run(bodies, 1, softening=1.0, **settings).names == ["A"]


def test_a_point_touches_nothing():
    simulation = run([ball("A", 1, (0, 0), radius=5), ball("B", 0, (1, 0), (0, 1), radius=0), ball("C", 0, (50, 0))], 3)
    assert simulation.events == []


@pytest.mark.parametrize("seed", range(5))
def test_a_collapsing_cloud_keeps_its_mass_and_momentum_and_accounts_for_its_energy(seed):
    draw = np.random.default_rng(seed)
    bodies = [
        ball(f"B{k}", draw.uniform(0.1, 1), draw.normal(0, 1, 3).tolist(), draw.normal(0.2, 0.3, 3).tolist(), 0.05)
        for k in range(80)
    ]
    simulation = world(bodies)
    mass, momentum, energy = simulation.masses.sum(), simulation.momentum, simulation.energies.total
    at_start = len(simulation.events)
    simulation.advance_to(3)
    assert len(simulation.names) < 60
    assert simulation.masses.sum() == pytest.approx(mass, rel=1e-14)
    np.testing.assert_allclose(simulation.momentum, momentum, atol=1e-12)
    logged = sum(event["energy_change"] for event in simulation.events[at_start:])
    assert simulation.energies.total == pytest.approx(energy + logged, abs=1e-7 * abs(energy))
    assert simulation.energy_error < 1e-8


def test_a_merger_cannot_be_run_backwards():
    with pytest.raises(RunStopped, match="A and B touch"):
        run([ball("A", 1, (0, 0)), ball("B", 1, (1, 0))], -5)


@every_backend
def test_a_body_absorbs_the_grains_whose_pericentre_is_inside_it(backend):
    dust = [{"count": 200, "inner": 1, "outer": 1, "e": 0.3, "largest_e": 0.7}]
    ghost, solid = (world([ball("Sun", 1, (0, 0), radius=radius)], dust=dust) for radius in (0, 0.6))
    r, v = ghost.dust_positions, ghost.dust_velocities
    pericentre = 1 - np.sqrt(1 - np.cross(r, v)[:, 2] ** 2)
    solid.configure(backend=backend, integrator="verlet", step=0.01)
    solid.advance_to(2 * math.pi)
    assert np.count_nonzero(pericentre > 0.601) <= solid.dust_count <= np.count_nonzero(pericentre > 0.599) < 180
    assert solid.masses.tolist() == [1]


def test_relativity_lapses_and_comes_back_with_mergers():
    bodies = [
        ball("Sun", 1000 * LIGHT, (0, 0)),
        ball("A", 6 * LIGHT, (5, 1), (-1, -1)),
        ball("B", 6 * LIGHT, (5, -1), (-1, 1)),
        ball("C", LIGHT, (0, 9)),
    ]
    simulation, acting = world(bodies, light_speed=100, relativity=True), []
    for time in (0.5, 2, 6):
        simulation.advance_to(time)
        acting.append(bool(simulation.state.relativity))
        assert simulation.settings.relativity
        assert simulation.energy_error < 1e-9
    assert acting == [True, False, True]
    assert [event["kind"] for event in simulation.events] == ["merger", "relativity-off", "merger", "relativity-on"]


def test_radiating_holes_that_overlap_at_the_start_merge():
    holes = [ball("A", 36, (0, 0)), ball("B", 29, (0.1, 0))]
    assert run(holes, 1, units="compact", radiation=True).masses.tolist() == [65]


def test_radiation_cannot_be_switched_on_once_the_pair_has_merged():
    simulation = load("black-holes", dust=False)
    simulation.advance_to(5)
    simulation.configure(radiation=False)
    with pytest.raises(BadInput, match="two bodies with mass"):
        simulation.configure(radiation=True)


@pytest.mark.parametrize("model", ["2.5pn", "peters"])
def test_radiating_points_stop_before_the_speed_of_light(model):
    simulation = pair((36, 29), 0, units="compact", radiation=True, radiation_model=model)
    with pytest.raises(RunStopped, match="speed of light"):
        simulation.advance_to(1)
    assert np.linalg.norm(simulation.velocities[1] - simulation.velocities[0]) < 299.792458


@pytest.mark.parametrize("spin, radius, doubtful", [(0, 0, True), (3.9, 2, True), (4.1, 2, False), (0, 9, False)])
def test_a_plunge_through_the_horizon_is_not_passed_off_as_a_bounce(spin, radius, doubtful):
    bodies = [ball("Hole", 1, (0, 0), radius=radius), ball("Star", 0, (1000, 0), (0, spin / 1000))]
    simulation = world(bodies, light_speed=1, relativity=True)
    simulation.advance_to(6e4)  # on the way out again
    assert any("horizon of Hole" in warning for warning in simulation.warnings) == doubtful
