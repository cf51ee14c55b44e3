"""Orbital elements to state vectors and back, for ellipses, parabolas and hyperbolas.

Angles are in degrees. They refer to the x-y plane, and the node is counted from the x axis. Vectors have the shape
(3, ...), and every function takes many orbits at once.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .kernel import Array
from .portable import cos_sin, cube_root, stumpff
from .vectors import cross, dot

DEGENERATE = 1e-12  # below this e an orbit has no pericentre, and below this sin i no node


class Elements(NamedTuple):
    """A straight fall has no plane, so its angles are NaN."""

    a: Array  # negative for a hyperbola
    q: Array  # the distance at pericentre
    e: Array
    i: Array
    node: Array
    argperi: Array
    true_anomaly: Array
    period: Array  # infinite unless bound


def to_elements(gm: ArrayLike, r: Array, v: Array) -> Elements:
    """`gm` is G(M + m)."""
    gm, distance, spin = np.asarray(gm), np.sqrt(dot(r, r)), cross(r, v)
    with np.errstate(divide="ignore", invalid="ignore"):
        towards_pericentre = cross(v, spin) / gm - r / distance
        e, a = np.sqrt(dot(towards_pericentre, towards_pericentre)), 1 / (2 / distance - dot(v, v) / gm)
        normal = spin / np.where(dot(spin, spin) > 0, np.sqrt(dot(spin, spin)), np.nan)
        period = np.where(a > 0, 2 * math.pi * np.sqrt(a**3 / gm), np.inf)
        q = dot(spin, spin) / (gm * (1 + e))

    def angle(start: Array, end: Array) -> Array:
        return _in_one_turn(np.arctan2(dot(normal, cross(start, end)), dot(start, end)))

    sin_i = np.hypot(normal[0], normal[1])
    node = np.where(sin_i < DEGENERATE, 0.0, np.arctan2(normal[0], -normal[1]))
    towards_node = np.array([np.cos(node), np.sin(node), np.zeros_like(node)])
    apse = np.where(e < DEGENERATE, towards_node, towards_pericentre)
    i = np.degrees(np.arctan2(sin_i, normal[2]))
    return Elements(a, q, e, i, _in_one_turn(node), angle(towards_node, apse), angle(apse, r), period)


def _in_one_turn(radians: Array) -> Array:
    return np.degrees(radians) % 360 % 360  # the first can round up to 360


def to_state(
    gm: ArrayLike,
    q: ArrayLike,
    e: ArrayLike,
    i: ArrayLike,
    node: ArrayLike,
    argperi: ArrayLike,
    true_anomaly: ArrayLike,
) -> tuple[Array, Array]:
    """Position and velocity at a true anomaly."""
    gm, q, e, i, node, argperi, true_anomaly = np.broadcast_arrays(gm, q, e, i, node, argperi, true_anomaly)
    cos, sin = cos_sin(true_anomaly)
    p = q * (1 + e)
    r, speed = p / (1 + e * cos), np.sqrt(gm / p)
    x, y = plane_axes(i, node, argperi)
    return r * (cos * x + sin * y), speed * ((e + cos) * y - sin * x)


def to_state_after(
    gm: ArrayLike, q: ArrayLike, e: ArrayLike, i: ArrayLike, node: ArrayLike, argperi: ArrayLike, time: ArrayLike
) -> tuple[Array, Array]:
    """Position and velocity a `time` after pericentre. Universal variables keep this accurate near e = 1."""
    axes = np.broadcast(gm, q, e, i, node, argperi, time).ndim
    # Not as far as `time`, because many times often share one orbit.
    gm, q, e, i, node, argperi = (np.array(x, ndmin=axes) for x in np.broadcast_arrays(gm, q, e, i, node, argperi))
    speed = np.sqrt(gm / q)
    chi = _solve_kepler(e, np.asarray(time) * speed / q)  # in units where q = gm = 1
    z = (1 - e) * chi * chi
    c, s = stumpff(z)
    r, across, (x, y) = 1 + e * chi * chi * c, np.sqrt(1 + e), plane_axes(i, node, argperi)
    position = (1 - chi * chi * c) * x + across * chi * (1 - z * s) * y
    velocity = (across * (1 - z * c) * y - chi * (1 - z * s) * x) / r
    return q * position, speed * velocity


def time_after_pericentre(gm: ArrayLike, a: ArrayLike, mean_anomaly: ArrayLike) -> Array:
    size = np.abs(np.asarray(a))
    return np.asarray(mean_anomaly) * (math.pi / 180) * size * np.sqrt(size / np.asarray(gm))


def plane_axes(i: ArrayLike, node: ArrayLike, argperi: ArrayLike) -> tuple[Array, Array]:
    """Unit vectors towards pericentre and a quarter turn on: the first two columns of Rz(node) Rx(i) Rz(argperi)."""
    (cos_i, sin_i), (cos_n, sin_n), (cos_w, sin_w) = cos_sin(i), cos_sin(node), cos_sin(argperi)
    line, across = np.array([cos_n, sin_n, 0 * cos_n]), np.array([-sin_n * cos_i, cos_n * cos_i, sin_i])
    return cos_w * line + sin_w * across, cos_w * across - sin_w * line


def _solve_kepler(e: Array, time: Array) -> Array:
    """Solve time = χ + e χ³ S((1 − e) χ²). The curve is convex, so Newton's method converges from above."""
    root = np.sqrt(abs(1 - e))
    with np.errstate(divide="ignore", invalid="ignore"):
        period = 2 * math.pi / (root * root * root)
        time = np.where(e < 1, time - period * np.rint(time / period), time)
        span = abs(time)
        widest = np.where(e < 1, math.pi, np.maximum(2.2, 0.7 * np.frexp(4 * span * root * root * root + 1)[1]))
        chi = np.minimum(np.minimum(span, widest / root), cube_root(10 * span / np.maximum(e, 1e-30)))
    for _ in range(50):
        c, s = stumpff((1 - e) * chi * chi)
        change = (chi + e * chi * chi * chi * s - span) / (1 + e * chi * chi * c)
        chi = chi - change
        if np.all(abs(change) <= 1e-12 * chi):  # the error is now the square of that
            break
    return np.copysign(chi, time)
