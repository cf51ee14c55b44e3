"""The map on the page: its picture, its fit, and the cell that the pointer or the arrow keys are on."""

from collections.abc import Callable
from typing import Any

import js
from pyodide.ffi import create_once_callable, create_proxy

from ...engine.analysis.stability import BinarySweep, Results, SetupSweep
from ...engine.analysis.stability.charts import binary_charts, setup_chart
from ...engine.analysis.stability.sweep import Cell
from .. import dom
from ..figures import show_plot
from ..formats import Markup, number, table
from .plot import MapPlot

MOVES = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowDown": (0, -1), "ArrowUp": (0, 1)}
HINT = "Click a cell to play its orbit, or choose one with the arrow keys and press Enter."
HEADINGS = "Term", "Fitted", "Standard error", "Holman and Wiegert"
SYMBOLS = {"mu": "μ", "eccentricity": "e"}


class Board:
    def __init__(self, sweep: BinarySweep | SetupSweep, play: Callable[[Cell], None]) -> None:
        self._play = play
        self.show(sweep)
        dom.listen("stability-map", "pointermove", lambda event: self._point(self._place_of(event)))
        dom.listen("stability-map", "click", self._click)
        dom.listen("stability-map", "keydown", self._key)
        js.ResizeObserver.new(create_proxy(self._resized)).observe(dom.element("stability-map"))

    def show(self, sweep: BinarySweep | SetupSweep) -> None:
        """With no results yet."""
        self.sweep, self.done = sweep, Results()
        self.chart = binary_charts(sweep)[0] if isinstance(sweep, BinarySweep) else setup_chart(sweep)
        self._place: tuple[int, int] | None = None
        self.draw()

    @property
    def size(self) -> int:
        return len(self.chart.xs) * len(self.chart.ys)

    def draw(self) -> None:
        self._width = dom.element("stability-map").clientWidth
        self._plot = MapPlot(self._width or 300, self.sweep, self.chart, self.done)
        show_plot("stability-map", self._plot)
        dom.show("stability-fit", self._fit())
        self._point(None)

    def _resized(self, *_: object) -> None:
        if dom.element("stability-map").clientWidth not in (0, self._width):
            js.setTimeout(create_once_callable(self.draw))  # an observer must not change what it observes

    def _fit(self) -> str:
        if not isinstance(self.sweep, BinarySweep) or not self.done:
            return ""
        if not (fit := self.sweep.fit(self.done)):
            return Markup("<small>A fit needs four columns in which the planets last only up to some radius.</small>")
        rows = (
            (name, number(value), Markup(f"± {number(error, 2)}"), number(published))
            for name, value, error, published in fit.terms
        )
        note = f"Scatter {number(fit.scatter, 2)} over {self.sweep.periods:,} periods. The published fit is for 10,000."
        return table(HEADINGS, rows, "The critical radius by least squares", note)

    # Choosing a cell

    def describe(self, cell: Cell) -> str:
        names = [SYMBOLS.get(name, name) for name in self.sweep.coordinates]
        where = ", ".join(f"{name} = {value:.6g}" for name, value in zip(names, cell, strict=True))
        return f"{where}: {self.chart.describe(self.done[cell]) if cell in self.done else 'not computed yet'}."

    def _cell(self, column: int, row: int) -> Cell:
        return self.chart.cell(self.chart.xs[column], self.chart.ys[row])

    def _point(self, place: tuple[int, int] | None) -> None:
        """None leaves the cursor where it is."""
        self._place = place = place or self._place
        dom.put("stability-cursor", hidden=not place)
        dom.show("stability-cell", self.describe(self._cell(*place)) if place else HINT)
        if place:
            style = dom.element("stability-cursor").style
            style.left, style.top, style.width, style.height = (f"{pixels}px" for pixels in self._plot.box(*place))

    def _place_of(self, event: Any) -> tuple[int, int] | None:
        frame = dom.element("stability-map").getBoundingClientRect()
        return self._plot.place_at(event.clientX - frame.left, event.clientY - frame.top)

    def _click(self, event: Any) -> None:
        if place := self._place_of(event):
            self._point(place)
            self._play(self._cell(*place))

    def _key(self, event: Any) -> None:
        if event.ctrlKey or event.metaKey or event.altKey or event.key not in (*MOVES, "Enter", " "):
            return
        event.preventDefault()
        event.stopPropagation()  # or the arrows would also turn a lecture's slides
        columns, rows = len(self.chart.xs), len(self.chart.ys)
        if not self._place:
            self._point((columns // 2, rows // 2))
        elif event.key in MOVES:
            (column, row), (across, up) = self._place, MOVES[event.key]
            self._point((min(max(column + across, 0), columns - 1), min(max(row + up, 0), rows - 1)))
        else:
            self._play(self._cell(*self._place))
