"""The instruments of the integrator laboratory. Each loads its bench, the module of the same name, on first use."""

import functools
import importlib
from typing import TYPE_CHECKING, Any, cast

from ..panels.instrument import Instrument, Laboratories

if TYPE_CHECKING:
    from .bench import Bench
    from .race import MakeRacer, RaceBench


class OnDemand(Instrument):
    TAB, MARKUP = "integrators", ""
    FRAMES_PER_REFRESH = 12

    @functools.cached_property
    def bench(self) -> Bench:
        return importlib.import_module(f".{self.NAME.replace('-', '_')}", __name__).BENCH(self)

    def entered(self) -> None:
        self.bench.entered()

    def left(self) -> None:
        self.bench.stop()

    def inputs(self) -> dict[str, Any]:
        return self.bench.inputs()

    def take_inputs(self, inputs: dict[str, Any]) -> None:
        self.bench.take(inputs, "view, lab")

    def before_picture(self) -> None:
        if self.in_use:
            self.bench.before_picture()

    def refresh(self) -> None:
        if self.in_use:
            self.bench.refresh()


class RaceInstrument(OnDemand):
    NAME, TITLE = "race", "Race"

    def invite(self, make: MakeRacer, evaluations: int = 1) -> None:
        """Open the race, and start it with a guest in the last lane. `evaluations` is the cost of one of its steps.

        `make(world, h, end)` is called at every start, and gives an `OutsideRacer`. Feed that until it is `stopped`.
        """
        self.other(Laboratories).open(self.NAME)
        cast("RaceBench", self.bench).invite(make, evaluations)


class ConvergenceInstrument(OnDemand):
    NAME, TITLE = "convergence", "Convergence"


class StructureInstrument(OnDemand):
    NAME, TITLE = "structure", "Structure"


class WalkInstrument(OnDemand):
    NAME, TITLE = "step-by-step", "Step by step"


INSTRUMENTS = RaceInstrument, ConvergenceInstrument, StructureInstrument, WalkInstrument
