"""The calls that `Runner` makes. Only a worker imports this, since it runs the student's code."""

import dataclasses
from collections.abc import Generator, Iterator
from typing import Any

from ...engine import Simulation
from ...engine.analysis.laboratory import Samples, World, take_steps
from ...engine.analysis.own_code import CodeError, Orbits, OwnStep, Program, measure
from ...engine.scenario.reader import build_scenario
from ...engine.scenario.writer import Content

BATCH_SECONDS = 0.15  # the worker idles for about a frame between two batches

# What one call leaves for the next.
_program: Program
_orbits: Orbits
_steps: Iterator[Samples]


def run(source: str) -> Generator[dict[str, Any], None, str]:
    """Says which function the code defines. For `step`, it yields the card as it fills."""
    global _program
    _program = Program(source)
    if _program.defines("step"):
        yield from map(dataclasses.asdict, measure(_program))
        return "step"
    if _program.defines("force"):
        return "force"
    raise CodeError("Define step(x, v, h, acceleration) for an integrator, or force(r) for a force law.")


def begin_orbits(setup: Content) -> list[str]:
    global _orbits
    _orbits = Orbits(_program, _world(setup))
    return _orbits.notes


def more_orbits(until: float) -> tuple[Samples, float | None, float]:
    """Also their worst energy error, and the turn of the pericentre."""
    samples = _orbits.advance(until, BATCH_SECONDS)
    return samples, _orbits.energy_errors(samples).max() if _orbits.has_energy else None, _orbits.turn_degrees


def begin_race(source: str, setup: Content, h: float, end: float) -> None:
    global _steps
    _steps = take_steps(OwnStep(Program(source)), _world(setup), h, end, BATCH_SECONDS)


def more_race() -> Samples | None:
    return next(_steps, None)


def _world(setup: Content) -> World:
    return World(Simulation(build_scenario(setup)))
