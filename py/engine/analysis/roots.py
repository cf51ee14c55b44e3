"""Roots by bisection, which gives the same bits on every platform."""

from collections.abc import Callable


def root_between(function: Callable[[float], float], below: float, above: float) -> float:
    """The function is negative near `below` and positive near `above`. Either end may be a pole."""
    while (middle := (below + above) / 2) not in (below, above):
        if (value := function(middle)) == 0:
            break
        below, above = (middle, above) if value < 0 else (below, middle)
    return middle
