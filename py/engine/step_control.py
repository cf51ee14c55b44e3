"""Chooses the length of the next step, and notices when there cannot be one.

fixed      the step as given
dynamical  η times the shortest dynamical time τ = √(d³/GM) of any pair. Simple, but the energy drifts
symmetric  η/ρ, where ρ follows Q = √Σ 1/τ² in a way that is the same forwards and backwards in time, so that the
           energy does not drift (Hairer & Söderlind, SIAM J. Sci. Comput. 26, 1838, 2005)

Light bodies can pass each other in much less than τ. With `flybys`, the adaptive rules count the time d/v as well.
"""

from typing import NamedTuple

import numpy as np

from .contact import stop_short_of_contact
from .forces.gravity import fine_separation, pair_gm, softened_distance
from .kernel import Array, Pick, over_pairs, routine, when
from .state import Halt, State
from .vectors import dot

UNRESOLVED = 0.5  # a step that crosses this much of a separation, or of a dynamical time, cannot be trusted
CALM = 0.3  # in this part of the shortest time scale, no pair can come much closer
COLLAPSE = 1e-12  # an adaptive step that has shrunk by this factor is heading for d = 0


class Survey(NamedTuple):
    """Sums and extremes over all pairs."""

    q2: Array
    q2_rate: Array  # dQ²/dt
    falling: Array  # the largest 1/τ²
    passing: Array  # the largest v²/d²
    crowding: Array  # the largest (R₁ + R₂)/d
    speed2: Array


def survey(state: State) -> Survey:
    def terms(i: Pick, j: Pick) -> Survey:
        r, v = fine_separation(state, i, j), state.velocity[j] - state.velocity[i]
        a = state.acceleration[j] - state.acceleration[i]
        distance, inverse_cube = softened_distance(state, r)
        inverse_square = distance * inverse_cube
        speed2 = dot(v, v)
        w, passing = pair_gm(state, i, j) * inverse_cube, speed2 * inverse_square
        u = state.flybys / 4 * passing
        rate = (state.flybys / 2 * dot(v, a) - (3 * w + 2 * u) * dot(r, v)) * inverse_square
        sizes = state.radius[i] + state.radius[j]
        return Survey(w + u, rate, w, passing, sizes * distance * inverse_square, speed2)

    q2, q2_rate, *largest = over_pairs(terms, state.massive, state.bodies, np.add, np.add, *[np.fmax] * 4)
    return Survey(q2, q2_rate, *(np.maximum(value, 0.0) for value in largest))


def squared_rate(state: State, i: Pick, j: Pick) -> Array:
    """The larger of 1/τ² and v²/d²."""
    r, v = fine_separation(state, i, j), state.velocity[j] - state.velocity[i]
    distance2 = dot(r, r) + state.softening2
    return np.maximum(pair_gm(state, i, j) / np.sqrt(distance2), dot(v, v)) / distance2


def plan_step(state: State) -> None:
    """Set `next_step`, or `halt`. A fixed step looks at the pairs only as often as they could have changed."""
    for _ in when(state.adaptive | ~(state.calm_time > state.step)):
        _plan_from_pairs(state)


@routine
def _plan_from_pairs(state: State) -> None:
    pairs = survey(state)
    state.next_step = state.step
    for _ in when(state.adaptive & ~state.symmetric):
        state.next_step = _dynamical_step(state, pairs)
    for _ in when(state.symmetric):
        state.next_step = _symmetric_step(state, pairs)

    fastest = np.sqrt(np.maximum(pairs.falling, pairs.passing))
    softened = state.has_radii & (state.softening2 > 0)  # then the survey overstates every gap
    crowding = np.where(softened, 1.0, pairs.crowding)
    state.calm_time = CALM * (1 - crowding) / fastest
    crossed = state.next_step * fastest
    for _ in when(state.has_radii & (crowding + crossed + crossed**2 > 0.9)):
        stop_short_of_contact(state)
    state.resolution = state.next_step * fastest
    _check(state, pairs)


def _dynamical_step(state: State, pairs: Survey) -> Array:
    return np.minimum(state.step, state.eta / np.sqrt(np.maximum(pairs.falling, state.flybys * pairs.passing)))


def _symmetric_step(state: State, pairs: Survey) -> Array:
    q2 = pairs.q2 + (state.eta / state.step) ** 2  # the longest step enters smoothly, which keeps the symmetry
    q = np.sqrt(q2)
    half_change = state.direction * state.eta * pairs.q2_rate / (4 * q2)  # η/2 · d ln Q/dt
    density = state.step_density + half_change  # closes the last step
    density = np.where((density > q / 2) & (density < 2 * q), density, q)
    state.step_density = np.maximum(density + half_change, q / 4)  # opens the next
    return state.eta / state.step_density


def _check(state: State, pairs: Survey) -> None:
    troubles = {
        Halt.COLLISION_OF_POINTS: state.adaptive & (state.next_step < COLLAPSE * state.longest_step),
        Halt.FASTER_THAN_LIGHT: (state.relativity | state.radiation) & (pairs.speed2 >= state.light_speed**2),
        Halt.NOT_FINITE: ~(abs(pairs.q2) + abs(pairs.q2_rate) < np.inf),
    }
    for halt, found in troubles.items():
        state.halt = np.where(found & (state.halt != Halt.CONTACT), halt, state.halt)
