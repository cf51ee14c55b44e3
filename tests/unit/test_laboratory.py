"""The measurements of the integrator laboratory, against theory and the published figures."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perihel.engine import BadInput, load
from perihel.engine.analysis import laboratory as lab
from perihel.engine.analysis.laboratory import Entry, OutsideRacer, Race, World, finish
from perihel.engine.analysis.laboratory.peaks import Peaks
from perihel.engine.integrators import GENERAL, INTEGRATORS


def lesson(name):
    return World(load(name))


def leapfrog(x, v, h, acceleration):
    v = v + h / 2 * acceleration(x)
    x = x + h * v
    return x, v + h / 2 * acceleration(x)


def test_the_kepler_lab_gives_the_published_errors():
    race = finish(Race(lesson("kepler-lab"), [Entry("verlet", h) for h in (0.1, 0.05, 0.025)], 20).run())
    assert [lane.last("position") for lane in race.lanes] == pytest.approx([0.0618719, 0.0155147, 0.00388153], rel=1e-5)
    assert max(race.lanes[0].halves("energy")) == pytest.approx(2.46282e-5, rel=1e-5)
    assert max(race.lanes[0].halves("angular-momentum")) < 1e-14


def test_only_runge_kutta_drifts_on_the_eccentric_pair():
    pair = lab.reshaped(lesson("eccentric-pair"), e=0.7)
    race = finish(Race(pair, [Entry(name, 0.03) for name in ("verlet", "yoshida4", "rk4")], 625.2).run())
    verlet, yoshida, runge_kutta = race.lanes
    assert verlet.halves("energy") == pytest.approx([2.21e-2] * 2, rel=0.02)
    assert yoshida.halves("energy") == pytest.approx([6.23e-4] * 2, rel=0.02)
    assert runge_kutta.last("energy") == pytest.approx(-6.65e-3, rel=0.02)
    assert [lane.evaluations / 20840 for lane in race.lanes] == pytest.approx([1, 3, 4], rel=1e-3)


def test_naive_adaptive_steps_drift_and_symmetric_ones_do_not():
    rules = [("verlet", "dynamical"), ("verlet-dkd", "dynamical"), ("verlet", "symmetric"), ("log-h", "symmetric")]
    race = finish(Race(lesson("adaptive-steps"), [Entry(name, 0.025, rule) for name, rule in rules], 625.2).run())
    assert [lane.last("energy") for lane in race.lanes[:2]] == pytest.approx([1.76e-2, -2.67e-2], rel=0.25)
    assert race.lanes[2].halves("energy") == pytest.approx([3.44e-3] * 2, rel=0.05)
    assert max(race.lanes[3].halves("energy")) < 1e-10


def test_a_racer_that_blows_up_leaves_the_others_running():
    race = finish(Race(lesson("oscillator"), [Entry("verlet", 2.1), Entry("rk4", 2.1)], 400).run())
    assert race.lanes[0].blew_up < 20
    assert "passed" in race.lanes[0].racer.stopped
    assert race.lanes[1].blew_up is None
    assert race.lanes[1].racer.latest.times[0] == 400


def test_an_outside_racer_holds_the_race_until_it_is_fed():
    world = lesson("kepler-lab")
    outsider = OutsideRacer(world, "mine")
    race = Race(world, [Entry("verlet", 0.1), outsider], 20)
    batches = lab.take_steps(leapfrog, world, 0.1, race.end, seconds=0)
    for _ in race.run():
        if race.waiting:
            outsider.feed(next(batches))
    assert race.lanes[1].last("position") == pytest.approx(0.0618719, rel=1e-5)
    assert race.lanes[1].evaluations == 400


def test_a_converged_run_is_the_reference_for_as_long_as_there_is_one():
    race = finish(Race(load("pythagorean"), [Entry("verlet", 0.01)], 70).run())
    assert race.reference.ended
    assert 10 < race.reference.trusted_until < 70
    assert race.lanes[0].blew_up < 16


def test_equal_cost_gives_each_racer_the_same_evaluations():
    world = lesson("eccentric-pair")
    entries = lab.at_equal_cost([Entry(method, 0.01) for method in ("verlet", "rk4", "yoshida6", leapfrog)], world)
    assert [entry.step for entry in entries] == pytest.approx([0.01, 0.04, 0.07, 0.02])


@pytest.mark.parametrize("name", GENERAL)
def test_each_method_has_the_structure_that_it_declares(name):
    declared = INTEGRATORS[name]
    assert finish(lab.measure_order(name)).order == pytest.approx(declared.order, rel=0.12)
    assert (finish(lab.run_out_and_back(name)).miss < lab.REVERSIBLE) == declared.reversible
    assert (finish(lab.symplectic_defect(name)) < lab.SYMPLECTIC) == declared.symplectic
    assert (abs(finish(lab.carry_patch(name, 0.5, 20)).areas[-1] - 1) < 1e-12) == declared.symplectic


def test_a_plain_function_is_measured_like_a_named_method():
    assert finish(lab.measure_order(leapfrog)).order == pytest.approx(2, abs=0.01)
    assert finish(lab.stability_limit(leapfrog)) == pytest.approx(2, abs=1e-4)
    assert finish(lab.stability_limit("euler")) == 0
    with pytest.raises(BadInput, match="shape"):
        finish(lab.measure_order(lambda x, v, h, acceleration: (x[0], v)))


def test_convergence_leaves_out_the_round_off_floor():
    entries = [Entry("verlet", 0.1), Entry("yoshida8", 0.4)]
    second, eighth = finish(lab.converge(lesson("kepler-lab"), entries, 20, 6))
    assert second.order == pytest.approx(2, abs=0.01)
    assert second.runs[-1].return_time == pytest.approx(2 * math.pi, rel=1e-5)
    assert eighth.order == pytest.approx(8, abs=0.5)
    assert not eighth.fitted[-1]


def test_the_closest_approach_is_found_between_steps():
    ellipse = lab.reshaped(lesson("kepler-lab"), e=0.8)
    (found,) = finish(lab.converge(ellipse, [Entry("yoshida6", 0.004)], 3, 1))
    assert found.runs[-1].closest_approach == pytest.approx(0.2 / 1.8, rel=1e-5)


@pytest.mark.parametrize(("name", "order"), [("verlet", 4), ("verlet-dkd", 4), ("symplectic-euler", 3)])
def test_the_modified_hamiltonian_is_kept_two_orders_better(name, order):
    coarse, fine = (finish(lab.modified_hamiltonian(lab.trial_pair(), name, 1 / n, 2 * n)) for n in (100, 200))
    assert math.log2(np.ptp(coarse.modified) / np.ptp(fine.modified)) == pytest.approx(order, abs=0.1)


def test_a_walk_shows_each_kick_and_drift():
    moves = lab.walk_through(lesson("kepler-lab"), "verlet", 0.1)
    assert [move.kind for move in moves] == ["start", "kick", "drift", "kick"]
    assert moves[-1].velocities[1] == pytest.approx([-0.099748134, 0.995000187, 0], abs=1e-8)
    drifts = [move.length for move in lab.walk_through(lesson("kepler-lab"), "yoshida4", 0.1) if move.kind == "drift"]
    assert drifts == pytest.approx([1.3512071919596578, -1.7024143839193153, 1.3512071919596578])


def test_the_unit_of_time_is_not_the_period():
    assert 2 * math.pi * lab.physical_scale(1, 1).time_days == pytest.approx(365.2569, abs=1e-4)


@settings(derandomize=True, max_examples=30)
@given(st.lists(st.floats(-1e9, 1e9), min_size=2, max_size=200), st.integers(1, 50))
def test_a_bounded_record_hides_no_peak(values, batch):
    peaks, times = Peaks(0, len(values) / 8, 8, 1), np.arange(1.0, len(values) + 1)
    for first in range(0, len(values), batch):
        peaks.add(times[first : first + batch], np.array([values[first : first + batch]]))
    assert abs(peaks.curve(0)[1]).max() == max(map(abs, values))
