"""Up to four methods from one start, with their errors at every step."""

import functools
import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ...errors import BadInput
from ...kernel import Array
from ...simulation import Simulation
from ...state import State
from ...table import argument
from ..work import Work
from .entries import Entry
from .gauges import QUANTITIES, ROWS, Gauges
from .peaks import Peaks
from .racers import Racer, racer_for
from .references import Converged, Exact, exact_path
from .world import Samples, World, joined, length, world_of

MOST_RACERS = 4
LEGS = 240  # spans of time in a plot. Racers wait for each other at the end of each
EXACT_LEGS = 24  # fewer serve where every step can be compared with an exact path
OPENING_ORBITS, FEWEST_ORBITS = 2, 6  # a race of at least 6 orbits is also recorded orbit by orbit
UNREAD_NUMBERS = 6000  # reading many steps at once saves numpy's overhead
BLOWN_UP, BLOWN_UP_SPRING = 1.0, 100.0  # energy errors. A stable method can multiply an oscillator's energy
HOPELESS = 1e6  # at this energy error, a racer is taken out


class Lane:
    """A racer and its record. Steps are read in batches; unless `eager` is set, asking does not read the latest."""

    def __init__(self, racer: Racer, end: float, exact: Exact | None) -> None:
        self.racer, self.gauges, self._exact = racer, Gauges(racer.world), exact
        self.blew_up: float | None = None  # when the energy error grew as large as the energy
        self.eager = True
        self._last = np.full(len(QUANTITIES), np.nan)
        self._unread: list[Samples] = []
        self._unread_numbers = 0
        start, period, rows = racer.world.time, racer.world.period, len(QUANTITIES)
        self.records = {"whole": Peaks(start, (end - start) / LEGS, LEGS, rows)}
        if (orbits := (end - start) / period) >= FEWEST_ORBITS and self.gauges.pairs:
            per_bin = math.ceil(orbits / LEGS)
            self.records["opening"] = Peaks(start, OPENING_ORBITS * period / LEGS, LEGS, rows)
            self.records["orbits"] = Peaks(start, per_bin * period, int(orbits / per_bin + 0.01), rows)

    def curve(self, quantity: str, record: str = "whole") -> tuple[Array, Array]:
        """Times, and the peak since the time before."""
        self._catch_up()
        return self.records[record].curve(_row(quantity))

    def halves(self, quantity: str) -> tuple[float, float]:
        """The worst in the first and in the second half of the race. NaN if there is no reading."""
        self._catch_up()
        whole, row = self.records["whole"], _row(quantity)
        return whole.worst(row, slice(LEGS // 2)), whole.worst(row, slice(LEGS // 2, None))

    def last(self, quantity: str) -> float:
        self._catch_up()
        return float(self._last[_row(quantity)])

    def _catch_up(self) -> None:
        if self.eager:
            self.read()

    @property
    def evaluations(self) -> int:
        return self.racer.latest.evaluations

    def take(self, samples: Samples, state: State | None) -> None:
        if self.gauges.pairs and not (state and state.bodies < len(self.racer.world.masses)):
            self._unread.append(samples)
            self._unread_numbers += samples.positions.size
            if self._unread_numbers > UNREAD_NUMBERS:
                self.read()
            return
        self.read()
        with np.errstate(all="ignore"):
            self._note(samples.part(slice(-1, None)), self.gauges.read_last(samples, state))

    def read(self) -> None:
        if self._unread:
            samples, self._unread, self._unread_numbers = joined(self._unread), [], 0
            with np.errstate(all="ignore"):
                self._note(samples, self.gauges.read(samples))

    def compare(self, positions: Array) -> None:
        """With where the bodies should be at the racer's latest step."""
        readings, latest = np.full((len(QUANTITIES), 1), np.nan), self.racer.latest
        readings[ROWS["position"]] = length(latest.positions[0] - positions).max()
        self._keep(latest.times, readings)

    def _note(self, samples: Samples, readings: Array) -> None:
        if abs(self._last[ROWS["energy"]]) > HOPELESS:
            return
        if self._exact:
            misses = length(samples.positions - self._exact.positions(samples.times))
            readings[ROWS["position"]] = misses.max(axis=1)
        errors, count = abs(readings[ROWS["energy"]]), None
        lost = ~(errors < (BLOWN_UP_SPRING if self.racer.world.is_oscillator else BLOWN_UP))
        if self.blew_up is None and lost.any():
            self.blew_up = float(samples.times[lost.argmax()])
        if (hopeless := ~(errors <= HOPELESS)).any():
            count = int(hopeless.argmax()) + 1
            self.racer.stop(f"The energy error passed {HOPELESS:g} at t = {samples.times[count - 1]:.6g}.")
        self._keep(samples.times[:count], readings[:, :count])

    def _keep(self, times: Array, readings: Array) -> None:
        self._last = np.where(np.isnan(readings[:, -1]), self._last, readings[:, -1])
        for record in self.records.values():
            record.add(times, readings)


def _row(quantity: str) -> int:
    return ROWS[argument("quantity", quantity).choice("quantity", QUANTITIES)]


class Race:
    """Starts where the simulation started, or was last changed, and lasts for `duration`.

    An entrant is an `Entry`, or an `OutsideRacer` made for the same `World`. `watcher` is given the number of a lane
    and its new samples.
    """

    def __init__(
        self,
        setup: Simulation | World,
        entrants: Sequence[Entry | Racer],
        duration: float,
        watcher: Callable[[int, Samples], object] = lambda lane, samples: None,
    ) -> None:
        if not 1 <= len(entrants) <= MOST_RACERS:
            raise BadInput(f"a race takes from 1 to {MOST_RACERS} racers, not {len(entrants)}")
        self.world = world = world_of(setup)
        self.time, self.end = world.time, end_after(world, duration)
        self.reference = exact_path(world) or Converged(world)
        exact = self.reference if isinstance(self.reference, Exact) else None
        self.lanes = [Lane(self._racer(entrant), self.end, exact) for entrant in entrants]
        self._watcher, self._leg = watcher, 1
        legs = EXACT_LEGS if exact and world.is_small else LEGS
        self._leg_ends = np.linspace(self.time, self.end, legs + 1).tolist()
        for number, lane in enumerate(self.lanes):
            lane.racer.listener = functools.partial(self._take, number)

    def _racer(self, entrant: Entry | Racer) -> Racer:
        if isinstance(entrant, Racer):
            return entrant
        try:
            return racer_for(self.world, entrant, self.end)
        except BadInput as reason:  # the method does not suit these bodies, but the others may
            racer = Racer(self.world, entrant.title)
            racer.stop(f"{reason}.")
            return racer

    def _take(self, number: int, samples: Samples, state: State | None) -> None:
        self.lanes[number].take(samples, state)
        self._watcher(number, samples)

    @property
    def progress(self) -> float:
        return (self.time - self.world.time) / (self.end - self.world.time)

    @property
    def waiting(self) -> bool:
        """For an outside racer."""
        return any(lane.racer.waiting for lane in self.lanes)

    def run(self, until: float = math.inf) -> Work[Race]:
        """On to a time, or to the end. The work may be dropped at any point, and begun again with a later time."""
        while self.time < min(until, self.end):
            leg_end = self._leg_ends[self._leg]
            goal = min(until, leg_end)
            for lane in self.lanes:
                if not lane.racer.stopped:
                    yield from (self.progress for _ in lane.racer.run_to(goal))
            if goal == leg_end:
                yield from (self.progress for _ in self._compare())
                self._leg += 1
            self.time = goal
            yield self.progress
        if self.time == self.end:
            for lane in self.lanes:
                lane.read()
        return self

    def _compare(self) -> Iterator[float]:
        """A converged run visits the last step that each racer took in this leg."""
        if isinstance(reference := self.reference, Converged):
            for lane in sorted(self.lanes, key=lambda lane: lane.racer.latest.times[0]):
                if (time := float(lane.racer.latest.times[0])) > self._leg_ends[self._leg - 1]:
                    yield from reference.run_to(time)
                    if not reference.ended:
                        lane.compare(reference.positions)


def end_after(world: World, duration: float) -> float:
    shortest = max(1e-30, 1e-9 * abs(world.time))
    return world.time + argument("duration", duration).number("duration", above=0, least=shortest)
