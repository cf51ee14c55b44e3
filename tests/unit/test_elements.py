"""Orbital elements both ways, and the portable functions under them."""

import math

import numpy as np
import pytest
import rebound
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from perihel.engine.elements import time_after_pericentre, to_elements, to_state, to_state_after
from perihel.engine.portable import cos_sin, cube_root

repeatable = settings(derandomize=True, deadline=None, max_examples=200)

scales = st.floats(-10, 10).map(lambda power: 10**power)
angles = st.floats(0, 360) | st.sampled_from([0, 90, 180, 270])
tilts = st.floats(0, 180) | st.sampled_from([0, 1e-13, 90, 180 - 1e-11, 180])
shapes = st.floats(0, 20) | st.sampled_from([0, 1e-13, 1 - 1e-9, 1, 1 + 1e-9])


def assert_close(found, expected, relative):
    assert np.linalg.norm(found - expected) <= relative * np.linalg.norm(expected)


def reachable(e, part):
    """A true anomaly, short of a hyperbola's asymptotes."""
    return part * math.degrees(math.acos(-1 / max(e, 1)))


@repeatable
@given(scales, scales, shapes, tilts, angles, angles, st.floats(-0.95, 0.95))
def test_round_trip(gm, q, e, i, node, argperi, part):
    r, v = to_state(gm, q, e, i, node, argperi, reachable(e, part))
    found = to_elements(gm, r, v)
    assert (found.q / q, found.e, found.i) == pytest.approx((1, e, i), rel=1e-11, abs=1e-11)
    assert all(0 <= angle < 360 for angle in (found.node, found.argperi, found.true_anomaly))
    again = to_state(gm, found.q, found.e, found.i, found.node, found.argperi, found.true_anomaly)
    assert_close(again[0], r, 1e-10)
    assert_close(again[1], v, 1e-10)


@repeatable
@given(st.floats(0, 0.99) | st.floats(1.01, 20), tilts, angles, angles, st.floats(-1000, 1000))
def test_states_against_rebound(e, i, node, argperi, mean_anomaly):
    assume(e < 1 or abs(mean_anomaly) > 1e-9)  # REBOUND gives NaN at the pericentre of a hyperbola
    a, twin = 2 / (1 - e), rebound.Simulation()
    twin.add(m=3)
    twin.add(
        a=a, e=e, **dict(zip(["inc", "Omega", "omega", "M"], np.radians([i, node, argperi, mean_anomaly]), strict=True))
    )
    r, v = to_state_after(3, 2, e, i, node, argperi, time_after_pericentre(3, a, mean_anomaly))
    assert_close(r, twin.particles[1].xyz, 1e-9)
    assert_close(v, twin.particles[1].vxyz, 1e-9)


@repeatable
@given(st.floats(-100, 100), st.sampled_from([1 - 1e-13, 1, 1 + 1e-13]))
def test_near_a_parabola_against_barkers_equation(tangent, e):
    r, _ = to_state_after(1, 1, e, 0, 0, 0, math.sqrt(2) * (tangent + tangent**3 / 3))
    assert_close(r, [1 - tangent**2, 2 * tangent, 0], 1e-9)


@pytest.mark.parametrize("sideways", [1e-6, 1e-12, 1e-100])
@pytest.mark.parametrize("outwards, a", [(-1, 1), (0, 0.5), (2, -0.5)])
def test_nearly_straight_orbits_have_finite_elements(sideways, outwards, a):
    found = to_elements(1, np.array([1.0, 0, 0]), np.array([outwards, sideways, 0]))
    assert (found.a, found.e, found.i, found.argperi) == pytest.approx((a, 1, 0, 180), abs=1e-3)
    assert found.q == pytest.approx(sideways**2 / 2, rel=1e-9, abs=0)


def test_a_straight_fall_has_a_size_but_no_angles():
    found = to_elements(1, np.array([2.0, 0, 0]), np.zeros(3))
    assert (found.a, found.e, found.q, found.period) == (1, 1, 0, 2 * math.pi)
    assert np.isnan([found.i, found.node, found.argperi, found.true_anomaly]).all()


@pytest.mark.parametrize("sense, i, anomaly", [(1, 0, 90), (-1, 180, 270)])
def test_a_flat_circle_counts_from_the_x_axis(sense, i, anomaly):
    found = to_elements(1, np.array([0.0, 1, 0]), np.array([-sense, 0.0, 0]))
    assert (found.e, found.i, found.node, found.argperi, found.true_anomaly) == (0, i, 0, 0, anomaly)


@repeatable
@given(st.floats(-720, 720), scales)
def test_portable_functions_against_the_platforms(degrees, x):
    radians = math.radians(degrees)
    assert cos_sin(degrees) == pytest.approx((math.cos(radians), math.sin(radians)), rel=0, abs=2e-15)
    assert cube_root(x) == pytest.approx(np.cbrt(x), rel=1e-15, abs=0)
