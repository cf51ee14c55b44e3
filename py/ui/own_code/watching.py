"""Lays the orbits under a student's force law over the sky, in time with its clock."""

import asyncio
import math

from ...engine.analysis.laboratory import World
from ...engine.scenario.writer import content_of
from .. import formats
from ..app import App
from ..marks import Mark
from ..plots import History, Plot, decades, time_axis
from ..workers import WorkerError
from .paths import Paths, samples_from
from .runner import Runner

FRAMES_AHEAD = 16
FLOOR = 1e-16  # for the logarithm of an error of 0


class Watch:
    """One run, from the start of the setup on stage."""

    def __init__(self, app: App) -> None:
        self._app, self._setup = app, (app.simulation, app.revision)
        self._world = World(app.simulation)
        self._paths, self._errors, self._turn = Paths(self._world), History(), math.nan
        self._frame, self._clock, self._holding, self._running = asyncio.Event(), self._world.time, False, True
        self.notes: list[str] = []

    async def follow(self, runner: Runner) -> None:
        """Until the setup changes or the clock goes back. The worker must have run the code."""
        app, paths = self._app, self._paths
        try:
            self.notes = await runner.call("begin_orbits", content_of(self._world.scenario, grains=False))
            while self._is_current and (now := self._now) >= self._clock:
                self._clock, lead = now, FRAMES_AHEAD * app.player.frame_time
                if paths.last < now + lead / 2 and not paths.is_full(now):
                    samples, error, self._turn = await runner.call("more_orbits", now + lead)
                    paths.add(samples_from(samples), now)
                    if error is not None:
                        self._errors.add(paths.last, math.log10(max(FLOOR, error)))
                    app.stage.redraw()
                else:
                    self._frame.clear()
                    await self._frame.wait()
        except WorkerError:
            app.go_to(paths.last)  # where it happened
            raise
        finally:
            self._running = False
            self._hold(False)

    @property
    def _is_current(self) -> bool:
        return self._setup == (self._app.simulation, self._app.revision)

    @property
    def progress(self) -> float | None:
        """Of catching up, after the clock has jumped."""
        start, reached = self._world.time, self._paths.last
        behind = reached + FRAMES_AHEAD * self._app.player.frame_time < self._now
        return (reached - start) / (self._now - start) if behind else None

    @property
    def _now(self) -> float:
        return max(self._world.time, self._app.simulation.time)

    def _hold(self, holding: bool) -> None:
        """The clock waits for a slow law."""
        if holding != self._holding:
            self._app.held = self._holding = holding

    def marks(self) -> list[Mark]:
        """In every frame."""
        self._frame.set()
        self._hold(self._running and self._paths.last < self._now)
        return self._paths.marks(self._now) if self._is_current else []

    def facts(self) -> formats.Markup:
        name = self._world.scenario.bodies[self._world.body].name
        worst = max((10**error for _, error in self._errors.points), default=None)
        turn = "–" if math.isnan(self._turn) else f"{self._turn:+.2f}° per orbit".replace("-", "−")
        return formats.facts(
            {
                f"The pericentre of {name} turns by": turn,
                "Worst energy error": "Needs potential(r)" if worst is None else formats.number(worst, 2),
            }
        )

    def plot(self, width: float) -> Plot | None:
        if not self._errors.points:
            return None
        (times, errors), units = self._errors.columns(), self._world.scenario.units
        x = time_axis(times, units)
        y = decades(errors, quantity="relative energy error", most=8)
        plot = Plot(width, 140, x, y, "The energy error under your law, against time")
        plot.line(times, errors, series=2)
        return plot
