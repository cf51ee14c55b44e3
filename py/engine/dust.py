"""Dust: massless grains that take one Verlet step for every few steps of the bodies, and are absorbed by them."""

import numpy as np

from .forces.gravity import softened_distance
from .forces.relativity import central_field, post_newtonian
from .kernel import Array, Mask, Pick, only_where, over_sources, routine, store, when
from .state import State
from .vectors import dot

STEPS_PER_RADIAN = 100  # of the fastest grain's orbit


@routine
def move_dust(state: State) -> None:
    """Bring the dust up to the time of the bodies."""
    span = state.dust_lag
    for _ in when(span == 0):  # at the start or after an edit: the bodies have swept up nothing on their way here
        state.position_at_dust_step = state.position
    _open_step(state, span)
    for _ in when(~state.relativity):
        _close_step(state, span, relativity=False)
    for _ in when(state.relativity):
        _close_step(state, span, relativity=True)
    _remove_absorbed(state)
    state.position_at_dust_step = state.position
    state.dust_lag = 0.0
    count_down(state)


def count_down(state: State) -> None:
    """How many more steps the dust can wait, were they all as long as the next. Adaptive steps change the answer."""
    longest = np.minimum(state.dust_time_scale / STEPS_PER_RADIAN, state.dust_longest_step)
    room = longest * (1 + 1e-9) - abs(state.dust_lag)  # 14 steps of h must fit into 14 × h
    state.dust_countdown = np.floor(room / state.next_step)


def _open_step(state: State, span: Array) -> None:
    """Half a kick and the drift."""
    velocity = state.dust_velocity + span / 2 * state.dust_acceleration
    store((state.dust_velocity, velocity), (state.dust_position, state.dust_position + span * velocity))


def _close_step(state: State, span: Array, relativity: bool) -> None:
    """The other half kick. A grain that hit a body is marked by an infinite pull, like one exactly at a point mass."""
    position, velocity = state.dust_position, state.dust_velocity

    def field(grain: Pick, body: Pick) -> tuple[Array, Array, Array]:
        r = state.position[body] - position[grain]
        _, inverse_cube = softened_distance(state, r)
        pull = state.gm[body] * inverse_cube
        return pull * r, pull, inverse_cube

    acceleration, strongest, closeness = over_sources(field, state.grains, state.massive, np.add, np.fmax, np.fmax)
    if relativity:
        r, v = position - state.position[:, :1], velocity - state.velocity[:, :1]
        acceleration = acceleration + post_newtonian(*central_field(state, position), r, v)
    mark = only_where(_may_have_hit(state, span, closeness), lambda: _mark_hits(state, span))
    store(
        (state.dust_velocity, velocity + span / 2 * acceleration),
        (state.dust_acceleration, acceleration),
        (state.dust_strongest_pull, strongest + mark),
    )


def _may_have_hit(state: State, span: Array, closeness: Array) -> Mask:
    """A cheap test that clears nearly every grain. `closeness` is 1/d³ for the nearest body.

    After a hit, d is at most the radius plus the two distances moved, and (a + b + c)² ≤ 3(a² + b² + c²).
    """
    moved = state.position - state.position_at_dust_step
    reach2 = np.fmax.reduce(np.where(state.radius > 0, state.radius**2 + dot(moved, moved), -np.inf), initial=-np.inf)
    within2 = 3 * (reach2 + state.softening2) + 3 * span**2 * dot(state.dust_velocity, state.dust_velocity)
    return within2 * (within2 * closeness) ** 2 >= 1


def _mark_hits(state: State, span: Array) -> Array:
    """Infinity for a grain whose straight path, as seen from a body, came within that body's radius. Else 0."""

    def hits(grain: Pick, body: Pick) -> tuple[Array]:
        end = state.dust_position[grain] - state.position[body]
        path = span * state.dust_velocity[grain] - (state.position[body] - state.position_at_dust_step[body])
        back = dot(end, path) / dot(path, path)  # the part of the path that lies after the closest approach
        closest = end - np.where(back > 0, np.minimum(back, 1.0), 0.0) * path
        radius = state.radius[body]
        return (np.where((radius > 0) & (dot(closest, closest) <= radius**2), np.inf, 0.0),)

    return over_sources(hits, state.grains, state.massive, np.add)[0]


def _remove_absorbed(state: State) -> None:
    """The grains that are left set the time scale."""
    _find_time_scale(state)
    for _ in when(state.dust_time_scale == 0):
        fields = state.dust_position, state.dust_velocity, state.dust_strongest_pull
        store(*[(field, np.where(state.dust_strongest_pull == np.inf, np.nan, field)) for field in fields])
        _find_time_scale(state)


def _find_time_scale(state: State) -> None:
    strongest = np.fmax.reduce(state.dust_strongest_pull, initial=0.0)  # fmax passes over NaN
    state.dust_time_scale = 1 / np.sqrt(strongest)
