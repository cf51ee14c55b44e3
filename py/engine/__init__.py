"""Perihel's engine: load a scenario, advance it, and read the result."""

from .errors import BadInput, RunStopped
from .integrators import INTEGRATORS
from .scenario.library import SCENARIOS
from .simulation import Simulation, load, loads

__all__ = ["INTEGRATORS", "SCENARIOS", "BadInput", "RunStopped", "Simulation", "load", "loads"]
