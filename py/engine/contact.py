"""Finds bodies that touch, and shortens the step so that none can pass through another.

Bodies touch at d ≤ R₁ + R₂. One of radius 0 touches nothing, and nor do two without mass touch each other.
"""

import numpy as np

from .forces.gravity import fine_separation, pair_gm
from .kernel import Array, Pick, mutual_sum, over_pairs, routine
from .state import Halt, State
from .vectors import dot

OVERLAP = 1e-3  # a step may carry a pair this part of R₁ + R₂ past first contact


def contact_distance(state: State, i: Pick, j: Pick) -> Array:
    return np.where((state.radius[i] > 0) & (state.radius[j] > 0), state.radius[i] + state.radius[j], 0.0)


def gap(state: State, i: Pick, j: Pick) -> Array:
    """From surface to surface; infinite for a pair that cannot touch."""
    r, size = fine_separation(state, i, j), contact_distance(state, i, j)
    return np.where(size > 0, np.sqrt(dot(r, r)) - size, np.inf)


def count_contacts(state: State) -> None:
    """Set `contacts` to the number of bodies that each one touches."""

    def touches(i: Pick, j: Pick) -> tuple[Array, Array]:
        touching = np.where(gap(state, i, j) <= 0, 1.0, 0.0)
        return touching, touching

    mutual_sum(state.contacts, touches, state.massive)


@routine
def stop_short_of_contact(state: State) -> None:
    def terms(i: Pick, j: Pick) -> tuple[Array, Array]:
        r, v = fine_separation(state, i, j), state.velocity[j] - state.velocity[i]
        size, clearance = contact_distance(state, i, j), gap(state, i, j)
        # Alone, the pair would touch at this speed, if its angular momentum lets it come that close.
        impact_speed2 = dot(v, v) + 2 * pair_gm(state, i, j) * clearance / (size * (size + clearance))
        sideways = v - dot(r, v) / dot(r, r) * r
        on_course = (size > 0) & (dot(r, r) * dot(sideways, sideways) <= size**2 * impact_speed2)
        return clearance, np.where(on_course, (clearance + OVERLAP * size) / np.sqrt(impact_speed2), np.inf)

    narrowest, soonest = over_pairs(terms, state.massive, state.bodies, np.fmin, np.fmin)
    state.halt = np.where(narrowest <= 0, Halt.CONTACT, state.halt)
    state.next_step = np.minimum(state.next_step, soonest)
