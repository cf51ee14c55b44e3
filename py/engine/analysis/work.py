"""Long work in short slices, so that the page can draw between them."""

from collections.abc import Callable, Generator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..kernel import Array
from ..simulation import Simulation
from ..state import State

type Work[T] = Generator[float, None, T]  # yields its progress from 0 to 1, and returns its result

SLICE_SECONDS = 0.006


def finish[T](work: Work[T]) -> T:
    """Do it all at once."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value


def part[T](work: Work[T], index: int, count: int) -> Work[T]:
    """`work` as one of `count` equal parts of a larger job."""
    while True:
        try:
            progress = next(work)
        except StopIteration as end:
            return end.value
        yield (index + progress) / count


def in_turn[T](works: Sequence[Work[T]]) -> Work[list[T]]:
    results = []
    for index, work in enumerate(works):
        results.append((yield from part(work, index, len(works))))
    return results


def run_to(simulation: Simulation, time: float) -> Work[Simulation]:
    start = simulation.time
    while not simulation.advance_towards(time, SLICE_SECONDS):
        yield (simulation.time - start) / (time - start)
    yield 1.0
    return simulation


def sample(simulation: Simulation, times: Array, measure: Callable[[Simulation], ArrayLike]) -> Work[Array]:
    """One row for each of the `times`."""
    rows = []
    for index, time in enumerate(times.tolist()):
        yield from part(run_to(simulation, time), index, len(times))
        rows.append(measure(simulation))
    return np.array(rows)


def record(simulation: Simulation, until: float, measure: Callable[[Array, Array], Array]) -> Work[tuple[Array, Array]]:
    """The times of the present and of every whole step up to `until`, and a measurement at each.

    `measure` takes positions and velocities as (dim, bodies, steps), heaviest body first, and returns (..., steps).
    """
    start, state = simulation.time, simulation.state
    times, values = [np.array([start])], [measure(state.position[..., None], state.velocity[..., None])]

    def watch(_: State, time: Array, position: Array, velocity: Array) -> None:
        times.append(time.copy())
        values.append(np.array(measure(position.transpose(1, 2, 0), velocity.transpose(1, 2, 0))))

    while not simulation.advance_towards(until, SLICE_SECONDS, watch, every_step=True):
        yield (simulation.time - start) / (until - start)
    yield 1.0
    return np.concatenate(times), np.concatenate(values, axis=-1)
