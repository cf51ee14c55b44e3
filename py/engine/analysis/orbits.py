"""Finds what a body orbits, and on which conic."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..elements import Elements, to_elements
from ..kernel import Array
from ..state import State
from ..vectors import dot, in_space, weighted_mean

COMPANION = 0.01  # a body with this share of another's mass moves it noticeably


class Orbit(NamedTuple):
    around: tuple[str, ...]  # the barycentre of these bodies
    bound: bool
    distance: float
    speed: float
    elements: Elements


def strongest_tide(state: State, body: int, among: int) -> int:
    """Which of the `among` heaviest bodies has the largest GM/d³ at `body`. For the Moon that is the Earth."""
    r = state.position[:, :among] - state.position[:, body, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        tide = state.gm[:among] / (dot(r, r) + state.softening2) ** 1.5
    tide[body : body + 1] = -1.0
    return int(np.argmax(tide))


def orbit_of(state: State, body: int) -> Orbit | None:
    """About its host if it is bound to that, else about all the rest. None if it outweighs all the rest by far."""
    others = np.delete(np.arange(state.massive), np.s_[body : body + 1])
    if not state.mobile[body] or not len(others):
        return None
    if state.mass[others].sum() < COMPANION * state.mass[body] and state.mobile[others].all():
        return None
    orbit = orbit_about(state, body, _hosts(state, body, others))
    return orbit if orbit.bound else orbit_about(state, body, others)


def _hosts(state: State, body: int, others: NDArray[np.intp]) -> NDArray[np.intp]:
    """The strongest tide's source, with the companions that lie much nearer to it than `body` does."""
    weighty = (state.mass[: state.massive] >= COMPANION * state.mass[body]) | (state.mobile[: state.massive] == 0)
    among = min(body, state.massive) or max(2, int(np.flatnonzero(weighty)[-1]) + 1)
    host = strongest_tide(state, body, among)
    r = state.position - state.position[:, host, None]
    distance2 = dot(r, r)
    return others[(4 * distance2[others] <= distance2[body]) & (state.mass[others] >= COMPANION * state.mass[host])]


def orbit_about(state: State, body: int, hosts: NDArray[np.intp]) -> Orbit:
    def relative(vectors: Array) -> Array:
        return in_space(vectors[:, body] - weighted_mean(state.mass[hosts], vectors[:, hosts])[:, 0])

    r, v = relative(state.position), relative(state.velocity)
    host_gm = state.gm[hosts].sum()
    gm = host_gm + (state.gm[body] if state.mobile[hosts].all() else 0.0)
    offsets = state.position[:, hosts] - state.position[:, body, None]
    depth = (state.gm[hosts] / np.sqrt(dot(offsets, offsets) + state.softening2)).sum()
    notable = hosts[state.mass[hosts] >= COMPANION * state.mass[hosts].max()]
    return Orbit(
        around=tuple(state.name(host) for host in notable[np.argsort(state.body_id[notable])]),
        bound=bool(dot(v, v) / 2 < depth * gm / host_gm),
        distance=float(np.sqrt(dot(r, r))),
        speed=float(np.sqrt(dot(v, v))),
        elements=Elements._make(map(np.float64, to_elements(gm, r, v))),
    )
