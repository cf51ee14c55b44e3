"""Functions built from + − × ÷ and √ alone.

A platform's own sine and cube root round differently from another's. These give the same bits everywhere, so that a
setup made from orbital elements does too.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from .kernel import Array

# The coefficients of C and S, last first. Ten are enough for |z| ≤ 1.
SERIES = [(1 / math.factorial(2 * k + 2), 1 / math.factorial(2 * k + 3)) for k in reversed(range(10))]


def stumpff(z: Array) -> tuple[Array, Array]:
    """C = (1 − cos √z)/z and S = (√z − sin √z)/z^(3/2). For z < 0 the functions are hyperbolic."""
    quarterings = np.maximum(0, (np.frexp(z)[1] + 1) // 2)
    z = np.ldexp(z, -2 * quarterings)
    c = s = 0.0 * z
    for of_c, of_s in SERIES:
        c, s = of_c - z * c, of_s - z * s
    for done in range(int(quarterings.max(initial=0))):  # each round doubles the angle
        due, sinc = done < quarterings, 1 - z * s
        c, s = np.where(due, sinc * sinc / 2, c), np.where(due, (c + (1 - z * c) * s) / 4, s)
        z = np.where(due, 4 * z, z)
    return c, s


def cos_sin(degrees: ArrayLike) -> tuple[Array, Array]:
    """Exact at every multiple of 90°."""
    degrees = np.asarray(degrees, dtype=float)
    quarters = np.rint(degrees / 90)
    x = (degrees - 90 * quarters) * (math.pi / 180)
    c, s = stumpff(x * x)
    cos, sin, turn = 1 - x * x * c, x - x * x * x * s, (quarters % 4).astype(np.intp)
    return turn.choose([cos, -sin, -cos, sin]), turn.choose([sin, cos, -sin, -cos])


def cube_root(x: ArrayLike) -> Array:
    """For x ≥ 0."""
    x = np.asarray(x, dtype=float)
    root = np.ldexp(1.0, np.frexp(x)[1] // 3)
    for _ in range(8):
        root = root + (x / (root * root) - root) / 3
    return np.where(x > 0, root, 0.0)


def rounded(x: float) -> float:
    """To two digits, so that a setting derived from the bodies does not depend on their last bits."""
    return float(f"{x:.1e}")
