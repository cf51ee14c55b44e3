"""Halves the step again and again, and measures how fast the error falls."""

import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...errors import BadInput
from ...kernel import Array
from ...simulation import Simulation
from ...table import argument
from ..fitting import slope
from ..work import Work, in_turn, part
from .entries import Entry, Step
from .lessons import trial_pair
from .passages import Passages
from .race import end_after
from .racers import racer_for
from .references import Converged, exact_path
from .world import World, length, world_of

MOST_HALVINGS = 16
MOST_FITTED = 4  # the shortest steps that count, since the order is a limit
LOST = 0.2  # of the world's size: an error this large has stopped growing with the step
ROUND_OFF = 1e-14  # of the world's size, for each radian of motion
LEAST_GAIN = 1.3  # a halving that gains less has met the floor


class Run(NamedTuple):
    step: float  # or η
    evaluations: int
    error: float  # the distance of the worst body from its true place at the end; NaN if the run stopped
    closest_approach: float
    return_time: float


class Convergence(NamedTuple):
    entry: Entry
    runs: list[Run]
    fitted: list[bool]  # which runs the order comes from
    order: float  # the slope of log error against log step; NaN if under two runs count
    floor: float  # round-off, or the uncertainty of the reference


def converge(
    setup: Simulation | World, entries: Sequence[Entry], duration: float, halvings: int = 5
) -> Work[list[Convergence]]:
    """Raises `BadInput` if there is neither an exact path nor a converged run for so long."""
    world = world_of(setup)
    end = end_after(world, duration)
    halvings = argument("halvings", halvings).whole("halvings", least=1, most=MOST_HALVINGS)
    truth, floor = yield from _truth(world, end)
    return (yield from in_turn([_series(world, entry, end, halvings, truth, floor) for entry in entries]))


def measure_order(method: str | Step) -> Work[Convergence]:
    """Of a named method or a plain `step(x, v, h, acceleration)`, on a part of an ellipse. It takes at most 2044 steps.

    The result's `order` is NaN for a step whose error does not fall. Whatever the step raises reaches the caller.
    """
    world, duration = trial_pair(), 1.0
    truth, floor = yield from _truth(world, duration)
    return (yield from _series(world, Entry(method, duration / 4), duration, 8, truth, floor))


def _truth(world: World, end: float) -> Work[tuple[Array, float]]:
    floor = ROUND_OFF * world.size * (1 + (end - world.time) / world.time_scale)
    if exact := exact_path(world):
        return exact.positions(np.array([end]))[0], floor
    reference = Converged(world)
    for time in np.linspace(world.time, end, 41)[1:].tolist():
        yield from (0.0 for _ in reference.run_to(time))
        if reference.ended:
            trusted = reference.trusted_until - world.time
            raise BadInput(f"There is a converged run only for a duration of {trusted:.3g}; then {reference.ended}.")
    return reference.positions, max(floor, reference.uncertainty)


def _series(world: World, entry: Entry, end: float, halvings: int, truth: Array, floor: float) -> Work[Convergence]:
    runs = []
    for k in range(halvings + 1):
        finer = dataclasses.replace(entry, step=entry.step / 2**k)
        # Each run takes as long as all before it.
        runs.append((yield from part(_run(world, finer, end, truth), min(k, 1), 2 ** (halvings + 1 - max(k, 1)))))
    steps, errors = np.array([(run.step, run.error) for run in runs]).T
    fitted = to_fit(errors, floor, LOST * world.size)
    order = slope(np.log(steps[fitted]), np.log(errors[fitted])) if fitted else math.nan
    return Convergence(entry, runs, [k in fitted for k in range(len(runs))], order, floor)


def _run(world: World, entry: Entry, end: float, truth: Array) -> Work[Run]:
    racer, passages = racer_for(world, entry, end), Passages(world)
    racer.listener = lambda samples, _: passages.take(samples)
    for _ in racer.run_to(end):
        yield racer.progress(end)
    yield 1.0
    with np.errstate(all="ignore"):
        error = math.nan if racer.stopped else float(length(racer.latest.positions[0] - truth).max())
    return Run(entry.step, racer.latest.evaluations, error, passages.closest_approach, passages.return_time)


def to_fit(errors: Array, floor: float, ceiling: float) -> list[int]:
    """The end of the longest stretch of errors that keep falling between the ceiling and the floor."""
    stretches: list[list[int]] = [[]]
    for k in np.flatnonzero((errors > floor) & (errors < ceiling)).tolist():
        if stretches[-1][-1:] == [k - 1] and errors[k] * LEAST_GAIN < errors[k - 1]:
            stretches[-1].append(k)
        else:
            stretches.append([k])
    longest = max(reversed(stretches), key=len)
    return longest[-MOST_FITTED:] if len(longest) > 1 else []
