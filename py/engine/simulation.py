"""The public face of the engine: what can be done to a simulation. `Readings` has what can be asked of it."""

import dataclasses
import math
import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import assembly, saving
from .backends import BACKENDS
from .errors import BadInput
from .events import Event
from .importing import read_any
from .integrators import INTEGRATORS
from .moons import find_hosts
from .readings import Readings
from .scenario import editing
from .scenario.files import write_whole
from .scenario.library import source_text
from .scenario.links import is_link, to_fragment
from .scenario.model import Scenario, View
from .scenario.writer import content_of, to_toml
from .settings import Settings
from .table import argument
from .timeline import Timeline, Watcher
from .trajectory import Trajectory
from .units import UNITS


def load(source: str | os.PathLike[str], *, units: str | None = None, **settings: Any) -> Simulation:
    """Start a built-in scenario, a file or a link. Keywords override its settings, as in `Simulation.configure`.

    A file may also be JPL Horizons output, or a table of bodies whose numbers are in `units`.
    """
    if isinstance(source, str) and is_link(source):
        return loads(source, units=units, **settings)
    return Simulation(read_any(source_text(source), str(source), units), **settings)


def loads(text: str, *, units: str | None = None, **settings: Any) -> Simulation:
    """Like `load`, from the text of a file or of a link."""
    return Simulation(read_any(text, units=units), **settings)


class Simulation(Readings):
    """A run of a scenario, or with `units` alone an empty world to add bodies to."""

    __slots__ = ("_started",)

    def __init__(
        self, scenario: Scenario | None = None, backend: str | None = None, *, units: str | None = None, **settings: Any
    ) -> None:
        if scenario is None:
            world = UNITS[argument("units", units).choice("units", UNITS, "nbody")]
            scenario = Scenario(world, dim=3, waiting=tuple(assembly.LAWS) if world.has_scale else ())
        elif not isinstance(scenario, Scenario) or units:
            raise BadInput('use Simulation(units="astro") for an empty world, and load(...) for a scenario or file')
        chosen = scenario.settings.changed({key: value for key, value in settings.items() if value is not None})
        run = scenario.run if chosen.moves_bodies_like(scenario.settings) else None
        self._scenario, self._backend = (
            dataclasses.replace(scenario, settings=chosen, run=run),
            _checked_backend(backend),
        )
        self._started: Timeline | None = None
        self.check()

    def __repr__(self) -> str:
        return f"<Simulation {self._scenario.title!r}: {self.state.bodies} bodies at t = {self.time:g}>"

    @property
    def _timeline(self) -> Timeline:
        """Made on demand, so that many edits in a row do not each pay for a start."""
        if self._started is None:
            scenario, origin = self._scenario, assembly.starting_state(self._scenario, self._backend)
            before_mergers = [assembly.as_written(scenario)] if origin.bodies < len(scenario.bodies) else []
            excused = Settings(relativity="relativity" in scenario.waiting, radiation="radiation" in scenario.waiting)
            assembly.check_laws([origin, *before_mergers], scenario.settings, excused)
            timeline = Timeline(origin, self._backend)
            if scenario.run and not before_mergers:
                timeline.resume(saving.resumed(origin, scenario.run), scenario.run.number("until"))
            self._started = timeline
        return self._started

    def check(self) -> None:
        """Raise `BadInput` now if the edits so far give a world that cannot start."""
        _ = self._timeline

    # Running

    def advance_to(self, time: float) -> None:
        """Go to any time, later or earlier. Raises `RunStopped`, at the last good state, if there is no way there."""
        self.advance_towards(time, math.inf)

    def advance_towards(
        self,
        time: float,
        seconds: float,
        watcher: Watcher | None = None,
        stretch: float | None = None,
        every_step: bool = False,
    ) -> bool:
        """Like `advance_to`, but gives up after about `seconds` of work. Says whether it arrived."""
        goal = argument("time", time).number("time")
        return self._timeline.advance(goal, seconds, watcher, stretch, every_step)

    def step(self) -> None:
        """Go to the end of the next whole step."""
        self.advance_to(self.end_of_step)

    def sample(self, times: ArrayLike) -> Trajectory:
        """Go to each time in turn, and return the states there. Sampling does not disturb the run."""
        trajectory = Trajectory.blank(times, list(self.state.names))
        for row, time in enumerate(trajectory.times.tolist()):
            self.advance_to(time)
            trajectory.fill(row, self)
        return trajectory

    def reset(self) -> None:
        """Go back to the start, or to the last edit, with the present settings."""
        self._timeline.reset()

    def configure(self, **changes: Any) -> None:
        """Change settings from now on: `backend`, or any field of `Settings`. None leaves one to Perihel.

        Switching the dust on goes back to the start, because the dust has not been followed. So does a change to a run
        that has stopped, since its last state is no place to start from.
        """
        timeline = self._timeline
        backend = _checked_backend(changes.pop("backend", self._backend))
        old, new = self.settings, self.settings.changed(changes)
        scenario, needs_dust = dataclasses.replace(self._scenario, settings=new), new.dust and not old.dust
        if needs_dust or not new.moves_bodies_like(old):
            present = self.state.copy()
            assembly.check_laws([present], new, old)
            scenario = dataclasses.replace(scenario, run=None, waiting=tuple(assembly.LAWS))
            origin = assembly.starting_state(scenario, backend)
            if needs_dust or present.time == origin.time or present.halt:
                timeline.restart(origin)
            else:
                assembly.configure(present, new, backend)
                timeline.branch_off(present, origin)
        if old.dust and not new.dust:
            timeline.replace_each(assembly.without_dust)
        self._scenario, self._backend, timeline.backend, timeline.steps_per_second = scenario, backend, backend, 0.0

    # Editing. The keywords are a file's keys. The run starts anew from the present time, with a step that adapts
    # unless one was given.

    def add_body(self, name: str | None = None, **keys: Any) -> None:
        """Give `mass`, and either `position` and `velocity` or an `orbit` such as {"around": "Sun", "a": 1}."""
        self.add_bodies([{"name": name, **keys}])

    def add_bodies(self, bodies: list[dict[str, Any]]) -> None:
        """Many in one edit, each with the keys of `add_body`."""
        self._edit(lambda scenario: editing.with_more_bodies(scenario, bodies))

    def change_body(self, name: str, /, **keys: Any) -> None:
        self._edit(lambda scenario: editing.with_changed_body(scenario, name, keys))

    def move_body(self, name: str, position: ArrayLike | None = None, velocity: ArrayLike | None = None) -> None:
        """Like `change_body`, but its moons and rings come along."""
        state, place = self.state, self.place_of(name)
        moons = [state.name(moon) for moon in np.flatnonzero(find_hosts(state) == place).tolist()] if place else []
        keys = {key: value for key, value in {"position": position, "velocity": velocity}.items() if value is not None}
        self._edit(lambda scenario: editing.with_moved_body(scenario, name, keys, moons))

    def remove_body(self, name: str) -> None:
        self._edit(lambda scenario: editing.without_body(scenario, name))

    def add_dust(self, **keys: Any) -> None:
        """Give `count`, `inner` and `outer`, and what it orbits as `around`."""
        self._edit(lambda scenario: editing.with_dust(scenario, keys))

    def remove_dust(self, around: str | None = None) -> None:
        """All of it, or the clouds that were put round one body."""
        self._edit(lambda scenario: editing.without_dust(scenario, around))

    def soften(self, length: float) -> None:
        """Unlike `configure`, this counts as an edit."""
        settings = self.settings.changed({"softening": length})
        self._edit(lambda scenario: dataclasses.replace(scenario, settings=settings))

    def _edit(self, change: Callable[[Scenario], Scenario]) -> None:
        scenario = change(self.snapshot())
        settings = dataclasses.replace(scenario.settings, tuning=())
        if settings.step is None:  # these went with the tuning
            settings = dataclasses.replace(settings, adapt=None)
        before, after = (INTEGRATORS[each.method().integrator] for each in (scenario.settings, settings))
        if not before.general and before is not after:
            text = f"{after.title} takes over from {before.title}: the setup was edited."
            scenario = dataclasses.replace(
                scenario, events=(*scenario.events, Event(scenario.time, "method", text, {}))
            )
        self._scenario = dataclasses.replace(scenario, settings=settings, waiting=tuple(assembly.LAWS))
        self._started = None

    # Keeping

    def snapshot(self) -> Scenario:
        """The scenario that starts as this run stands now."""
        return saving.snapshot(self._scenario, self.state) if self._started else self._scenario

    def fork(self) -> Simulation:
        """Another simulation that starts from the present. It costs little until it is used."""
        twin = object.__new__(Simulation)
        twin._scenario, twin._backend, twin._started = self.snapshot(), self._backend, None
        return twin

    def to_toml(self, view: View | None = None) -> str:
        """The text of a file that goes on with the same bits as this run would."""
        return to_toml(saving.saved_content(self._with_view(view), self._timeline))

    def save(self, path: str | os.PathLike[str]) -> None:
        write_whole(path, self.to_toml())

    def setup(self, view: View | None = None) -> Scenario:
        """The state at the start or at the last change, with the method written down: all that later times need."""
        start = self._timeline.branch or self._timeline.origin
        return saving.with_method_pinned(saving.snapshot(self._with_view(view), start), start)

    def to_link(self, address: str = "", view: View | None = None) -> str:
        """The `setup` as a link to the page at `address`. Dust travels as its recipe."""
        setup = dataclasses.replace(self.setup(view), events=())
        return f"{address}#{to_fragment(content_of(editing.with_dust_remade(setup), grains=False))}"

    def _with_view(self, view: View | None) -> Scenario:
        return dataclasses.replace(self._scenario, view=view or self._scenario.view)

    def expect_no_way_back(self) -> None:
        """Keep only the latest checkpoint. A time before it then costs a replay from the start."""
        self._timeline.checkpoints.most = 1

    def release_memory(self) -> int:
        """Forget the checkpoints, which only save time. Returns about how many bytes the run still holds."""
        return self._timeline.release_memory()


def _checked_backend(backend: str | None) -> str:
    return argument("backend", backend).choice("backend", BACKENDS, "compiled")
