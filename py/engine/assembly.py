"""Builds a state from a scenario, and applies settings to one."""

import math

import numpy as np

from . import ledger
from .backends import run
from .dust import STEPS_PER_RADIAN, move_dust
from .errors import BadInput
from .halts import refuse_halted
from .laws import apply_laws, why_no_radiation, why_no_relativity
from .mergers import merge_touching
from .methods import adopt, set_method
from .portable import rounded
from .scenario.model import Scenario, columns
from .settings import Method, Settings
from .state import State, rearranged
from .stepping import prepare
from .table import LARGEST

LAWS = {"relativity": why_no_relativity, "radiation": why_no_radiation}
FRAMES_PER_RADIAN = 20  # of the fastest motion, where a file gives no pace


def starting_state(scenario: Scenario, backend: str) -> State:
    state, settings = as_written(scenario), scenario.settings
    state.softening2 = settings.softening * settings.softening
    set_method(state, Method("verlet", "fixed", LARGEST, 1.0, flybys=False))
    state.pace = settings.pace or scenario.units.pace
    state = merge_touching(state, backend)
    _find_time_scales(state, backend, scenario, settings)
    ledger.restart(state, backend)
    if not settings.dust:
        state = without_dust(state)
    configure(state, settings, backend, resuming=scenario.run is not None)
    ledger.restart(state, backend)
    state.force_evaluations = 1.0
    return state


def configure(state: State, settings: Settings, backend: str, resuming: bool = False) -> None:
    """Put new settings in force from the state's time on. The energy error so far stays in the ledger."""
    with ledger.carried_over(state, backend):
        state.softening2 = settings.softening * settings.softening
        state.relativity_wanted, state.radiation_wanted = settings.relativity, settings.radiation
        state.peters_drag = settings.radiation_model == "peters"
        apply_laws(state)
    state.pace = state.dust_longest_step = settings.pace or state.pace
    state.longest_step = 0.0
    state.position_carry = state.velocity_carry = 0.0  # so that the vectors alone say how the run goes on
    adopt(state, settings, backend, resuming)
    refuse_halted(state)
    run(backend, move_dust, state)


def check_laws(states: list[State], settings: Settings, before: Settings) -> None:
    """Refuse to switch on a law that acts in none of the states. One that was on stays wanted, and acts when it can."""
    for name, why_not in LAWS.items():
        if (
            getattr(settings, name)
            and not getattr(before, name)
            and all(reasons := [why_not(state) for state in states])
        ):
            raise BadInput(f"'{name}' cannot be switched on: {reasons[0]}")


def without_dust(state: State) -> State:
    return rearranged(state, np.arange(state.bodies), keep_dust=False)


def as_written(scenario: Scenario) -> State:
    """The bodies and dust, before any merger."""
    bodies, clouds, dim = scenario.bodies, scenario.clouds, scenario.dim
    mass, position, velocity = columns(bodies)
    state = State(dim=dim, bodies=len(bodies), massive=0, grains=sum(len(cloud.shine) for cloud in clouds))
    state.names = tuple(body.name for body in bodies)
    state.time, state.events = scenario.time, scenario.events
    state.direction, state.light_speed = 1.0, scenario.units.light_speed
    state.body_id = np.arange(len(bodies))
    state.mass, state.gm, state.G = mass, scenario.units.G * mass, scenario.units.G
    state.position = state.position_at_dust_step = position[:dim]
    state.velocity = velocity[:dim]
    state.radius = [body.radius for body in bodies]
    state.black_hole = [body.look.kind == "black-hole" for body in bodies]
    state.mobile = [not body.pinned for body in bodies]
    if clouds:
        state.dust_position = np.hstack([cloud.position[:dim] for cloud in clouds])
        state.dust_velocity = np.hstack([cloud.velocity[:dim] for cloud in clouds])
    return rearranged(state, np.arange(len(bodies)))


def _find_time_scales(state: State, backend: str, scenario: Scenario, settings: Settings) -> None:
    """The pace, and the longest step that serves the dust. Neither depends on whether the dust is switched on."""
    run(backend, prepare, state)
    refuse_halted(state)
    run(backend, move_dust, state)
    dust_time = float(state.dust_time_scale) if state.grains else math.inf
    shortest = min(dust_time, float(state.next_step / state.resolution) if state.resolution > 0 else math.inf)
    if settings.pace is None and math.isfinite(shortest):
        state.pace = rounded(shortest / FRAMES_PER_RADIAN)
    at_pericentre = min([dust_time, *(cloud.time_scale for cloud in scenario.clouds)])
    state.step_for_dust = rounded(min(at_pericentre / STEPS_PER_RADIAN, LARGEST))
