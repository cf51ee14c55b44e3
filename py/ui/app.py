"""What the controls can do: open a simulation, play it, change it, and send it to a time."""

import asyncio
import dataclasses
import gc
from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Any

from ..engine import BadInput, RunStopped, Simulation
from ..engine.kernel import Array
from ..engine.laws import why_no_relativity
from ..engine.scenario.library import built_in
from ..engine.scenario.model import View
from ..engine.scenario.reader import read_scenario
from ..engine.state import State
from .history import History, Setup
from .jobs import Job
from .notice import Notice
from .player import Player
from .scene import Scene
from .stage import Stage
from .throttle import Throttle

if TYPE_CHECKING:
    from .panels import Panel

SLICE_SECONDS = 0.03  # of work on the way to a time, after which the page can answer
SCRIPTED_PICTURE_SECONDS = 0.3  # someone who is watching gets a picture after every slice


def start_built_in(name: str, **settings: Any) -> Simulation:
    return Simulation(read_scenario(built_in(name), name), **settings)


class App:
    def __init__(self, simulation: Simulation, name: str | None) -> None:
        self.panels: list[Panel] = []
        self.throttle, self.notice = Throttle(), Notice()
        self.stage = Stage(self)
        self.journey, self.progress = Job(), 0.0
        self.playing = False
        self.choices: dict[str | None, dict[str, Any]] = {}  # settings that the user made, by scenario
        self.history = History()
        self.revision = 0  # counts the user's edits and changes of settings
        self.held = False  # the clock waits while a body is dragged
        self.experiment: Callable[[], dict[str, Any]] = dict  # the inputs of the instrument in use
        self._stage(Setup(simulation, name, simulation.scenario, edited=False))

    @property
    def simulation(self) -> Simulation:
        return self.setup.simulation

    @property
    def name(self) -> str | None:
        return self.setup.name

    def open(self, simulation: Simulation, name: str | None, edited: bool = False) -> None:
        """Leaves it paused. `name` is that of a built-in scenario. Undo leads back to edits that it replaces."""
        if self.setup.edited:
            self.history.remember(self._leaving())
        self._stage(Setup(simulation, name, simulation.scenario, edited))
        if (until := simulation.scenario.view.until) is not None:
            self.go_to(until)

    def edit(self, change: Callable[[Simulation], object], selected: str | None) -> None:
        """Raises `BadInput`, with nothing changed, if the edit cannot be made."""
        edited = self.simulation.fork()
        change(edited)
        edited.check()
        had_relativity = self.simulation.state.relativity
        self.history.remember(self._leaving())
        self.revision += 1
        self.scene.selected = selected
        self._swap(self.setup._replace(simulation=edited, edited=True))
        if had_relativity and not edited.state.relativity:
            self.notice.tell(f"Relativity is off: {why_no_relativity(edited.state)}.")

    def restore(self) -> None:
        """Back to the setup as it was opened. Undo brings the edits back."""
        original = self.setup.original
        restored = self.setup._replace(
            simulation=Simulation(original, self.simulation.backend), edited=False, view=None
        )
        self.history.remember(self._leaving())
        self.revision += 1
        self._stage(restored)

    def undo(self) -> None:
        if self.history.past:
            self._return_to(self.history.undo(self._leaving()))

    def redo(self) -> None:
        if self.history.future:
            self._return_to(self.history.redo(self._leaving()))

    def _leaving(self) -> Setup:
        for panel in self.panels:
            panel.leaving()
        return self.setup._replace(view=self.view())

    def _return_to(self, setup: Setup) -> None:
        assert setup.view is not None
        self.revision += 1
        if setup.original is self.setup.original:
            self.scene.selected = setup.view.select
            self._swap(setup, setup.view.follow)
        else:
            self._stage(setup)

    def view(self) -> View:
        """The view as it is now, for a file or a link."""
        return dataclasses.replace(self.scene.view(), speed=self.player.speed, lab=self.experiment())

    def _stage(self, setup: Setup) -> None:
        view = setup.view or setup.simulation.scenario.view
        self.setup, self.playing = setup, False
        self.throttle.start_afresh()
        self.scene = Scene(setup.simulation, view)
        self.stage.fit()
        self._begin(view.speed)
        if self.panels:
            gc.collect()  # what was on stage may hold large arrays in cycles, and wasm memory never shrinks

    def _swap(self, setup: Setup, followed: str | None = None) -> None:
        """Another version of the same world: the picture and the clock go on as they are."""
        self.setup = setup
        self.scene.adopt(setup.simulation, followed)
        self._begin(self.player.speed)

    def _begin(self, speed: float) -> None:
        self.journey.cancel()
        self.player = Player(self.simulation, self.throttle, speed)
        state = self.simulation.state
        self._events_seen = len(state.events if state.steps else self.simulation.scenario.events)
        self._warned = self._lost = False
        self.notice.clear()
        for panel in self.panels:
            panel.opened()
        self.changed()

    def changed(self) -> None:
        """Bring the controls and the picture up to date with a change that no frame made."""
        self._controls_behind = False
        self.take_note()
        for panel in self.panels:
            panel.changed()
        self.stage.redraw()

    def play(self, playing: bool) -> None:
        self.journey.cancel()
        self.playing = playing
        self.changed()

    @property
    def moving(self) -> bool:
        return self.playing or self.journey.running or self.stage.owes_frames

    def play_or_pause(self) -> None:
        was_moving = self.moving
        self.stage.abandon_frames()
        self.play(not was_moving)

    def reset(self) -> None:
        self.journey.cancel()
        self.simulation.reset()
        self.player.steps_per_frame = 0.0
        self.notice.clear()
        self.changed()

    def single_step(self) -> None:
        self.journey.cancel()
        self.playing = False
        goal = self.simulation.end_of_step
        self.run(lambda: self.player.single_step(self.watch) or self.go_to(goal))  # before the start, it needs a replay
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
        self.revision += 1
        behind = simulation.time != time or (simulation.coarsened and simulation.settings.pacing == "exact")
        if behind and not self.journey.running:  # a journey goes on to its own goal
            self.go_to(time, then_play=was_playing)  # the dust, or the exact path, has to be computed from earlier
        self.changed()

    def run(self, advance: Callable[[], object]) -> None:
        """Advance the simulation, and pause with the reason if it has to stop."""
        try:
            advance()
        except (RunStopped, BadInput) as reason:  # the clock itself has a limit
            self.playing = False
            self.stage.abandon_frames(reason)
            self.notice.warn(str(reason))
            self.changed()

    def go_to(self, time: float, watched: bool = True, then_play: bool = False) -> asyncio.Task[RunStopped | None]:
        """Always exact. The task's result is the reason, if the run stopped short."""
        self.playing, self.progress = False, 0.0
        task = self.journey.start(lambda: self._travel(time, watched, then_play))
        task.add_done_callback(lambda _: self.changed() if watched else self._changed_by_script())
        return task

    def _changed_by_script(self) -> None:
        """The controls catch up with the next picture, so a script that makes many short journeys pays for few."""
        self._controls_behind = True
        self.stage.redraw()

    async def _travel(self, time: float, watched: bool, then_play: bool) -> RunStopped | None:
        simulation, first, steps = self.simulation, None, self.simulation.whole_steps
        every_step = self.player.needs_every_step
        watched = watched or every_step
        every_step |= watched and self.scene.shows_loops and abs(time - simulation.time) < 3 * self.scene.trails.life
        watcher, pictured = self.watch if watched else None, perf_counter()
        self.notice.clear()
        if not watched or time < simulation.time:
            self.scene.trails.clear()
        try:
            while not simulation.advance_towards(time, SLICE_SECONDS, watcher, every_step=every_step):
                if first is None:
                    first = simulation.time  # not the time before, which a replay has left behind
                    self.changed()
                self.progress = (simulation.time - first) / (time - first or 1.0)
                self.player.steps_per_frame, steps = abs(simulation.whole_steps - steps), simulation.whole_steps
                if watched or perf_counter() - pictured > SCRIPTED_PICTURE_SECONDS:
                    self._show_waypoint(watched)
                    await self.stage.next_picture()
                    pictured = perf_counter()
                else:
                    await asyncio.sleep(0)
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
        lost = self.playing and self.scene.all_have_left
        if lost and not self._lost:
            self.notice.tell("Every body has left the view. Zoom out, or reset.")
        self._lost = lost
        return self._controls_behind or seen != self._events_seen
