"""The report card of a student's `step`."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ...errors import BadInput
from .. import laboratory
from ..laboratory.entries import Counted
from ..work import Work, part
from .program import CodeError, Program
from .steps import OwnStep

PARTS = 4
COUNTED_STEPS = 10
TINY_STEP = 1e-6
REMEMBERS = (
    "The same x and v gave two results, so the code was started afresh for each run. "
    "Symplecticity and stability are those of its first step."
)


@dataclass
class Card:
    """What has not been measured is None."""

    order: float | None = None  # NaN if the error does not fall with the step
    evaluations: float | None = None  # of the force, per step
    reversible: bool | None = None
    symplectic: bool | None = None
    stability_limit: float | None = None  # of h ω on an oscillator
    miss: float | None = None  # of the start, after a run out and back
    defect: float | None = None  # the largest entry of MᵀJM − J
    errors: list[tuple[float, float]] = field(default_factory=list)  # each step that was tried, and its error
    notes: list[str] = field(default_factory=list)
    fault: str = ""  # what ended the measurements early
    line: int = 0  # of the fault
    progress: float = 0.0


def report_card(source: str) -> Card:
    """Runs the source, which must define `step(x, v, h, acceleration)`. A fault in it goes on the card."""
    try:
        return deque(measure(Program(source)), maxlen=1).pop()
    except CodeError as error:
        return Card(fault=error.cause, line=error.line)


def measure(program: Program) -> Iterator[Card]:
    """One card, again and again as it fills, so that code that never ends keeps the marks that it has earned."""
    card = Card()
    try:
        work = _fill(card, OwnStep(program))
        while (progress := _go_on(work)) is not None:
            card.progress = progress
            yield card
    except CodeError as error:
        card.fault, card.line = error.cause, error.line
    yield card


@np.errstate(all="ignore")  # a wrong method may overflow anywhere
def _go_on(work: Work[None]) -> float | None:
    return next(work, None)


def _fill(card: Card, step: OwnStep) -> Work[None]:
    card.evaluations = evaluations_of(step)
    card.notes = _inconsistencies(step) + [REMEMBERS] * step.remembers
    yield 0.0
    convergence = yield from part(laboratory.measure_order(step), 0, PARTS)
    card.order, card.errors = convergence.order, [(run.step, run.error) for run in convergence.runs]
    yield 1 / PARTS
    card.miss = yield from part(_miss(step), 1, PARTS)
    card.reversible = card.miss < laboratory.REVERSIBLE
    yield 2 / PARTS
    card.defect = yield from part(laboratory.symplectic_defect(step), 2, PARTS)
    card.symplectic = card.defect < laboratory.SYMPLECTIC
    yield 3 / PARTS
    step.may_overflow = True  # these steps are meant to be too long
    card.stability_limit = yield from part(laboratory.stability_limit(step), 3, PARTS)
    yield 1.0


def _miss(step: OwnStep) -> Work[float]:
    try:
        return (yield from laboratory.run_out_and_back(step)).miss
    except CodeError:
        raise
    except BadInput:  # it flew out of all bounds
        return math.inf


def evaluations_of(step: OwnStep) -> float:
    """Per step, once under way: the first may cost more."""
    world = laboratory.trial_pair()
    counted = Counted(world.acceleration)
    x, v = step(world.positions, world.velocities, 0.01, world.acceleration)
    for _ in range(COUNTED_STEPS):
        x, v = step(x, v, 0.01, counted)
    return counted.calls / COUNTED_STEPS


def _inconsistencies(step: OwnStep) -> list[str]:
    """In a tiny step, every method moves x by h v and v by h a."""
    world, notes = laboratory.trial_pair(), []
    x, v, a = world.positions, world.velocities, world.acceleration(world.positions)
    new_x, new_v = step(x, v, TINY_STEP, world.acceleration)
    for name, rate, change, right in ("x", "v", new_x - x, TINY_STEP * v), ("v", "a", new_v - v, TINY_STEP * a):
        factor = float((change * right).sum() / (right * right).sum())
        if not abs(change - factor * right).max() < 0.01 * abs(right).max():
            notes.append(f"In a tiny step, {name} does not change by h·{rate}. Is an h missing, or a name swapped?")
        elif abs(factor - 1) > 1e-4:
            advice = "Is a sign flipped?" if abs(factor + 1) < 1e-4 else "Check the signs and the weights."
            notes.append(f"In a tiny step, {name} changes by {round(factor, 4):g} h·{rate}, not h·{rate}. {advice}")
    return notes
