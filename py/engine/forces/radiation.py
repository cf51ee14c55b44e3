"""The loss of energy to gravitational waves, for the two heaviest bodies.

Both models keep momentum. Neither is quantitative in the last few orbits before a merger.
"""

import numpy as np

from ..kernel import Array, when
from ..state import State
from ..vectors import dot
from .gravity import softened_distance

MODELS = ("2.5pn", "peters")


def reaction(n: Array, v: Array, gm_over_d: Array) -> Array:
    """The 2.5PN term (Damour & Deruelle 1981), for any eccentricity. `n` is the unit separation."""
    speed2 = dot(v, v)
    return 8 / 5 * ((3 * speed2 + 17 / 3 * gm_over_d) * dot(n, v) * n - (speed2 + 3 * gm_over_d) * v)


def drag(v: Array, gm_over_d: Array) -> Array:
    """A drag that removes the power of a circular orbit (Peters 1964). It is wrong for any other."""
    speed2 = dot(v, v)
    return np.where(speed2 > 0, -32 / 5 * gm_over_d**2 / speed2, 0.0) * v


def add_radiation_reaction(state: State) -> None:
    first, second = state.gm[0], state.gm[1]
    r = state.position[:, 1] - state.position[:, 0]
    v = state.trial_velocity[:, 1] - state.trial_velocity[:, 0]
    distance, inverse_cube = softened_distance(state, r)
    total, c = first + second, state.light_speed
    reduced_mass = state.mass[0] * second / total
    strength = first * second * inverse_cube / ((c**2) ** 2 * c)  # ν G²M² / (c⁵ d³)

    def share(relative: Array) -> None:
        state.extra_acceleration[:, 0] -= second / total * strength * relative
        state.extra_acceleration[:, 1] += first / total * strength * relative
        state.radiation_power = reduced_mass * strength * dot(relative, v)

    for _ in when(~state.peters_drag):
        share(reaction(r / distance, v, total / distance))
    for _ in when(state.peters_drag):
        share(drag(v, total / distance))
