"""Samples of a run at given times."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .errors import BadInput
from .kernel import Array
from .vectors import in_space

if TYPE_CHECKING:
    from .readings import Readings

MOST_ROWS = 20_000_000  # times × bodies; about a gigabyte


class Trajectory(NamedTuple):
    """A body that has merged into another is NaN from then on."""

    times: Array
    names: list[str]
    masses: Array  # (times, bodies)
    positions: Array  # (times, bodies, 3)
    velocities: Array
    energy_errors: Array

    @classmethod
    def blank(cls, times: ArrayLike, names: list[str]) -> Trajectory:
        try:
            wanted = np.array(times, dtype=float, ndmin=1)
        except TypeError, ValueError:
            raise BadInput("'times' must be a list of numbers") from None
        if wanted.ndim != 1 or not np.isfinite(wanted).all():
            raise BadInput("'times' must be a flat list of finite numbers")
        if len(wanted) * len(names) > MOST_ROWS:
            raise BadInput(f"{len(wanted):,} times of {len(names):,} bodies are over the limit of {MOST_ROWS:,} rows")
        shape = len(wanted), len(names)
        masses, positions, velocities = (np.full(each, np.nan) for each in (shape, (*shape, 3), (*shape, 3)))
        return cls(wanted, names, masses, positions, velocities, np.full(len(wanted), np.nan))

    def fill(self, row: int, simulation: Readings) -> None:
        state = simulation.state
        columns = state.body_id.astype(np.intp)
        self.masses[row, columns], self.energy_errors[row] = state.mass, simulation.energy_error
        self.positions[row, columns], self.velocities[row, columns] = (
            in_space(state.position).T,
            in_space(state.velocity).T,
        )
