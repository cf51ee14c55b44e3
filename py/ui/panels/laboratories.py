"""The two laboratories. One instrument is in use at a time, and its inputs travel with the setup."""

import pkgutil
from typing import Any, NamedTuple

from ...engine import BadInput
from ...engine.kernel import Array
from ...engine.state import State
from .. import dom
from ..scene import Scene
from . import Panel
from .drawer import LABORATORIES, Drawer
from .instrument import Instrument


class Listing(NamedTuple):
    tab: str  # one of LABORATORIES
    title: str
    source: str  # its class, within `ui`. The page starts without importing it


INSTRUMENTS = {
    "race": Listing("integrators", "Race", "integrator_lab.race:RaceBench"),
    "convergence": Listing("integrators", "Convergence", "integrator_lab.convergence:ConvergenceBench"),
    "structure": Listing("integrators", "Structure", "integrator_lab.structure:StructureBench"),
    "step-by-step": Listing("integrators", "Step by step", "integrator_lab.step_by_step:WalkBench"),
    "own-code": Listing("integrators", "Your code", "own_code.desk:Desk"),
    "chaos": Listing("three-body", "Chaos", "three_body_lab.chaos:Chaos"),
    "exact-solutions": Listing("three-body", "Exact solutions", "three_body_lab.exact:Exact"),
    "lagrange-points": Listing("three-body", "Lagrange points", "three_body_lab.lagrange:Lagrange"),
    "stability": Listing("three-body", "Stability map", "maps.desk:Desk"),
}


class Laboratories(Panel):
    FRAMES_PER_REFRESH = 12

    def connect(self) -> None:
        self._scene: Scene | None = None
        self._in_use: Instrument | None = None
        self._built: dict[str, Instrument] = {}
        self._chosen: dict[str, str] = {}  # by tab
        for name, (tab, title, _) in INSTRUMENTS.items():
            dom.add(f"{tab}-instruments", f'<label><input type="radio" name="{tab}" value="{name}">{title}</label>')
            dom.add(tab, f'<div id="{name}" class="instrument" hidden></div>')
        for tab in LABORATORIES:
            self._choose(next(name for name, listing in INSTRUMENTS.items() if listing.tab == tab))
            dom.put(f"tab-{tab}", hidden=False)
            dom.on_change(f"{tab}-instruments", self.open)
        self.app.experiment = self._experiment

    def instrument(self, name: str) -> Instrument:
        if name not in self._built:
            self._built[name] = pkgutil.resolve_name(f"perihel.ui.{INSTRUMENTS[name].source}")(self.app, name)
        return self._built[name]

    def open(self, name: str) -> Instrument:
        self._choose(name)
        self.other(Drawer).show(INSTRUMENTS[name].tab)
        return self.instrument(name)

    def _choose(self, chosen: str) -> None:
        tab = INSTRUMENTS[chosen].tab
        self._chosen[tab] = chosen
        dom.choose(f"{tab}-instruments", chosen)
        for name, listing in INSTRUMENTS.items():
            if listing.tab == tab:
                dom.put(name, hidden=name != chosen)

    def _use(self, instrument: Instrument | None) -> None:
        before, self._in_use = self._in_use, instrument
        if before:
            before.in_use = False
            before.left()
            self.app.scene.marks.pop(before.name, None)
        if instrument:
            instrument.in_use = True
            instrument.entered()

    def opened(self) -> None:
        self._arrived = self.app.scene is not self._scene  # an edit keeps the scene, and the instrument
        self._scene = self.app.scene
        if self._arrived:
            self._use(None)
        for instrument in self._built.values():
            instrument.opened()

    def changed(self) -> None:
        if self._in_use:
            self._in_use.changed()
        if self._arrived:  # only now has every panel seen the new simulation
            self._arrived = False
            self._set_up(dict(self.app.scene.first_view.lab))
        shown = next((self.instrument(self._chosen[tab]) for tab in LABORATORIES if dom.is_visible(tab)), None)
        if shown and shown is not self._in_use:
            self._use(shown)

    def before_picture(self) -> None:
        if self._in_use:
            self._in_use.before_picture()

    def refresh(self) -> None:
        if self._in_use:
            self._in_use.refresh()

    def watch(self, state: State, times: Array, position: Array, velocity: Array) -> None:
        if self._in_use:
            self._in_use.watch(state, times, position, velocity)

    def _set_up(self, inputs: dict[str, Any]) -> None:
        name = str(inputs.pop("instrument", "")).casefold()
        try:
            if name in INSTRUMENTS:
                self.open(name).take_inputs(inputs)
            elif name or inputs:
                raise BadInput(f"view, lab: 'instrument' must be one of {', '.join(INSTRUMENTS)}")
        except BadInput as error:
            self.app.notice.warn(str(error))

    def _experiment(self) -> dict[str, Any]:
        instrument = self._in_use
        inputs = instrument.inputs() if instrument else {}
        return {"instrument": instrument.name, **inputs} if instrument and inputs else {}
