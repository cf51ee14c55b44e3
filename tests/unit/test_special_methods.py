"""Log-H, Wisdom-Holman and multi-rate: the same run however it is made, and only where each is valid."""

import gc
import math
import random
import tracemalloc

import numpy as np
import pytest

from perihel.engine import BadInput, RunStopped, load, loads, timeline
from perihel.engine.analysis.validation.setups import bodies_of, pair, world
from perihel.engine.backends import page_variants, run
from perihel.engine.state import Leg
from perihel.engine.stepping import main_loop

from .test_compiler_wasm import assert_same_bits, run_in_wasm
from .test_timeline import bits

RUNS = {
    "log-h": ("pythagorean", {"integrator": "log-h"}, 3.0),
    "wisdom-holman": ("solar-system", {}, 0.4),
    "multi-rate": ("solar-system-detailed", {}, 0.01),
}
every_method = pytest.mark.parametrize("name", RUNS)
SUN = {"name": "Sun", "mass": 1, "position": [0, 0], "velocity": [0, 0]}
PLANET = {"name": "Planet", "mass": 1e-3, "orbit": {"a": 1, "around": "Sun"}}
MOON = {"name": "Moon", "mass": 1e-6, "orbit": {"a": 0.01, "around": "Planet"}}
CHASER = {"name": "Chaser", "mass": 1e-4, "position": [0, -1.06], "velocity": [-0.97, 0]}  # the wrong way round
TROUBLE = {"wisdom-holman": [SUN, PLANET, CHASER], "multi-rate": [SUN, PLANET, MOON, CHASER]}
every_trouble = pytest.mark.parametrize("name", TROUBLE)


def start(name, **settings):
    scenario, keys, end = RUNS[name]
    simulation = load(scenario, **keys, **settings)
    assert simulation.method.integrator == name
    return simulation, end


def at(simulation, time):
    simulation.advance_to(time)
    return simulation


def chosen(name):
    """As a scenario's default."""
    return world(TROUBLE[name], tuning={name: {"step": 0.02}})


@every_method
def test_cuts_and_going_back_change_nothing(name):
    (simulation, end), draw = start(name), random.Random(1)
    for time in [*sorted(draw.uniform(0, end) for _ in range(20)), end / 3, -end / 2]:
        simulation.advance_towards(time, draw.choice([0, math.inf]), draw.choice([None, lambda *_: None]))
    for time in (-end, end):
        assert bits(at(simulation, time)) == bits(at(start(name)[0], time))


@every_method
@pytest.mark.parametrize("part", [0.777, -0.777])
def test_it_lands_where_the_general_method_does(name, part):
    simulation, end = start(name)
    fine = {"eta": 0.01} if name == "log-h" else {"step": end / 4000}
    reference = load(RUNS[name][0], integrator="blanes-moan6", **fine)
    np.testing.assert_allclose(
        at(simulation, part * end).positions,
        at(reference, part * end).positions,
        atol=2e-6 if name == "log-h" else 5e-9,
        rtol=0,
    )


@every_method
def test_waypoints_are_real_positions(name):
    (simulation, end), seen = start(name), []
    simulation.advance_towards(end, math.inf, lambda _, t, r, v: seen.append((t[0], r[0].copy())), every_step=True)
    time, position = seen[-1]
    np.testing.assert_allclose(at(start(name)[0], time).state.position, position, rtol=0, atol=1e-13)


@every_method
def test_a_file_and_a_link_go_on_with_the_same_bits(name):
    simulation, end = start(name)
    saved, linked = loads(at(simulation, 0.41 * end).to_toml()), loads(simulation.to_link())
    assert bits(at(saved, end)) == bits(at(simulation, end))
    assert at(linked, end).summary() == simulation.summary()


@every_method
def test_numpy_agrees_to_round_off(name):
    (compiled, end), (plain, _) = start(name, dust=False), start(name, dust=False, backend="numpy")
    np.testing.assert_allclose(at(plain, end / 9).positions, at(compiled, end / 9).positions, rtol=0, atol=1e-12)


def test_the_page_gives_the_same_bits():
    calls, expected = [], []
    for name in RUNS:
        state = start(name)[0].state.copy()
        state.next_step *= 0.7  # as when landing
        leg = Leg(dim=state.dim, bodies=state.bodies, rows=3)
        leg.goal, leg.waypoints_wanted, leg.steps_per_waypoint = 100, 3, 15
        variant = next(v for v in page_variants() if v.kernel is main_loop(state) and ("dim", state.dim) in v.fixed)
        calls.append((variant, [state.copy(), leg.copy()]))
        run("compiled", main_loop(state), state, leg)
        expected.append(state)
    run_in_wasm(calls)
    for (_, (state, _)), native in zip(calls, expected, strict=True):
        assert state.steps == 45
        assert_same_bits(state, native)


@pytest.mark.parametrize("name, bodies", [("log-h", [SUN, PLANET]), *TROUBLE.items()])
def test_planar_equals_space_with_z_zero(name, bodies):
    flat = world(bodies, integrator=name, step=0.02)
    full = world(bodies_of(flat), integrator=name, step=0.02)
    assert (flat.state.dim, full.state.dim) == (2, 3)
    np.testing.assert_array_equal(at(flat, 1.01).positions, at(full, 1.01).positions)


@pytest.mark.parametrize("e", [0, 0.6, 1.0001, 4])
def test_wisdom_holman_follows_any_conic_exactly(e):
    bodies = [SUN, {"mass": 0.5, "position": [1, 0], "velocity": [0, math.sqrt(1.5 * (1 + e))]}]
    simulation, reference = world(bodies, integrator="wisdom-holman", step=0.3), world(bodies, eta=0.01)
    np.testing.assert_allclose(at(simulation, 20).positions, at(reference, 20).positions, rtol=0, atol=1e-11)


@every_trouble
def test_a_default_gives_way_before_a_close_approach(name):
    simulation = at(chosen(name), 9)
    (event,) = simulation.events
    assert (event["kind"], simulation.method.integrator) == ("method", "blanes-moan6")
    assert "Chaser come too close" in event["text"] and 1 < event["time"] < 8
    np.testing.assert_allclose(simulation.positions, at(world(TROUBLE[name]), 9).positions, atol=1e-3)
    in_pieces = chosen(name)
    for time in np.linspace(0, 9, 77):
        in_pieces.advance_to(time)
    assert bits(in_pieces) == bits(simulation)
    assert at(simulation, 1).method.integrator == name and simulation.events == []


@every_trouble
@pytest.mark.parametrize("offset", [-0.01, 0.001, 0.5])
def test_a_file_saved_around_the_change_goes_on_alike(name, offset):
    whole = at(chosen(name), 9)
    saved = loads(at(chosen(name), whole.events[0]["time"] + offset).to_toml())
    assert bits(at(saved, 9)) == bits(whole)


@every_trouble
def test_one_chosen_by_name_stops_and_can_be_replaced(name):
    simulation = world(TROUBLE[name], integrator=name, step=0.02)
    with pytest.raises(RunStopped, match="Chaser come too close"):
        simulation.advance_to(9)
    assert loads(simulation.to_toml()).time == simulation.time
    simulation.configure(integrator="blanes-moan6", step=None)
    assert at(simulation, 9).energy_error < 1e-6


@pytest.mark.parametrize(
    "scenario, settings, reason",
    [
        ("figure-eight", {"integrator": "wisdom-holman"}, "not 100 times as heavy"),
        ("solar-system-detailed", {"integrator": "wisdom-holman"}, "come too close"),
        ("solar-system", {"integrator": "wisdom-holman", "step": 0.1}, "Sun and Mercury come too close"),
        ("solar-system", {"integrator": "wisdom-holman", "adapt": "symmetric"}, "needs a fixed step"),
        ("solar-system", {"integrator": "wisdom-holman", "softening": 0.1}, "softening"),
        ("solar-system", {"integrator": "multi-rate"}, "a planet with a moon"),
        ("solar-system", {"integrator": "log-h"}, "without relativity"),
        ("sagittarius-a", {"integrator": "log-h", "relativity": False}, "has no mass"),
    ],
)
def test_one_chosen_by_name_is_refused_with_the_reason(scenario, settings, reason):
    with pytest.raises(BadInput, match=reason):
        load(scenario, **settings)


def test_an_edit_returns_to_the_general_method_and_says_so():
    simulation = load("solar-system", dust=False)
    simulation.remove_body("Mars")
    assert (simulation.method.integrator, simulation.method.adapt) == ("blanes-moan6", "symmetric")
    assert [event["text"] for event in simulation.events] == [
        "Blanes-Moan 6 takes over from Wisdom-Holman: the setup was edited."
    ]


def test_log_h_stops_for_a_light_pair_that_it_cannot_sense():
    light = [{"mass": 1e-9, "position": [3, y], "velocity": [0, -y]} for y in (-0.5, 0.5)]
    with pytest.raises(RunStopped, match="Body 3 and Body 4 come too close"):
        world([SUN, PLANET, *light], integrator="log-h", step=0.01).advance_to(3)


def test_log_h_merges_bodies_and_stops_when_no_pair_is_left():
    bodies = [body | {"radius": 0.1} for body in bodies_of(pair((1, 1), 0.99, anomaly=180))]
    simulation = world(bodies, integrator="log-h", step=0.05)
    with pytest.raises(RunStopped, match="from 2 to"):
        simulation.advance_to(5)
    assert simulation.events[0]["time"] == pytest.approx(at(world(bodies), 5).events[0]["time"], abs=1e-4)


def test_multi_rate_follows_a_brief_fly_by_without_giving_way():
    """Halley passes Venus like this in 2061: a step crosses a fifth of the distance."""
    comet = {"name": "Comet", "mass": 0, "position": [0, -1.2], "velocity": [-0.913, 0]}
    bodies = [SUN, PLANET, MOON, comet]
    simulation, reference = at(world(bodies, tuning={"multi-rate": {"step": 0.02}}), 4), at(world(bodies), 4)
    assert simulation.events == []
    np.testing.assert_allclose(simulation.positions[-1], reference.positions[-1], rtol=0, atol=1e-6)


def test_memory_stays_flat(monkeypatch):
    monkeypatch.setitem(timeline.STRETCH_OF_WORK, 1.0, 1e-5)  # a checkpoint after every call
    simulation, held = start("wisdom-holman", dust=False)[0], []
    tracemalloc.start()
    for end in (2, 4, 20):
        simulation.advance_towards(end, math.inf, lambda *_: None)
        gc.collect()
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[2] < 1.05 * held[1]
