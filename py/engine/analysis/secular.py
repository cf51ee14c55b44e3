"""A body's orbital elements over a long time, which shows their slow cycles."""

import math

import numpy as np

from ..elements import Elements
from ..errors import BadInput
from ..kernel import Array
from ..simulation import Simulation
from ..table import argument
from .work import Work, part, run_to

SAMPLES = 401


class ElementHistory:
    """Follows a copy of the run from its present time, without the dust. Its findings can be read at any time."""

    def __init__(self, simulation: Simulation, name: str, span: float, samples: int = SAMPLES) -> None:
        span = argument("span", span).number("span", above=0)
        orbit = simulation.orbit(name)
        if orbit is None:
            raise BadInput(f"{name} orbits nothing, so it has no elements.")
        self.name, self.around = name, orbit.around
        self._run = simulation.fork()
        self._run.configure(dust=False)
        self._times = simulation.time + np.linspace(0, span, samples)
        self._rows: list[Elements] = []

    @property
    def times(self) -> Array:
        return self._times[: len(self._rows)]

    @property
    def elements(self) -> Elements:
        """An array of each element, with angles in degrees."""
        return Elements._make(np.array(self._rows).reshape(-1, len(Elements._fields)).T)

    def follow(self) -> Work[ElementHistory]:
        """Ends early if the body merges into another, or is left with nothing to orbit."""
        for index, time in enumerate(self._times.tolist()):
            yield from part(run_to(self._run, time), index, len(self._times))
            orbit = self._run.orbit(self.name) if self.name in self._run.names else None
            if orbit is None:
                break
            self._rows.append(orbit.elements)
        return self


def usual_span(simulation: Simulation, name: str) -> float:
    """A power of ten. Wisdom-Holman is fast enough for the planets' cycles; otherwise some dozens of orbits."""
    if simulation.method.integrator == "wisdom-holman":
        wanted = 2e7 * simulation.method.step
    else:
        orbit = simulation.orbit(name)
        period = float(orbit.elements.period) if orbit else math.inf
        wanted = min(100 * period, 1e5 * float(simulation.state.pace))
    return 10.0 ** math.floor(math.log10(wanted))
