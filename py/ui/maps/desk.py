"""Joins the instrument's form, its workers and its map."""

import contextlib
import dataclasses
import functools
from collections.abc import Iterator
from time import perf_counter

import js

from ...engine import BadInput, Simulation
from ...engine.analysis.stability import BinarySweep, SetupSweep
from ...engine.analysis.stability.maps import KINDS
from ...engine.analysis.stability.sweep import Cell, Progress, rough_duration
from ...engine.scenario.reader import read_scenario
from .. import dom, formats
from ..jobs import work_through
from ..panels.instrument import Instrument
from . import form
from .board import Board
from .crew import Crew, workers_for
from .inputs import Inputs, completed, sweep_of
from .markup import MARKUP

DRAW_SECONDS = 0.25
LONGEST_UNASKED = 60.0  # seconds of work that a link may start by itself


class Desk(Instrument):
    MARKUP = MARKUP

    def connect(self) -> None:
        app = self.app
        self._scene, self._names = app.scene, app.simulation.names
        self._origin: Simulation | None = None  # the swept setup, while one of its cells is on stage
        self._revision = app.revision
        self._staging = False  # whether it is a cell that is being opened
        self._inputs = completed({}, app.simulation)
        form.write(self._inputs, app.simulation)
        self._board = Board(sweep_of(self._inputs, app.simulation), self._play)
        dom.on_submit("stability-form", self._submit)
        for key in ("kind", "x", "y"):
            dom.on_change(f"stability-{key}", functools.partial(self._choose, key))

    @property
    def _swept(self) -> Simulation:
        """The setup that a sweep starts from. Playing a cell does not move it."""
        return self._origin if self._origin and self._revision == self.app.revision else self.app.simulation

    def opened(self) -> None:
        if not self._staging and self.app.scene is not self._scene:  # an edit keeps the scene
            self._new_stage()
        elif self.app.simulation.names != self._names:
            self._offer_bodies()
        self._scene, self._names = self.app.scene, self.app.simulation.names

    def left(self) -> None:
        if not self._staging:
            self.stop()

    # The inputs

    def inputs(self) -> Inputs:
        """Those of the map that is shown."""
        sweep, inputs = self._board.sweep, {key: value for key, value in self._inputs.items() if value is not None}
        if isinstance(sweep, SetupSweep) and self._swept is not self.app.simulation:
            inputs["setup"] = sweep.setup
        return inputs

    def take_inputs(self, given: Inputs) -> None:
        if isinstance(setup := given.get("setup"), str):
            self._origin, self._revision = Simulation(read_scenario(setup, "view, lab, setup")), self.app.revision
            given = {key: value for key, value in given.items() if key != "setup"}
        inputs = completed(given, self._swept)
        form.write(inputs, self._swept)
        self._show(inputs)
        self.job.start(lambda: self._fill(asked=False))

    def _new_stage(self) -> None:
        """Another scenario has arrived, to which a sweep of the last one does not apply."""
        self._origin = None
        if isinstance(self._board.sweep, SetupSweep) or form.chosen("kind") not in KINDS:
            self.stop()
            form.write(inputs := completed({}, self._swept), self._swept)
            self._show(inputs)

    def _offer_bodies(self) -> None:
        """An edit may have added some."""
        if form.chosen("kind") not in KINDS:
            with contextlib.suppress(BadInput):  # it is reported when the map is asked for
                form.write(completed(form.read(), self._swept), self._swept)

    def _choose(self, key: str, value: str) -> None:
        """A menu brings the usual numbers for what it has changed. A map with results stays until another is drawn."""
        with self._faults():
            given = {"kind": value} if key == "kind" else form.read()
            given.pop(f"{key}_range", None)
            form.write(inputs := completed(given, self._swept), self._swept)
            if not self._board.done and not self.job.running:
                self._show(inputs)

    def _show(self, inputs: Inputs) -> None:
        sweep = sweep_of(inputs, self._swept)
        self._inputs = inputs
        if sweep != self._board.sweep:
            self._board.show(sweep)
        dom.show("stability-fault", "")
        self._rest()

    @contextlib.contextmanager
    def _faults(self) -> Iterator[None]:
        dom.show("stability-fault", "")
        try:
            yield
        except BadInput as error:
            dom.show("stability-fault", formats.capitalised(str(error)))
            dom.reveal("stability-fault")

    # Computing

    def _submit(self) -> None:
        if self.job.running and not js.document.activeElement.matches("input"):  # Enter in a field never means Stop
            self.stop()
            return
        with self._faults():
            self._show(completed(form.read(), self._swept))
            self.job.start(lambda: self._fill(asked=True))

    def stop(self) -> None:
        if self.job.running:
            self.job.cancel()
            self._board.draw()
            self._rest()

    def _rest(self, words: str = "") -> None:
        done, size = len(self._board.done), self._board.size
        dom.show("stability-go", "Go on" if 0 < done < size else "Draw")
        dom.put("stability-progress", hidden=True)
        dom.show("stability-pace", "")
        dom.show("stability-state", words or (f"{done:,} of {size:,} cells are done." if done else ""))

    async def _fill(self, asked: bool) -> None:
        board, drawn = self._board, perf_counter()
        dom.show("stability-go", "Stop")
        dom.show("stability-state", "")
        dom.put("stability-progress", hidden=False, value=0)
        progress = Progress(board.sweep, board.done)
        seconds, longest = await work_through(progress.estimate(), lambda _: None)
        workers = workers_for(seconds)
        wait = max(seconds / (workers or 1), longest)
        estimate = f"This map takes about {rough_duration(wait)}."
        if wait > LONGEST_UNASKED and not asked:
            self._rest(estimate)
            return
        dom.show("stability-state", estimate if wait > LONGEST_UNASKED else "")

        def report(share: float) -> None:
            nonlocal drawn
            if perf_counter() - drawn > DRAW_SECONDS:
                dom.put("stability-progress", value=share)
                left = rough_duration((perf_counter() - started) * (1 / share - 1) if share > 0.1 else wait)
                dom.show(
                    "stability-pace", f"About {left} left" + f", on {len(crew.working)} cores" * (len(crew.working) > 1)
                )
                board.draw()
                drawn = perf_counter()

        crew, started = Crew(progress, report), perf_counter()
        await crew.fill(workers)
        board.draw()
        self._rest()

    # Playing

    def _play(self, cell: Cell) -> None:
        app, sweep = self.app, self._board.sweep
        with self._faults():
            if isinstance(sweep, BinarySweep):
                scenario, origin = sweep.scenario(cell, self._board.done.get(cell)), None
            else:
                names = sweep.start.names
                view = app.scene.view() if app.simulation.names == names else sweep.start.scenario.view
                view = dataclasses.replace(view, lab={}, until=None)
                scenario, origin = dataclasses.replace(sweep.simulation(cell).scenario, view=view), sweep.start
            simulation = Simulation(
                dataclasses.replace(scenario, text=self._board.describe(cell)), app.simulation.backend
            )
            self._origin, self._revision, self._staging = origin, app.revision, True
            try:
                app.open(simulation, None)
            finally:
                self._staging = False
            app.play(True)
