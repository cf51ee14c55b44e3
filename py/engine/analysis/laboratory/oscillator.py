"""A method on the oscillator q'' = −q, where one step is a 2 × 2 matrix.

`method` is the name of a general integrator, or a plain `step(x, v, h, acceleration)`. Each row of x is an oscillator.
"""

import math
from typing import NamedTuple

import numpy as np

from ...kernel import Array
from ...table import argument
from ..work import Work
from .entries import Entry, Step, as_step

LONGEST = 12.0  # the longest step that is tried
POINTS = 2000  # steps that are tried at once
NOISE = 1e-12
MOST_PATCH_STEPS = 2000
OUTLINE = [(-1, -1), (1, -1), (1, 0.4), (0, 1.3), (-1, 0.4), (-1, -1)]  # a house, in which a turn or a shear shows
PATCH_SIZE = 0.2


class Patch(NamedTuple):
    outlines: Array  # (steps + 1, corners, 2): q and p
    areas: Array  # relative to the first


def step_matrices(method: str | Step, steps: Array) -> Array:
    """(steps, 2, 2): what a step of each length does to (q, p).

    A step of 1 on an oscillator of frequency h is a step of h on that of frequency 1, so one call serves them all.
    """
    x, v, frequency = *np.zeros((2, len(steps), 3)), steps[:, None]
    x[:, 0], v[:, 1] = 1.0, steps
    x, v = as_step(method)(x, v, 1.0, lambda x: -(frequency**2) * x)
    return np.stack([x[:, :2], v[:, :2] / frequency], axis=1)


def _trace_and_determinant(method: str | Step, steps: Array) -> tuple[Array, Array]:
    (a, b), (c, d) = step_matrices(method, steps).transpose(1, 2, 0)
    return a + d, a * d - b * c


def growth(method: str | Step, steps: Array) -> Array:
    """The factor by which steps of each length multiply the amplitude, in the long run."""
    trace, determinant = _trace_and_determinant(method, steps)
    real = trace**2 / 4 - determinant
    return np.where(real > 0, abs(trace) / 2 + np.sqrt(abs(real)), np.sqrt(abs(determinant)))


def invariant(matrix: Array) -> tuple[float, float]:
    """α and β in p² + α q² + β pq, which a step with this matrix multiplies by its determinant."""
    (a, b), (c, d) = matrix.tolist()
    return (-c / b, (a - d) / b) if b else (math.nan, math.nan)


def stability_limit(method: str | Step) -> Work[float]:
    """The shortest step, in radians of the oscillation, at which the amplitude grows. Good to about 1e-5.

    It is 0 if every step makes it grow, and infinite if none up to `LONGEST` does.
    """
    steps = np.linspace(0, LONGEST, POINTS + 1)[1:]
    trace, determinant = _trace_and_determinant(method, steps)
    excess = abs(trace) - 1 - determinant
    first = _first_unstable(trace, determinant)
    if (
        first < POINTS
        and determinant[first] > 1 + NOISE
        and (determinant[:first] > 1 - NOISE).all()
        and steps[first] < 1
    ):
        return 0.0  # the growth was there all along, hidden by round-off
    # A band of instability can be narrower than the scan. It lies where |trace| comes up to its bound.
    tops = 1 + np.flatnonzero((excess[1:-1] >= excess[:-2]) & (excess[1:-1] > excess[2:]) & (excess[1:-1] > -0.01))
    for place in [*tops[tops < first].tolist(), first]:
        yield place / POINTS
        if place < POINTS:
            finer = steps[place] + steps[0] * np.linspace(-1, 1, POINTS + 1)[1:]
            if (found := _first_unstable(*_trace_and_determinant(method, finer))) < POINTS:
                return round(float(finer[found]), 5) if place else 0.0
    return math.inf


def _first_unstable(trace: Array, determinant: Array) -> int:
    stable = (determinant <= 1 + NOISE) & (abs(trace) <= 1 + determinant + NOISE)
    return int(np.append(stable, False).argmin())


def carry_patch(method: str | Step, step: float, steps: int) -> Work[Patch]:
    """A patch of starting points round q = 1, p = 0. It ends early if it leaves |q|, |p| < 1000."""
    advance, h = as_step(method), Entry(method, step).step
    steps = argument("steps", steps).whole("steps", least=1, most=MOST_PATCH_STEPS)
    outlines = [np.array([1.0, 0.0]) + PATCH_SIZE * np.array(OUTLINE)]
    x, v = (np.outer(column, [1.0, 0.0, 0.0]) for column in outlines[0].T)
    for k in range(steps):
        x, v = advance(x, v, h, np.negative)
        if not abs(np.array([x, v])).max() < 1e3:
            break
        outlines.append(np.column_stack([x[:, 0], v[:, 0]]))
        yield (k + 1) / steps
    q, p = np.transpose(outlines, (2, 0, 1))
    areas = (q[:, :-1] * p[:, 1:] - q[:, 1:] * p[:, :-1]).sum(axis=1)  # the shoelace formula
    return Patch(np.array(outlines), areas / areas[0])
