"""Euler's two methods (1768), which differ in one detail. Both are of first order, and are here to be compared.

The explicit one moves and accelerates from the old state, so orbits gain energy and spiral outwards. The symplectic one
moves with the velocity that the kick has just made, and its energy error stays bounded.
"""

from dataclasses import dataclass

from ..forces import Force, find_extra
from ..kernel import Array
from ..state import Scheme, State
from ..vectors import add_compensated
from .integrator import Integrator
from .splitting import Splitting, drift


@dataclass(frozen=True)
class Euler(Integrator):
    scheme = Scheme.EULER

    def take_step(self, state: State, h: Array, accelerate: Force) -> None:
        find_extra(state)
        drift(state, h)
        add_compensated(state.velocity, state.velocity_carry, h * (state.acceleration + state.extra_acceleration))
        state.radiated_work += h * state.radiation_power
        accelerate(state)
        state.force_evaluations += 1


EULER = Euler("Euler", order=1, safe_eta=1e-5, symplectic=False, reversible=False)
SYMPLECTIC_EULER = Splitting(
    "Symplectic Euler", order=1, safe_eta=1e-5, kicks=[1.0, 0.0], drifts=[1.0], leads=[0.5, 0.0], reversible=False
)
