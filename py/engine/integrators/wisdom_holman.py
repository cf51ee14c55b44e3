"""Wisdom and Holman's map (AJ 102, 1528, 1991), with the corrector of Wisdom, Holman & Touma (1996).

Each planet drifts exactly along its conic in Jacobi coordinates, and is kicked by the small rest of the force.
The map follows variables that differ slightly from the real ones. The corrector leads into them at the start, and out
of them on a copy whenever the real ones are wanted. What is left is an error of order h² (m/M)².

It is valid for a fixed step, one dominant mass, no moons and no close approach to it or between the others.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..errors import BadInput
from ..forces import accelerate_extra, prepare_extra
from ..forces.gravity import accelerate_plainly, separation
from ..forces.relativity import DOMINANCE
from ..kernel import Array, Pick, loop, over_pairs, routine, store, when
from ..portable import cube_root, rounded
from ..state import Halt, State
from ..vectors import conic_extremes, dot
from .integrator import Integrator
from .jacobi import from_jacobi, to_inertial, to_jacobi
from .kepler import drift_on_conics
from .lookahead import keep, take_kept

HILL_RADII = 2  # two planets are close within this many times the sum of theirs
WARNING_STEPS = 3  # it gives up this long before they could be
STEPS_PER_LOOK = 32  # orbits that are well apart change little in this many


def _corrector() -> tuple[list[float], list[float]]:
    """Drifts and kicks of four factors Z(x, y) = drift(x) kick(−y) drift(−2x) kick(y) drift(x)."""
    alpha = math.sqrt(7 / 40)
    y1, y2 = 5 / (288 * alpha), -1 / (288 * alpha)
    drifts, kicks = [0.0], []
    for x, y in [(-2 * alpha, -y2), (-alpha, -y1), (alpha, y1), (2 * alpha, y2)]:
        drifts[-1:] = [drifts[-1] + x, -2 * x, x]
        kicks += [-y, y]
    return drifts, [*kicks, 0.0]


@dataclass(frozen=True)
class WisdomHolman(Integrator):
    general = False
    fixed_only = True
    own_slots = ("planned_step", "outwards", "jacobi_position", "jacobi_velocity")

    def why_not(self, state: State) -> str | None:
        if state.has_pins or state.softening2 or state.radiation:
            return "it allows no pinned body, softening or radiation"
        if state.bodies < 2 or not state.massive:
            return "it needs a central mass and a body that orbits it"
        if state.bodies > 2 and state.mass[0] < DOMINANCE * state.mass[1]:
            return f"{state.name(0)} is not {DOMINANCE} times as heavy as {state.name(1)}"
        return None

    def safe_step(self, state: State) -> float:
        r, v = _about_the_centre(state)
        nearest, _, top_speed = conic_extremes(state.gm[0] + state.gm[1:], r, v)
        with np.errstate(invalid="ignore"):
            passage = np.fmax(nearest / top_speed, 1e-3 * np.sqrt(dot(r, r) * np.sqrt(dot(r, r)) / state.gm[0]))
        return rounded(self.safe_eta * passage.min())

    def arrange(self, state: State) -> None:
        r, v = _about_the_centre(state)
        inverse_axis = 2 / np.sqrt(dot(r, r)) - dot(v, v) / (state.gm[0] + state.gm[1:])
        state.outwards = [0, *(1 + np.argsort(-inverse_axis, kind="stable"))]

    def load(self, state: State) -> None:
        if state.outwards[0] or sorted(state.outwards.tolist()) != list(range(state.bodies)):
            raise BadInput("the saved order of the planets is damaged")
        order = state.outwards.astype(np.intp)
        state.inner_gm[order] = np.cumsum(state.gm[order])
        state.inverse_inner_gm = 1 / state.inner_gm[order]
        state.hill_factor = [0.0, *HILL_RADII * cube_root(state.gm[1:] / (3 * state.gm[0]))]
        # Between steps the map rests just after its kick, half a drift short, so that two half drifts can be one.
        drifts, kicks = _corrector()
        state.stages = count = len(drifts)
        state.kicks[:count] = kicks
        state.drifts[:count], state.return_drifts[:count] = (
            [*drifts[:-1], drifts[-1] - 0.5],
            [drifts[0] + 0.5, *drifts[1:]],
        )

    def strain(self, state: State, i: Pick, j: Pick) -> Array:
        return -_times_to_approach(state, i, j)[0]


WISDOM_HOLMAN = WisdomHolman("Wisdom-Holman", order=2, safe_eta=0.1)


@routine
def _kick(state: State, length: Array) -> None:
    """By the whole force, less the part that the conics stand for."""
    position, velocity, force = state.jacobi_position[:, 1:], state.jacobi_velocity, state.acceleration
    from_jacobi(state, state.jacobi_position, state.position)
    accelerate_plainly(state)
    to_jacobi(state, force, force)
    distance2 = dot(position, position)
    change = length * (force[:, 1:] + state.inner_gm[1:] / (distance2 * np.sqrt(distance2)) * position)
    for _ in when(~state.relativity):
        velocity[:, 1:] += change
    for _ in when(state.relativity):  # at the velocity in the middle of the kick
        store((state.velocity[:, 1:], velocity[:, 1:] + change / 2), (velocity[:, 1:], velocity[:, 1:] + change))
        from_jacobi(state, state.velocity, state.trial_velocity)
        prepare_extra(state)
        accelerate_extra(state)
        state.trial_velocity += length / 2 * state.extra_acceleration
        accelerate_extra(state)
        to_jacobi(state, state.extra_acceleration, state.extra_acceleration)
        velocity += length * state.extra_acceleration


def _correct(state: State, drifts: Array, sign: int) -> None:
    for stage in loop(state.stages):
        drift_on_conics(state, state.planned_step * drifts[stage])
        for _ in when(state.kicks[stage] != 0):
            _kick(state, sign * state.planned_step * state.kicks[stage])


def begin(state: State) -> None:
    """Enter the map's variables, which belong to one length of step."""
    for _ in when(state.planned_step == 0):
        state.next_step = state.step
        _look(state)
    h = state.direction * state.next_step
    for _ in when((state.planned_step != h) & (state.halt == Halt.NONE)):
        state.planned_step = h
        keep(state)
        to_jacobi(state, state.position, state.jacobi_position)
        to_jacobi(state, state.velocity, state.jacobi_velocity)
        _correct(state, state.drifts, +1)
        take_kept(state)


def step(state: State, h: Array) -> None:
    drift_on_conics(state, h)
    _kick(state, h)
    state.force_evaluations += 1


@routine
def show(state: State) -> None:
    """Set the real positions, velocities and accelerations. The map goes on as if nothing had happened."""
    store((state.kept_position, state.jacobi_position), (state.kept_velocity, state.jacobi_velocity))
    _correct(state, state.return_drifts, -1)
    to_inertial(state, state.jacobi_position, state.position)
    to_inertial(state, state.jacobi_velocity, state.velocity)
    accelerate_plainly(state)
    store((state.jacobi_position, state.kept_position), (state.jacobi_velocity, state.kept_velocity))


def plan(state: State) -> None:
    state.next_step = state.step
    for _ in when(~(state.calm_time > state.step)):
        from_jacobi(state, state.jacobi_velocity, state.velocity)  # the kick has left the positions
        _look(state)


def _about_the_centre(state: State) -> tuple[Array, Array]:
    return state.position[:, 1:] - state.position[:, :1], state.velocity[:, 1:] - state.velocity[:, :1]


@routine
def _look(state: State) -> None:
    """Halt before a close approach, and work out for how long there can be none."""
    r, v = _about_the_centre(state)
    found = *conic_extremes(state.gm[0] + state.gm[1:], r, v), state.hill_factor[1:] * np.sqrt(dot(r, r))
    store(*[(row[1:], value) for row, value in zip(state.extremes, found, strict=True)])
    state.extremes[:, 0] = 0.0
    soonest, calm = over_pairs(
        lambda i, j: _times_to_approach(state, i, j), state.massive, state.bodies, np.fmin, np.fmin
    )
    state.calm_time = np.minimum(calm - WARNING_STEPS * state.step, STEPS_PER_LOOK * state.step)
    state.resolution = state.step / abs(soonest)
    state.halt = np.where((state.halt == Halt.NONE) & (soonest < WARNING_STEPS * state.step), Halt.UNSUITED, state.halt)


def _times_to_approach(state: State, i: Pick, j: Pick) -> tuple[Array, Array]:
    """At the pair's present speed, and at the highest that it can have. Infinite if the orbits keep them apart."""
    nearest, farthest, top_speed, reach = state.extremes
    central = farthest[i] == 0
    close = state.radius[i] + state.radius[j] + np.where(central, 0.0, reach[i] + reach[j])
    gap = np.maximum(nearest[j] - farthest[i], nearest[i] - farthest[j])
    apart = (gap > close) & (~central | (gap > state.step * top_speed[j]))  # at most a radian a step at pericentre
    r, v = separation(state, i, j), state.velocity[j] - state.velocity[i]
    distance = np.sqrt(dot(r, r))
    speed = np.sqrt(dot(v, v) + 2 * (state.gm[i] + state.gm[j]) / distance)
    clearance = np.where(apart, np.inf, distance - close)
    return clearance / speed, clearance / np.maximum(speed, top_speed[i] + top_speed[j])
