"""Jacobi coordinates: going outwards, each body is measured from the barycentre of those inside it.

The place of the central body holds the barycentre of all. Velocities and accelerations go through the same map.
"""

from ..kernel import Array, loop, place
from ..state import State


def to_jacobi(state: State, vectors: Array, jacobi: Array) -> None:
    moment = state.running_sum
    moment[...] = state.gm[0] * vectors[:, 0]
    for rank in loop(state.bodies + -1):
        body = place(state.outwards[rank + 1])
        vector = vectors[:, body] * 1.0  # a copy, since `jacobi` may be the same array
        jacobi[:, body] = vector - moment * state.inverse_inner_gm[rank]
        moment += state.gm[body] * vector
    jacobi[:, 0] = moment * state.inverse_inner_gm[state.bodies + -1]


def from_jacobi(state: State, jacobi: Array, vectors: Array) -> None:
    """Relative to the central body, which is all that the forces need. `running_sum` is left at the barycentre."""
    centre = state.running_sum
    centre[...] = vectors[:, 0] = 0.0
    for rank in loop(state.bodies + -1):
        body = place(state.outwards[rank + 1])
        vectors[:, body] = centre + jacobi[:, body]
        centre += state.gm[body] * state.inverse_inner_gm[rank + 1] * jacobi[:, body]


def to_inertial(state: State, jacobi: Array, vectors: Array) -> None:
    from_jacobi(state, jacobi, vectors)
    vectors += (jacobi[:, 0] - state.running_sum)[:, None]
