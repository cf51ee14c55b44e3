"""The restricted three-body problem: a massless body in the field of a pair.

Lengths are in units of the pair's present separation, and time is its true anomaly. The pair then rests at (−μ, 0) and
(1 − μ, 0), where μ is the second body's share of the mass. Places and rates are (2 or 3, n).
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import BadInput
from ..kernel import Array
from ..scenario.model import Scenario
from ..scenario.reader import build_scenario
from ..simulation import Simulation
from ..state import State
from ..table import Table, argument
from .frames import Frame, frame_of, pair_weights, spatial
from .roots import root_between

ROUTH_MU = (1 - math.sqrt(23 / 27)) / 2  # below this, L4 and L5 of a circular pair are stable
CIRCULAR = 1e-3  # up to this eccentricity, C changes too little to see
SMALLEST_MU = 1e-12
POINTS_PER_ARC = 60
TEST_BODY = "Test body"


def checked_mu(mu: float) -> float:
    return argument("mu", mu).number("mu", least=SMALLEST_MU, most=1 - SMALLEST_MU)


def potential(mu: float, places: Array) -> Array:
    """Φ, of gravity and the centrifugal force together."""
    x, y, z = spatial(places)
    with np.errstate(divide="ignore"):
        pulls = (1 - mu) / np.sqrt((x + mu) ** 2 + y * y + z * z) + mu / np.sqrt((x - 1 + mu) ** 2 + y * y + z * z)
    return (x * x + y * y) / 2 + pulls


def jacobi_constant(mu: float, places: Array, rates: Array | None = None) -> Array:
    """C = 2Φ − v², which only a circular pair conserves. Without `rates`, the bodies are at rest."""
    return 2 * potential(mu, places) - (0.0 if rates is None else (rates * rates).sum(axis=0))


def lagrange_points(mu: float) -> Array:
    """L1 to L5, as (2, 5). They are the same for any eccentricity."""

    def force(x: float) -> float:
        first, second = x + mu, x - 1 + mu
        return x - (1 - mu) / (first * abs(first)) - mu / (second * abs(second))

    mu = checked_mu(mu)
    collinear = [root_between(force, *ends) for ends in ((-mu, 1 - mu), (1 - mu, 2.0), (-2.0, -mu))]
    return np.array([[*collinear, 0.5 - mu, 0.5 - mu], [0, 0, 0, math.sqrt(0.75), -math.sqrt(0.75)]])


class Boundary(NamedTuple):
    """Points as (2, n), with columns of NaN between the pieces."""

    curves: Array  # on which the speed would be 0
    forbidden: Array  # polygons round the region where 2Φ < C


def zero_velocity_curves(mu: float, jacobi: float) -> Boundary:
    """In the pair's plane.

    With the distances d₁ and d₂ from the pair, 2Φ = (1 − μ)(d₁² + 2/d₁) + μ(d₂² + 2/d₂) − μ(1 − μ). So each circle
    round the second body is forbidden between two roots of a cubic in d₁, and no grid is needed, however small μ is.
    """
    if mu > 0.5:
        return Boundary(*(points * [[-1], [1]] for points in zero_velocity_curves(1 - mu, jacobi)))
    level = jacobi + mu * (1 - mu)
    if not level > 3:
        return Boundary(np.zeros((2, 0)), np.zeros((2, 0)))
    nearest, farthest = map(float, _distances(np.array((level - 3 * (1 - mu)) / mu)))
    farthest = min(farthest, math.sqrt(level) + 1)
    turns = sorted([nearest, farthest, *(abs(x - 1 + mu) for x in _axis_crossings(mu, jacobi))])
    spacing = (1 - np.cos(np.linspace(0, math.pi, POINTS_PER_ARC))) / 2  # dense where a curve turns back
    d2 = np.concatenate([near * (far / near) ** spacing for near, far in pairwise(turns)])
    inner, outer = _distances((level - mu * (d2 * d2 + 2 / d2)) / (1 - mu))
    d1, d2 = np.concatenate([inner, outer[::-1]]), np.concatenate([d2, d2[::-1]])
    possible = np.clip(d1, abs(1 - d2), 1 + d2)
    along = (d2 * d2 + 1 - possible * possible) / 2
    upper = np.array([1 - mu - along, np.sqrt(np.maximum(0.0, d2 * d2 - along * along))])
    on_curve = abs(jacobi_constant(mu, upper) - jacobi) < 1e-9 * jacobi
    curve, gap = np.where(on_curve, upper, np.nan), np.full((2, 1), np.nan)
    return Boundary(*(np.hstack([half, gap, half * [[1], [-1]]]) for half in (curve, upper)))


def _distances(value: Array) -> tuple[Array, Array]:
    """The two positive roots of d² + 2/d = value. Both are 1 for a value up to 3."""
    size = np.sqrt(np.maximum(value, 3.0) / 3)
    larger = 2 * size * np.cos(np.arccos(-1 / size**3) / 3)
    return 4 / (larger * (larger + np.sqrt(larger * larger + 8 / larger))), larger


def _axis_crossings(mu: float, jacobi: float) -> list[float]:
    def excess(x: float) -> float:
        return x * x + 2 * (1 - mu) / abs(x + mu) + 2 * mu / abs(x - 1 + mu) - jacobi

    far = math.sqrt(jacobi) + 1
    sides = (-mu, 1 - mu), (1 - mu, far), (-far, -mu)
    closed = [(x, ends) for x, ends in zip(lagrange_points(mu)[0].tolist(), sides, strict=False) if excess(x) < 0]
    return [root_between(excess, x, end) for x, ends in closed for end in ends]


class Pair(NamedTuple):
    """Two bodies of a simulation, as they are now."""

    mu: float
    eccentricity: float
    frame: Frame
    alone: bool  # whether no other body has mass

    @property
    def circular(self) -> bool:
        return self.eccentricity < CIRCULAR

    def to_frame(self, position: Array, velocity: Array) -> tuple[Array, Array]:
        return self.frame.places(position), self.frame.rates(position, velocity) / self.frame.turning

    def from_frame(self, places: Array, rates: Array) -> tuple[Array, Array]:
        return self.frame.positions(places), self.frame.velocities(places, rates * self.frame.turning)


def pair_in(simulation: Simulation, first: str, second: str) -> Pair:
    """Raises `BadInput` if these two make no restricted problem."""
    return pair_at(simulation.state, simulation.place_of(first), simulation.place_of(second))


def pair_at(state: State, first: int, second: int) -> Pair:
    """From the bodies' places in the state."""
    both, names = [first, second], f"{state.name(first)} and {state.name(second)}"
    if first == second:
        raise BadInput("a pair needs two different bodies")
    if not state.mass[both].min() > SMALLEST_MU * state.mass[both].max():
        raise BadInput(f"{names} have no Lagrange points: the lighter needs at least {SMALLEST_MU:g} of the mass")
    if not state.mobile[both].all() or state.softening2:
        raise BadInput(f"{names} have no Lagrange points here: that needs two free bodies, without softening")
    frame, gm = frame_of(state.position, state.velocity, *pair_weights(state.mass, *both)), state.gm[both].sum()
    turning, swelling, cube = frame.turning.item(), frame.swelling.item(), frame.length.item() ** 3 / float(gm)
    e = math.hypot(turning * turning * cube - 1, turning * swelling * cube)
    if not e < 1 - 1e-9:
        raise BadInput(f"{names} have no Lagrange points: they are not on an ellipse round each other")
    return Pair(float(state.gm[second] / gm), e, frame, alone=state.massive == 2)


def launch(simulation: Simulation, first: str, second: str, place: ArrayLike, rate: ArrayLike = (0, 0)) -> None:
    """Put the test body at (x, y) in the frame of a pair, instead of any earlier one."""
    if TEST_BODY in (first, second):
        raise BadInput(f"'{TEST_BODY}' is one of the pair: rename it first")
    vectors = pair_in(simulation, first, second).from_frame(*np.reshape([place, rate], (2, 2, 1)))
    position, velocity = (vector[: simulation.state.dim, 0].tolist() for vector in vectors)
    if TEST_BODY in simulation.names:
        simulation.remove_body(TEST_BODY)
    simulation.add_body(TEST_BODY, mass=0.0, position=position, velocity=velocity, colour="#7fe6c0", size=4.0)


def restricted_problem(
    mu: float, eccentricity: float = 0.0, start: Sequence[float] | None = None, **keys: Any
) -> Scenario:
    """A pair with G = M = a = 1 at its pericentre, and the test body at the `start` (x, y, x′, y′).

    The keywords are those of a file.
    """
    table = Table({"eccentricity": eccentricity, "start": start}, "", ["eccentricity", "start"])
    orbit = {"a": 1.0, "e": table.number("eccentricity", least=0, most=0.99)}
    bodies = [
        {"name": "Primary", "mass": 1 - checked_mu(mu), "position": [0, 0], "velocity": [0, 0], "kind": "star"},
        {"name": "Secondary", "mass": mu, "orbit": orbit},
    ]
    content = {"format": 1, "units": "nbody", "recentre": True, "pace": 0.02, "body": bodies, **keys}
    simulation = Simulation(build_scenario(content))
    if start is not None:
        launch(simulation, "Primary", "Secondary", *np.reshape(table.vector("start", [4]), (2, 2)))
    return simulation.scenario
