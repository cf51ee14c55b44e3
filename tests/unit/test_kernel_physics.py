"""The real kernels give the same results however they are run."""

import functools
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from perihel.compiler.native import find
from perihel.engine import backends
from perihel.engine.backends import BACKENDS, KERNELS, page_variants, run
from perihel.engine.dust import move_dust
from perihel.engine.integrators import INTEGRATORS
from perihel.engine.kernel.variant import Variant
from perihel.engine.state import Halt, Leg, State
from perihel.engine.stepping import advance, prepare

from .test_compiler_wasm import assert_same_bits, run_in_wasm

# Between them, these turn every switch on and off.
LAWS = {
    "plain": {},
    "dynamical": {"adaptive": 1, "has_pins": 1, "softening2": 0.01, "radiation": 1, "peters_drag": 1, "direction": -1},
    "symmetric": {"adaptive": 1, "symmetric": 1, "flybys": 1, "relativity": 1, "has_radii": 1, "has_dust": 1},
    "radiating": {"radiation": 1, "relativity": 1, "has_radii": 1, "has_dust": 1},
}
SIZES = [(1, 0), (1, 1), (2, 1), (2, 2), (3, 1), (3, 2), (3, 3), (4, 4), (5, 3), (8, 5), (9, 9), (72, 70)]
CASES = [(laws, *size) for laws in LAWS for size in SIZES if size[1] > 1 or "radiation" not in LAWS[laws]]


def system(laws, bodies, massive, dim=3, flat=False):
    """Orbits about a heavy first body, and a leg of three waypoints."""
    random = np.random.default_rng([bodies, massive])
    state = State(dim=dim, bodies=bodies, massive=massive, grains=(2 * bodies + 17) * LAWS[laws].get("has_dust", 0))

    def orbits(radius):
        angle, tilt = random.uniform(0, 2 * np.pi, len(radius)), random.normal(0, 0.1, (2, len(radius))) * (not flat)
        position = radius * np.array([np.cos(angle), np.sin(angle), tilt[0]])
        velocity = np.array([-np.sin(angle), np.cos(angle), tilt[1]]) / np.sqrt(radius)
        return position[:dim], velocity[:dim]

    state.position, state.velocity = orbits(1 + 0.5 * np.arange(bodies))
    state.position[:, 0] *= 0.01
    state.velocity[:, 0] *= 0.01
    state.dust_position, state.dust_velocity = orbits(np.geomspace(0.1, 5, state.grains))
    state.gm[:massive] = 1e-3 / np.arange(1, massive + 1)
    state.gm[: min(massive, 1)] = 1.0
    state.mass, state.mobile, state.direction, state.light_speed = state.gm, 1, 1, 30
    state.step, state.eta, state.dust_longest_step = 0.02, 0.01, 0.05
    method = INTEGRATORS["yoshida4"]
    state.stages = len(method.drifts)
    for name in ("kicks", "leads", "drifts"):
        state.array(name)[: len(getattr(method, name))] = getattr(method, name)
    for name, value in LAWS[laws].items():
        setattr(state, name, value)
    if state.has_pins:
        state.mobile[0], state.velocity[:, 0] = 0, 0
    if state.has_radii:
        state.radius = 0.01
        state.radius[0] = 0.25  # it swallows the innermost grains
    leg = Leg(dim=dim, bodies=bodies, rows=3)
    leg.goal, leg.waypoints_wanted, leg.steps_per_waypoint = 100 * state.direction, 3, 4
    return state, leg


def calls(state, leg):
    """Every kernel, in an order in which a run could call them."""
    rest = [kernel for kernel, records in KERNELS.items() if records[0] is State and kernel not in (prepare, advance)]
    order = [prepare, move_dust, advance, *rest]
    return [(kernel, [state, leg][: len(KERNELS[kernel])]) for kernel in order]


@functools.cache
def outcome(backend, *setup, **options):
    state, leg = system(*setup, **options)
    for kernel, records in calls(state, leg):
        run(backend, kernel, *records)
    assert (state.steps, state.halt) == (12, Halt.NONE)
    return state, leg


def assert_close(record, reference):
    for name in record.SLOTS:
        expected = reference.array(name)
        scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        if not name.endswith("carry"):  # those are nothing but round-off
            np.testing.assert_allclose(record.array(name), expected, rtol=0, atol=1e-12 * scale, err_msg=name)


@pytest.mark.parametrize("setup", [*CASES, ("plain", 301, 200)], ids=str)
def test_compiled_agrees_with_numpy(setup):
    for record, reference in zip(outcome("compiled", *setup), outcome("numpy", *setup), strict=True):
        assert_close(record, reference)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("setup", [case for case in CASES if case[0] in ("dynamical", "symmetric")], ids=str)
def test_planar_equals_space_with_z_zero(backend, setup):
    (planar, _), (spatial, _) = outcome(backend, *setup, dim=2, flat=True), outcome(backend, *setup, flat=True)
    for name in State.SLOTS:
        found = planar.array(name)
        np.testing.assert_array_equal(found, spatial.array(name)[*map(slice, found.shape)], name)


def general(kernel, state):
    return Variant(kernel, KERNELS[kernel], (("dim", state.dim), ("capacity", state.capacity)))


@pytest.mark.parametrize("setup", CASES, ids=str)
def test_fixing_the_switches_changes_no_bit(setup):
    state, leg = system(*setup)
    for kernel, records in calls(state, leg):
        find(general(kernel, state))(*[record.address for record in records])
    for record, fixed in zip((state, leg), outcome("compiled", *setup), strict=True):
        assert_same_bits(record, fixed)


def test_the_page_gives_the_same_bits_as_native_code(monkeypatch):
    setups = [(setup, 3) for setup in [*CASES, ("plain", 301, 200)]] + [(("symmetric", 3, 3), 2)]
    expected = [outcome("compiled", *setup, dim=dim) for setup, dim in setups]
    systems = [system(*setup, dim=dim) for setup, dim in setups]

    # Stand in for the page: note which of its kernels `run` asks for, and then run those under Node.
    asked, records = [], {record.address: record for pair in systems for record in pair}

    def stand_in(variant):
        return lambda *addresses: asked.append((variant, [records[address] for address in addresses]))

    kernels = SimpleNamespace(**{variant.name: stand_in(variant) for variant in page_variants()})
    monkeypatch.setitem(sys.modules, "perihel_page", SimpleNamespace(kernels=kernels))
    monkeypatch.setattr(backends, "IN_PAGE", True)
    monkeypatch.setattr(backends, "_compiled", backends._compiled.__wrapped__)
    for pair in systems:
        for kernel, arguments in calls(*pair):
            run("compiled", kernel, *arguments)
    assert any(("bodies", 3) in variant.fixed for variant, _ in asked)
    run_in_wasm(asked)

    for pair, native in zip(systems, expected, strict=True):
        for record, reference in zip(pair, native, strict=True):
            assert_same_bits(record, reference)


@pytest.mark.parametrize("backend", BACKENDS)
def test_massless_bodies_may_share_a_place(backend):
    state, leg = system("plain", 5, 2)
    state.position[:, 2:], state.velocity[:, 2:] = state.position[:, 2:3], state.velocity[:, 2:3]
    for kernel, records in calls(state, leg):
        run(backend, kernel, *records)
    assert state.steps == 12
    assert np.isfinite([state.position, state.velocity]).all()


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_head_on_fall_stops_at_contact(backend):
    state, leg = system("radiating", 2, 2)
    state.position, state.velocity = [[0, 1], [0, 0], [0, 0]], [[0, -5], [0, 0], [0, 0]]
    leg.steps_per_waypoint = 100
    for kernel, records in calls(state, leg):
        run(backend, kernel, *records)
    assert (state.halt, state.contacts.tolist()) == (Halt.CONTACT, [1, 1])
    assert state.position[0, 1] - state.position[0, 0] == pytest.approx(0.26, rel=2e-3)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_leg_never_takes_more_waypoints_than_it_has_rows(backend):
    state, leg = system("plain", 2, 2)
    leg.waypoints_wanted = 4
    run(backend, prepare, state)
    run(backend, advance, state, leg)
    assert leg.waypoints == 3


def test_compiled_code_is_never_given_the_wrong_records():
    state, leg = system("plain", 3, 3)
    for records in [(state,), (leg, state)]:
        with pytest.raises(TypeError, match="takes other records"):
            run("compiled", advance, *records)
