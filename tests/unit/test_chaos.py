import math

import numpy as np
import pytest

from perihel.engine import BadInput, Simulation, load
from perihel.engine.analysis import chaos
from perihel.engine.analysis.chaos import Verdict
from perihel.engine.analysis.validation.setups import pair, world
from perihel.engine.analysis.work import finish


def test_the_pythagorean_problem_is_chaotic_and_measuring_leaves_it_alone():
    simulation = load("pythagorean")
    result = finish(chaos.lyapunov(simulation))
    assert (result.verdict, result.duration, result.plan.interval) == (Verdict.CHAOTIC, 60, 0.5)
    assert 0.28 / 1.5 < result.exponent < 0.31 * 1.5
    assert result.lyapunov_time == 1 / result.exponent
    assert simulation.time == simulation.steps == 0


def test_the_plain_estimate_is_benettins_while_the_twin_is_near():
    plain = chaos.plain_estimate(finish(chaos.twin_run(load("pythagorean"), 60)))
    renormalised = finish(chaos.benettin(load("pythagorean"), 60, interval=0.37))
    assert 30 < plain.duration < 60
    assert plain.logs[:60] == pytest.approx(renormalised.logs[:60], abs=0.01)


@pytest.mark.parametrize(("e", "offset", "duration"), [(0, 1e-8, 60), (0.9, 1e-8, 60), (0.99, 1e-5, 200)])
def test_a_kepler_orbit_is_never_called_chaotic(e, offset, duration):
    result = finish(chaos.lyapunov(pair((1, 1), e, anomaly=180), duration, offset=offset, interval=0.5))
    assert result.verdict == (Verdict.REGULAR if offset == 1e-8 else Verdict.UNRESOLVED)
    assert result.lyapunov_time is None


def test_the_usual_offset_is_not_lost_in_the_rounding_of_distant_moons():
    simulation = load("solar-system-detailed", dust=False)
    assert finish(chaos.lyapunov(simulation)).verdict == Verdict.REGULAR
    assert "larger" in finish(chaos.lyapunov(simulation, offset=1e-10)).reason


def test_unresolved_encounters_give_no_exponent():
    result = finish(chaos.lyapunov(load("pythagorean", integrator="verlet", step=1e-3), 20))
    assert (result.verdict, result.exponent) == (Verdict.UNRESOLVED, None)
    assert "energy error" in result.reason


def test_the_second_run_takes_half_the_step():
    result = finish(chaos.lyapunov(load("figure-eight", integrator="verlet", step=0.01), 12))
    assert result.at_step.energy_error / result.at_half_step.energy_error == pytest.approx(4, rel=0.02)


def test_a_merger_ends_the_measurement():
    bodies = [
        {"name": n, "mass": 1, "radius": 0.1, "position": [x, 0], "velocity": [0, 0]} for n, x in [("A", 0), ("B", 1)]
    ]
    result = finish(chaos.lyapunov(world(bodies), 1))
    assert result.duration < math.pi / 4 and "merger" in result.reason
    assert finish(chaos.lyapunov(world(bodies), 100)).verdict == Verdict.UNRESOLVED


def test_neighbouring_starts_differ_but_agree():
    exponents = [growth.exponent for growth in finish(chaos.neighbours(load("pythagorean"), 60, count=3))]
    assert len(set(exponents)) == 3
    assert np.ptp(exponents) < 0.5 * min(exponents)


def test_ten_more_digits_buy_23_time_units():
    assert [chaos.horizon(1, offset, 1e-2) for offset in (1e-6, 1e-16)] == pytest.approx([9.2, 32.2], abs=0.05)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"offset": 1e-16}, "rounding"),
        ({"offset": 0.1}, "no close neighbour"),
        ({"duration": -1}, "'duration' must be above 0"),
        ({"interval": 1e-9}, "'interval' must be at least"),
        ({"ofset": 1}, "did you mean 'offset'"),
    ],
)
def test_bad_plans_are_refused(keys, words):
    with pytest.raises(BadInput, match=words):
        chaos.plan_for(load("figure-eight"), **keys)


def test_an_empty_world_has_no_twin():
    with pytest.raises(BadInput, match="nothing to perturb"):
        chaos.plan_for(Simulation(units="nbody"))
