"""What every integrator tells the rest of the engine."""

from dataclasses import dataclass
from typing import ClassVar

from ..kernel import Array, Pick
from ..state import State


@dataclass(frozen=True)
class Integrator:
    title: str
    order: int
    safe_eta: float  # the fraction of the shortest dynamical time that it steps by when Perihel chooses

    general: ClassVar[bool] = True  # valid for any bodies and laws
    fixed_only: ClassVar[bool] = False  # no rule may adapt its step
    own_slots: ClassVar[tuple[str, ...]] = ()  # what a saved run must hold for it

    @property
    def evaluations(self) -> int:
        """Of the force between all pairs, per step."""
        return 1

    def why_not(self, state: State) -> str | None:
        """What rules it out from the start."""
        return None

    def safe_step(self, state: State) -> float:
        """Only for one that is `fixed_only`."""
        raise NotImplementedError

    def arrange(self, state: State) -> None:
        """Make the choices that depend on how the bodies start."""

    def load(self, state: State) -> None:
        """Fill the state's tables, from the coefficients and those choices."""
        raise NotImplementedError

    def strain(self, state: State, i: Pick, j: Pick) -> Array:
        """Of one that is not `general`: largest for the pair that breaks its assumptions most."""
        raise NotImplementedError
