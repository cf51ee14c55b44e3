"""The instrument "Your code". All that it needs is loaded on first use."""

import functools
from typing import TYPE_CHECKING, Any

from .instrument import Instrument

if TYPE_CHECKING:
    from ..own_code.desk import Desk


class OwnCode(Instrument):
    TAB, NAME, TITLE, MARKUP = "integrators", "own-code", "Your code", ""
    FRAMES_PER_REFRESH = 12

    @functools.cached_property
    def desk(self) -> Desk:
        from ..own_code.desk import Desk

        return Desk(self)

    def entered(self) -> None:
        self.desk.entered()

    def left(self) -> None:
        self.desk.stop()

    def inputs(self) -> dict[str, Any]:
        return self.desk.texts.inputs()

    def take_inputs(self, inputs: dict[str, Any]) -> None:
        self.desk.texts.take_inputs(inputs, self.app.simulation.scenario.title)

    def before_picture(self) -> None:
        if self.in_use:
            self.desk.before_picture()

    def refresh(self) -> None:
        if self.in_use:
            self.desk.refresh()
