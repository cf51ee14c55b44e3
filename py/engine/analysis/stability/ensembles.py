"""How long massless planets last in a binary, as in Holman & Wiegert, AJ 117, 621 (1999).

The binary has G M = a = 1. `mu` is the second star's share of the mass. Planets start on circular, prograde orbits in
the stars' plane: about the first star (S-type), or about the barycentre of both (P-type).
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...backends import run
from ...elements import to_state_after
from ...ensemble import Binary, Planets, acceleration, advance_planets
from ...integrators.blanes_moan import BLANES_MOAN4, BLANES_MOAN6
from ...integrators.splitting import Splitting
from ...kernel import Array
from ...portable import cos_sin
from ..work import Work

PERIOD = 2 * math.pi
PHASES = {"pericentre": 0.0, "apocentre": 0.5}  # where the binary starts, in periods
LONGITUDES = [45.0 * k for k in range(8)]
STARTS = [(phase, longitude) for phase in PHASES for longitude in LONGITUDES]  # of the planets at each radius

LANES = 8  # the widest vectors. Planets that do not fill one would be moved singly, which takes longer
FORCES_PER_SLICE = 2_000_000


@dataclass(frozen=True)
class Ensemble:
    kind: str  # "s" or "p"
    mu: float
    eccentricity: float

    @property
    def method(self) -> Splitting:
        return BLANES_MOAN6 if self.kind == "s" else BLANES_MOAN4

    @property
    def central_gm(self) -> float:
        return 1 - self.mu if self.kind == "s" else 1.0

    @property
    def usual_limits(self) -> tuple[float, float]:
        """The least and greatest distance from the centre. P-type planets must keep clear of the stars' paths."""
        return (0.0, 1.0) if self.kind == "s" else ((1 - self.mu) * (1 + self.eccentricity), 10.0)

    def steps_per_period(self, radius: float) -> int:
        """Enough for the binary's pericentre, and 8 for an orbit of the planet.

        It is rounded up to one of 8, 10, 12, 14, 16, 20, 24 ..., so that neighbouring radii can travel together.
        """
        pericentre = 1 - self.eccentricity
        orbits = math.sqrt(self.central_gm / (radius * radius * radius))
        needed = max(8.0, 4 / (pericentre * math.sqrt(pericentre)), 8 * orbits)
        spacing = 2 ** (math.frexp(needed)[1] - 3)
        return spacing * math.ceil(needed / spacing)

    def stars(self, periods: Array | float) -> tuple[Array, Array]:
        """Positions and velocities, each (..., star, 2), so many periods after pericentre."""
        r, v = to_state_after(1.0, 1 - self.eccentricity, self.eccentricity, 0, 0, 0, periods * PERIOD)
        shares = np.array([[-self.mu], [1 - self.mu]])
        return shares * r[:2].T[..., None, :], shares * v[:2].T[..., None, :]

    def centre(self, stars: Array) -> Array:
        return stars[..., 0, :] if self.kind == "s" else np.zeros_like(stars[..., 0, :])

    def planets(self, radii: Sequence[float], phase: str) -> tuple[Array, Array]:
        """Positions and velocities at the start, each (2, radii × longitudes)."""
        (cos, sin), radius = cos_sin(LONGITUDES * len(radii)), np.repeat(radii, len(LONGITUDES))
        position, velocity = (self.centre(stars)[:, None] for stars in _stars_at_start(self, phase))
        speed = np.sqrt(self.central_gm / radius)
        return position + radius * np.array([cos, sin]), velocity + speed * np.array([-sin, cos])


@functools.lru_cache(maxsize=256)
def _stars_at_start(ensemble: Ensemble, phase: str) -> tuple[Array, Array]:
    return ensemble.stars(PHASES[phase])  # in a short map, Kepler's equation would take a fifth of the time


def lifetimes(
    ensemble: Ensemble,
    radii: Sequence[float],
    periods: int,
    limits: tuple[float, float],
    method: Splitting,
    steps: int,
    backend: str = "compiled",
) -> Work[Array]:
    """(radii, STARTS): after how many periods each planet is first found outside the `limits`. Infinite if never.

    A period takes an even number of `steps`. The planets that start at apocentre go ahead alone for half a period, and
    then the others join them.
    """
    binary = _binary(ensemble, method, steps)
    binary.nearest2, binary.farthest2 = np.square(limits)
    binary.row = binary.rows // 2
    flock, last = Flock(binary, backend), periods * steps

    def launch(phase: str) -> None:
        position, velocity = ensemble.planets(radii, phase)
        stars = binary.stars[int(binary.row) - 1]
        flock.add(position, velocity + method.kicks[0] * PERIOD / steps * acceleration(position, binary.gm, stars))

    launch("apocentre")
    flock.advance(steps // 2)
    launch("pericentre")
    taken = 0
    while flock.count and taken < last:
        yield taken / last
        # Most failures come early. While the calls grow slowly, the dead ride along for a small part of their lives.
        wanted = min(max(steps // 2, taken // 8), FORCES_PER_SLICE // (flock.count * method.evaluations) + 1)
        flock.advance(now := min(wanted, last - taken))
        taken += now
    ages = flock.ages.reshape(len(PHASES), len(radii), -1)[::-1].transpose(1, 0, 2).reshape(len(radii), -1)
    return np.where(ages < last, (ages + 1) / steps, np.inf)


class Flock:
    """The planets of one binary. Those that fail are taken out, so that they cost no more time."""

    def __init__(self, binary: Binary, backend: str) -> None:
        self.binary, self.backend = binary, backend
        self.ages = np.zeros(0)  # in steps, of all that were ever added
        self._seat(np.zeros(0, dtype=np.intp), np.zeros((2, 0)), np.zeros((2, 0)))

    def add(self, position: Array, velocity: Array) -> None:
        new, planets = len(self.ages) + np.arange(position.shape[1]), self.planets
        self.ages = np.concatenate([self.ages, np.zeros(len(new))])
        self._seat(
            np.concatenate([self._places, new]),
            np.hstack([planets.position[:, : self.count], position]),
            np.hstack([planets.velocity[:, : self.count], velocity]),
        )

    def advance(self, steps: int) -> None:
        planets, self.binary.steps_wanted = self.planets, steps
        run(self.backend, advance_planets, planets, self.binary)
        self.ages[self._places] = planets.age[: self.count]
        if len(alive := np.flatnonzero(planets.alive)) < self.count:
            self._seat(self._places[alive], planets.position[:, alive], planets.velocity[:, alive])

    def _seat(self, places: np.ndarray, position: Array, velocity: Array) -> None:
        self._places, self.count = places, len(places)
        self.planets = planets = Planets(dim=2, members=LANES * math.ceil(self.count / LANES))
        planets.position = np.nan  # in the seats that stay empty
        planets.position[:, : self.count], planets.velocity[:, : self.count] = position, velocity
        planets.alive[: self.count], planets.age[: self.count] = 1.0, self.ages[places]


def _binary(ensemble: Ensemble, method: Splitting, steps: int) -> Binary:
    stages, h = method.evaluations, PERIOD / steps
    binary = Binary(dim=2, rows=steps * stages)
    binary.gm, binary.stages = [1 - ensemble.mu, ensemble.mu], stages
    binary.drifts[:stages] = np.multiply(method.drifts, h)
    binary.kicks[:stages] = np.multiply([*method.kicks[1:-1], method.kicks[-1] + method.kicks[0]], h)
    binary.stars, _ = ensemble.stars((np.arange(steps)[:, None] + np.cumsum(method.drifts)).ravel() / steps)
    binary.centre = ensemble.centre(binary.stars)
    return binary
