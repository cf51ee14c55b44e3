"""The first post-Newtonian (1PN) term about one dominant mass M, in harmonic coordinates.

It is the field of M on a test body, so M feels no reaction. That is valid while M outweighs every other body by
`DOMINANCE` and speeds stay well below that of light.
"""

import numpy as np

from ..kernel import Array
from ..state import State
from ..vectors import dot
from .gravity import softened_distance

DOMINANCE = 100


def post_newtonian(state: State, position: Array, velocity: Array, central_velocity: Array) -> Array:
    """a = GM / (c² r³) · [(4GM/r − v²) r + 4 (r·v) v], with r and v relative to M."""
    gm, r, v = state.gm[0], position - state.position[:, :1], velocity - central_velocity
    distance, inverse_cube = softened_distance(state, r)
    gm_over_r = gm * inverse_cube * distance**2
    return gm / state.light_speed**2 * inverse_cube * ((4 * gm_over_r - dot(v, v)) * r + 4 * dot(r, v) * v)


def add_relativity(state: State) -> None:
    velocity = state.trial_velocity
    state.extra_acceleration[:, 1:] += post_newtonian(state, state.position[:, 1:], velocity[:, 1:], velocity[:, :1])


def energy_correction(gm_over_r: Array, speed2: Array, light_speed: Array) -> Array:
    """The 1PN energy per unit mass."""
    return (3 / 8 * speed2**2 + 3 / 2 * gm_over_r * speed2 + gm_over_r**2 / 2) / light_speed**2


def exact_integral(gm_over_r: Array, speed2: Array, light_speed: Array) -> Array:
    """What the 1PN equation of motion conserves exactly. It tends to v²/2 − GM/r as c grows."""
    growth = np.expm1(6 * gm_over_r / light_speed**2)
    return (1 + growth) * (speed2 / 2 + 2 / 3 * gm_over_r) - 5 / 18 * light_speed**2 * growth
