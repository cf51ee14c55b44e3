"""Every integrator and step rule, against Kepler's exact orbits."""

import math

import numpy as np
import pytest
import rebound

from perihel.engine import INTEGRATORS, RunStopped, load
from perihel.engine.analysis.validation.setups import pair, world
from perihel.engine.integrators import GENERAL
from perihel.engine.settings import STEP_RULES
from perihel.engine.state import State
from perihel.engine.stepping import take_step

every_integrator = pytest.mark.parametrize("name", GENERAL)  # the others have their own file
ACCURATE = [name for name in GENERAL if INTEGRATORS[name].order > 1]


def point(mass, position, velocity=(0, 0), **keys):
    return {"mass": mass, "position": position, "velocity": velocity, **keys}


def miss_of_kepler(simulation, gm, e, anomaly):
    """At an eccentric anomaly, for a = 1 and a start at pericentre."""
    simulation.advance_to((anomaly - e * math.sin(anomaly)) / math.sqrt(gm))
    exact = [math.cos(anomaly) - e, math.sqrt(1 - e * e) * math.sin(anomaly), 0]
    return np.linalg.norm(simulation.positions[1] - simulation.positions[0] - exact)


def miss_among_planets(name, end, steps):
    """These two methods solve a pair all but exactly. IAS15 is the reference for heavy planets, one with a moon."""
    orbits = [(0.005, {"a": 1, "e": 0.1}), (0.005, {"a": 2.2, "true_anomaly": 20})]
    orbits += [(1e-5, {"a": 0.02, "around": "Body 2"})] * (name == "multi-rate")
    bodies = [point(1, (0, 0)), *({"mass": mass, "orbit": {"around": "Body 1", **keys}} for mass, keys in orbits)]
    simulation, peer = world(bodies, integrator=name, step=abs(end) / steps), rebound.Simulation()
    for mass, (x, y, _), (vx, vy, _) in zip(
        simulation.masses, simulation.positions, simulation.velocities, strict=True
    ):
        peer.add(m=mass, x=x, y=y, vx=vx, vy=vy)
    simulation.advance_to(end)
    peer.dt = math.copysign(1e-3, end)
    peer.integrate(end)
    return np.linalg.norm(simulation.positions[2] - peer.particles[2].xyz)


@pytest.mark.parametrize("name", INTEGRATORS)
@pytest.mark.parametrize("anomaly", [2.0, -2.0])
def test_order(name, anomaly):
    order = INTEGRATORS[name].order
    steps = {"log-h": 8, "yoshida8": 48}.get(name, 16 if order > 4 else 128)
    span = abs(anomaly - 0.5 * math.sin(anomaly)) / math.sqrt(1.5)
    coarse, fine = (
        miss_among_planets(name, anomaly, n)
        if INTEGRATORS[name].fixed_only
        else miss_of_kepler(pair((1, 0.5), 0.5, integrator=name, step=span / n), 1.5, 0.5, anomaly)
        for n in (steps, 2 * steps)
    )
    assert math.log2(coarse / fine) == pytest.approx(order, abs=0.3)


def stepped(name, point, h, force):
    """One step from (x, y, vx, vy), and how often it asked for the force."""
    state, calls = State(dim=2, bodies=1, massive=1, grains=0), []
    state.position[:, 0], state.velocity[:, 0] = point[:2], point[2:]
    INTEGRATORS[name].load(state)
    force(state)
    take_step(state, h, lambda state: calls.append(force(state)))
    return np.concatenate([state.position[:, 0], state.velocity[:, 0]]), len(calls)


def spring(state):
    state.acceleration = -state.position


def sun(state):
    state.acceleration = -state.position / np.linalg.norm(state.position) ** 3


@every_integrator
def test_declared_cost_and_structure(name):
    method, start, h = INTEGRATORS[name], np.array([1, 0.2, -0.1, 0.9]), 0.4
    end, calls = stepped(name, start, h, sun)
    nudges = 1e-5 * np.eye(4)
    jacobian = np.array([stepped(name, start + d, h, sun)[0] - stepped(name, start - d, h, sun)[0] for d in nudges]).T
    form = np.kron([[0, 1], [-1, 0]], np.eye(2))
    defect = abs(jacobian.T @ form @ jacobian / 2e-5**2 - form).max()
    miss = abs(stepped(name, end, -h, sun)[0] - start).max()
    assert calls == method.evaluations
    assert defect < 1e-8 if method.symplectic else defect > 1e-5
    assert miss < 1e-14 if method.reversible else miss > 1e-6


@pytest.mark.parametrize(
    "name, factor, cross_term",
    [("euler", 1 + 0.3**2, 0), ("rk4", 1 - 0.3**6 / 72 + 0.3**8 / 576, 0), ("symplectic-euler", 1, -0.3)],
)
def test_the_oscillator_gains_or_keeps_what_theory_says(name, factor, cross_term):
    start = [0.8, 0, 0.5, 0]
    before, after = (q * q + p * p + cross_term * p * q for q, _, p, _ in (start, stepped(name, start, 0.3, spring)[0]))
    assert after == pytest.approx(factor * before, rel=1e-14)


@pytest.mark.parametrize("name", ["euler", "symplectic-euler", "verlet-dkd", "rk4"])
@pytest.mark.parametrize("scenario, step", [("solar-system", 4e-4), ("black-holes", 4e-4)])
def test_the_simple_methods_converge_with_dust_and_relativity(name, scenario, step):
    """The extra force is the difference between two runs, so an error in it cannot hide behind Newton's."""
    law = "relativity" if scenario == "solar-system" else "radiation"

    def effect(integrator, step):
        on, off = (load(scenario, integrator=integrator, step=step, **{law: flag}) for flag in (True, False))
        for run in (on, off):
            run.advance_to(0.05)
        return on.positions - off.positions, on.dust_positions

    (true, dust), (found, own_dust) = effect("yoshida6", step), effect(name, step / 40)
    assert abs(found - true).max() < {1: 2e-2, 2: 1e-5, 4: 1e-5}[INTEGRATORS[name].order] * abs(true).max()
    np.testing.assert_allclose(own_dust, dust, atol=1e-3)


@every_integrator
def test_a_given_step_is_used_as_given(name):
    simulation = pair((1, 0.5), 0.9, integrator=name, step=1e-3)
    simulation.advance_to(1)
    assert simulation.steps == 1000
    assert simulation.force_evaluations == 1 + 1000 * INTEGRATORS[name].evaluations


@pytest.mark.parametrize("name", [*ACCURATE, "log-h", "wisdom-holman"])
def test_an_integrator_without_a_step_gets_a_safe_one(name):
    assert miss_of_kepler(pair((1, 0.5), 0.5, integrator=name), 1.5, 0.5, 21 * math.pi) < 1e-6


@pytest.mark.parametrize("e", [0.99, 0.999999])
def test_nearly_straight_orbits_are_followed(e):
    simulation = pair((1, 0.5), e, anomaly=180)
    start = simulation.positions
    simulation.advance_to(10 * 2 * math.pi / math.sqrt(1.5))
    np.testing.assert_allclose(simulation.positions, start, atol=1e-6)


@pytest.mark.parametrize("mass, length", [(1e30, 1e-20), (1e30, 1e20), (1e-30, 1e-20), (1.3e20, 1.5e11), (1e-20, 1e10)])
def test_the_choice_of_step_is_free_of_scale(mass, length):
    scaled, plain = pair((mass, mass), 0.5, length), pair((1, 1), 0.5)
    scaled.advance_to(30 * math.sqrt(length**3 / mass))
    plain.advance_to(30)
    np.testing.assert_allclose(scaled.positions / length, plain.positions, atol=1e-9)


@pytest.mark.parametrize("speed", [1, 1e2, 1e4])
@pytest.mark.parametrize("mass", [0, 1e-6])
def test_a_fast_fly_by_is_deflected_as_rutherford_says(speed, mass):
    gm, b = 1e-6 + mass, 1e-3
    simulation = world([point(1e-6, (0, 0)), point(mass, (-100, b), (speed, 0))])
    simulation.advance_to(200 / speed)
    vx, vy, _ = simulation.velocities[1] - simulation.velocities[0]
    assert -math.atan2(vy, vx) == pytest.approx(2 * math.atan(gm / (b * speed**2)), rel=1e-6, abs=0)


@pytest.mark.parametrize("name", ACCURATE)
@pytest.mark.parametrize("rule", [rule for rule in STEP_RULES if rule != "fixed"])
@pytest.mark.parametrize("direction", [1, -1])
def test_points_that_fall_head_on_stop_the_run(name, rule, direction):
    simulation = world([point(1, (-1, 0), name="A"), point(1, (1, 0), name="B")], integrator=name, adapt=rule)
    for _ in range(2):
        with pytest.raises(RunStopped, match="A and B collide"):
            simulation.advance_to(5 * direction)
    assert simulation.time == pytest.approx(direction * math.pi / math.sqrt(2), rel=1e-6)  # the time of free fall
    assert -1e-6 < simulation.positions[0, 0] < 0 < simulation.positions[1, 0] < 1e-6
    simulation.advance_to(direction)
    assert simulation.energy_error < 1e-7


@every_integrator
@pytest.mark.parametrize("step", [0.3, 0.01, 1.234e-4])
def test_a_fixed_step_jumps_across_a_collision_but_says_so(name, step):
    simulation = world([point(1, (-1, 0)), point(1, (1, 0))], integrator=name, step=step)
    simulation.advance_to(5)
    assert np.isfinite(simulation.positions).all()
    assert "unresolved" in simulation.warnings[0]


def test_a_short_piece_of_a_long_step_is_resolved():
    simulation = pair((1, 1), 0.5, step=10)
    simulation.advance_to(1e-3)
    assert simulation.warnings == []
    simulation.advance_to(5)
    assert "unresolved" in simulation.warnings[0]


@pytest.mark.parametrize("backend", ["compiled", "numpy"])
def test_a_step_that_ends_exactly_in_a_collision_is_not_taken(backend):
    simulation = world([point(1e-30, (-1, 0), (1, 0)), point(1e-30, (1, 0), (-1, 0))], integrator="verlet", step=0.25)
    simulation.configure(backend=backend)
    with pytest.raises(RunStopped, match="not finite"):
        simulation.advance_to(5)
    assert (simulation.time, simulation.positions[1, 0]) == (0.75, 0.25)


def test_softened_points_swing_through_each_other():
    simulation = world([point(1, (0, 0), pinned=True), point(0, (1e-4, 0))], softening=1.0)
    simulation.advance_to(math.pi)  # the core is an oscillator with ω² = GM/ε³
    assert simulation.positions[1, 0] == pytest.approx(-1e-4, rel=1e-9, abs=0)


def test_the_symmetric_rule_changes_its_density_by_the_rate_between_two_steps():
    """Hairer and Söderlind: η/h grows by η d ln Q/dt, with Q ∝ d^(−3/2). That reads the same backwards."""
    eta = 0.05
    simulation = pair((1, 0.5), e=0.8, anomaly=150, tuning={"verlet": {"adapt": "symmetric", "eta": eta, "step": 1e9}})
    for _ in range(60):
        before = float(simulation.state.next_step)
        simulation.step()
        (r,), (v,) = np.diff(simulation.positions, axis=0), np.diff(simulation.velocities, axis=0)
        change = eta / float(simulation.state.next_step) - eta / before
        assert change == pytest.approx(-1.5 * eta * (r @ v) / (r @ r), abs=1e-12)


def test_steps_too_small_for_a_float_still_add_up():
    """Each moves the body by a thousandth of the spacing of floats where it is."""
    simulation = world([point(1, (2.0**53, 0), (1, 0))], integrator="verlet", step=2.0**-9)
    simulation.advance_to(64)
    assert simulation.positions[0, 0] == 2.0**53 + 64
