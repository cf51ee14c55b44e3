"""Puts a method in force, and keeps each method to where it is valid.

One that Perihel chose gives way to the general method, and logs it. One chosen by name is refused or stops.
"""

import dataclasses
import math

import numpy as np

from .backends import run
from .errors import BadInput
from .events import Event
from .integrators import INTEGRATORS
from .settings import Method, Settings
from .state import Halt, Leg, State
from .stepping import main_loop, prepare


def adopt(state: State, settings: Settings, backend: str, resuming: bool = False) -> None:
    """A saved run that is `resuming` carries its own verdict on close approaches."""
    method = settings.method()
    integrator = INTEGRATORS[method.integrator]
    state.fallback, state.fell_back = settings.fallback(), False
    if not (reason := integrator.why_not(state)):
        set_method(state, method)
        start_steps(state, backend)
        if state.halt != Halt.UNSUITED or resuming:
            return
        reason = why_unsuited(state)
    if state.fallback is None:
        raise BadInput(f"{integrator.title} cannot be used here: {reason}")
    _give_way(state, method, reason, backend)


def set_method(state: State, method: Method) -> None:
    integrator = INTEGRATORS[method.integrator]
    with np.errstate(all="ignore"):
        if integrator.fixed_only and math.isinf(method.step):
            method = dataclasses.replace(method, step=min(integrator.safe_step(state), float(state.step_for_dust)))
        state.method = method
        state.adaptive, state.symmetric = method.adapt != "fixed", method.adapt == "symmetric"
        state.step = method.step if math.isfinite(method.step) else state.step_for_dust
        state.eta, state.flybys = method.eta, method.flybys
        integrator.arrange(state)
    integrator.load(state)


def start_steps(state: State, backend: str) -> None:
    """Work out afresh what a step hands to the next. Needed at the start and after every change."""
    run(backend, prepare, state)
    if not INTEGRATORS[state.method.integrator].general:  # a leg of no steps lets the method look ahead
        run(backend, main_loop(state), state, Leg(dim=state.dim, bodies=state.bodies, rows=1))


def fall_back_if_needed(state: State, backend: str) -> None:
    if state.halt == Halt.UNSUITED and state.fallback:
        _give_way(state, state.method, why_unsuited(state), backend)


def _give_way(state: State, method: Method, reason: str, backend: str) -> None:
    assert state.fallback
    old, new = INTEGRATORS[method.integrator].title, INTEGRATORS[state.fallback.integrator].title
    state.events += (Event(float(state.time), "method", f"{new} takes over from {old}: {reason}.", {}),)
    set_method(state, state.fallback)
    state.fallback, state.fell_back, state.longest_step = None, True, 0.0
    start_steps(state, backend)


def why_unsuited(state: State) -> str:
    integrator = INTEGRATORS[state.method.integrator]
    if reason := integrator.why_not(state):
        return reason
    with np.errstate(all="ignore"):
        rows = range(min(state.massive, state.bodies - 1))
        strains = (integrator.strain(state, np.s_[..., [i]], np.s_[..., i + 1 :]) for i in rows)
        _, i, j = max((row.max(), i, i + 1 + int(row.argmax())) for i, row in enumerate(strains))
    return f"{state.name(i)} and {state.name(j)} come too close for it, at a step of {float(state.next_step):.3g}"
