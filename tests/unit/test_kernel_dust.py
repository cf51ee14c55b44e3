"""Bodies absorb exactly the grains whose paths meet them, on both back ends."""

import numpy as np
import pytest

from perihel.engine.backends import BACKENDS, run
from perihel.engine.dust import move_dust
from perihel.engine.state import State

pytestmark = pytest.mark.parametrize("backend", BACKENDS)

LIGHT = 1e-30  # a mass that bends no path


def dusty(bodies, radius, grains, velocity=0.0, gm=LIGHT):
    """Positions and velocities have one row for each body or grain."""
    gm = np.broadcast_to(gm, len(bodies))
    state = State(dim=3, bodies=len(bodies), massive=np.count_nonzero(gm), grains=len(grains))
    state.position, state.radius, state.gm = np.transpose(bodies), radius, gm
    state.dust_position, state.dust_velocity = np.transpose(grains), np.transpose(velocity)
    state.next_step, state.dust_longest_step = 1e-3, 1.0
    return state


def absorbed_after(backend, state, span):
    state.dust_lag = span
    run(backend, move_dust, state)
    gone = np.isnan(state.dust_position)
    assert (gone == gone[0]).all()
    return gone[0].tolist()


def test_grains_that_start_inside_a_body_are_absorbed_at_once(backend):
    state = dusty([[5, 0, 0]], 1.0, [[5.5, 0, 0], [6, 0, 0], [6.001, 0, 0], [5, 0, 0]])
    assert absorbed_after(backend, state, 0.0) == [True, True, False, True]


def test_a_body_that_is_put_somewhere_sweeps_up_nothing_on_the_way(backend):
    state = dusty([[5, 0, 0]], 1.0, [[2, 0, 0]])
    state.position_at_dust_step = 0.0
    assert absorbed_after(backend, state, 0.0) == [False]


@pytest.mark.parametrize("span", [1.0, -1.0])
def test_fast_grains_do_not_tunnel(backend, span):
    starts = [[-50, 0.009, 0], [-50, 0.011, 0], [-100.02, 0, 0], [0.02, 0, 0]]
    state = dusty([[0, 0, 0]], 0.01, starts, [[100 * span, 0, 0]] * 4)
    assert absorbed_after(backend, state, 0.0) == [False] * 4
    assert absorbed_after(backend, state, span) == [True, False, False, False]


def test_a_fast_body_sweeps_up_grains_at_rest(backend):
    state = dusty([[-50, 0, 0]], 0.01, [[0, 0.009, 0], [0, 0.011, 0], [50.02, 0, 0]])
    absorbed_after(backend, state, 0.0)
    state.position[0] = 50.0
    assert absorbed_after(backend, state, 1.0) == [True, False, False]


def test_points_and_massless_bodies_absorb_nothing(backend):
    bodies = [[0, 0, 0], [0, 9, 0], [0, 3, 0]]
    state = dusty(bodies, [0, 1, 1], [[-1, 0, 0], [-1, 3, 0], [-1, 9, 0]], [[2, 0, 0]] * 3, gm=[LIGHT, LIGHT, 0])
    assert absorbed_after(backend, state, 0.0) == [False, False, True]
    assert absorbed_after(backend, state, 1.0) == [False, False, True]


@pytest.mark.parametrize("radius, doomed", [(0.0, [0, 0, 0]), (0.5, [0.1, 0, 0])])
@pytest.mark.parametrize("place", [0, 1, 8, 18])
def test_an_absorbed_grain_leaves_no_trace(backend, radius, doomed, place):
    grains = np.random.default_rng(1).uniform(2, 3, (18, 3))
    bodies = [[0, 0, 0], [-1, 0, 0], [0, -1, 0]]
    clean, state = (dusty(bodies, radius, g, gm=1.0) for g in (grains, np.insert(grains, place, doomed, axis=0)))
    for span in (0.0, 0.01, 0.01):
        absorbed_after(backend, clean, span)
        assert np.flatnonzero(absorbed_after(backend, state, span)).tolist() == [place]
        np.testing.assert_array_equal(np.delete(state.dust_position, place, axis=1), clean.dust_position)
        assert (state.dust_time_scale, state.dust_countdown) == (clean.dust_time_scale, clean.dust_countdown)


def test_the_closest_grain_sets_the_time_scale(backend):
    state = dusty([[0, 0, 0]], 0.0, [[9, 0, 0], [0, 4, 0], [0, 0, 5]], gm=16.0)
    absorbed_after(backend, state, 0.0)
    assert (state.dust_time_scale, state.dust_countdown) == (2.0, 20)


@pytest.mark.parametrize("grains, gm", [(np.zeros((0, 3)), 1.0), ([[0.5, 0, 0]], 1.0), ([[3, 0, 0]], 0.0)])
def test_with_no_grain_left_or_no_mass_the_dust_takes_its_longest_step(backend, grains, gm):
    state = dusty([[0, 0, 0]], 1.0, grains, gm=gm)
    for span in (0.0, 0.1):
        absorbed_after(backend, state, span)
        assert (state.dust_time_scale, state.dust_countdown) == (np.inf, 1000)


@pytest.mark.parametrize("softening", [0.0, 2.0])
@pytest.mark.parametrize("pace", [0.01, 0.3, 3.0])
def test_random_paths_against_points_sampled_along_them(backend, softening, pace):
    random = np.random.default_rng(2)
    bodies, grains = random.uniform(-2, 2, (5, 3)), random.uniform(-2, 2, (501, 3))
    moves, velocity = random.normal(0, pace, (5, 3)), random.normal(0, pace, (501, 3))
    radius = random.uniform(0.4, 0.9, 5)
    state = dusty(bodies, radius, grains, velocity)
    state.softening2 = softening**2
    absorbed_after(backend, state, 0.0)
    state.position += moves.T
    gone = np.array(absorbed_after(backend, state, 1.0))

    paths = [(grains + t * velocity)[:, None] - (bodies + t * moves) for t in np.linspace(0, 1, 401)]
    clearance = (np.linalg.norm(paths, axis=-1) - radius).min(axis=(0, 2))
    assert np.count_nonzero(clearance < 0) > 10
    assert gone[clearance < 0].all()
    assert not gone[clearance > 2e-3].any()  # the samples can miss a graze
