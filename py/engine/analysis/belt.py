"""The dust as a belt of asteroids about the heaviest body."""

import numpy as np

from ..kernel import Array
from ..state import State
from ..vectors import cross, dot, in_space

# JPL calls an asteroid a Trojan of Jupiter, which is at 5.2 au, if 4.6 au < a < 5.5 au and e < 0.3.
TROJAN_BAND, TROJAN_E = (4.6 / 5.2, 5.5 / 5.2), 0.3


def semi_major_axes(state: State) -> Array:
    """Of the grains that are left; negative for those that are unbound."""
    return _semi_major_axis(state.gm[0], *_grains(state)) if state.massive else np.zeros(0)


def trojan_counts(state: State, planet: int) -> tuple[int, int]:
    """How many grains share the orbit of the body at that place in the state: ahead of it, and behind."""
    if not (state.massive and planet):
        return 0, 0
    gm, (r, v) = state.gm[0], _grains(state)
    place, motion = (in_space(vectors[:, [planet]] - vectors[:, :1]) for vectors in (state.position, state.velocity))
    a, spin, axis = _semi_major_axis(gm, r, v), cross(r, v), cross(place, motion)
    inner, outer = np.array(TROJAN_BAND) * _semi_major_axis(gm + state.gm[planet], place, motion)
    trojan = (inner < a) & (a < outer) & (dot(spin, spin) > gm * a * (1 - TROJAN_E**2)) & (dot(spin, axis) > 0)
    ahead = dot(axis, cross(place, r)) > 0
    return int(np.count_nonzero(trojan & ahead)), int(np.count_nonzero(trojan & ~ahead))


def _grains(state: State) -> tuple[Array, Array]:
    left = np.isfinite(state.dust_position[0])
    r, v = state.dust_position[:, left] - state.position[:, :1], state.dust_velocity[:, left] - state.velocity[:, :1]
    return in_space(r), in_space(v)


def _semi_major_axis(gm: Array, r: Array, v: Array) -> Array:
    with np.errstate(divide="ignore"):
        return 1 / (2 / np.sqrt(dot(r, r)) - dot(v, v) / gm)
