"""A Poincaré section that fills in as its orbits are computed."""

import contextlib
from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np

from ...engine import BadInput
from ...engine.analysis import poincare
from ...engine.analysis.restricted import jacobi_constant
from ...engine.kernel import Array
from .. import dom
from ..figures import show_plot
from ..jobs import Job, work_through
from ..plots import Axis, Plot
from .bench import room_for

X, RATE = Axis(-1.1, 1.25, "x′ against x", quantity="x"), Axis(-1.5, 1.5, quantity="x′")
SEEDS = (-0.7, -0.45, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.77, 0.95, 1.05)
CLEARANCE = 0.02  # of a seed from either body
MOST_ORBITS = 40
REDRAW_SECONDS = 0.25

Start = tuple[float, ...]  # x, y, x′, y′


class SectionPlot(Plot):
    def scatter(self, points: Array, name: str, ink: str, size: float) -> None:
        """One path for all the points, which is many times cheaper than a circle for each."""
        self.series.append((name, points[0], points[1]))
        x, rate = points[:, (points[0] > X.low) & (points[0] < X.high) & (abs(points[1]) < RATE.high)]
        dots = "".join(f"M{a:.1f} {b:.1f}h0" for a, b in np.column_stack([self._across(x), self._down(rate)]).tolist())
        self.parts.append(f'<path d="{dots}" stroke-linecap="round" style="stroke:var(--{ink});stroke-width:{size}"/>')

    def ring(self, x: float, rate: float) -> None:
        style = "fill:none;stroke:var(--text);stroke-width:1.5"
        self.parts.append(f'<circle cx="{self._across(x):.1f}" cy="{self._down(rate):.1f}" r="6" style="{style}"/>')

    def value_at(self, across: float, down: float) -> tuple[float, float]:
        left, right, bottom, top = (
            self._across(X.low),
            self._across(X.high),
            self._down(RATE.low),
            self._down(RATE.high),
        )
        across, down = across / self.zoom, down / self.zoom
        x, rate = np.interp(across, [left, right], X[:2]), np.interp(down, [top, bottom], RATE[1::-1])
        return round(float(x), 3), round(float(rate), 3)

    def in_words(self) -> str:
        count = sum(np.size(x) for _, x, _ in self.series[2:])
        return f"{count} crossings of {len(self.series) - 2} orbits. The fields below start another."


class Section:
    """`place` is the id of its element, and `chosen` is called with the (x, x′) of a click."""

    def __init__(self, place: str, chosen: Callable[[float, float], object]) -> None:
        self._place, self._chosen, self._job = place, chosen, Job()
        self._plot: SectionPlot | None = None
        self.restart(0.5, 0.0)
        dom.listen(place, "click", self._click)

    def restart(self, mu: float, jacobi: float) -> None:
        self.stop()
        self.mu, self.jacobi = mu, jacobi
        self.starts: list[Start] = []  # those that the user chose; the last is the test body's
        self._orbits: dict[Start, Array] = {}
        self._waiting: list[Start] = []
        self._latest: tuple[float, float] | None = None
        self._is_news, self._drawn = True, 0.0

    def stop(self) -> None:
        self._job.cancel()

    def add(self, start: Start) -> None:
        start = next((known for known in self.starts if np.allclose(known, start, rtol=0, atol=1e-9)), start)
        self.starts = [*(known for known in self.starts if known != start), start][-MOST_ORBITS:]
        if start not in self._orbits and start not in self._waiting:
            self._waiting.append(start)
        self._latest, self._is_news = None, True

    def crossed(self, x: float, rate: float) -> None:
        """The body on the sky has just done so."""
        self._latest, self._is_news = (x, rate), True

    def refresh(self) -> None:
        """Call while it is on show."""
        if not self._orbits and not self._job.running:
            self._waiting[:0] = self._seeds()
        if self._waiting and not self._job.running:
            self._job.start(self._work)
        width = room_for(self._place)
        if self._is_news or self._plot is None or self._plot.width != width:
            self._draw(width)

    def _seeds(self) -> list[Start]:
        seeds: list[Start] = []
        for x in SEEDS:
            if min(abs(x + self.mu), abs(x - 1 + self.mu)) > CLEARANCE:
                with contextlib.suppress(BadInput):  # no orbit can be there
                    seeds.append(poincare.start_at(self.mu, self.jacobi, x, 0.0))
        return seeds

    async def _work(self) -> None:
        dom.put(self._place, ariaBusy="true")
        while self._waiting:
            start = self._waiting[-1]
            self._orbits[start] = np.zeros((2, 0))

            def found(points: Array, start: Start = start) -> None:
                self._orbits[start] = np.hstack([self._orbits[start], points])

            await work_through(poincare.section(self.mu, start, found=found), self._progress)
            self._waiting.remove(start)
        self._draw(room_for(self._place))
        dom.put(self._place, ariaBusy="false")

    def _progress(self, _: float) -> None:
        if perf_counter() - self._drawn > REDRAW_SECONDS and dom.is_visible(self._place):
            self._draw(room_for(self._place))

    def _draw(self, width: float) -> None:
        plot = SectionPlot(
            width, min(320, max(240, 0.8 * width / Plot.zoom)), X, RATE, f"Poincaré section at C = {self.jacobi:.5f}"
        )
        x = np.linspace(X.low, X.high, 400)
        with np.errstate(invalid="ignore"):
            limit = np.sqrt(jacobi_constant(self.mu, np.array([x, 0 * x])) - self.jacobi)
        for sign in (1, -1):
            plot.line(x, np.where(limit < RATE.high, sign * limit, np.nan), 1, "Limit", at=None)
        own = self.starts[-1] if self.starts else None
        for k, (start, points) in enumerate(self._orbits.items()):
            if start != own:
                plot.scatter(points, f"Orbit {k + 1}", ("series-3", "series-4", "text-2")[k % 3], 1.6)
        if own in self._orbits:
            plot.scatter(self._orbits[own], "Test body", "accent", 3)
        if self._latest:
            plot.ring(*self._latest)
        self._plot, self._is_news, self._drawn = plot, False, perf_counter()
        show_plot(self._place, plot)

    def _click(self, event: Any) -> None:
        if self._plot:
            box = dom.element(self._place).getBoundingClientRect()
            self._chosen(*self._plot.value_at(event.clientX - box.left, event.clientY - box.top))
