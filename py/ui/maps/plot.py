"""A map as SVG. Its cells differ by colour, and also by lightness, a dot, a stroke or a cross."""

import bisect

import numpy as np

from ...engine.analysis.stability import Results, Sweep
from ...engine.analysis.stability.charts import BREAKS_UP, LASTS, NO_RESULT, SHADES, WAITING, Boundary, Chart
from ...engine.analysis.stability.ranges import edges
from ...engine.analysis.stability.sheet import Sheet
from ...engine.kernel import Array
from ..formats import markup
from ..plots import LETTER, Axis, Plot, points

Box = tuple[float, float, float, float]  # left, top, width, height

FILLS = {
    **{shade: ("series-2", 0.1 + 0.11 * shade) for shade in range(SHADES)},
    LASTS: ("series-1", 0.42),
    BREAKS_UP: ("outline", 0.4),
    NO_RESULT: ("well", 1.0),
    WAITING: ("well", 1.0),
}
SIGNS = {LASTS: "m-.75 0h1.5", BREAKS_UP: "m-3 3l6 -6", NO_RESULT: "m-3 -3l6 6m0 -6l-6 6"}
FITTED, PUBLISHED = "none", "6 4"  # dashes
ROW, SWATCH = 18, 12  # of the key


def _brief(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.10g}"


class MapPlot(Plot):
    def __init__(self, width: float, sweep: Sweep, chart: Chart, done: Results) -> None:
        xs, ys = edges(chart.xs), edges(chart.ys)
        x, y = Axis(xs[0], xs[-1], chart.x_label), Axis(ys[0], ys[-1], chart.y_label)
        super().__init__(width, min(320, 0.7 * width / self.zoom), x, y, f"Stability map: {chart.title}")
        self.title = chart.title
        self.parts = [part for part in self.parts if 'class="grid"' not in part]
        self._sweep, self._chart, self._done, self._looks = sweep, chart, done, chart.looks(done)
        self._columns: list[float] = np.rint([self._across(xs)])[0].tolist()  # whole pixels leave no seams
        self._rows: list[float] = np.rint([self._down(ys)])[0].tolist()
        self._text(0, -2, markup(chart.y_label), "start")
        for look in FILLS:
            self._cells(look, [self._box(*place) for place in np.argwhere(self._looks == look).tolist()])
        if chart.boundary:
            self._boundary(chart.boundary(done))
        self._key()

    def box(self, column: int, row: int) -> list[float]:
        """In the page's pixels."""
        return [self.zoom * length for length in self._box(column, row)]

    def _box(self, column: int, row: int) -> Box:
        (left, right), (bottom, top) = self._columns[column : column + 2], self._rows[row : row + 2]
        return left, top, right - left, bottom - top

    def place_at(self, x: float, y: float) -> tuple[int, int] | None:
        """The column and row under a point."""
        x, y = x / self.zoom, y / self.zoom
        column, row = bisect.bisect(self._columns, x) - 1, bisect.bisect(self._rows, -y, key=lambda at: -at) - 1
        return (column, row) if 0 <= column < len(self._chart.xs) and 0 <= row < len(self._chart.ys) else None

    @property
    def subject(self) -> str:
        return "Stability map"

    def csv(self) -> str:
        return Sheet(self._sweep).whole(self._done)

    def in_words(self) -> str:
        counts = (f"{words}: {(self._looks == look).sum()}" for look, words in self._chart.key.items())
        return f"{self.y.label} against {self.x.label}, in {self._looks.size} cells. {'. '.join(counts)}."

    def _cells(self, look: int, boxes: list[Box]) -> None:
        colour, opacity = FILLS[look]
        outline = "".join(f"M{x:g} {y:g}h{w:g}v{h:g}h{-w:g}z" for x, y, w, h in boxes)
        self.parts.append(f'<path d="{outline}" style="fill:var(--{colour});opacity:{opacity:.2f}"/>')
        middles = [f"M{x + w / 2:g} {y + h / 2:g}" for x, y, w, h in boxes]
        if sign := SIGNS.get(look):
            marks = "".join(middle + sign for middle in middles)
            self.parts.append(f'<path d="{marks}" style="stroke:var(--text-2);stroke-width:1.5"/>')

    def _boundary(self, boundary: Boundary) -> None:
        measured, x, fitted, error, published = boundary
        known = np.isfinite(fitted)
        around = np.r_[x[known], x[known][::-1]], np.r_[(fitted + error)[known], (fitted - error)[known][::-1]]
        band = points(self._across(around[0]), self._down(around[1]))
        self.parts.append(f'<polygon points="{band}" style="fill:var(--text);opacity:0.25"/>')
        self._curve(x, fitted, FITTED)
        self._curve(x, published, PUBLISHED)
        for across, radius in np.column_stack([self._chart.xs, measured])[np.isfinite(measured)].tolist():
            self._point(self._across(across), self._down(radius))

    def _curve(self, x: Array, y: Array, dashes: str) -> None:
        inside = (self.y.low <= y) & (y <= self.y.high)
        self._stroke(points(self._across(x[inside]), self._down(y[inside])), dashes)

    def _stroke(self, through: str, dashes: str) -> None:
        style = f"fill:none;stroke:var(--text);stroke-width:1.6;stroke-dasharray:{dashes}"
        self.parts.append(f'<polyline points="{through}" style="{style}"/>')

    def _point(self, x: float, y: float) -> None:
        self.parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" style="fill:var(--panel);stroke:var(--text)"/>')

    def _key(self) -> None:
        """Beneath the map, and within the picture, so that an export explains itself."""
        chart, self._free = self._chart, self.width
        self.height += 6
        for look, words in chart.key.items():
            self._cells(look, [(*self._entry(SWATCH, words), SWATCH, SWATCH)])
        ramp = chart.ramp
        x, y = self._entry(SHADES * SWATCH, f"{ramp.label}: {_brief(ramp.mildest)} to {_brief(ramp.worst)}")
        for shade in range(SHADES):
            self._cells(shade, [(x + shade * SWATCH, y, SWATCH, SWATCH)])
        if chart.boundary:
            x, y = self._entry(SWATCH, "Critical radius")
            self._point(x + SWATCH / 2, y + SWATCH / 2)
            for words, dashes in {"Fit ± error": FITTED, "Holman and Wiegert": PUBLISHED}.items():
                x, y = self._entry(16, words)
                self._stroke(points([x, x + 16], [y + SWATCH / 2] * 2), dashes)
        self._entry(-5, chart.title)
        self.height += 6

    def _entry(self, width: float, words: str) -> tuple[float, float]:
        """Writes the words, and gives the top left of the room for their sign."""
        needed = width + 5 + 0.9 * LETTER * len(words)
        if self._free + needed > self.width:
            self._free, self.height = 0, self.height + ROW
        x, self._free = self._free, self._free + needed + 14
        self._text(x + width + 5, self.height - 4, markup(words), "start")
        return x, self.height - 2 - SWATCH
