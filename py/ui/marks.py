"""What an instrument lays over the sky. Put a list of marks in `scene.marks`, under a name of the instrument's own.

Points are (2 or 3, n), in the simulation's coordinates. `series` 1 to 4 has the colour and dashes of that series in a
plot; 0 is grey, and `ACCENT` amber.
"""

from typing import Any, NamedTuple

import numpy as np

from ..engine.kernel import Array
from ..engine.vectors import in_space
from .camera import Camera

ACCENT = 5
FARTHEST = 2e4  # pixels; a canvas takes seconds over a dashed line far longer than itself


class Line(NamedTuple):
    points: Array  # a column of NaN leaves a gap
    series: int = 0
    width: float = 1.6
    opacity: float = 1.0
    dashed: bool = True  # False makes any series solid
    filled: bool = False


class Dots(NamedTuple):
    points: Array
    series: int = 0
    radius: float = 5.0  # pixels
    opacity: float = 1.0
    hollow: bool = False
    name: str = ""  # written beside the last dot, if there is room


class Arrow(NamedTuple):
    points: Array  # its tail and its tip
    series: int = 0
    name: str = ""


Mark = Line | Dots | Arrow


def polyline(places: Array) -> Array:
    """(times, bodies, 3) as one line, with a gap after each body."""
    return np.concatenate([places, np.full_like(places[:1], np.nan)]).T.reshape(3, -1)


def on_screen(mark: Mark, camera: Camera) -> dict[str, Any]:
    """For the painter, with the points as x, y, x, y and so on."""
    with np.errstate(invalid="ignore", over="ignore"):  # a racer may have blown up
        pixels = camera.project(in_space(mark.points))[:2]
        if isinstance(mark, Line) and mark.filled:  # a gap would change what is inside
            pixels = np.clip(pixels, 1 - FARTHEST, FARTHEST - 1)
        pixels[:, ~(abs(pixels).max(axis=0) < FARTHEST)] = np.nan
    return {**mark._asdict(), "kind": type(mark).__name__.lower(), "points": pixels.T}
