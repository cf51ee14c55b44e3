"""Runs one method from a world's start to an end time, and tells a listener of every step."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from time import perf_counter

import numpy as np

from ...errors import BadInput, RunStopped
from ...kernel import Array
from ...state import State
from ..work import SLICE_SECONDS
from .entries import Counted, Entry, Step, checked_step
from .world import Samples, World

Listener = Callable[[Samples, State | None], None]  # the state is the engine's at the last sample, where there is one


def slack(time: float) -> float:
    """Times that differ by less are the same but for rounding."""
    return 8 * math.ulp(time)


class Racer:
    def __init__(self, world: World, title: str) -> None:
        self.world, self.title = world, title
        self.listener: Listener = lambda samples, state: None
        self.latest = world.start  # the last whole step
        self.stopped: str | None = None  # why it cannot go on
        self.waiting = False  # for samples from outside

    @property
    def present(self) -> Samples:
        """Where it was last sent, or the last step before that."""
        return self.latest

    def run_to(self, time: float) -> Iterator[None]:
        """Yields between slices of work."""
        raise NotImplementedError

    def progress(self, end: float) -> float:
        return float(self.latest.times[0] - self.world.time) / (end - self.world.time)

    def stop(self, reason: str) -> None:
        self.stopped, self.waiting = self.stopped or reason, False

    def _report(self, samples: Samples, state: State | None) -> None:
        self.latest = samples.part(slice(-1, None))
        self.listener(samples, state)


class BuiltInRacer(Racer):
    def __init__(self, world: World, entry: Entry, end: float) -> None:
        super().__init__(world, entry.title)
        self.simulation, self._end = entry.start(world), end

    @property
    def present(self) -> Samples:
        state = self.simulation.state
        return self._samples(state, state.time[None], state.position[None], state.velocity[None])

    def run_to(self, time: float) -> Iterator[None]:
        try:
            while not self.stopped and not self.simulation.advance_towards(
                time, SLICE_SECONDS, self._watch, every_step=True
            ):
                yield
        except RunStopped as reason:
            self.stop(str(reason))
        if not self.stopped and time == self._end and self.latest.times[0] < time - slack(time):
            self._report(self.present, self.simulation.state)  # a shorter step ends the run

    def _watch(self, state: State, times: Array, position: Array, velocity: Array) -> None:
        if len(times):
            self._report(self._samples(state, times, position, velocity), state)

    def _samples(self, state: State, times: Array, position: Array, velocity: Array) -> Samples:
        vectors, ids = np.full((2, len(times), len(self.world.masses), 3), np.nan), state.body_id.astype(np.intp)
        vectors[:, :, ids, 2] = 0.0
        vectors[:, :, ids, : state.dim] = position.transpose(0, 2, 1), velocity.transpose(0, 2, 1)
        return Samples(times.copy(), vectors[0], vectors[1], int(state.force_evaluations))


class OutsideRacer(Racer):
    """A racer whose steps are taken elsewhere, as in a worker.

    Make it with the race's `world`. Hand each batch to `feed`, in order and up to the race's end, as `take_steps` makes
    them, or call `stop` with a reason. The race keeps its racers abreast, so it waits while this one is `waiting`.
    Batches are held until the race reaches them: ask for more only while `queued` is small.
    """

    def __init__(self, world: World, title: str) -> None:
        super().__init__(world, title)
        self._queue: deque[Samples] = deque()
        self._reached = world.time

    @property
    def queued(self) -> int:
        """Samples that the race has not reached yet."""
        return sum(len(batch.times) for batch in self._queue)

    def feed(self, samples: Samples) -> None:
        shape = (len(samples.times), *self.world.positions.shape)
        if samples.positions.shape != shape or samples.velocities.shape != shape:
            raise BadInput(f"{self.title}: positions and velocities must have the shape {shape}")
        if not (np.diff(samples.times, prepend=self._reached) > 0).all():
            raise BadInput(f"{self.title}: the times must rise from one sample to the next, and from the start")
        if len(samples.times):
            self._queue.append(samples)
            self._reached = float(samples.times[-1])

    def run_to(self, time: float) -> Iterator[None]:
        while not self.stopped:
            self._release(time + slack(time))
            if self._reached >= time - slack(time):
                break
            self._ask()
            yield
        self.waiting = False

    def _ask(self) -> None:
        self.waiting = True

    def _release(self, time: float) -> None:
        while self._queue and self._queue[0].times[0] <= time and not self.stopped:
            batch = self._queue.popleft()
            finite = np.isfinite(batch.positions + batch.velocities).all(axis=(1, 2))
            due, good = int(np.searchsorted(batch.times, time, "right")), int(np.append(finite, False).argmin())
            if count := min(due, good):
                before, whole = self.latest.evaluations, batch.evaluations  # shared out evenly over the batch
                spent = before + round((whole - before) * count / len(batch.times))
                self._report(batch.part(slice(count))._replace(evaluations=spent), None)
            if good < due:
                self.stop(f"The step to t = {batch.times[good]:.6g} gave numbers that are not finite.")
            elif due < len(batch.times):
                self._queue.appendleft(batch.part(slice(due, None)))


class PlainRacer(OutsideRacer):
    """A plain step function, run here. Whatever it raises reaches the caller."""

    def __init__(self, world: World, entry: Entry, end: float) -> None:
        super().__init__(world, entry.title)
        assert callable(entry.method)
        self._batches = take_steps(entry.method, world, entry.step, end)

    def _ask(self) -> None:
        self.feed(next(self._batches))


def racer_for(world: World, entry: Entry, end: float) -> Racer:
    return BuiltInRacer(world, entry, end) if isinstance(entry.method, str) else PlainRacer(world, entry, end)


def take_steps(step: Step, world: World, h: float, end: float, seconds: float = SLICE_SECONDS) -> Iterator[Samples]:
    """Steps of `h` under Newton's law, in batches of about `seconds` of work. The last is cut short at `end`."""
    x, v, acceleration = world.positions, world.velocities, Counted(world.acceleration)
    time, count = world.time, 0
    while time < end:
        rows: list[tuple[float, Array, Array]] = []
        deadline = perf_counter() + seconds
        while time < end and not (rows and perf_counter() > deadline):
            count += 1
            goal = world.time + count * h
            x, v = checked_step(step, x, v, h if goal <= end + slack(end) else end - time, acceleration)
            time = goal if goal < end - slack(end) else end
            rows.append((time, x, v))
        times, positions, velocities = (np.array(column) for column in zip(*rows, strict=True))
        yield Samples(times, positions, velocities, acceleration.calls)
