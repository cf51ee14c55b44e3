"""Moves each Jacobi body along its conic, in universal variables (Stiefel & Scheifele 1971; Danby 1992).

With β = 2μ/r − v² and the functions Gₙ(X) = Xⁿ cₙ(βX²), a drift of length t has  t = r X + (r·v) G₂ + (μ − βr) G₃.
Stumpff's cₙ are summed as series, so a drift may cover at most about two radians of an orbit.
"""

import math

import numpy as np

from ..kernel import Array, loop, routine, store
from ..state import State
from ..vectors import dot

TERMS = 10
MOST_ROUNDS = 12
SETTLED = 5e-6  # Halley's method cubes the error, so after a correction this small it is round-off


def _stumpff(n: int, z: Array) -> Array:
    """cₙ = Σ (−z)ᵏ/(2k + n)!. The even and the odd terms are summed apart, which the processor does side by side."""

    def every_other(first: int) -> Array:
        total = 1 / math.factorial(2 * (TERMS - 2 + first) + n) * z2
        for k in range(TERMS - 4 + first, first, -2):
            total = (total + 1 / math.factorial(2 * k + n)) * z2
        return total + 1 / math.factorial(2 * first + n)

    z2 = z * z
    return every_other(0) - z * every_other(1)


@routine
def drift_on_conics(state: State, t: Array) -> None:
    position, velocity, mu = state.jacobi_position[:, 1:], state.jacobi_velocity[:, 1:], state.inner_gm[1:]
    r, inverse_r, radial, beta, anomaly, correction, g2, g3 = (row[1:] for row in state.conic)

    def first_guess() -> None:
        """The series of X in t, to third order."""
        distance, speed2, r_dot_v = np.sqrt(dot(position, position)), dot(velocity, velocity), dot(position, velocity)
        inverse = 1 / distance
        u, w = t * inverse, r_dot_v * inverse
        guess = u * (1 - u * (0.5 * w - u * (0.5 * w * w - (speed2 - mu * inverse) * (1 / 6))))
        store(
            *((r, distance), (inverse_r, inverse), (radial, r_dot_v), (beta, 2 * mu * inverse - speed2)),
            *((anomaly, 0.0), (correction, guess)),
        )

    def improve() -> None:
        x, zeta = anomaly + correction, mu - beta * r
        z = beta * (x * x)
        second, third = x * x * _stumpff(2, z), x * x * x * _stumpff(3, z)
        first = x - beta * third
        miss = r * x + radial * second + zeta * third - t
        slope, bend = r + radial * first + zeta * second, radial * (1 - beta * second) + zeta * first
        store((anomaly, x), (correction, miss * slope / (0.5 * miss * bend - slope * slope)), (g2, second), (g3, third))

    def settled() -> np.bool_:
        return np.fmax.reduce(abs(correction) - SETTLED * abs(anomaly), initial=0.0) <= 0

    first_guess()
    improve()
    for _ in loop(MOST_ROUNDS, until=settled):
        improve()

    # The last correction enters by Taylor's series, since dGₙ/dX = Gₙ₋₁. Then come Gauss's f and g.
    g0, g1, half = 1 - beta * g2, anomaly - beta * g3, 0.5 * correction
    first = g1 + correction * (g0 - half * beta * g1)
    second, third = g2 + correction * (g1 + half * g0), g3 + correction * (g2 + half * g1)
    pull = mu / (r + radial * first + (mu - beta * r) * second)
    store(
        (position, position + ((t - mu * third) * velocity - mu * inverse_r * second * position)),
        (velocity, velocity - (pull * inverse_r * first * position + pull * second * velocity)),
    )
    state.jacobi_position[:, 0] += t * state.jacobi_velocity[:, 0]
