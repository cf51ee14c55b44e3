"""The first post-Newtonian (1PN) term about one dominant mass M, in harmonic coordinates.

It is the field of M on a test body, so M feels no reaction. That is valid while M outweighs every other body by
`DOMINANCE` and speeds stay well below that of light.
"""

import numpy as np

from ..kernel import Array, store
from ..state import State
from ..vectors import dot
from .gravity import softened_distance

DOMINANCE = 100


def central_field(state: State, position: Array) -> tuple[Array, Array]:
    """GM / (c² r³) and GM/r: the part of the term that does not depend on velocity."""
    distance, inverse_cube = softened_distance(state, position - state.position[:, :1])
    return state.gm[0] / state.light_speed**2 * inverse_cube, state.gm[0] * inverse_cube * distance**2


def post_newtonian(strength: Array, gm_over_r: Array, r: Array, v: Array) -> Array:
    """a = GM / (c² r³) · [(4GM/r − v²) r + 4 (r·v) v], with r and v relative to M."""
    return strength * (4 * gm_over_r - dot(v, v)) * r + 4 * strength * dot(r, v) * v


def find_central_field(state: State) -> None:
    strength, gm_over_r = central_field(state, state.position[:, 1:])
    store((state.central_strength[1:], strength), (state.central_depth[1:], gm_over_r))


def set_relativity(state: State) -> None:
    r, v = (vectors[:, 1:] - vectors[:, :1] for vectors in (state.position, state.trial_velocity))
    state.extra_acceleration[:, 0] = 0.0
    state.extra_acceleration[:, 1:] = post_newtonian(state.central_strength[1:], state.central_depth[1:], r, v)


def energy_correction(gm_over_r: Array, speed2: Array, light_speed: Array) -> Array:
    """The 1PN energy per unit mass."""
    return (3 / 8 * speed2**2 + 3 / 2 * gm_over_r * speed2 + gm_over_r**2 / 2) / light_speed**2


def exact_integral(gm_over_r: Array, speed2: Array, light_speed: Array) -> Array:
    """What the 1PN equation of motion conserves exactly. It tends to v²/2 − GM/r as c grows."""
    growth = np.expm1(6 * gm_over_r / light_speed**2)
    return (1 + growth) * (speed2 / 2 + 2 / 3 * gm_over_r) - 5 / 18 * light_speed**2 * growth
