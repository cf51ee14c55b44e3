"""Arithmetic on vectors whose components lie along the first axis."""

import math

import numpy as np

from .kernel import Array, store


def dot(a: Array, b: Array) -> Array:
    """Summed as (x + y) + z, so that a planar world gives the same bits as one with z = 0."""
    return (a * b).sum(axis=0)


def add_compensated(total: Array, carry: Array, change: Array) -> None:
    """`total += change`, keeping in `carry` what rounding would lose (Kahan 1965)."""
    owed = change + carry
    rounded = total + owed
    store((carry, owed - (rounded - total)), (total, rounded))


def conic_extremes(gm: Array, r: Array, v: Array) -> tuple[Array, Array, Array]:
    """The least distance, the greatest distance and the greatest speed on the conics through r and v."""
    distance2, speed2 = dot(r, r), dot(v, v)
    p = np.maximum(distance2 * speed2 - dot(r, v) ** 2, 0.0) / gm
    e = np.sqrt(np.maximum(1 - p * (2 / np.sqrt(distance2) - speed2 / gm), 0.0))
    return p / (1 + e), np.where(e < 1, p / (1 - e), np.inf), (1 + e) * np.sqrt(gm / p)


def in_space(vectors: Array) -> Array:
    """A copy with three components, whether `vectors` has two or three."""
    padded = np.zeros((3, *vectors.shape[1:]))
    padded[: len(vectors)] = vectors
    return padded


def cross(a: Array, b: Array) -> Array:
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def weighted_mean(weights: Array, vectors: Array) -> Array:
    """Of (dim, n) vectors, as (dim, 1). The sums are exact, so their order cannot matter."""
    if not weights.any():
        return np.zeros((len(vectors), 1))
    total = math.fsum(weights.tolist())
    return np.array([[math.fsum(row) / total] for row in (weights * vectors).tolist()])
