"""The two heaviest bodies as a source of gravitational waves."""

import contextlib
import dataclasses
import math

import numpy as np

from ..elements import to_elements
from ..errors import RunStopped
from ..kernel import Array
from ..simulation import Simulation
from ..state import State
from ..table import argument
from ..vectors import cross, dot, in_space
from .work import SLICE_SECONDS, Work

MOST_SAMPLES, MOST_STEPS = 240_000, 300_000  # for a pair that never merges


def separation(state: State) -> float:
    if state.massive < 2:
        return 0.0
    r = _relative(state.position)
    return float(np.sqrt(dot(r, r)))


def strain(state: State) -> float:
    """h₊ times the distance, as seen from above the orbit."""
    if state.massive < 2:
        return 0.0
    return float(strains_at(state, state.position[..., None], state.velocity[..., None])[0])


def _relative(vectors: Array) -> Array:
    return in_space(vectors[:, 1] - vectors[:, 0])


def strains_at(state: State, position: Array, velocity: Array) -> Array:
    """The quadrupole formula h₊ D = (G/c⁴)(Q̈xx − Q̈yy), with Q = μ r r and x, y in the orbit's plane."""
    r, v = _relative(position), _relative(velocity)
    spin, gm = cross(r, v), state.gm[0] + state.gm[1]
    x = np.array([spin[1] ** 2 + spin[2] ** 2, -spin[0] * spin[1], -spin[0] * spin[2]])  # the x axis, laid in the plane
    x = np.where(dot(x, x) > 1e-6 * dot(spin, spin) ** 2, x, np.array([0 * spin[0], spin[0], -spin[1]]))
    x = np.where(dot(x, x) > 0, x, r)  # a straight fall has no plane

    def xx_minus_yy(u: Array) -> Array:
        return 2 * dot(u, x) ** 2 / dot(x, x) - dot(u, u)

    with np.errstate(divide="ignore", invalid="ignore"):
        wave = 2 * (xx_minus_yy(v) - gm * xx_minus_yy(r) / (dot(r, r) + state.softening2) ** 1.5)
    return np.nan_to_num(state.gm[0] * state.gm[1] / gm / state.light_speed**4 * wave)


def peters_curve(state: State, count: int = 200) -> tuple[Array, Array]:
    """Times, and the semi-major axis at each, until it is 0 (Peters 1964). Empty if the pair does not spiral in.

    For a circular orbit this is the separation, d⁴ = d₀⁴ (1 − t/t_c).
    """
    if state.massive < 2 or math.isinf(state.light_speed):
        return np.zeros(0), np.zeros(0)
    gm = state.gm[0] + state.gm[1]
    orbit = to_elements(gm, _relative(state.position), _relative(state.velocity))
    if not (orbit.a > 0 and orbit.e < 1):
        return np.zeros(0), np.zeros(0)
    e = max(float(orbit.e), 1e-6) * (1 - np.linspace(1, 0, 2000) ** 4)  # crowded near the start, where a is steep in e
    a = e ** (12 / 19) / (1 - e * e) * (1 + 121 / 304 * e * e) ** (870 / 2299)
    a *= orbit.a / a[-1]
    circular_rate = 256 / 5 * state.gm[0] * state.gm[1] * gm / state.light_speed**5  # of a⁴
    slowness = (1 - e * e) ** 3.5 / (1 + 73 / 24 * e**2 + 37 / 96 * e**4) / circular_rate
    time_left = np.cumsum(np.diff(a**4, prepend=0.0) * (slowness + np.append(slowness[0], slowness[:-1])) / 2)
    separations = np.linspace(a[-1], 0, count)
    return state.time + time_left[-1] - np.interp(separations**4, a**4, time_left), separations


def chirp(simulation: Simulation, rate: float) -> Work[Array]:
    """The strain from the start to the merger, `rate` times in each unit of time."""
    rate = argument("rate", rate).number("rate", least=1e-20)
    scenario = dataclasses.replace(simulation.scenario, settings=simulation.settings)
    run = Simulation(scenario, dust=False)
    start = run.state
    if start.massive < 2:
        return np.zeros(0)
    pair, until = set(start.body_id[:2].tolist()), start.time + (MOST_SAMPLES - 1) / rate
    times, strains = [np.array([run.time])], [np.array([strain(start)])]

    def is_intact(state: State) -> bool:
        return set(state.body_id[:2].tolist()) == pair

    def listen(state: State, time: Array, position: Array, velocity: Array) -> None:
        if is_intact(state):
            times.append(time.copy())
            strains.append(strains_at(state, position.transpose(1, 2, 0), velocity.transpose(1, 2, 0)))

    expected = min([until, *peters_curve(start)[0][-1:]]) if start.radiation else until
    with contextlib.suppress(RunStopped):  # two points have no merger: their signal ends where the run does
        while is_intact(run.state) and run.steps < MOST_STEPS:
            if run.advance_towards(float(until), SLICE_SECONDS, listen, every_step=True):
                break
            yield min(1.0, max(float((run.time - start.time) / (expected - start.time)), run.steps / MOST_STEPS))
    time = np.concatenate(times) - start.time
    return np.interp(np.arange(int(time[-1] * rate) + 1) / rate, time, np.concatenate(strains))
