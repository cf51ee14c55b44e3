"""How long a system lasts: until a body escapes, two merge, or two points collide."""

import contextlib
from typing import NamedTuple

import numpy as np

from ... import ledger
from ...errors import RunStopped
from ...kernel import Array
from ...simulation import Simulation
from ...state import State
from ...timeline import Watcher
from ..work import SLICE_SECONDS, Work

LOOKS = 40  # for a failure. They come closer together at first, where most systems fail
SURVIVED, UNRESOLVED = "survived", "unresolved"


class Survival(NamedTuple):
    time: float | None  # since the start; None if the run cannot be trusted
    fate: str
    energy_error: float | None


def distances(state: State, positions: Array) -> Array:
    """From the barycentre, for positions as (..., dim, bodies)."""
    centre = (positions * state.mass).sum(axis=-1, keepdims=True) / (state.mass.sum() or 1.0)
    return np.sqrt(np.square(positions - centre).sum(axis=-2))


def survival(simulation: Simulation, duration: float, escape: float) -> Work[Survival]:
    """A body escapes when it is farther than `escape` from the barycentre.

    Once a look finds that something has happened, the time since the last look is gone through step by step.
    """
    start = before = simulation.time
    failure, old_events = None, len(simulation.scenario.events)

    def go_to(time: float, watcher: Watcher | None = None) -> Work[None]:
        with contextlib.suppress(RunStopped):
            while not simulation.advance_towards(time, SLICE_SECONDS, watcher, every_step=True):
                yield (max(before, simulation.time) - start) / duration
        yield (max(before, simulation.time) - start) / duration

    def watch(state: State, times: Array, positions: Array, _: Array) -> None:
        for row, body in np.argwhere(distances(state, positions) > escape)[:1]:
            failures.append((float(times[row]), f"escape of {state.name(body)}"))

    for look in range(LOOKS + 1):
        goal = start + duration * (look * look / LOOKS**2)
        yield from go_to(goal)
        if failures := _failures(simulation, goal, escape, old_events):
            end = min(failures)[0]
            yield from go_to(before)
            yield from go_to(end, watch)
            failure = min(failures)
            yield from go_to(failure[0])
            break
        before = goal
    error = float(simulation.energy_error)
    if simulation.state.unresolved or not error < ledger.WARNING:
        return Survival(None, UNRESOLVED, error if np.isfinite(error) else None)
    return Survival(failure[0] - start, failure[1], error) if failure else Survival(duration, SURVIVED, error)


def _failures(simulation: Simulation, goal: float, escape: float, old_events: int) -> list[tuple[float, str]]:
    """What has happened by now, and when at the latest."""
    state, now = simulation.state, simulation.time
    mergers = [event for event in state.events[old_events:] if event.kind == "merger"]
    found = [(float(event.time), f"merger of {' and '.join(event.details['names'][:2])}") for event in mergers]
    if (distance := distances(state, state.position)).max() > escape:
        found.append((now, f"escape of {state.name(int(distance.argmax()))}"))
    return found + [(now, "collision")] * (now < goal)
