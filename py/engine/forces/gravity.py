"""Newton's gravity between all pairs, with Plummer softening ε:  a_i = Σ G m_j r_ij / (d² + ε²)^(3/2)."""

import numpy as np

from ..kernel import Array, Pick, mutual_sum, routine, when
from ..state import State
from ..vectors import dot

ENCOUNTER = 0.1  # of the longest step so far


def separation(state: State, i: Pick, j: Pick) -> Array:
    return state.position[j] - state.position[i]


def fine_separation(state: State, i: Pick, j: Pick) -> Array:
    """With the carries, which hold most of the digits when two bodies nearly touch."""
    return separation(state, i, j) + (state.position_carry[j] - state.position_carry[i])


def softened_distance(state: State, r: Array) -> tuple[Array, Array]:
    """d and 1/d³."""
    distance2 = dot(r, r) + state.softening2
    distance = np.sqrt(distance2)
    return distance, np.reciprocal(distance2 * distance)


def pair_gm(state: State, i: Pick, j: Pick) -> Array:
    """G times the masses that draw the pair together. Nothing draws a pinned body."""
    return state.gm[j] * state.mobile[i] + state.gm[i] * state.mobile[j]


def pulls(state: State, r: Array, i: Pick, j: Pick) -> tuple[Array, Array]:
    _, inverse_cube = softened_distance(state, r)
    return state.gm[j] * inverse_cube * r, -(state.gm[i] * inverse_cube * r)


def accelerate(state: State) -> None:
    # The carries cost a third more. Among many bodies, they count only once an encounter has shortened the step.
    fine = state.adaptive & ((state.crowded == 0) | (state.next_step < ENCOUNTER * state.longest_step))
    for _ in when(~fine):
        accelerate_plainly(state)
    for _ in when(fine):
        accelerate_finely(state)


@routine
def accelerate_by_call(state: State) -> None:
    """For the methods that need not be as fast as can be."""
    accelerate(state)


def accelerate_plainly(state: State) -> None:
    mutual_sum(state.acceleration, lambda i, j: pulls(state, separation(state, i, j), i, j), state.massive)
    _hold_pinned(state)


def accelerate_finely(state: State) -> None:
    mutual_sum(state.acceleration, lambda i, j: pulls(state, fine_separation(state, i, j), i, j), state.massive)
    _hold_pinned(state)


def _hold_pinned(state: State) -> None:
    for _ in when(state.has_pins):
        state.acceleration *= state.mobile


def find_potential(state: State) -> None:
    """Set `potential` to each body's potential energy per unit mass."""

    def wells(i: Pick, j: Pick) -> tuple[Array, Array]:
        distance, _ = softened_distance(state, fine_separation(state, i, j))
        depth = -1.0 / distance
        return state.gm[j] * depth, state.gm[i] * depth

    mutual_sum(state.potential, wells, state.massive)
