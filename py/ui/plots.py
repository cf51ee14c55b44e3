"""Small plots, as SVG that the stylesheet colours."""

import itertools
import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..engine.exports import csv_text, unit_names
from ..engine.kernel import Array
from ..engine.units import Units
from .formats import Markup, labelled, markup

LEFT, RIGHT, TOP, BOTTOM = 36, 6, 8, 30
LETTER, LINE = 6.4, 13  # pixels that a name takes


class History:
    """Values against time, in bounded memory. When it thins out, it keeps the peaks."""

    def __init__(self, capacity: int = 240) -> None:
        self.capacity = capacity
        self.points: list[tuple[float, float]] = []
        self._per_point, self._in_last = 1, 1

    def add(self, time: float, value: float) -> None:
        if self.points and time <= self.points[-1][0]:  # the run went back
            self.points = [point for point in self.points if point[0] < time]
            self._per_point = self._in_last = self._per_point if self.points else 1
        if self._in_last < self._per_point:
            self.points[-1], self._in_last = (time, max(value, self.points[-1][1])), self._in_last + 1
            return
        if len(self.points) >= self.capacity:
            self.points = [(b[0], max(a[1], b[1])) for a, b in zip(self.points[::2], self.points[1::2], strict=True)]
            self._per_point *= 2
        self.points.append((time, value))
        self._in_last = 1

    def columns(self) -> tuple[Array, Array]:
        times, values = np.array(self.points).reshape(-1, 2).T
        return times, values


class Axis(NamedTuple):
    low: float
    high: float
    label: str = ""
    powers: bool = False  # the values are powers of ten
    ticks: bool = True
    quantity: str = ""  # with its unit, as "time (yr)", for exports. The default is the label

    @property
    def heading(self) -> str:
        return self.quantity or self.label

    def true_values(self, values: ArrayLike) -> list[float]:
        return (10.0 ** np.asarray(values) if self.powers else np.asarray(values)).tolist()

    def marks(self, most: int) -> list[float]:
        rough = max((self.high - self.low) / most, 1.0 if self.powers else 1e-300)
        power = 10.0 ** math.floor(math.log10(rough))
        step = power * next(factor for factor in (1, 2, 5, 10) if factor * power >= rough)
        return [k * step for k in range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)]

    def name(self, value: float) -> str:
        text = f'10<tspan dy="-4" font-size="9">{value:.0f}</tspan>' if self.powers else f"{value:.6g}"
        return text.replace(">-", ">−") if self.powers else text.replace("-", "−")


class Plot:
    """On an axis of `powers`, give logarithms. Series 1 to 4 differ in colour and dashes, and NaN leaves a gap.

    `names` are those of the lines that are to be named at their end, for which there is then room on the right.
    """

    title = ""  # of an exported picture that is not about the scenario on stage
    zoom = 1.0  # pixels of the page to one of the plot's. `width` is given in the page's, and all else in the plot's

    def __init__(
        self, width: float, height: float, x: Axis, y: Axis, description: str, names: Collection[str] = ()
    ) -> None:
        self.width, self.height = max(120, width / self.zoom), height
        self.x, self.y, self.description = x, y, description
        self.top, self.bottom = TOP, height - (BOTTOM if x.label else 18)
        rows = y.marks(max(4, int(height / 32))) if y.ticks else []
        self.left = max([LEFT, *(LETTER * len(y.name(value)) + 5 for value in rows if not y.powers)])
        self.right = self.width - RIGHT - min(self.width / 2.5, LETTER * max(map(len, names), default=0))
        self.parts: list[str] = []
        self.series: list[tuple[str, ArrayLike, ArrayLike]] = []
        self._names, self._ends = names, list[tuple[float, int, str]]()
        for value in rows:
            at = self._down(value)
            self.parts.append(f'<path class="grid" d="M{self.left:.1f} {at:.1f}H{self.right:.1f}"/>')
            self._text(self.left - 5, at + 4, y.name(value), "end")
        for value in x.marks(max(2, int((self.right - self.left + LEFT + RIGHT) / 60))):
            self._text(self._across(value), self.bottom + 14, x.name(value))
        self._text((self.left + self.right) / 2, height - 2, markup(x.label))

    def _across(self, x: ArrayLike) -> float:
        return self.left + (self.right - self.left) * _fraction(x, self.x)

    def _down(self, y: ArrayLike) -> float:
        return self.bottom - (self.bottom - TOP) * _fraction(y, self.y)

    def _text(self, x: float, y: float, words: str, anchor: str = "middle") -> None:
        self.parts.append(_text(x, y, words, anchor))

    def line(
        self, x: ArrayLike, y: ArrayLike, series: int = 1, name: str = "", at: tuple[float, float] | None = (1, 0)
    ) -> None:
        """`at` places a name that is not among the plot's `names`, in fractions of the plot from its top left."""
        self.series.append((name, x, y))
        across, down = np.asarray(self._across(x)), np.asarray(self._down(y))
        known = ~np.isnan(across + down)
        self.parts.append(f'<g class="series-{series}">')
        for first, after in np.flatnonzero(np.diff(known, prepend=False, append=False)).reshape(-1, 2).tolist():
            self.parts.append(f'<polyline class="line" points="{points(across[first:after], down[first:after])}"/>')
        if name in self._names and known.any():
            self._ends.append((float(down[known][across[known].argmax()]), series, name))
        elif at and name not in self._names:
            left, top = self.left + (self.right - self.left) * at[0], TOP + 8 + (self.bottom - TOP - 12) * at[1]
            self._text(left, top, markup(name), "end" if at[0] > 0.5 else "start")
        self.parts.append("</g>")

    def dots(self, x: ArrayLike, y: ArrayLike, series: int = 1, hollow: bool = False) -> None:
        """Marks points of a line. They add nothing to the exported numbers."""
        style = f"stroke:var(--series-{series});fill:var(--{'panel' if hollow else f'series-{series}'})"
        for across, down in np.column_stack([self._across(x), self._down(y)]).tolist():
            if not math.isnan(across + down):
                self.parts.append(f'<circle cx="{across:.1f}" cy="{down:.1f}" r="3" style="{style}"/>')

    def bars(self, edges: ArrayLike, counts: ArrayLike) -> None:
        self.series.append(("", np.convolve(np.asarray(edges), [0.5, 0.5], "valid"), counts))
        outline = points(self._across(np.repeat(edges, 2)), self._down(np.pad(np.repeat(counts, 2), 1)))
        self.parts.append(f'<polygon class="area" points="{outline}"/>')

    def mark(self, x: float, name: str) -> None:
        self.parts.append(f'<path class="mark" d="M{self._across(x):.1f} {TOP + 8}V{self.bottom}"/>')
        self._text(self._across(x), TOP + 3, markup(name))

    @property
    def subject(self) -> str:
        return self.y.heading.partition("(")[0]

    def csv(self) -> str:
        rows = [
            (name, *point)
            for name, x, y in self.series
            for point in zip(self.x.true_values(x), self.y.true_values(y), strict=True)
        ]
        first = 0 if any(name for name, _, _ in self.series) else 1
        return csv_text(["series", self.x.heading, self.y.heading][first:], (row[first:] for row in rows))

    def in_words(self) -> str:
        """What a screen reader says in place of the picture."""
        sentences = [f"{self.y.heading} against {self.x.heading}."]
        for name, x, y in self.series:
            pairs = np.column_stack([x, y])
            if len(pairs := pairs[~np.isnan(pairs).any(axis=1)]):
                chosen = pairs[[0, -1, int(pairs[:, 1].argmin()), int(pairs[:, 1].argmax())]]
                places, values = self.x.true_values(chosen[:, 0]), self.y.true_values(chosen[:, 1])
                facts = zip(("starts at", "ends at", "lowest", "highest"), values, places, strict=True)
                said = ", ".join(f"{what} {value:.3g} (at {place:.3g})" for what, value, place in facts)
                sentences.append(f"{name or 'The curve'} {said}.")
        return " ".join(sentences)

    def _names_at_ends(self) -> str:
        ends = sorted(self._ends)
        heights = spread([down for down, _, _ in ends], LINE, self.bottom)
        return "".join(
            f'<g class="series-{series}">{_text(self.right + 7, down + 4, markup(name), "start")}</g>'
            for down, (_, series, name) in zip(heights, ends, strict=True)
        )

    def svg(self) -> Markup:
        size = f'height="{self.height * self.zoom:g}"'
        if self.zoom != 1:
            size += f' viewBox="0 0 {self.width:g} {self.height:g}" preserveAspectRatio="xMinYMin"'
        head = f'<svg class="plot" {size} role="img" aria-label="{markup(self.description)}">'
        words = f"<desc>{markup(self.in_words())}</desc>"
        return Markup(head + words + "".join(self.parts) + self._names_at_ends() + "</svg>")


def _text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{words}</text>'


def spread(places: list[float], gap: float, most: float) -> list[float]:
    """Rising places, moved so that they lie `gap` apart and none passes `most`."""
    pushed = itertools.accumulate(places, lambda before, place: max(place, before + gap))
    return [min(place, most - gap * (len(places) - 1 - k)) for k, place in enumerate(pushed)]


def _fraction(value: ArrayLike, axis: Axis) -> float:
    return np.clip((np.asarray(value) - axis.low) / (axis.high - axis.low or 1.0), 0.0, 1.0)


def points(x: ArrayLike, y: ArrayLike) -> str:
    return " ".join(map(str, (np.rint(np.column_stack([x, y]) * 10) / 10).ravel().tolist()))


def covering(values: ArrayLike, label: str = "", quantity: str = "") -> Axis:
    numbers = np.asarray(values)
    numbers = numbers[np.isfinite(numbers)]
    low, high = (float(numbers.min()), float(numbers.max())) if numbers.size else (0.0, 1.0)
    return Axis(low, high if high > low else low + max(1.0, abs(low)), label, quantity=quantity)


def logs(values: ArrayLike) -> Array:
    """Of the sizes, for an axis of powers. That of 0 is −∞, which is drawn at the bottom."""
    with np.errstate(divide="ignore"):
        return np.log10(abs(np.asarray(values, dtype=float)))


def decades(exponents: ArrayLike, label: str = "", quantity: str = "", most: int = 18) -> Axis:
    """The logarithmic axis of whole powers of ten that covers the highest `most` decades of some `logs`."""
    exact = covering(exponents)
    high = math.ceil(exact.high)
    return Axis(max(math.floor(exact.low), high - most), high, label, powers=True, quantity=quantity)


def time_heading(units: Units) -> str:
    return f"time ({unit_names(units)['time']})"


def time_axis(times: ArrayLike, units: Units) -> Axis:
    return covering(times, labelled("Time", units.time_name), time_heading(units))
