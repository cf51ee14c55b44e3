"""What every integrator tells the rest of the engine."""

from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

from ..forces import Force
from ..kernel import Array, Pick
from ..state import Scheme, State


@dataclass(frozen=True)
class Integrator:
    title: str
    order: int
    safe_eta: float  # the fraction of the shortest dynamical time that it steps by when Perihel chooses
    _: KW_ONLY
    symplectic: bool = True  # with a fixed step, and forces that do not depend on velocity
    reversible: bool = True

    scheme: ClassVar[Scheme] = Scheme.SPLITTING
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
        state.scheme = self.scheme

    def take_step(self, state: State, h: Array, accelerate: Force) -> None:
        """Of one that is `general`, with any force. It needs `load`, and `acceleration` at the present positions."""
        raise NotImplementedError

    def strain(self, state: State, i: Pick, j: Pick) -> Array:
        """Of one that is not `general`: largest for the pair that breaks its assumptions most."""
        raise NotImplementedError
