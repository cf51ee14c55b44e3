"""Runs Python that a student wrote: an integrator's `step`, or a force law.

Everything here executes the source that it is given, in this process. The page calls it in a worker, and the command
line in a process of its own.
"""

from .card import Card, measure, report_card
from .force_law import Orbits
from .program import CodeError, Program, own_line
from .steps import OwnStep

__all__ = ["Card", "CodeError", "Orbits", "OwnStep", "Program", "measure", "own_line", "report_card"]
