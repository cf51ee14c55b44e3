"""Which bodies are moons, and of what."""

import numpy as np
from numpy.typing import NDArray

from .state import State
from .vectors import dot

MOST_HOSTS = 48
MOON_MASS, MOON_DISTANCE = 0.2, 0.25  # the most, as parts of its host's mass and of its host's own orbit


def find_hosts(state: State) -> NDArray[np.intp]:
    """For a moon its planet, and for every other body 0, the heaviest."""
    count, places = min(state.massive, MOST_HOSTS), np.arange(state.bodies)
    if count < 2:
        return np.zeros_like(places)
    r = state.position[:, None, :] - state.position[:, :count, None]
    distance = np.sqrt(dot(r, r) + state.softening2)
    with np.errstate(divide="ignore", invalid="ignore"):
        hosts = np.where(places[:count, None] < places, state.gm[:count, None] / distance**3, -1.0).argmax(axis=0)
    v, separation = state.velocity - state.velocity[:, hosts], distance[hosts, places]
    is_moon = (state.mass < MOON_MASS * state.mass[hosts]) & (separation < MOON_DISTANCE * separation[hosts])
    return np.where(is_moon & (dot(v, v) * separation < 2 * (state.gm + state.gm[hosts])), hosts, 0)
