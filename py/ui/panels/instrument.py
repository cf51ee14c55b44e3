"""The instruments of the two laboratories. One is in use at a time, and its inputs travel with the setup."""

from typing import Any, ClassVar

from ...engine import BadInput
from .. import dom
from ..app import App
from ..scene import Scene
from . import Panel
from .drawer import LABORATORIES, Drawer


class Instrument(Panel):
    """Its markup lies in an element whose id is `NAME`. Its marks on the sky go under that name too."""

    TAB: ClassVar[str]  # one of LABORATORIES
    NAME: ClassVar[str]
    TITLE: ClassVar[str]
    MARKUP: ClassVar[str]

    def __init__(self, app: App) -> None:
        radio = f'<input type="radio" name="{self.TAB}" value="{self.NAME}">'
        dom.add(f"{self.TAB}-instruments", f"<label>{radio}{self.TITLE}</label>")
        dom.add(self.TAB, f'<div id="{self.NAME}" class="instrument" hidden>{self.MARKUP}</div>')
        dom.put(f"tab-{self.TAB}", hidden=False)
        self.in_use = False  # it stays so when the drawer closes, which on a phone is how to see the sky
        super().__init__(app)

    def entered(self) -> None:
        """It has come into use."""

    def left(self) -> None:
        """Another instrument or another scenario has taken over: stop working."""

    def inputs(self) -> dict[str, Any]:
        """For `[view.lab]`: numbers, text, truth values and lists of them."""
        return {}

    def take_inputs(self, inputs: dict[str, Any]) -> None:
        """From a lesson, a file or a link, just after `entered`. Check them with a `Table`, which raises `BadInput`."""


class Laboratories(Panel):
    """Comes after the instruments in the table of panels."""

    def connect(self) -> None:
        self._scene: Scene | None = None
        self._in_use: Instrument | None = None
        self._chosen: dict[str, Instrument] = {}
        self._instruments = {each.NAME: each for each in self.app.panels if isinstance(each, Instrument)}
        for instrument in reversed(self._instruments.values()):
            self._choose(instrument)
        for tab in self._chosen:
            dom.on_change(f"{tab}-instruments", self.open)
        self.app.experiment = self._experiment

    def open(self, name: str) -> Instrument:
        instrument = self._instruments[name]
        self._choose(instrument)
        self.other(Drawer).show(instrument.TAB)
        return instrument

    def _choose(self, chosen: Instrument) -> None:
        self._chosen[chosen.TAB] = chosen
        dom.choose(f"{chosen.TAB}-instruments", chosen.NAME)
        for name, each in self._instruments.items():
            if each.TAB == chosen.TAB:
                dom.put(name, hidden=each is not chosen)

    def _use(self, instrument: Instrument | None) -> None:
        before, self._in_use = self._in_use, instrument
        if before:
            before.in_use = False
            before.left()
            self.app.scene.marks.pop(before.NAME, None)
        if instrument:
            instrument.in_use = True
            instrument.entered()

    def opened(self) -> None:
        self._arrived = self.app.scene is not self._scene  # an edit keeps the scene, and the instrument
        self._scene = self.app.scene
        if self._arrived:
            self._use(None)

    def changed(self) -> None:
        if self._arrived:  # only now has every panel seen the new simulation
            self._arrived = False
            self._set_up(dict(self.app.scene.first_view.lab))
        shown = next((self._chosen.get(tab) for tab in LABORATORIES if dom.is_visible(tab)), None)
        if shown and shown is not self._in_use:
            self._use(shown)

    def _set_up(self, inputs: dict[str, Any]) -> None:
        name = str(inputs.pop("instrument", "")).casefold()
        try:
            if name in self._instruments:
                self.open(name).take_inputs(inputs)
            elif name or inputs:
                raise BadInput(f"view, lab: 'instrument' must be one of {', '.join(self._instruments)}")
        except BadInput as error:
            self.app.notice.warn(str(error))

    def _experiment(self) -> dict[str, Any]:
        instrument = self._in_use
        inputs = instrument.inputs() if instrument else {}
        return {"instrument": instrument.NAME, **inputs} if instrument and inputs else {}
