"""The public face of the engine."""

import dataclasses
import math
import os
from typing import Any

import numpy as np

from . import assembly, laws, ledger
from .analysis.orbits import Orbit, orbit_about, orbit_of
from .backends import BACKENDS
from .errors import BadInput, unknown
from .kernel import Array
from .scenario.library import source_text
from .scenario.model import Scenario
from .scenario.reader import read_scenario
from .settings import Method, Settings
from .state import State
from .table import Table
from .timeline import Timeline, Watcher
from .vectors import in_space


def load(source: str | os.PathLike[str], **settings: Any) -> "Simulation":
    """Start a built-in scenario or a TOML file. Keywords override its settings, as in `Simulation.configure`."""
    return Simulation(read_scenario(source_text(source), str(source)), **settings)


class Simulation:
    """A run of a scenario. Arrays are copies, with the bodies in the order of the file."""

    __slots__ = ("_scenario", "_settings", "_timeline")

    def __init__(self, scenario: Scenario, backend: str | None = None, **settings: Any) -> None:
        backend = _checked_backend(backend)
        self._scenario = scenario
        self._settings = scenario.settings.changed({key: value for key, value in settings.items() if value is not None})
        origin = assembly.starting_state(scenario, self._settings, backend)
        before_mergers = [assembly.as_written(scenario)] if origin.events else []
        assembly.check_laws([origin, *before_mergers], self._settings, Settings())
        self._timeline = Timeline(origin, backend)

    def __repr__(self) -> str:
        return f"<Simulation {self._scenario.title!r}: {self.state.bodies} bodies at t = {self.time:g}>"

    # Changing it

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
        goal = Table({"time": time}, "", ["time"]).number("time")
        return self._timeline.advance(goal, seconds, watcher, stretch, every_step)

    def step(self) -> None:
        """Go to the end of the next whole step."""
        self.advance_to(self.end_of_step)

    def reset(self) -> None:
        """Go back to the start, with the present settings."""
        self._timeline.restart(self._timeline.origin)

    def configure(self, **changes: Any) -> None:
        """Change settings from now on: `backend`, or any field of `Settings`. None leaves one to Perihel.

        Switching the dust on goes back to the start, because the dust has not been followed.
        """
        timeline = self._timeline
        backend = _checked_backend(changes.pop("backend", timeline.backend))
        old, new = self._settings, self._settings.changed(changes)
        if dataclasses.replace(new, dust=old.dust, pacing=old.pacing) != old or (new.dust and not old.dust):
            present = self.state.copy()
            assembly.check_laws([present], new, old)
            origin = assembly.starting_state(self._scenario, new, backend)
            if (new.dust and not old.dust) or present.time == origin.time:
                timeline.restart(origin)
            else:
                assembly.configure(present, new, backend)
                timeline.origin = origin
                timeline.go_on_from(present)
        if old.dust and not new.dust:
            timeline.replace_each(assembly.without_dust)
        self._settings, timeline.backend, timeline.steps_per_second = new, backend, 0.0

    # The bodies

    @property
    def time(self) -> float:
        return float(self.state.time)

    @property
    def names(self) -> list[str]:
        return [self.state.names[int(body_id)] for body_id in self._in_file_order(self.state.body_id)]

    @property
    def masses(self) -> Array:
        return self._in_file_order(self.state.mass)

    @property
    def radii(self) -> Array:
        return self._in_file_order(self.state.radius)

    @property
    def positions(self) -> Array:
        """(bodies, 3)"""
        return self._in_file_order(in_space(self.state.position))

    @property
    def velocities(self) -> Array:
        """(bodies, 3)"""
        return self._in_file_order(in_space(self.state.velocity))

    def orbit(self, name: str, around: str | None = None) -> Orbit | None:
        """The present conic of a body, about the one named or else about what it is bound to."""
        body = self.place_of(name)
        if around is None:
            return orbit_of(self.state, body)
        host = self.place_of(around)
        if host == body or not self.state.mass[host]:
            raise BadInput(f"{name} cannot orbit {around}: that needs another body, with mass")
        return orbit_about(self.state, body, np.array([host]))

    # The dust

    @property
    def dust_count(self) -> int:
        return int(np.count_nonzero(self._grains_left))

    @property
    def dust_positions(self) -> Array:
        """(grains, 3), without those that have been absorbed."""
        return in_space(self.state.dust_position).T[self._grains_left]

    @property
    def dust_velocities(self) -> Array:
        return in_space(self.state.dust_velocity).T[self._grains_left]

    # What should be conserved

    @property
    def energy_error(self) -> float:
        """Relative, since the start or the last merger."""
        return ledger.error(self.state, self.backend)

    @property
    def energies(self) -> ledger.Energies:
        return ledger.energies(self.state, self.backend)

    @property
    def momentum(self) -> Array:
        return ledger.momentum(self.state)

    @property
    def angular_momentum(self) -> Array:
        return ledger.angular_momentum(self.state)

    @property
    def warnings(self) -> list[str]:
        """Reasons not to trust the present state."""
        found = []
        if self.state.unresolved:
            found.append("A step was too long for a close approach, so the result is unresolved. Use a shorter step.")
        if doubt := laws.why_doubt_relativity(self.state):
            found.append(doubt)
        if not (error := self.energy_error) < ledger.WARNING:
            found.append(f"The energy error is {error:.2g}, above {ledger.WARNING:g}.")
        return found

    # The run

    @property
    def scenario(self) -> Scenario:
        return self._scenario

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def method(self) -> Method:
        """The integrator and step control that the settings lead to."""
        return self._settings.method()

    @property
    def backend(self) -> str:
        return self._timeline.backend

    @property
    def steps(self) -> int:
        return int(self.state.steps)

    @property
    def force_evaluations(self) -> int:
        return int(self.state.force_evaluations)

    @property
    def events(self) -> list[dict[str, Any]]:
        return [event.as_dict() for event in self.state.events]

    @property
    def coarsened(self) -> bool:
        """Whether smooth pacing has lengthened any step so far."""
        return self._timeline.coarsened

    @property
    def end_of_step(self) -> float:
        head = self._timeline.head
        length = float(head.next_step if head.next_step < 1e6 * head.pace else head.pace)  # nothing limits a lone body
        if head.direction < 0 or length != head.next_step:
            return self.time + length
        return float(head.time + (head.time_carry + length))

    def summary(self) -> dict[str, Any]:
        """The state as plain lists and numbers."""
        columns = self.names, self.masses.tolist(), self.positions.tolist(), self.velocities.tolist()
        return {
            "time": self.time,
            "steps": self.steps,
            "force_evaluations": self.force_evaluations,
            "energy_error": self.energy_error,
            "events": self.events,
            "warnings": self.warnings,
            "bodies": [
                {"name": name, "mass": mass, "position": position, "velocity": velocity}
                for name, mass, position, velocity in zip(*columns, strict=True)
            ],
        }

    # For the page and the analysis, which must not write to it

    @property
    def state(self) -> State:
        return self._timeline.present

    @property
    def whole_steps(self) -> int:
        return int(self._timeline.head.steps)

    def place_of(self, name: str) -> int:
        """Where `state` keeps a body."""
        names = [self.state.name(body) for body in range(self.state.bodies)]
        if name not in names:
            raise BadInput(unknown("body", name, names))
        return names.index(name)

    @property
    def _grains_left(self) -> Any:
        return np.isfinite(self.state.dust_position[0])

    def _in_file_order(self, array: Array) -> Array:
        return array.T[np.argsort(self.state.body_id)] + 0.0  # + 0.0 turns −0.0 into 0.0


def _checked_backend(backend: str | None) -> str:
    return Table({"backend": backend}, "", ["backend"]).choice("backend", BACKENDS, "compiled")
