"""The state at a time does not depend on the way there."""

import copy
import math
import pickle
import random

import numpy as np
import pytest

from perihel.engine import BadInput, checkpoints, load, timeline
from perihel.engine.analysis.validation.setups import pair

RUNS = {
    "figure-eight": 3.0,  # a fixed step
    "pythagorean": 20.0,  # the symmetric rule
    "solar-system": 0.3,  # relativity and dust
    "black-holes": 4.9,  # the dynamical rule, radiation and a merger
}
every_run = pytest.mark.parametrize("name, end", RUNS.items())


def bits(simulation):
    return simulation.summary(), simulation.dust_positions.tobytes(), simulation.dust_velocities.tobytes()


def direct(name, time, **settings):
    simulation = load(name, **settings)
    simulation.advance_to(time)
    return bits(simulation)


@every_run
def test_cuts_change_nothing(name, end):
    simulation, draw = load(name), random.Random(1)
    for time in sorted(draw.uniform(0, end) for _ in range(60)):
        simulation.advance_towards(time, draw.choice([0, 1e-4, math.inf]), draw.choice([None, lambda *_: None]))
        assert simulation.energy_error < 1e-3
    simulation.advance_to(end)
    assert bits(simulation) == direct(name, end)


@every_run
def test_going_back_and_before_the_start(name, end, monkeypatch):
    monkeypatch.setitem(timeline.STRETCH_OF_WORK, 1.0, 1e-3)  # many checkpoints
    simulation = load(name)
    for part in [1, 0.99, 0.4, -0.3, -0.1, -0.2, 0, 0.7, 1]:
        simulation.advance_to(part * end)
        assert bits(simulation) == direct(name, part * end)


def test_before_the_start_is_the_mirror_of_a_start_from_rest():
    earlier, later = load("pythagorean"), load("pythagorean")
    earlier.advance_to(-10)
    later.advance_to(10)
    np.testing.assert_array_equal(earlier.positions, later.positions)
    np.testing.assert_array_equal(earlier.velocities, -later.velocities)


def test_checkpoints_are_bounded_and_crowd_towards_the_newest():
    state, kept = load("figure-eight").state.copy(), checkpoints.Checkpoints()
    for step in range(1, 2001):
        state.steps = state.time = step
        kept.add(state)
    assert len(kept.states) == checkpoints.MOST
    for back in (1, 10, 100, 1000):
        assert 0 <= (2000 - back) - kept.latest_before(2000 - back, 1.0).time <= back


def test_a_run_that_expects_no_way_back_keeps_one_checkpoint_and_can_still_go_back(monkeypatch):
    monkeypatch.setitem(timeline.STRETCH_OF_WORK, 1.0, 1e-4)
    simulation = load("pythagorean")
    simulation.expect_no_way_back()
    simulation.advance_to(20)
    assert len(simulation._timeline.checkpoints.states) == 1
    simulation.advance_to(7)
    assert bits(simulation) == direct("pythagorean", 7)


@every_run
def test_advance_to_undoes_coarsening(name, end):
    simulation = load(name)
    simulation.advance_to(end / 4)
    for part, stretch in [(0.4, 2.0), (0.5, 1.3), (0.45, 1.5), (0.6, 1.0)]:
        simulation.advance_towards(part * end, math.inf, stretch=stretch)
    assert simulation.coarsened
    assert bits(simulation) != direct(name, 0.6 * end)
    simulation.advance_to(end)
    assert not simulation.coarsened
    assert bits(simulation) == direct(name, end)


@pytest.mark.parametrize("name", RUNS)
def test_single_steps_are_the_steps_of_the_run(name):
    simulation = load(name)
    for count in range(1, 30):
        simulation.step()
        assert simulation.steps == simulation.whole_steps == count
    assert bits(simulation) == direct(name, simulation.time)


def test_a_watcher_can_see_every_step():
    simulation, times = pair((1, 1), 0, step=1e-3), []
    simulation.advance_towards(5, math.inf, lambda state, time, *_: times.extend(time), every_step=True)
    np.testing.assert_allclose(times, 1e-3 * np.arange(1, 5001), rtol=1e-14)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda simulation: pickle.loads(pickle.dumps(simulation))])
def test_a_copy_goes_on_alone_with_the_same_bits(duplicate):
    original = load("pythagorean")
    original.advance_to(5)
    duplicated = duplicate(original)
    duplicated.advance_to(20)
    assert bits(duplicated) == direct("pythagorean", 20)
    assert bits(original) == direct("pythagorean", 5)


def test_new_settings_act_from_now_and_reset_keeps_them():
    simulation = load("figure-eight")
    simulation.advance_to(1)
    before = simulation.positions, simulation.steps
    simulation.configure(integrator="verlet", step=1e-3)
    np.testing.assert_array_equal(simulation.positions, before[0])
    simulation.advance_to(2)
    assert simulation.steps == before[1] + 1000
    simulation.reset()
    simulation.advance_to(2)
    assert bits(simulation) == direct("figure-eight", 2, integrator="verlet", step=1e-3)


@pytest.mark.parametrize("change", [{"step": 0}, {"integrator": "x"}, {"relativity": True}, {"backend": "gpu"}])
def test_a_refused_setting_changes_nothing(change):
    simulation = load("figure-eight")
    simulation.advance_to(1)
    with pytest.raises(BadInput):
        simulation.configure(**change)
    simulation.advance_to(2)
    assert bits(simulation) == direct("figure-eight", 2)


def test_dust_moves_no_body_and_comes_back_at_the_start():
    simulation = load("lagrange-triangle")
    simulation.advance_to(1)
    simulation.configure(dust=False)
    simulation.advance_to(2)
    assert (simulation.summary(), simulation.dust_count) == (direct("lagrange-triangle", 2)[0], 0)
    simulation.configure(dust=True)
    assert bits(simulation) == direct("lagrange-triangle", 0)
