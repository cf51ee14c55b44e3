"""The main loop: whole steps, one after another, until the goal is near."""

import numpy as np

from .dust import count_down, move_dust
from .forces.gravity import accelerate
from .integrators.splitting import take_step
from .kernel import Array, loop, when
from .state import Halt, Leg, State
from .step_control import UNRESOLVED, plan_step
from .vectors import add_compensated


def time_left(state: State, goal: Array | float) -> Array:
    """Counted in the direction of the run."""
    return state.direction * ((goal - state.time) - state.time_carry)


def can_step(state: State, leg: Leg) -> np.bool_:
    return (state.halt == Halt.NONE) & (state.next_step <= time_left(state, leg.goal) + leg.slack)


def advance(state: State, leg: Leg) -> None:
    def done() -> np.bool_:
        return ~can_step(state, leg)

    leg.waypoints = 0.0
    for row in loop(np.minimum(leg.waypoints_wanted, leg.rows), until=done):
        for _ in loop(leg.steps_per_waypoint, until=done):
            _step(state)
        leg.time[row] = state.time
        leg.position[row] = state.position
        leg.velocity[row] = state.velocity
        leg.waypoints += 1


def _step(state: State) -> None:
    h = state.direction * state.next_step
    take_step(state, h, accelerate)
    add_compensated(state.time, state.time_carry, h)
    state.steps += 1
    state.calm_time -= abs(h)
    state.unresolved = np.where(state.resolution >= UNRESOLVED, 1.0, state.unresolved)
    for _ in when(state.adaptive):
        state.longest_step = np.maximum(state.longest_step, abs(h))
    plan_step(state)
    for _ in when(state.has_dust):
        state.dust_lag += h
        count_down(state)
        for _ in when(state.dust_countdown <= 0):
            move_dust(state)


def prepare(state: State) -> None:
    """Work out afresh what a step hands to the next. Needed at the start and after every change."""
    state.halt = Halt.NONE
    state.calm_time = 0.0
    state.step_density = -np.inf
    accelerate(state)
    state.force_evaluations += 1
    plan_step(state)
