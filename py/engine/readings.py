"""What can be asked of a simulation. Nothing here changes it."""

from typing import Any

import numpy as np

from . import laws, ledger
from .analysis.orbits import Orbit, orbit_about, orbit_of
from .errors import BadInput, unknown
from .kernel import Array
from .scenario.model import Scenario
from .settings import Method, Settings
from .state import State
from .timeline import Timeline
from .vectors import in_space


class Readings:
    """Arrays are copies, with the bodies in the order of the file."""

    __slots__ = ("_backend", "_scenario")
    _backend: str
    _scenario: Scenario

    @property
    def _timeline(self) -> Timeline:
        raise NotImplementedError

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
        if self.settings.relativity and not self.state.relativity and self.state.bodies > 1:
            found.append(f"Relativity is off: {laws.why_no_relativity(self.state) or 'it was not valid at the start'}.")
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
        return self._scenario.settings

    @property
    def method(self) -> Method:
        """The integrator and step control in force."""
        return self.state.method

    @property
    def backend(self) -> str:
        return self._backend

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
