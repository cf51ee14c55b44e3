"""A multi-rate step (Tuckerman, Berne & Martyna, J. Chem. Phys. 97, 1990, 1992), for planets with moons.

The fast forces are those within each planet's family of moons, and those of the central body. The rest are slow, and
so is relativity. A step is half a slow kick, several steps of Blanes-Moan 6 with the fast forces alone, and half a
slow kick. Its error is of second order, but only in the weak slow forces.

It is valid for a fixed step and one dominant mass, while the families stay as they are and no pair comes close.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..errors import BadInput
from ..forces.gravity import accelerate_plainly, pair_gm, pulls, separation, softened_distance
from ..forces.relativity import DOMINANCE
from ..kernel import Array, Pick, listed_sum, loop, over_pairs, routine, store, when
from ..moons import find_hosts
from ..portable import rounded
from ..state import MOST_FAMILY_PAIRS, MOST_FOR_SPECIAL, Halt, State
from ..step_control import CALM, UNRESOLVED, squared_rate
from ..vectors import conic_extremes, dot
from .blanes_moan import BLANES_MOAN6
from .integrator import Integrator
from .lookahead import KEPT, exchange, keep, take_kept
from .splitting import kick

SUBSTEP = 0.4  # radians of the fastest moon's orbit, at most
MOST_SUBSTEPS = 10_000


@dataclass(frozen=True)
class MultiRate(Integrator):
    general = False
    fixed_only = True
    own_slots = ("planned_step", "family", "substeps", *KEPT)

    def why_not(self, state: State) -> str | None:
        if state.has_pins or state.radiation:
            return "it allows no pinned body or radiation"
        if state.bodies > MOST_FOR_SPECIAL:
            return f"it takes at most {MOST_FOR_SPECIAL} bodies"
        if not find_hosts(state).any():
            return "it needs a planet with a moon"
        if state.mass[0] < DOMINANCE * state.mass[1]:
            return f"{state.name(0)} is not {DOMINANCE} times as heavy as {state.name(1)}"
        return "there are too many moons" if len(_family_pairs(state, _families(state))) > MOST_FAMILY_PAIRS else None

    def safe_step(self, state: State) -> float:
        planets = np.flatnonzero(find_hosts(state) == 0)[1:]
        return rounded(min(self.safe_eta * _passage(state, planets, 0 * planets), 2 * SUBSTEP * _moons_passage(state)))

    def arrange(self, state: State) -> None:
        state.family = _families(state)
        state.substeps = math.ceil(np.fmin(state.step / (SUBSTEP * _moons_passage(state)), MOST_SUBSTEPS))

    def load(self, state: State) -> None:
        BLANES_MOAN6.load(state)
        pairs = _family_pairs(state, state.family)
        if not (0 < len(pairs) <= MOST_FAMILY_PAIRS and 1 <= state.substeps <= MOST_SUBSTEPS):
            raise BadInput("the saved families of moons are damaged")
        state.family_pair_count = len(pairs)
        state.family_pairs[:, : len(pairs)] = np.transpose(pairs)

    def strain(self, state: State, i: Pick, j: Pick) -> Array:
        fast, slow = np.sqrt(squared_rate(state, i, j)) / (UNRESOLVED * state.substeps), _slow_rate(state, i, j) / CALM
        return np.where(state.family[i] == state.family[j], fast, slow) * state.step + _crowding(state, i, j)


MULTI_RATE = MultiRate("Multi-rate", order=2, safe_eta=0.025)


def _families(state: State) -> Array:
    """For each body its planet, or itself. A host is heavier than its moon, so it comes first."""
    family = np.arange(state.bodies)
    for body, host in enumerate(find_hosts(state).tolist()):
        family[body] = family[host] if host else body
    return family.astype(float)


def _family_pairs(state: State, family: Array) -> list[tuple[int, int]]:
    pairs = itertools.combinations(range(1, state.bodies), 2)
    planet = family.tolist()
    return [(i, j) for i, j in pairs if planet[i] == planet[j] and i < state.massive]


def _passage(state: State, bodies: NDArray[np.intp], hosts: NDArray[np.intp]) -> float:
    """The shortest time in which one of the bodies turns by a radian about its host."""
    r, v = (vectors[:, bodies] - vectors[:, hosts] for vectors in (state.position, state.velocity))
    gm = state.gm[bodies] + state.gm[hosts]
    nearest, _, top_speed = conic_extremes(gm, r, v)
    return float(np.fmax(nearest / top_speed, 1e-2 * np.sqrt(dot(r, r) * np.sqrt(dot(r, r)) / gm)).min())


def _moons_passage(state: State) -> float:
    hosts = find_hosts(state)
    return _passage(state, np.flatnonzero(hosts), hosts[hosts > 0])


def _accelerate_fast(state: State) -> None:
    fast, r = state.fast_acceleration, state.position[:, :1] - state.position[:, 1:]
    inverse_cube = state.central_strength[1:]
    inverse_cube[...] = softened_distance(state, r)[1]  # in a pass of its own, so that nothing waits for it
    fast[:, 1:] = state.gm[0] * inverse_cube * r
    fast[:, 0] = -(state.gm[1:] * fast[:, 1:]).sum(axis=-1) / state.gm[0]
    listed_sum(
        fast, lambda i, j: pulls(state, separation(state, i, j), i, j), state.family_pairs, state.family_pair_count
    )


@routine
def _try_step(state: State, h: Array) -> None:
    """Leave the outcome as the kept state. A slow kick is a kick by all the forces, less one by the fast ones."""
    position, velocity, fast, substep = state.position, state.velocity, state.fast_acceleration, h / state.substeps
    keep(state)
    _accelerate_fast(state)
    kick(state, h / 2, 0 * h)
    velocity -= h / 2 * fast
    state.contacts = 0.0
    for _ in loop(state.substeps):
        listed_sum(state.contacts, lambda i, j: _alarms(state, i, j), state.family_pairs, state.family_pair_count)
        for stage in loop(state.stages):
            kicked = velocity + substep * state.kicks[stage] * fast
            store((velocity, kicked), (position, position + substep * state.drifts[stage] * kicked))
            _accelerate_fast(state)
        velocity += substep * state.kicks[0] * fast
    velocity -= h / 2 * fast
    accelerate_plainly(state)
    kick(state, h / 2, h / 2)
    exchange(state)
    state.planned_step = h


def _crowding(state: State, i: Pick, j: Pick) -> Array:
    r = separation(state, i, j)
    return (state.radius[i] + state.radius[j]) / np.sqrt(dot(r, r))


def _slow_rate(state: State, i: Pick, j: Pick) -> Array:
    """Evenly spaced kicks add up to a brief fly-by very exactly. A pair that bends its own path needs twice as many."""
    falling = pair_gm(state, i, j) * softened_distance(state, separation(state, i, j))[1]
    return np.sqrt(np.maximum(squared_rate(state, i, j), 4 * falling))


def _alarms(state: State, i: Pick, j: Pick) -> tuple[Array, Array]:
    """1 for a pair in a family that the next substep may not resolve, or may bring into contact."""
    r, v = separation(state, i, j), state.velocity[j] - state.velocity[i]
    inverse = 1 / np.sqrt(dot(r, r))
    speed = np.sqrt(np.maximum((state.gm[i] + state.gm[j]) * inverse, dot(v, v)))
    crossed, crowding = state.step / state.substeps * speed * inverse, (state.radius[i] + state.radius[j]) * inverse
    alarm = np.where((crossed < UNRESOLVED) & (crowding + crossed + crossed**2 < 0.9), 0.0, 1.0)
    return alarm, alarm


def begin(state: State) -> None:
    for _ in when(state.planned_step == 0):
        state.calm_time = 0.0
        plan(state)


def step(state: State, h: Array) -> None:
    for _ in when(h != state.planned_step):
        _try_step(state, h)
    take_kept(state)
    state.force_evaluations += 1


@routine
def plan(state: State) -> None:
    def slow_rate(i: Pick, j: Pick) -> tuple[Array]:
        rate = _slow_rate(state, i, j) / np.maximum(1 - _crowding(state, i, j), 0.0)
        return (np.where(state.family[i] == state.family[j], 0.0, rate),)

    state.next_step = state.step
    for _ in when(~(state.calm_time > state.step)):
        (fastest,) = over_pairs(slow_rate, state.massive, state.bodies, np.fmax)
        state.calm_time, state.resolution = CALM / fastest, state.step * fastest
    _try_step(state, state.direction * state.step)
    sound = (state.calm_time > state.step) & (state.contacts.sum() == 0)
    state.halt = np.where((state.halt == Halt.NONE) & ~sound, Halt.UNSUITED, state.halt)
