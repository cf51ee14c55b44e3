"""What the controls can do: open a simulation, play it, change it, and send it to a time."""

import asyncio
from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Any

from ..engine import RunStopped, Simulation
from ..engine.kernel import Array
from ..engine.scenario.library import built_in
from ..engine.scenario.reader import read_scenario
from ..engine.state import State
from .jobs import Job
from .notice import Notice
from .player import Player
from .scene import Layers, Scene
from .stage import Stage
from .throttle import Throttle

if TYPE_CHECKING:
    from .panels import Panel

# Seconds of work between pictures on the way to a time: for someone who is watching, and for a script.
WATCHED_SLICE, SCRIPTED_SLICE = 0.03, 0.25


def start_built_in(name: str, **settings: Any) -> Simulation:
    return Simulation(read_scenario(built_in(name), name), **settings)


class App:
    def __init__(self, simulation: Simulation, name: str | None) -> None:
        self.panels: list[Panel] = []
        self.throttle, self.layers, self.notice = Throttle(), Layers(), Notice()
        self.stage = Stage(self)
        self.journey, self.progress = Job(), 0.0
        self.playing = False
        self.choices: dict[str | None, dict[str, Any]] = {}  # settings that the user made, by scenario
        self.open(simulation, name)

    def open(self, simulation: Simulation, name: str | None) -> None:
        """`name` is that of a built-in scenario."""
        self.journey.cancel()
        self.simulation, self.name, self.playing = simulation, name, False
        self.layers.labels = simulation.scenario.view.labels
        self.throttle.value = 1.0
        self.player, self.scene = Player(simulation, self.throttle), Scene(simulation, self.layers)
        self._events_seen, self._warned = 0, False
        self.notice.clear()
        self.stage.fit()
        for panel in self.panels:
            panel.opened()
        self.changed()

    def changed(self) -> None:
        """Bring the controls and the picture up to date with a change that no frame made."""
        self.take_note()
        for panel in self.panels:
            panel.changed()
        self.stage.redraw()

    def play(self, playing: bool) -> None:
        self.journey.cancel()
        self.playing = playing
        self.changed()

    def reset(self) -> None:
        self.journey.cancel()
        self.simulation.reset()
        self.notice.clear()
        self.changed()

    def single_step(self) -> None:
        self.journey.cancel()
        self.playing = False
        self.run(lambda: self.player.single_step(self.watch))
        self.changed()

    def select(self, name: str | None) -> None:
        self.scene.selected = name
        self.changed()

    def follow(self, name: str | None) -> None:
        self.scene.follow(name)
        self.changed()

    def configure(self, **changes: Any) -> None:
        """Raises `BadInput`, with nothing changed, if the settings cannot be used."""
        simulation, time, was_playing = self.simulation, self.simulation.time, self.playing
        simulation.configure(**changes)
        if simulation.time != time or (simulation.coarsened and simulation.settings.pacing == "exact"):
            self.go_to(time, then_play=was_playing)  # the dust, or the exact path, has to be computed from earlier
        self.changed()

    def run(self, advance: Callable[[], object]) -> None:
        """Advance the simulation, and pause with the reason if it has to stop."""
        try:
            advance()
        except RunStopped as reason:
            self.playing = False
            self.stage.abandon_frames(reason)
            self.notice.warn(str(reason))
            self.changed()

    def go_to(self, time: float, watched: bool = True, then_play: bool = False) -> "asyncio.Task[RunStopped | None]":
        """Always exact. The task's result is the reason, if the run stopped short."""
        self.playing, self.progress = False, 0.0
        task = self.journey.start(lambda: self._travel(time, watched, then_play))
        task.add_done_callback(lambda _: self.changed())
        return task

    async def _travel(self, time: float, watched: bool, then_play: bool) -> RunStopped | None:
        simulation, first = self.simulation, None
        every_step = self.player.needs_every_step
        watched = watched or every_step
        seconds, watcher = (WATCHED_SLICE, self.watch) if watched else (SCRIPTED_SLICE, None)
        self.notice.clear()
        if not watched or time < simulation.time:
            self.scene.trails.clear()
        try:
            while not simulation.advance_towards(time, seconds, watcher, every_step=every_step):
                if first is None:
                    first = simulation.time  # not the time before, which a replay has left behind
                    self.changed()
                self.progress = (simulation.time - first) / (time - first or 1.0)
                self._show_waypoint(watched)
                await self.stage.next_picture()
        except RunStopped as reason:
            self.notice.warn(str(reason))
            return reason
        self._show_waypoint(watched)
        self.playing = then_play
        return None

    def _show_waypoint(self, watched: bool) -> None:
        if not watched or self.simulation.state.direction < 0:
            self.scene.trails.clear()

    def watch(self, state: State, times: Array, position: Array, velocity: Array) -> None:
        self.scene.watch(state, times, position, velocity)
        for panel in self.panels:
            panel.watch(state, times, position, velocity)

    def take_note(self) -> bool:
        """Announce what has happened in the simulation. Says whether its bodies or laws may have changed."""
        self.scene.catch_up()
        state, seen = self.simulation.state, self._events_seen
        self._events_seen = len(state.events)
        if news := state.events[seen:]:
            self.notice.tell(" ".join(event.text for event in news[-2:]))
            recent = state.time - 30 * self.player.frame_time
            flashing = [event for event in news[-8:] if event.kind == "merger" and event.time >= recent]
            self.scene.flashes += [(event.details["names"][0], perf_counter()) for event in flashing]
        if state.unresolved and not self._warned:
            self.notice.warn(self.simulation.warnings[0])
        self._warned = bool(state.unresolved)
        return seen != self._events_seen
