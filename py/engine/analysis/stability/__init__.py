"""Which orbits last: planets in a binary, and sweeps of any two numbers of any setup."""

from .maps import BinarySweep, binary_sweep, critical_radius
from .regression import Fit, fit_critical_radius, holman_wiegert
from .setups import SetupSweep, setup_sweep
from .sweep import Results, Sweep

__all__ = [
    "BinarySweep",
    "Fit",
    "Results",
    "SetupSweep",
    "Sweep",
    "binary_sweep",
    "critical_radius",
    "fit_critical_radius",
    "holman_wiegert",
    "setup_sweep",
]
