"""Sweeps of planets in binaries. A cell is a binary and a radius, at which 16 planets start."""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...errors import BadInput
from ...scenario.model import Scenario
from ...scenario.reader import build_scenario
from ...table import argument
from ..work import Work
from .ensembles import LONGITUDES, PERIOD, PHASES, STARTS, Ensemble, lifetimes
from .ranges import Bounds, Values, axis
from .regression import Fit, fit_critical_radius, likely_radius
from .sweep import MOST_CELLS, Cell, Outcome, Results, Sweep, Task

KINDS = {"s": "S-type, around one star", "p": "P-type, around both stars"}
MU = {"s": Bounds(0.001, 0.99), "p": Bounds(0.001, 0.5)}
ECCENTRICITY, PERIODS, REFINE = Bounds(0, 0.9), Bounds(1, 1e9), Bounds(1, 8)
RADIUS, DISTANCE = {"s": Bounds(0.002, 1), "p": Bounds(1, 10)}, Bounds(0, 1000)
MOST_BINARIES = 10_000

LADDER = [float(f"{10 ** (k / 96):.3g}") for k in range(-259, 96)]  # the radii of a search, 2.4% apart
RADII_PER_TASK = 6  # their planets keep the vector units busy
DOOMED = 100  # periods, about as long as planets last beyond the critical radius
BODY_RADIUS = 2e-4  # in a cell that is played, where a planet that plunges into a star merges with it
SETTING_UP = 10_000  # a task takes as long as so many steps of a cell


class Fate(NamedTuple):
    """Of the planets in a cell. The rest is of the first to fail, and None if all survive."""

    survivors: int
    shortest_life: float | None  # in periods of the binary
    binary_starts_at: str | None
    longitude: float | None


@dataclass(frozen=True)
class BinarySweep(Sweep):
    """Made by `binary_sweep`."""

    kind: str
    mus: list[float]
    eccentricities: list[float]
    radii: list[float]
    searches: bool  # whether each binary stops at its critical radius
    periods: int
    closest: float | None
    escape: float | None
    refine: int

    @property
    def coordinates(self) -> list[str]:
        return ["mu", "eccentricity", "radius"]

    @property
    def measures(self) -> dict[str, type]:
        return dict(zip(Fate._fields, (int, float, str, float), strict=True))

    @property
    def conditions(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("kind", "periods", "closest", "escape", "refine")}

    @property
    def binaries(self) -> list[tuple[float, float]]:
        return list(itertools.product(self.mus, self.eccentricities))

    # Computing

    def cells(self, done: Results) -> Iterator[Cell]:
        for binary in self.binaries:
            yield from sorted(self._wanted(binary, done))

    def tasks(self, done: Results) -> Iterator[Task]:
        """The binaries take turns, so that a search seldom starts a task before it knows that it needs it."""
        needed = functools.partial(self.needs, done=done)
        columns = (itertools.takewhile(needed, self._tasks_of(binary, done)) for binary in self.binaries)
        for turn in itertools.zip_longest(*columns):
            yield from (task for task in turn if task and needed(task))

    def needs(self, task: Task, done: Results) -> bool:
        return not self.searches or task[0] in self._up_to_first_stable((task[0][0], task[0][1]), done)

    def compute(self, task: Task) -> Work[list[Outcome]]:
        ensemble, radii = Ensemble(self.kind, *task[0][:2]), [radius for _, _, radius in task]
        steps = self.refine * ensemble.steps_per_period(radii[0])
        lives = yield from lifetimes(ensemble, radii, self.periods, self._limits(ensemble), ensemble.method, steps)
        return [
            (int(np.isinf(row).sum()), float(row.min()), *STARTS[row.argmin()])
            if np.isfinite(row).any()
            else (len(STARTS), None, None, None)
            for row in lives
        ]

    def _limits(self, ensemble: Ensemble) -> tuple[float, float]:
        closest, escape = ensemble.usual_limits
        return closest if self.closest is None else self.closest, escape if self.escape is None else self.escape

    def _column(self, binary: tuple[float, float]) -> Iterator[Cell]:
        """From the unstable side."""
        return ((*binary, radius) for radius in (reversed(self.radii) if self.kind == "s" else self.radii))

    def _up_to_first_stable(self, binary: tuple[float, float], done: Results) -> Iterator[Cell]:
        for cell in self._column(binary):
            yield cell
            if cell in done and done[cell][0] == len(STARTS):
                return

    def _wanted(self, binary: tuple[float, float], done: Results) -> Iterator[Cell]:
        return self._up_to_first_stable(binary, done) if self.searches else self._column(binary)

    def _tasks_of(self, binary: tuple[float, float], done: Results) -> Iterator[Task]:
        ensemble, left = Ensemble(self.kind, *binary), (cell for cell in self._wanted(binary, done) if cell not in done)
        for _, same_step in itertools.groupby(left, lambda cell: ensemble.steps_per_period(cell[2])):
            yield from map(list, itertools.batched(same_step, RADII_PER_TASK, strict=False))

    # Guessing the work

    def cost(self, task: Task) -> float:
        lasting = self._lasting(task)
        periods = lasting * self.periods + (len(task) - lasting) * min(self.periods, DOOMED)
        return SETTING_UP + periods * Ensemble(self.kind, *task[0][:2]).steps_per_period(task[0][2])

    def expected_tasks(self, done: Results) -> Iterator[Task]:
        for binary in self.binaries:
            for task in self._tasks_of(binary, done):
                yield task
                if self.searches and self._lasting(task):
                    break

    def _lasting(self, task: Task) -> int:
        """At how many of its radii the planets should survive."""
        critical = likely_radius(self.kind, *task[0][:2])
        return sum(radius <= critical if self.kind == "s" else radius >= critical for _, _, radius in task)

    # Reading the results

    def critical_radii(self, done: Results) -> dict[tuple[float, float], float | None]:
        """By (μ, e): the largest (S) or smallest (P) radius at which all planets survive.

        None while that is not known, and where the radii do not reach both sides of it.
        """

        def critical(binary: tuple[float, float]) -> float | None:
            *unstable, last = cells = list(self._up_to_first_stable(binary, done))
            known = unstable and all(cell in done for cell in cells) and done[last][0] == len(STARTS)
            return last[2] if known else None

        return {binary: critical(binary) for binary in self.binaries}

    def fit(self, done: Results) -> Fit | None:
        return fit_critical_radius(self.kind, self.critical_radii(done))

    def derived(self, done: Results) -> Mapping[str, Mapping[Cell, object]]:
        critical = self.critical_radii(done)
        return {"critical_radius": {cell: critical[cell[0], cell[1]] for cell in done}}

    def scenario(self, cell: Cell, outcome: Iterable[object] | None = None) -> Scenario:
        """The binary with the cell's first planet to fail, or else its first planet, as a setup to play."""
        (mu, e, radius), fate = cell, Fate._make(outcome or (0, None, None, None))
        ensemble, phase = Ensemble(self.kind, mu, e), fate.binary_starts_at or "pericentre"
        place = LONGITUDES.index(fate.longitude or 0.0)
        planet = [vectors[:, place] for vectors in ensemble.planets([radius], phase)]
        stars = np.stack(ensemble.stars(PHASES[phase]), axis=1)
        looks = [
            {"name": "Star A", "mass": 1 - mu, "kind": "star", "colour": "#ffd9a0", "size": 4 + 5 * (1 - mu)},
            {"name": "Star B", "mass": mu, "kind": "star", "colour": "#ff8a66", "size": 4 + 5 * mu},
            {"name": "Planet", "mass": 0.0, "kind": "planet", "colour": "#6cc8e8", "size": 4.0},
        ]
        orbit = PERIOD * math.sqrt(radius**3 / ensemble.central_gm)
        return build_scenario(
            {
                "format": 1,
                "units": "nbody",
                "title": f"Around {'one star' if self.kind == 's' else 'both stars'}",
                "summary": f"Radius {radius:g} in a binary with μ = {mu:g} and e = {e:g}, whose period is 2π.",
                "pace": min(orbit, 2 * PERIOD) / 60,
                "view": {"span": 2.6 * max(radius, max(mu, 1 - mu) * (1 + e)), "trail": 3 * max(orbit, PERIOD / 3)},
                "body": [
                    {**look, "radius": BODY_RADIUS, "position": r.tolist(), "velocity": v.tolist()}
                    for look, (r, v) in zip(looks, [*stars, planet], strict=True)
                ],
            }
        )


def binary_sweep(
    kind: str,
    mu: Values,
    eccentricity: Values,
    periods: float = 10_000,
    radius: Values | None = None,
    closest: float | None = None,
    escape: float | None = None,
    refine: float = 1,
) -> BinarySweep:
    """With `radius`, a map of all those radii. Without, a search for each binary's critical radius.

    A planet fails nearer than `closest` to what it orbits, or farther than `escape`. `refine` divides the step.
    """
    kind = argument("kind", kind).choice("kind", KINDS)
    ladder = [radius for radius in LADDER if (radius < 1) == (kind == "s")]
    sweep = BinarySweep(
        kind,
        axis(f"mu of {kind.upper()}-type", mu, MU[kind]),
        axis("eccentricity", eccentricity, ECCENTRICITY),
        ladder if radius is None else axis(f"radius of {kind.upper()}-type", radius, RADIUS[kind]),
        radius is None,
        PERIODS.check_whole("periods", periods),
        None if closest is None else DISTANCE.check("closest", closest),
        None if escape is None else DISTANCE.check("escape", escape),
        REFINE.check_whole("refine", refine),
    )
    binaries = len(sweep.mus) * len(sweep.eccentricities)
    if binaries > MOST_BINARIES or (not sweep.searches and binaries * len(sweep.radii) > MOST_CELLS):
        raise BadInput(
            f"a sweep can have at most {MOST_BINARIES:,} binaries and {MOST_CELLS:,} cells; use fewer values"
        )
    nearest, farthest = sweep._limits(Ensemble(kind, sweep.mus[0], sweep.eccentricities[-1]))
    if farthest <= nearest:
        raise BadInput(f"escape ({farthest:g}) must be above closest ({nearest:g}), or no planet could survive")
    return sweep


def critical_radius(kind: str, mu: float, eccentricity: float, periods: float = 10_000) -> float | None:
    """In units of the binary's semi-major axis. None if no radius is safe."""
    sweep = binary_sweep(kind, [mu], [eccentricity], periods)
    (radius,) = sweep.critical_radii(sweep.run()).values()
    return radius
