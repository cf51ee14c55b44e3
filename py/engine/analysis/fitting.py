"""Straight lines through measurements."""

from ..kernel import Array


def slope(x: Array, y: Array) -> float:
    """Of the least-squares line."""
    x = x - x.mean()
    return float((x * y).sum() / (x * x).sum())
