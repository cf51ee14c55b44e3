"""Drives the kernels to any time, so that the way there cannot change the result.

A run is one sequence of whole steps from its origin, and `head` is the last that has been taken. A time between two
steps is reached on a copy, `present`. An earlier time is replayed, and one before the origin is run backwards from it.
"""

import math
from collections.abc import Callable
from time import perf_counter

import numpy as np

from .backends import run
from .checkpoints import Checkpoints
from .dust import move_dust
from .errors import RunStopped
from .halts import explain
from .kernel import Array
from .mergers import merge_touching
from .methods import fall_back_if_needed, start_steps
from .state import Halt, Leg, State
from .stepping import can_step, main_loop, time_left

# Takes the state, and the times (rows), positions and velocities (rows, dim, bodies) that led up to it.
Watcher = Callable[[State, Array, Array, Array], None]

# Seconds of work between checkpoints. Playing forwards through times before the origin replays in every frame.
STRETCH_OF_WORK = {1.0: 0.03, -1.0: 0.003}
CLOCK_TICK = 5e-4  # some browsers' clocks are no finer than this
WAYPOINT_NUMBERS = 20_000  # bounds the waypoints of one call
WATCHED_PLACES = 2000  # steps × bodies, where every step is wanted. With fewer, a watcher's time is numpy's overhead


class Timeline:
    def __init__(self, origin: State, backend: str) -> None:
        self.backend = backend
        self.steps_per_second = 0.0
        self._leg = Leg(dim=origin.dim, bodies=origin.bodies, rows=1)
        self.restart(origin)

    def restart(self, origin: State) -> None:
        self.origin, self._first = origin, origin
        self.reset()

    def resume(self, head: State, time: float) -> None:
        """Go on with a saved run, whose last whole step lies at or before `time`."""
        self._first = self.head = head
        self.origin = self.landed(time)
        self.reset()

    def reset(self) -> None:
        self.branch: State | None = None
        self._go_on_from(self._first)
        self.present = self.origin

    def branch_off(self, changed: State, origin: State) -> None:
        """Go on from a changed copy of the present. A time before it is replayed from the new origin."""
        self.origin, self._first, self.branch = origin, origin, changed
        self._go_on_from(changed)
        self.present = changed

    def _go_on_from(self, state: State) -> None:
        self.head, self.checkpoints, self.coarsened = state.copy(), Checkpoints(), False
        self._stretch, self._exact_step, self._unsaved_work = 1.0, 0.0, 0.0

    def replace_each(self, change: Callable[[State], State]) -> None:
        """For a change that leaves the bodies' paths as they are."""
        self.origin, self._first, self.head, self.present = map(
            change, (self.origin, self._first, self.head, self.present)
        )
        self.branch = self.branch and change(self.branch)
        self.checkpoints.replace_each(change)

    def release_memory(self) -> int:
        self.checkpoints, self._leg = Checkpoints(), Leg(dim=self.head.dim, bodies=self.head.bodies, rows=1)
        return 4 * self.head.nbytes + self._leg.nbytes

    def advance(
        self, goal: float, seconds: float, watcher: Watcher | None, stretch: float | None, every_step: bool
    ) -> bool:
        """Work towards `goal` for about `seconds`, and say whether it was reached.

        With a `stretch`, steps are that much longer, and the run is coarsened until it is next advanced without one.
        The watcher sees `every_step`, or else only as many as it costs nothing to keep.
        """
        deadline = perf_counter() + seconds
        self._seek(goal, exact=stretch is None)
        self._set_stretch(stretch or 1.0)
        worked = False
        try:
            while can_step(self.head, self._orders(goal)):
                if worked and perf_counter() >= deadline:
                    if stretch is None or self.present.time <= self.head.time <= goal:  # playing shows no replay
                        self.present = self.landed(float(self.head.time))
                    return False
                self._work(goal, deadline, watcher, every_step)
                worked = True
        except KeyboardInterrupt:
            self._rewind(float(self.present.time), float(self.head.direction))  # the numpy back end may be in mid-step
            raise
        if self.head.halt == Halt.NONE or time_left(self.head, goal) <= self._leg.slack:
            landed = self.landed(goal)
            if _is_good(landed):
                self.present = landed
                return True
            self.head.halt = _fault(landed)
        self.present = self.landed(float(self.head.time))
        raise RunStopped(explain(self.head, self.backend))

    def _seek(self, goal: float, exact: bool) -> None:
        direction = 1.0 if goal >= self.origin.time else -1.0
        passed = time_left(self.head, goal) < -_slack(goal)
        if direction != self.head.direction or passed or (exact and self.coarsened):
            self._rewind(goal, direction)

    def _rewind(self, time: float, direction: float) -> None:
        self.coarsened, self._stretch = False, 1.0
        if self.branch and (self.branch.direction != direction or time_left(self.branch, time) < 0):
            self.branch = None
        first = self.branch or (self._first if direction > 0 else self.origin)
        self.head = self.checkpoints.latest_before(time, direction) or first.copy()
        if self.head.direction != direction:
            self.head.direction = direction
            start_steps(self.head, self.backend)
            self.head.force_evaluations -= 1  # the origin had counted it
            fall_back_if_needed(self.head, self.backend)

    def _set_stretch(self, stretch: float) -> None:
        if stretch != self._stretch:
            if not self.coarsened:
                self.checkpoints.add(self.head)
                self._exact_step = float(self.head.step)
            self.coarsened, self._stretch = True, stretch
            self.head.step = self._exact_step * stretch
            start_steps(self.head, self.backend)
            if self.head.halt == Halt.UNSUITED:  # the method does not allow so long a step
                self.head.step = self._exact_step
                start_steps(self.head, self.backend)
                fall_back_if_needed(self.head, self.backend)

    def _orders(self, goal: float, rows: int = 1) -> Leg:
        if self._leg.bodies != self.head.bodies or self._leg.rows < rows:
            self._leg = Leg(dim=self.head.dim, bodies=self.head.bodies, rows=rows)
        self._leg.goal, self._leg.slack = goal, _slack(goal)
        return self._leg

    def _work(self, goal: float, deadline: float, watcher: Watcher | None, every_step: bool) -> None:
        """One call of the kernel, sized to end near the deadline."""
        head, started = self.head, perf_counter()
        stretch_of_work = STRETCH_OF_WORK[float(head.direction)]
        budget = max(1, int(self.steps_per_second * min(stretch_of_work, deadline - started)))
        watcher = watcher if head.direction > 0 else None
        rows = max(1, WAYPOINT_NUMBERS // (3 * head.capacity)) if watcher else 1
        if watcher and every_step:
            rows = budget = min(budget, max(rows, WATCHED_PLACES // max(2, head.bodies)))
        leg, steps_before = self._orders(goal, rows), float(head.steps)
        expected = min(budget, float(time_left(head, goal) / head.next_step) + 1) if watcher else budget
        leg.waypoints_wanted, leg.steps_per_waypoint = min(rows, budget), math.ceil(expected / rows)
        run(self.backend, main_loop(head), head, leg)
        took = perf_counter() - started
        self.steps_per_second = (float(head.steps) - steps_before) / (took + CLOCK_TICK)
        if not _is_good(head):
            self._back_to_last_good_state()
            return
        if watcher:
            count = int(leg.waypoints)
            watcher(head, leg.time[:count], leg.position[:count], leg.velocity[:count])
        self._go_on_after(head)
        self._unsaved_work += took
        if self._unsaved_work >= stretch_of_work and not self.coarsened:
            self.checkpoints.add(self.head)
            self._unsaved_work = 0.0

    def _go_on_after(self, head: State) -> None:
        self.head = self._after_contact(head)
        fall_back_if_needed(self.head, self.backend)

    def _after_contact(self, state: State) -> State:
        return merge_touching(state, self.backend) if state.halt == Halt.CONTACT and state.direction > 0 else state

    def _back_to_last_good_state(self) -> None:
        """Replay up to the step that ended badly, halving the number of steps until it is found."""
        direction, goal, steps = float(self.head.direction), float(self._leg.goal), float(self.head.steps)
        fault = _fault(self.head)
        self._rewind(float(self.present.time), direction)
        while steps >= 1:
            trial, leg = self.head.copy(), self._orders(goal)
            if not can_step(trial, leg):
                return  # only the coarsened run went wrong
            leg.waypoints_wanted, leg.steps_per_waypoint = 1, steps
            run(self.backend, main_loop(trial), trial, leg)
            if _is_good(trial):
                self._go_on_after(trial)
            else:
                steps, fault = float(trial.steps - self.head.steps) // 2, _fault(trial)
        self.head.halt = fault

    def landed(self, time: float) -> State:
        state, leg = self.head.copy(), self._orders(time)
        left = time_left(state, time)
        if left > leg.slack and state.halt == Halt.NONE:
            state.resolution *= left / state.next_step
            state.next_step = left
            leg.waypoints_wanted = leg.steps_per_waypoint = 1
            run(self.backend, main_loop(state), state, leg)
            state = self._after_contact(state)
        if state.dust_lag:
            run(self.backend, move_dust, state)
        state.time, state.time_carry = time, 0.0
        return state


def _slack(goal: float) -> float:
    """A thousand steps of 0.001 must reach 1."""
    return 4 * math.ulp(goal)


def _is_good(state: State) -> bool:
    return _fault(state) == Halt.NONE


def _fault(state: State) -> Halt:
    """What makes a state unfit to be shown. The other halts are noticed before the step that would go wrong."""
    if not np.isfinite(state.position + state.velocity).all():
        return Halt.NOT_FINITE
    return Halt(int(state.halt)) if state.halt in (Halt.NOT_FINITE, Halt.FASTER_THAN_LIGHT) else Halt.NONE
