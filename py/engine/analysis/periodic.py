"""The periodic orbits of three equal masses in `scenarios/data/periodic_orbits.csv`, and how well each closes."""

from typing import NamedTuple

import numpy as np

from ..kernel import Array
from ..scenario import catalogue
from ..simulation import load
from ..table import argument
from .twins import phase
from .work import Work, record


class Closure(NamedTuple):
    period: float
    miss: float  # from the start after one period, in all positions and velocities together
    closest: float  # the least distance between two bodies, at any step


def orbits() -> dict[str, catalogue.Row]:
    """The rows of the table, by the name of their scenario."""
    return {row["name"].casefold().replace(" ", "-"): row for row in catalogue.rows("periodic_orbits")}


def closure(name: str) -> Work[Closure]:
    """Runs the built-in scenario as the gallery plays it."""

    def least_distance(position: Array, _: Array) -> Array:
        return np.linalg.norm(position - np.roll(position, 1, axis=1), axis=0).min(axis=0)

    name = argument("orbit", name).choice("orbit", orbits())
    simulation, period = load(name), float(orbits()[name]["period"])
    start = phase(simulation.state)
    _, distances = yield from record(simulation, period, least_distance)
    return Closure(period, float(np.linalg.norm(phase(simulation.state) - start)), float(distances.min()))
