"""What the instruments share: inputs that are checked in one way, whether they are typed or come from a link."""

import functools
from collections.abc import Callable
from typing import Any, ClassVar

from ...engine import BadInput
from ...engine.analysis.laboratory import World
from ...engine.analysis.work import Work
from ...engine.table import Table
from .. import dom, formats
from ..app import App
from ..forms import Fault
from ..panels.instrument import Instrument
from ..scene import Scene

type Inputs = dict[str, Any]


def field_rows(*fields: str) -> str:
    """In one row where there is room."""
    return f'<div class="fields wrapping">{"".join(fields)}</div>'


class Bench(Instrument):
    """The control of an input has the id `name-key`. The markup also needs a `fault_line(name)`."""

    NUMBERS: ClassVar[dict[str, str]]  # the typed inputs, with what a message calls each
    MENUS: ClassVar[tuple[str, ...]]
    OTHER_KEYS: ClassVar[tuple[str, ...]] = ()

    def __init__(self, app: App, name: str) -> None:
        self.values: Inputs = {}  # in use: those that were given, and defaults that suit the setup
        self._given: Inputs = {}
        self._scene: Scene | None = None
        self._begun_with: object = None
        self._drawn: object = None
        self._fault = Fault()
        super().__init__(app, name)
        for key in (*self.NUMBERS, *self.MENUS):
            dom.on_change(f"{self.name}-{key}", functools.partial(self._typed, key))

    def read(self, given: Table, world: World) -> Inputs:
        """Every input, checked."""
        raise NotImplementedError

    def begin(self, world: World) -> None:
        """The `values` or the setup are new. May raise `BadInput`."""
        raise NotImplementedError

    def draw(self, width: float) -> None:
        """Show the result, or that there is none."""
        raise NotImplementedError

    def stop(self) -> None:
        """Drop the work and its result."""
        self.job.cancel()

    def arrived(self) -> None:
        """Another scenario is on stage."""

    def world(self) -> World:
        return World(self.app.simulation)

    # Inputs

    def entered(self) -> None:
        if self._scene is not self.app.scene:
            self._scene, self._given, self.values = self.app.scene, {}, {}
            self.arrived()
        self.begin_again()

    def left(self) -> None:
        self.stop()

    def take_inputs(self, inputs: Inputs) -> None:
        self.take(inputs, "view, lab")

    def inputs(self) -> Inputs:
        return dict(self.values) if self._scene is self.app.scene else {}

    def take(self, changes: Inputs, place: str = "") -> None:
        """Raises `BadInput`, with nothing changed."""
        given = self._given | self._table(changes, place).content
        self.values, self._given = self.read(self._table(given, place), self.world()), given
        self.begin_again()

    def keep(self, key: str, value: object) -> None:
        """An input that changes what is shown, and needs no new work."""
        self._given[key] = self.values[key] = value
        self.draw_again()

    def forget(self, *keys: str) -> None:
        self._given = {key: value for key, value in self._given.items() if key not in keys}

    def _table(self, content: Inputs, place: str = "") -> Table:
        return Table(content, place, [*self.NUMBERS, *self.MENUS, *self.OTHER_KEYS])

    def _typed(self, key: str, text: str) -> None:
        def change() -> None:
            self.change(key, formats.typed_number(text, self.NUMBERS[key]) if key in self.NUMBERS else text)

        self.attempt(f"{self.name}-{key}", change)

    def change(self, key: str, value: object) -> None:
        """By the user."""
        self.take({key: value})

    def attempt(self, control: str, action: Callable[[], object], section: str = "") -> None:
        self._fault.attempt(control, f"{section or self.name}-fault", action)

    def _refuse(self, error: BadInput) -> None:
        """For a fault that no one control has caused."""
        self._fault.show(f"{self.name}-fault", f"{self.name}-fault", str(error))

    # Working and showing

    def begin_again(self) -> None:
        """In the next frame, so that several changes cost one start."""
        self._begun_with = None
        self.app.stage.redraw()

    def draw_again(self) -> None:
        self._drawn = None
        self.app.stage.redraw()

    def before_picture(self) -> None:
        if self._begun_with != (setup := (self.app.simulation, self.app.revision)):
            self._begun_with, self._drawn = setup, None
            self.stop()
            self.show_marks([])
            self._fault.clear()
            try:
                world = self.world()
                self.values = self.read(self._table(self._given), world)
                self._fill(world)
                self.begin(world)
            except BadInput as error:
                self._refuse(error)

    def _fill(self, world: World) -> None:
        for key in self.NUMBERS:
            dom.put(f"{self.name}-{key}", value=f"{self.values[key]:.12g}")
        for key in self.MENUS:
            dom.put(f"{self.name}-{key}", value=self.values[key])
        unit = world.scenario.units.time_name
        for key, words in {"step": "Step h", "duration": "Duration"}.items():
            if key in self.NUMBERS:
                dom.show(f"{self.name}-{key}-label", formats.labelled(words, unit))

    def refresh(self) -> None:
        if dom.is_visible(self.name) and self._drawn != (width := dom.element(self.name).clientWidth):
            self._drawn = width
            self.draw(width)

    def measure[T](self, work: Work[T], use: Callable[[T], object]) -> None:
        async def run() -> None:
            try:
                use(await self.measured(work))
            except BadInput as error:
                self._refuse(error)

        dom.put(f"{self.name}-progress", value=0)
        self.job.start(run).add_done_callback(lambda _: self.draw_again())
        self.draw_again()
