"""Sweeps of two numbers of any setup. A cell is one run of the whole engine, with the setup's laws."""

import dataclasses
import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

from ...errors import BadInput
from ...portable import rounded
from ...scenario.reader import read_scenario
from ...scenario.writer import content_of, to_toml
from ...simulation import Simulation
from ...table import LARGEST, argument
from ..chaos import lyapunov
from ..work import Work, in_turn, part
from . import knobs
from .ranges import Bounds, Values, axis
from .survival import SURVIVED, distances, survival
from .sweep import MOST_CELLS, Cell, Outcome, Results, Sweep, Task

MEASURES = {"survival": "survival time", "lyapunov": "Lyapunov exponent"}
POSITIVE = Bounds(1 / LARGEST)
CANNOT_START = "cannot start"
CELLS_PER_TASK = 4
ESCAPE = 10  # times the size of the system


@dataclass(frozen=True)
class SetupSweep(Sweep):
    """Made by `setup_sweep`."""

    setup: str  # the text of a file
    x: str
    xs: list[float]
    y: str
    ys: list[float]
    orbits: knobs.Orbits
    measure: str
    duration: float
    escape: float

    @property
    def coordinates(self) -> list[str]:
        return [self.x, self.y]

    @property
    def measures(self) -> dict[str, type]:
        value, words = ("survival_time", "fate") if self.measure == "survival" else ("lyapunov_exponent", "verdict")
        return {value: float, words: str, "energy_error": float}

    @property
    def conditions(self) -> dict[str, object]:
        return {"duration": self.duration, "escape": self.escape}

    def cells(self, done: Results) -> Iterator[Cell]:
        return itertools.product(self.xs, self.ys)

    def tasks(self, done: Results) -> Iterator[Task]:
        left = (cell for cell in self.cells(done) if cell not in done)
        return map(list, itertools.batched(left, CELLS_PER_TASK, strict=False))

    def compute(self, task: Task) -> Work[list[Outcome]]:
        return in_turn([self._outcome(cell) for cell in task])

    @property
    def start(self) -> Simulation:
        """The setup with nothing changed. It must not be run."""
        return _start(self.setup)

    def simulation(self, cell: Cell) -> Simulation:
        """The cell's run, at its start."""
        return knobs.turned(self.start, dict(zip(self.coordinates, cell, strict=True)), self.orbits)

    def _outcome(self, cell: Cell) -> Work[Outcome]:
        yield 0.0
        try:
            simulation = self.simulation(cell)
        except BadInput:  # such as two bodies in one place
            return None, CANNOT_START, None
        if self.measure == "survival":
            return tuple((yield from survival(simulation, self.duration, self.escape)))
        # What is left of a system that has broken up is often regular, and must not pass for a stable one.
        _, fate, error = yield from part(survival(self.simulation(cell), self.duration, self.escape), 0, 2)
        if fate != SURVIVED:
            return None, fate, error
        found = yield from part(lyapunov(simulation, self.duration), 1, 2)
        return found.exponent, str(found.verdict), error


@functools.lru_cache(maxsize=1)
def _start(setup: str) -> Simulation:
    return Simulation(read_scenario(setup))


def setup_sweep(
    simulation: Simulation,
    x: str,
    xs: Values,
    y: str,
    ys: Values,
    duration: float,
    measure: str = "survival",
    escape: float | None = None,
) -> SetupSweep:
    """Run the simulation's start for a `duration`, with each of `xs` as the number `x` and each of `ys` as `y`.

    A body escapes farther than `escape` from the barycentre: by default 10 times as far as any starts.
    """
    measure = argument("measure", measure).choice("measure", MEASURES)
    scenario = dataclasses.replace(simulation.setup(), clouds=(), events=(), homework={})  # dust moves no body
    scenario = dataclasses.replace(scenario, view=dataclasses.replace(scenario.view, lab={}, until=None))
    if len(scenario.bodies) < 2:
        raise BadInput("a sweep needs a setup with at least two bodies")
    setup = to_toml(content_of(scenario, grains=False))
    x, y = (knobs.checked(_start(setup), knob) for knob in (x, y))
    if x == y:
        raise BadInput(f"both axes are {x}: choose two different numbers")
    orbits, duration = knobs.orbits_for(_start(setup), [x, y]), POSITIVE.check("duration", duration)
    sweep = SetupSweep(setup, x, axis(x, xs, Bounds()), y, axis(y, ys, Bounds()), orbits, measure, duration, math.inf)
    if len(sweep.xs) * len(sweep.ys) > MOST_CELLS:
        raise BadInput(f"a sweep can have at most {MOST_CELLS:,} cells; use fewer values")
    size = _size_at_corners(sweep)
    return dataclasses.replace(
        sweep, escape=rounded(ESCAPE * size) if escape is None else POSITIVE.check("escape", escape)
    )


def _size_at_corners(sweep: SetupSweep) -> float:
    """The farthest that a body starts from the barycentre. A range that cannot be used shows up here."""
    sizes = []
    for corner in itertools.product((sweep.xs[0], sweep.xs[-1]), (sweep.ys[0], sweep.ys[-1])):
        try:
            state = sweep.simulation(corner).state
        except BadInput as error:
            raise BadInput(f"with {sweep.x} = {corner[0]:g} and {sweep.y} = {corner[1]:g}: {error}") from None
        sizes.append(float(distances(state, state.position).max()))
    return max(sizes)
