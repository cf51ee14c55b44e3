"""Arithmetic on vectors whose components lie along the first axis."""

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


def in_space(vectors: Array) -> Array:
    """A copy with three components, whether `vectors` has two or three."""
    padded = np.zeros((3, *vectors.shape[1:]))
    padded[: len(vectors)] = vectors
    return padded
