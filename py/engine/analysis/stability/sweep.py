"""What all sweeps share. A sweep is a grid of cells, cut into tasks that can be done anywhere and in any order.

A cell's outcome depends on the sweep's parameters alone, so any number of workers gives the same bits.
"""

import itertools
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from time import perf_counter
from typing import Any

import numpy as np

from ..work import Work, finish, in_turn

Cell = tuple[float, ...]
Task = list[Cell]
Outcome = tuple[Any, ...]  # numbers, words and None
Results = dict[Cell, Outcome]

MOST_CELLS = 1_000_000
TRIALS = 5  # tasks whose start is timed for an estimate
TRIAL_SECONDS, LONGEST_TRIAL = 0.03, 0.4


class Sweep(ABC):
    """A dataclass of plain numbers, words and lists, so that it can be sent to a worker."""

    @property
    @abstractmethod
    def coordinates(self) -> list[str]:
        """The names of a cell's numbers."""

    @property
    @abstractmethod
    def measures(self) -> dict[str, type]:
        """The names and types of an outcome's parts."""

    @property
    @abstractmethod
    def conditions(self) -> dict[str, object]:
        """What all cells share, for a reader of the results."""

    @abstractmethod
    def cells(self, done: Results) -> Iterable[Cell]:
        """Those that make up the result, in the order of a table, as far as what is `done` tells."""

    @abstractmethod
    def tasks(self, done: Results) -> Iterator[Task]:
        """Those that are left. It looks at `done` anew before each."""

    @abstractmethod
    def compute(self, task: Task) -> Work[list[Outcome]]: ...

    def needs(self, task: Task, done: Results) -> bool:
        """A search may find its answer while a task is still under way."""
        return True

    def cost(self, task: Task) -> float:
        """A guess, in any unit. It steers the progress bar and the estimate, never a result."""
        return len(task)

    def expected_tasks(self, done: Results) -> Iterator[Task]:
        return self.tasks(done)

    def derived(self, done: Results) -> Mapping[str, Mapping[Cell, object]]:
        """Further columns of a table, which follow from several cells."""
        return {}

    def parcel(self, task: Task) -> list[Any]:
        """The arguments of `deliver`."""
        return [f"{type(self).__module__}:{type(self).__name__}", vars(self), task]

    def result(self, done: Results) -> Results:
        """In order, and without the cells that a search did not need."""
        return {cell: done[cell] for cell in self.cells(done) if cell in done}

    def work(self, done: Results) -> Work[Results]:
        """Fill `done` here, in slices."""
        progress = Progress(self, done)
        for task in self.tasks(done):
            yield from progress.do(task)
        yield 1.0
        return self.result(done)

    def run(self) -> Results:
        """All of it, on one core."""
        return finish(self.work({}))


def deliver(kind: str, fields: dict[str, Any], task: list[list[float]]) -> list[Outcome]:
    """A worker's side of a task."""
    sweep: Sweep = pkgutil.resolve_name(kind)(**fields)
    return finish(sweep.compute([tuple(cell) for cell in task]))


class Progress:
    """How much of the work that is left has been done, and how long it will take."""

    def __init__(self, sweep: Sweep, done: Results) -> None:
        self.sweep, self.done = sweep, done
        self._costs = np.fromiter(map(sweep.cost, sweep.expected_tasks(done)), float)
        self._total, self._spent = float(self._costs.sum()), 0.0

    def enter(self, task: Task, outcomes: Iterable[Iterable[Any]]) -> None:
        self.done.update(zip(task, map(tuple, outcomes), strict=True))
        self._spent += self.sweep.cost(task)

    def do(self, task: Task) -> Work[None]:
        """Compute it here and enter it. Yields the share of the whole sweep."""
        computing, cost = self.sweep.compute(task), self.sweep.cost(task)
        try:
            while True:
                yield self.share(next(computing) * cost)
        except StopIteration as end:
            self.enter(task, end.value)

    def share(self, under_way: float = 0.0) -> float:
        return min((self._spent + under_way) / (self._total or 1.0), 0.99)  # a search may take longer than expected

    def estimate(self) -> Work[tuple[float, float]]:
        """The seconds that all tasks take on one core, and those of the longest, from timing the start of a few."""
        if not self._total:
            return 0.0, 0.0
        places = set(np.searchsorted(self._costs.cumsum(), (np.arange(TRIALS) + 0.5) / TRIALS * self._total).tolist())
        tasks = itertools.islice(self.sweep.expected_tasks(self.done), max(places) + 1)
        trials = [task for place, task in enumerate(tasks) if place in places]
        seconds = yield from in_turn([_seconds_for(self.sweep.compute(task)) for task in trials])
        rate = float(np.mean(np.divide(seconds, [self.sweep.cost(task) for task in trials])))
        return rate * self._total, rate * float(self._costs.max())


def _seconds_for(work: Work[Any]) -> Work[float]:
    begun = share = spent = 0.0
    while not begun:  # the first step may have to compile
        yield 0.0
        begun = share = next(work, 1.0)
    # The first moments of a run are not typical of it, so a trial goes on into the task unless that takes too long.
    while share < 1 and (share <= begun or spent < (TRIAL_SECONDS if share > 0.25 else LONGEST_TRIAL)):
        yield 0.0
        started = perf_counter()
        share = next(work, 1.0)
        spent += perf_counter() - started
    return spent / (share - begun or 1.0)


def rough_duration(seconds: float) -> str:
    for name, length in {"years": 31_557_600, "days": 86_400, "hours": 3600, "minutes": 60}.items():
        if seconds >= 2 * length:
            return f"{float(f'{seconds / length:.2g}'):,.10g} {name}"
    return f"{max(2, round(seconds))} seconds"
