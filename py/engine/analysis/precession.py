"""The relativistic advance of the pericentre: Einstein's formula, and a measurement of it."""

import dataclasses
import math
from typing import NamedTuple

import numpy as np

from ..elements import to_elements
from ..errors import BadInput, RunStopped
from ..kernel import Array
from ..laws import why_no_relativity
from ..scenario.model import Body, Scenario, barycentre
from ..settings import Settings
from ..simulation import Simulation
from ..state import State
from ..vectors import cross, dot, in_space
from .fitting import slope
from .orbits import strongest_tide
from .work import Work, run_to

FEWEST_SAMPLES, MOST_SAMPLES = 4, 400  # one in each orbit
ENOUGH_TURNING = 0.1  # radians
ROUNDEST = 1e-3  # the pericentre of a rounder orbit wanders too much
STEADY = 0.2  # the eccentricity vector may move by this part of its length in one orbit
USUAL_COST, HIGHEST_COST = 1e8, 2e9  # in pairs of bodies; the first is about a second's work


class Advance(NamedTuple):
    name: str
    per_orbit: float  # radians
    period: float


class Precession(NamedTuple):
    """Angles are in radians. `on` and `off` are how far the orbit has turned with and without relativity."""

    name: str
    times: Array
    on: Array
    off: Array
    rate: float  # the slope of on minus off
    per_orbit: float
    predicted_per_orbit: float


def largest_advance(state: State) -> Advance | None:
    """Among the bodies that are on an ellipse about the dominant mass."""
    return _largest(state, slice(1, None))


def advance_of(state: State, name: str) -> Advance | None:
    body = next((body for body in range(1, state.bodies) if state.name(body) == name), None)
    return None if body is None else _largest(state, slice(body, body + 1))


def _largest(state: State, bodies: slice) -> Advance | None:
    """Δϖ = 6πGM / (c² p) per orbit, where p = a(1 − e²)."""
    if why_no_relativity(state):
        return None
    gm, r, v = _about_the_centre(state, bodies)
    spin, c2 = cross(r, v), state.light_speed**2
    with np.errstate(divide="ignore", invalid="ignore"):
        a, p = 1 / (2 / np.sqrt(dot(r, r)) - dot(v, v) / gm), dot(spin, spin) / gm
        q = p / (1 + np.sqrt(np.maximum(0, 1 - p / a)))
    orbiting = np.flatnonzero((a > 0) & (q > max(state.radius[0], 2 * state.gm[0] / c2)))  # the rest leave or plunge
    for k in orbiting[np.argsort(p[orbiting])]:
        if _host(state, bodies.start + k) == 0:
            per_orbit, period = 6 * math.pi * state.gm[0] / (c2 * p[k]), 2 * math.pi * math.sqrt(a[k] ** 3 / gm[k])
            return Advance(state.name(bodies.start + k), float(per_orbit), period)
    return None


def _about_the_centre(state: State, bodies: slice) -> tuple[Array, Array, Array]:
    """G(M + m), positions and velocities."""
    r, v = (in_space(vectors[:, bodies] - vectors[:, :1]) for vectors in (state.position, state.velocity))
    return state.gm[0] + state.mobile[0] * state.gm[bodies], r, v


def _host(state: State, body: int) -> int:
    """The planet of a moon; for any other body, the dominant mass."""
    return strongest_tide(state, body, min(body, state.massive))


def measure_precession(simulation: Simulation, name: str) -> Work[Precession]:
    """Runs from the start with relativity on and off. Their difference leaves out the planets' and the method's share.

    The orbit's direction also rocks to and fro within each orbit, so it is sampled at the apocentres.
    """
    safe = dataclasses.replace(simulation.settings, integrator=None, step=None, adapt=None, eta=None)
    scenario = dataclasses.replace(simulation.scenario, settings=safe, clouds=(), run=None)
    start = Simulation(scenario, relativity=False, radiation=False)
    predicted = _prediction(start, name)
    scenario = _simplified(scenario, start.state, name)
    yield 0.0
    runs = [Simulation(scenario, relativity=relativity, radiation=False) for relativity in (True, False)]
    period = _prediction(runs[1], name).period
    count = min(MOST_SAMPLES, max(FEWEST_SAMPLES, int(ENOUGH_TURNING / predicted.per_orbit)))
    times = _first_apocentre(runs[1], name) + period * np.arange(count)
    try:
        apsides = yield from _follow_apsides(runs, name, times)
    except RunStopped as reason:
        raise BadInput(f"The precession of {name} cannot be measured. {reason}") from None
    newton = apsides[:, 1].T
    moves = np.diff(newton)
    if np.any(dot(moves, moves) > STEADY**2 * dot(newton, newton)[1:]):
        raise BadInput(f"Even without relativity the pericentre of {name} moves too much in each orbit to be followed.")
    _, r, v = _orbit(start, name)
    on, off = (turning(apsides[:, run].T, cross(r, v)) for run in range(2))
    times = times[: len(on)]
    rate = slope(times, on - off)
    return Precession(name, times, on, off, rate, rate * period, predicted.per_orbit)


def towards_pericentre(gm: Array | float, r: Array, v: Array) -> Array:
    """The Laplace-Runge-Lenz vector over GM. Its length is the eccentricity."""
    return cross(v, cross(r, v)) / gm - r / np.sqrt(dot(r, r))


def turning(vectors: Array, axis: Array) -> Array:
    """The angle about `axis` from the first of (3, n) vectors to each, counting whole turns."""
    first, normal = vectors[:, :1], axis.reshape(3, 1) / np.sqrt(dot(axis, axis))
    return np.unwrap(np.arctan2(dot(normal, cross(first, vectors)), dot(first, vectors)))


def _prediction(simulation: Simulation, name: str) -> Advance:
    state = simulation.state
    if reason := why_no_relativity(state):
        raise BadInput(f"Relativity cannot be measured here: {reason}.")
    if simulation.place_of(name) == 0:
        raise BadInput(f"{name} is the dominant mass; choose a body that orbits it.")
    advance = advance_of(state, name)
    if advance is None:
        raise BadInput(f"{name} does not start on an ellipse about {state.name(0)}, so it has no pericentre to follow.")
    if to_elements(*_orbit(simulation, name)).e < max(ROUNDEST, advance.per_orbit):
        raise BadInput(f"The orbit of {name} is so nearly a circle that its pericentre cannot be followed.")
    return advance


def _orbit(simulation: Simulation, name: str) -> tuple[float, Array, Array]:
    body = simulation.place_of(name)
    gm, r, v = _about_the_centre(simulation.state, slice(body, body + 1))
    return float(gm[0]), r[:, 0], v[:, 0]


def _first_apocentre(simulation: Simulation, name: str) -> float:
    gm, r, v = _orbit(simulation, name)
    orbit = to_elements(gm, r, v)
    e_sin, e_cos = dot(r, v) / np.sqrt(gm * orbit.a), 1 - np.sqrt(dot(r, r)) / orbit.a  # of the eccentric anomaly
    mean_anomaly = np.arctan2(e_sin, e_cos) - e_sin
    return simulation.time + float(orbit.period * (0.5 - mean_anomaly / (2 * math.pi)))


def _simplified(scenario: Scenario, state: State, name: str) -> Scenario:
    """Without the massless bystanders, and with each planet and its moons as one body, which allows longer steps."""
    planet_of: dict[str, str] = {}
    for body in range(1, state.massive):
        if host := _host(state, body):
            planet_of[state.name(body)] = planet_of.get(state.name(host), state.name(host))
    systems: dict[str, list[Body]] = {}
    for member in sorted(scenario.bodies, key=lambda member: -member.mass):
        if member.mass or member.name == name:
            systems.setdefault(planet_of.get(member.name, member.name), []).append(member)
    bodies = []
    for planet, *moons in systems.values():
        if moons:
            mass, r, v = barycentre([planet, *moons])
            planet = Body(planet.name, mass, tuple(r[:, 0]), tuple(v[:, 0]), planet.radius)
        bodies.append(planet)
    settings = Settings(softening=scenario.settings.softening) if planet_of else scenario.settings
    return dataclasses.replace(scenario, bodies=tuple(bodies), settings=settings)


def _follow_apsides(runs: list[Simulation], name: str, times: Array) -> Work[Array]:
    """(samples, runs, 3). A costly system gets fewer samples than there are `times`."""
    pairs = runs[0].state.massive * runs[0].state.bodies / 2 + 30  # an evaluation has a cost of its own
    shortest, found, progress = times[FEWEST_SAMPLES - 1], [], 0.0
    for time in times.tolist():
        for run in runs:
            for _ in run_to(run, time):
                cost, reached = 2 * pairs * runs[0].force_evaluations, runs[0].time
                if cost > USUAL_COST / 10 and cost * shortest > HIGHEST_COST * reached:
                    raise BadInput(f"{name} is so slow beside the other bodies that measuring it would take too long.")
                reached = (runs[0].time + runs[1].time) / 2
                progress = max(progress, min(1.0, reached / shortest, max(reached / times[-1], cost / USUAL_COST)))
                yield float(progress)
            if advance_of(run.state, name) is None:
                raise BadInput(f"{name} does not stay on an ellipse, so its precession cannot be measured.")
        found.append([towards_pericentre(*_orbit(run, name)) for run in runs])
        if len(found) >= FEWEST_SAMPLES and cost > USUAL_COST:
            break
    return np.array(found)
