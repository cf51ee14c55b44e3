"""Building and changing a world from Python."""

import numpy as np
import pytest

from perihel.engine import BadInput, RunStopped, Simulation, load


def sun_and_earth(**settings):
    simulation = Simulation(units="astro", **settings)
    simulation.add_body("Sun", mass=1, position=[0, 0, 0], velocity=[0, 0, 0])
    simulation.add_body("Earth", mass=0, orbit={"around": "Sun", "a": 1})
    return simulation


def test_from_nothing_to_a_sampled_year():
    trajectory = sun_and_earth().sample(np.linspace(0, 1.0000189, 5))
    assert trajectory.names == ["Sun", "Earth"]
    circle = [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0], [1, 0, 0]]
    assert trajectory.positions[:, 1] == pytest.approx(np.array(circle), abs=1e-6)
    assert trajectory.energy_errors.max() < 1e-12


def test_a_merged_body_is_nan_in_a_trajectory():
    trajectory = load("black-holes", dust=False).sample([4, 5])
    assert trajectory.masses.tolist()[0] == [36, 29]
    assert trajectory.masses[1, 0] == 65
    assert np.isnan(trajectory.positions[1, 1]).all()


def test_typed_numbers_stay_as_typed_and_nothing_else_moves():
    simulation = load("solar-system")
    simulation.advance_to(0.37)
    before, dust = simulation.positions, simulation.dust_positions
    simulation.add_body("Hole", mass=3, kind="black-hole", position=np.array([30.0, 1.5, 0]), velocity=(-2, 0, 0))
    assert simulation.positions.tolist() == [*before.tolist(), [30, 1.5, 0]]
    assert np.array_equal(simulation.dust_positions, dust)
    assert (simulation.time, simulation.energy_error, simulation.method.adapt) == (0.37, 0, "symmetric")
    assert simulation.radii[-1] * 149597870.7 == pytest.approx(3 * 2.95325, rel=1e-5)
    assert not simulation.state.relativity
    simulation.advance_to(1)
    simulation.reset()
    assert (simulation.time, simulation.positions[-1].tolist()) == (0.37, [30, 1.5, 0])


@pytest.mark.parametrize("name", ["solar-system", "solar-system-detailed"])
def test_a_fly_by_at_a_hundredth_of_an_au(name):
    simulation = load(name, dust=False)
    orbit = {"around": "Sun", "q": 0.01, "e": 1.05, "i": 20, "time_after_pericentre": -0.2}
    simulation.add_body("Hole", mass=10, kind="black-hole", orbit=orbit)
    trajectory = simulation.sample(np.linspace(0.199, 0.201, 400))
    distances = np.linalg.norm(trajectory.positions[:, -1] - trajectory.positions[:, 0], axis=1)
    simulation.advance_to(0.5)
    assert distances.min() == pytest.approx(0.01, rel=0.1)
    assert max(trajectory.energy_errors.max(), simulation.energy_error) < 1e-7


def test_a_step_that_the_user_fixed_stays_fixed():
    simulation = load("figure-eight", step=0.01)
    simulation.remove_body("C")
    assert (simulation.method.adapt, simulation.method.step) == ("fixed", 0.01)


def test_changing_a_body():
    simulation = sun_and_earth()
    simulation.add_dust(around="Sun", count=50, inner=2, outer=3)
    simulation.change_body("sun", name="Star", mass=2.0, pinned=True)
    simulation.change_body("Earth", orbit={"a": 4, "e": 0.5, "i": 30})
    orbit = simulation.orbit("Earth")
    assert (orbit.around, *orbit.elements[:4]) == (("Star",), *map(pytest.approx, (4, 2, 0.5, 30)))
    assert load(simulation.to_link()).dust_count == 50
    simulation.remove_dust(around="Star")
    assert simulation.dust_count == 0


def test_a_planar_world_stays_planar_until_something_leaves_the_plane():
    simulation = load("figure-eight")
    simulation.add_body(mass=0, position=[5, 0, 0], velocity=[0, 1])
    assert simulation.state.dim == 2
    simulation.change_body("Body 4", velocity=[0, 1, 0.1])
    assert simulation.state.dim == 3


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda s: s.add_body("X", mas=1), "did you mean 'mass'"),
        (lambda s: s.add_body("X", mass=1, orbit={"a": 1, "ecc": 0.1}), "unknown key 'ecc'"),
        (lambda s: s.add_body("Earth", mass=1, orbit={"a": 2}), "two bodies have the name"),
        (lambda s: s.add_body("X", mass=1, position=[0, 0], velocity=[0, 0]), "same as that of 'Sun'"),
        (lambda s: s.change_body("Earth", velocity=[1e6, 0, 0]), "speed of light"),
        (lambda s: s.change_body("Earth", postion=[1, 2, 3]), "did you mean 'position'"),
        (lambda s: s.remove_body("Erth"), "unknown body 'Erth'"),
        (lambda s: s.add_dust(around="Earth", count=5, inner=1, outer=2), "no mass to orbit"),
        (lambda s: s.add_dust(count=10**7, inner=1, outer=2), "over the limit"),
        (lambda s: s.sample([0, float("nan")]), "finite"),
    ],
)
def test_a_bad_edit_changes_nothing(edit, words):
    simulation = sun_and_earth()
    simulation.advance_to(0.3)
    before = simulation.summary()
    with pytest.raises(BadInput, match=words):
        edit(simulation)
    assert simulation.summary() == before


def test_mistyped_attributes_and_keywords_raise():
    simulation = sun_and_earth()
    for name in ("integrater", "time", "positions"):
        with pytest.raises(AttributeError):
            setattr(simulation, name, 1)
    with pytest.raises(BadInput, match="did you mean 'integrator'"):
        Simulation(integrater="verlet")
    with pytest.raises(BadInput, match="no speed of light"):
        Simulation(units="nbody", relativity=True)


def test_a_new_setting_does_not_carry_a_collision_of_points_through():
    simulation = Simulation()
    for side in (-1, 1):
        simulation.add_body(mass=1, position=[side, 0], velocity=[0, 0])
    for integrator in ("blanes-moan6", "yoshida4"):
        simulation.configure(integrator=integrator)
        with pytest.raises(RunStopped, match="collide"):
            simulation.advance_to(5)
        assert simulation.time == pytest.approx(np.pi / 2**0.5)
