"""Reads bodies, from state vectors or from orbital elements, and keeps them apart."""

import dataclasses
import itertools
import math
import unicodedata
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..elements import time_after_pericentre, to_state, to_state_after
from ..errors import unknown
from ..kernel import Array
from ..table import LARGEST, REQUIRED, Table
from ..units import Units
from .looks import LOOK_KEYS, read_look
from .model import Body, Vector

BODY_KEYS = ["name", "mass", "position", "velocity", "orbit", "radius", "pinned", *LOOK_KEYS]
ANOMALIES = ["mean_anomaly", "true_anomaly", "time_after_pericentre"]
ORBIT_KEYS = ["around", "a", "q", "e", "i", "node", "argperi", *ANOMALIES]
NO_MOMENTS = np.zeros(7, dtype=object)
LIGHTEST = 1e-60  # the energy of lighter bodies could round to 0


class Roster:
    """The bodies read so far."""

    def __init__(self, units: Units, softening: float, time: float = 0.0) -> None:
        self.units, self.softening, self.time = units, softening, time
        self.bodies: dict[str, Body] = {}
        self.dim: int | None = None  # set by the first vector
        self._places: dict[Vector, Body] = {}
        self._totals, self._counted = NO_MOMENTS, 0  # kept, or a file of many orbits would take quadratic time

    def adopt(self, bodies: Iterable[Body]) -> None:
        """Bodies that have been checked before."""
        self.bodies = {body.name: body for body in bodies}
        self._places = {body.position: body for body in sorted(self.bodies.values(), key=lambda body: body.mass > 0)}

    def read(self, content: Any, file: Table) -> None:
        name = next(f"Body {n}" for n in itertools.count(len(self.bodies) + 1) if f"Body {n}" not in self.bodies)
        if isinstance(content, Mapping):
            written = next((value for key, value in content.items() if key.casefold() == "name"), None)
            name = written.strip() if isinstance(written, str) and written.strip() else name
        table = Table(content, file.inside(f"body {name[:60]!r}"), BODY_KEYS, outer=file)
        if any(unicodedata.category(character) == "Cc" for character in table.text("name", "")):
            table.refuse("'name' must be one line, without control characters")
        mass, pinned, look = table.number("mass", least=0), table.flag("pinned"), read_look(table)
        if 0 < mass < LIGHTEST:
            table.refuse(f"'mass' must be 0 or at least {LIGHTEST:g}, but is {mass:g}")
        if "orbit" in table:
            if "position" in table or "velocity" in table or pinned:
                table.refuse("'orbit' cannot be combined with 'position', 'velocity' or 'pinned'")
            position, velocity = self._on_orbit(table.table("orbit", ORBIT_KEYS), mass)
        else:
            position = self._vector(table, "position", REQUIRED)
            velocity = self._vector(table, "velocity", (0.0, 0.0, 0.0) if pinned else REQUIRED)
        if pinned and any(velocity):
            table.refuse("a pinned body cannot move: its 'velocity' must be 0")
        radius = table.number("radius", horizon(self.units, mass) if look.kind == "black-hole" else 0.0, least=0)
        self.add(Body(name, mass, position, velocity, radius, pinned, look), table)

    def add(self, body: Body, table: Table) -> None:
        if body.name in self.bodies:
            table.refuse(f"two bodies have the name '{body.name}'; each needs its own")
        speed = math.hypot(*body.velocity)
        if speed >= self.units.light_speed:
            table.refuse(f"'velocity' is {speed:g}, which is not below the speed of light, {self.units.light_speed:g}")
        if 0 < body.radius <= 1.01 * horizon(self.units, body.mass):  # 1% allows for a rounded radius
            body = dataclasses.replace(body, look=dataclasses.replace(body.look, kind="black-hole"))
        other = self._places.setdefault(body.position, body)
        if other is not body and (other.mass or body.mass) and not (self.softening or (other.radius and body.radius)):
            table.refuse(f"'position' is the same as that of '{other.name}', so the force between them is infinite")
        if body.mass and not other.mass:
            self._places[body.position] = body
        self.bodies[body.name] = body

    def named(self, table: Table, key: str, name: str) -> Body:
        if name not in self.bodies:
            matches = [body for known, body in self.bodies.items() if known.casefold() == name.strip().casefold()]
            if len(matches) != 1:
                table.refuse(f"'{key}' names an {unknown('body', name, self.bodies)}")
            return matches[0]
        return self.bodies[name]

    def hosts(self, table: Table) -> Iterable[Body]:
        """The bodies in `around`, or else all so far."""
        named = {body.name: body for body in (self.named(table, "around", name) for name in table.words("around"))}
        return (named or self.bodies).values()

    def centre(self, table: Table) -> tuple[float, Array, Array]:
        """The barycentre of the hosts."""
        if table.words("around"):
            totals = sum(map(_moments, self.hosts(table)), NO_MOMENTS)
        else:
            uncounted = itertools.islice(reversed(self.bodies.values()), len(self.bodies) - self._counted)
            totals = self._totals = sum(map(_moments, uncounted), self._totals)
            self._counted = len(self.bodies)
        mass, moments = float(totals[0]), totals[1:, None].astype(float)
        if mass == 0:
            table.refuse("there is no mass to orbit: 'around' must name a body with mass that comes earlier")
        return mass, moments[:3] / mass, moments[3:] / mass

    def _vector(self, table: Table, key: str, default: Any) -> Vector:
        if key not in table:
            return table.vector(key, (), default)
        vector = table.vector(key, (2, 3))
        self.dim = self.dim or len(vector)
        if len(vector) != self.dim:
            table.refuse(f"'{key}' has {len(vector)} components, but the vectors before it have {self.dim}")
        return (*vector, 0.0)[:3]

    def _on_orbit(self, table: Table, mass: float) -> tuple[Vector, Vector]:
        central_mass, centre, drift = self.centre(table)
        hosts_move = any(host.mass and not host.pinned for host in self.hosts(table))
        gm = self.units.G * (central_mass + (mass if hosts_move else 0.0))
        with np.errstate(all="ignore"):
            position, velocity = relative_state(table, gm)
        if not np.all(abs(np.array([position, velocity])) <= LARGEST):
            table.refuse(f"these elements give a position or velocity beyond {LARGEST:g}")
        if self.dim == 2 and (position[2] or velocity[2]):
            table.refuse("'i' must be 0 or 180 in a planar world")
        return tuple((centre[:, 0] + position).tolist()), tuple((drift[:, 0] + velocity).tolist())


def _moments(body: Body) -> NDArray[np.object_]:
    """m, m r and m v as fractions, whose sums are exact."""
    return np.array([Fraction(body.mass * factor) for factor in (1.0, *body.position, *body.velocity)])


def horizon(units: Units, mass: float) -> float:
    """The Schwarzschild radius; 0 in a world without a speed of light."""
    return 2 * units.G * mass / (units.light_speed * units.light_speed)


def relative_state(table: Table, gm: float) -> tuple[Array, Array]:
    e = table.number("e", 0.0, least=0, most=1e9)
    if ("a" in table) == ("q" in table):
        table.refuse("give either the semi-major axis 'a' or the pericentre distance 'q'")
    q = table.number("q", above=0, least=1e-30) if "q" in table else table.number("a") * (1 - e)
    if q < 1e-30:
        table.refuse("'a' must be above 0 for e < 1 and below 0 for e > 1; for e = 1 give 'q' instead")
    shape = (
        gm,
        q,
        e,
        table.number("i", 0.0, least=0, most=180),
        table.number("node", 0.0),
        table.number("argperi", 0.0),
    )
    if sum(key in table for key in ANOMALIES) > 1:
        table.refuse(f"give only one of {', '.join(ANOMALIES)}")
    if "time_after_pericentre" in table:
        return to_state_after(*shape, table.number("time_after_pericentre"))
    if "mean_anomaly" in table:
        if e == 1:
            table.refuse("a parabola has no 'mean_anomaly': give 'true_anomaly' or 'time_after_pericentre'")
        return to_state_after(*shape, time_after_pericentre(gm, q / (1 - e), table.number("mean_anomaly")))
    anomaly = table.number("true_anomaly", 0.0)
    if 1 + e * np.cos(np.radians(anomaly)) < 1e-12:
        table.refuse(
            f"this open orbit never reaches that 'true_anomaly': stay within ±{np.degrees(np.arccos(-1 / e)):g}"
        )
    return to_state(*shape, anomaly)
