"""The main loop: whole steps, one after another, until the goal is near."""

from collections.abc import Callable

import numpy as np

from .dust import count_down, move_dust
from .forces import Force
from .forces.gravity import accelerate, accelerate_by_call
from .integrators import INTEGRATORS, log_h, multi_rate, wisdom_holman
from .integrators.euler import EULER
from .integrators.integrator import Integrator
from .integrators.runge_kutta import RUNGE_KUTTA4
from .integrators.verlet import VERLET, VERLET_DKD
from .kernel import Array, Mask, loop, when
from .state import Halt, Leg, Scheme, State
from .step_control import UNRESOLVED, plan_step
from .vectors import add_compensated

Action = Callable[[State], None]
Step = Callable[[State, Array], None]

UNTABLED = (VERLET_DKD, EULER, RUNGE_KUTTA4)  # the general methods that are no table of kicks and drifts


def time_left(state: State, goal: Array | float) -> Array:
    """Counted in the direction of the run."""
    return state.direction * ((goal - state.time) - state.time_carry)


def can_step(state: State, leg: Leg) -> Mask:
    return (state.halt == Halt.NONE) & (state.next_step <= time_left(state, leg.goal) + leg.slack)


def advance(state: State, leg: Leg) -> None:
    """For the splitting methods, which differ only in the state's table. The others are kept out, to keep it fast."""
    _advance(state, leg, lambda state, h: VERLET.take_step(state, h, accelerate), plan_step)


def advance_untabled(state: State, leg: Leg) -> None:
    _advance(state, leg, lambda state, h: take_step(state, h, accelerate_by_call, UNTABLED), plan_step)


def take_step(state: State, h: Array, force: Force, kinds: tuple[Integrator, ...] = (VERLET, *UNTABLED)) -> None:
    """One step of whichever general method was loaded into the state, so that one kernel can serve them all."""
    for kind in kinds:
        for _ in when(state.scheme == kind.scheme):
            kind.take_step(state, h, force)


def advance_log_h(state: State, leg: Leg) -> None:
    log_h.begin(state)
    _advance(state, leg, log_h.step, log_h.plan)


def advance_wisdom_holman(state: State, leg: Leg) -> None:
    wisdom_holman.begin(state)
    _advance(state, leg, wisdom_holman.step, wisdom_holman.plan, wisdom_holman.show)


def advance_multi_rate(state: State, leg: Leg) -> None:
    multi_rate.begin(state)
    _advance(state, leg, multi_rate.step, multi_rate.plan)


OWN_LOOPS = {"log-h": advance_log_h, "wisdom-holman": advance_wisdom_holman, "multi-rate": advance_multi_rate}


def main_loop(state: State) -> Callable[[State, Leg], None]:
    name = state.method.integrator
    return OWN_LOOPS.get(name, advance if INTEGRATORS[name].scheme == Scheme.SPLITTING else advance_untabled)


def _advance(state: State, leg: Leg, step: Step, plan: Action, show: Action = lambda state: None) -> None:
    """`show` sets the real positions and velocities, for a method that works with others."""

    def done() -> Mask:
        return ~can_step(state, leg)

    leg.waypoints = 0.0
    for row in loop(np.minimum(leg.waypoints_wanted, leg.rows), until=done):
        for _ in loop(leg.steps_per_waypoint, until=done):
            _step(state, step, plan, show)
        show(state)
        leg.time[row] = state.time
        leg.position[row] = state.position
        leg.velocity[row] = state.velocity
        leg.waypoints += 1


def _step(state: State, step: Step, plan: Action, show: Action) -> None:
    h = state.direction * state.next_step
    step(state, h)
    add_compensated(state.time, state.time_carry, h)
    state.steps += 1
    state.calm_time -= abs(h)
    state.unresolved = np.where(state.resolution >= UNRESOLVED, 1.0, state.unresolved)
    for _ in when(state.adaptive):
        state.longest_step = np.maximum(state.longest_step, abs(h))
    plan(state)
    for _ in when(state.has_dust):
        state.dust_lag += h
        count_down(state)
        for _ in when(state.dust_countdown <= 0):
            show(state)
            move_dust(state)


def prepare(state: State) -> None:
    """Work out afresh what a step hands to the next."""
    state.halt = Halt.NONE
    state.calm_time = state.planned_step = 0.0
    state.step_density = -np.inf
    accelerate_by_call(state)
    state.force_evaluations += 1
    plan_step(state)
