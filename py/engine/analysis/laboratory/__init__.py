"""Experiments on integrators: the race, convergence, structure, and one step taken apart.

Long ones are generators that yield their progress; `finish` runs one to its result. A method is the name of an
integrator, or a plain `step(x, v, h, acceleration)` that takes and returns (bodies, 3) arrays:

    finish(measure_order(step)).order
    finish(run_out_and_back(step)).miss < REVERSIBLE
    finish(symplectic_defect(step)) < SYMPLECTIC
    finish(stability_limit(step))
    finish(Race(simulation, [Entry("verlet", 0.1), Entry(step, 0.1)], duration=20).run())

Steps that are taken in another process come from `take_steps`, and join a race through an `OutsideRacer`.
"""

from ..work import finish
from .convergence import Convergence, converge, measure_order
from .entries import Entry, Step, as_step, at_equal_cost, evaluations_per_step
from .gauges import QUANTITIES
from .lessons import physical_scale, reshaped, trial_pair
from .oscillator import carry_patch, growth, invariant, stability_limit, step_matrices
from .race import Race
from .racers import OutsideRacer, take_steps
from .structure import REVERSIBLE, SYMPLECTIC, modified_hamiltonian, run_out_and_back, symplectic_defect
from .walk import source_of, walk_through
from .world import Samples, World

__all__ = [
    "QUANTITIES",
    "REVERSIBLE",
    "SYMPLECTIC",
    "Convergence",
    "Entry",
    "OutsideRacer",
    "Race",
    "Samples",
    "Step",
    "World",
    "as_step",
    "at_equal_cost",
    "carry_patch",
    "converge",
    "evaluations_per_step",
    "finish",
    "growth",
    "invariant",
    "measure_order",
    "modified_hamiltonian",
    "physical_scale",
    "reshaped",
    "run_out_and_back",
    "source_of",
    "stability_limit",
    "step_matrices",
    "symplectic_defect",
    "take_steps",
    "trial_pair",
    "walk_through",
]
