"""Checks of the engine against theory, papers and JPL. The command line, the page and the tests all run this table."""

from . import (
    binaries,
    bookkeeping,
    integrators,
    oscillator,
    relativity,
    sky,
    special_methods,
    three_bodies,
    three_body_lab,
)
from .results import Check, Result

CHECKS: list[Check] = [
    *(*sky.CHECKS, *relativity.CHECKS, *three_bodies.CHECKS, *three_body_lab.CHECKS, *binaries.CHECKS),
    *(*integrators.CHECKS, *oscillator.CHECKS, *special_methods.CHECKS, *bookkeeping.CHECKS),
]

__all__ = ["CHECKS", "Check", "Result"]
