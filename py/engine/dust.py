"""Dust: massless grains that take one Verlet step for every few steps of the bodies, and are absorbed by them."""

import numpy as np

from .forces.gravity import softened_distance
from .forces.relativity import post_newtonian
from .kernel import Array, Pick, only_where, over_sources, store
from .state import State
from .vectors import dot

STEPS_PER_RADIAN = 100  # of the fastest grain's orbit


def move_dust(state: State) -> None:
    """Bring the dust up to the time of the bodies."""
    span = state.dust_lag
    halfway_velocity = state.dust_velocity + span / 2 * state.dust_acceleration
    store((state.dust_velocity, halfway_velocity), (state.dust_position, state.dust_position + span * halfway_velocity))
    position, velocity = state.dust_position, state.dust_velocity

    def field(grain: Pick, body: Pick) -> tuple[Array, Array, Array]:
        r = state.position[body] - position[grain]
        _, inverse_cube = softened_distance(state, r)
        pull = state.gm[body] * inverse_cube
        return pull * r, pull, inverse_cube

    acceleration, strongest, closeness = over_sources(field, state.grains, state.massive, np.add, np.fmax, np.fmax)
    acceleration = acceleration + only_where(
        state.relativity, lambda: post_newtonian(state, position, velocity, state.velocity[:, :1])
    )
    store(
        (state.dust_velocity, velocity + span / 2 * acceleration),
        (state.dust_acceleration, acceleration),
        (state.dust_strongest_pull, strongest),
        (state.dust_closeness, closeness),
    )
    state.position_at_dust_step = state.position
    state.dust_lag = 0.0
    _plan_dust_step(state)


def _plan_dust_step(state: State) -> None:
    strongest = np.fmax.reduce(state.dust_strongest_pull)
    state.dust_time_scale = np.where(strongest > 0, 1 / np.sqrt(strongest), np.inf)
    longest = np.minimum(state.dust_time_scale / STEPS_PER_RADIAN, state.dust_longest_step)
    state.dust_countdown = np.floor(longest / state.next_step * (1 + 1e-9))  # 14 × h over h must give 14
