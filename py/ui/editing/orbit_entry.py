"""A body's orbit as numbers to type, about named bodies and a named plane."""

import math

import numpy as np

from ...engine import BadInput, Simulation
from ...engine.elements import plane_axes, to_elements
from ...engine.importing.horizons import OBLIQUITY_DEG
from ...engine.kernel import Array
from ...engine.scenario.bodies import ORBIT_KEYS, relative_state
from ...engine.table import Table
from ...engine.vectors import cross, dot, in_space

ANGLES = ("i", "node", "argperi", "true_anomaly")


def vectors_of(simulation: Simulation, name: str) -> tuple[Array, Array]:
    state, place = simulation.state, simulation.place_of(name)
    return in_space(state.position[:, place]), in_space(state.velocity[:, place])


def barycentre_of(simulation: Simulation, names: tuple[str, ...]) -> tuple[Array, Array]:
    state, places = simulation.state, list(map(simulation.place_of, names))
    shares = state.mass[places] / state.mass[places].sum()
    return in_space(state.position[:, places] @ shares), in_space(state.velocity[:, places] @ shares)


def possible_hosts(simulation: Simulation, name: str) -> list[str]:
    """The likeliest first."""
    state, orbit = simulation.state, simulation.orbit(name)
    names = [state.name(body) for body in range(state.massive) if state.name(body) != name]
    return sorted(names, key=lambda host: not orbit or host not in orbit.around)


def possible_centres(simulation: Simulation, name: str) -> dict[str, tuple[str, ...]]:
    """The hosts, by a title. A close pair or trio that the body goes round comes first, as one."""
    orbit = simulation.orbit(name)
    together = {" and ".join(orbit.around): orbit.around} if orbit and 1 < len(orbit.around) <= 3 else {}
    return together | {host: (host,) for host in possible_hosts(simulation, name)}


def planes(simulation: Simulation, hosts: tuple[str, ...]) -> dict[str, Array]:
    """For each name, a matrix whose columns are the plane's axes."""
    usual, orbit = simulation.scenario.view.plane, simulation.orbit(host := hosts[-1])
    found = {usual: np.eye(3)}
    if orbit and not np.isnan(orbit.elements.i):
        found[f"the orbit of {host}"] = _axes(float(orbit.elements.i), float(orbit.elements.node))
    if usual == "the ecliptic":
        found["the Earth’s equator"] = _axes(-OBLIQUITY_DEG, 0.0)
    return found


def _axes(i: float, node: float) -> Array:
    x, y = plane_axes(i, node, 0.0)
    return np.array([x, y, cross(x, y)]).T


class OrbitEntry:
    """It keeps what was typed, since a circle or a flat orbit would forget some of its angles."""

    def __init__(self, simulation: Simulation, name: str, hosts: tuple[str, ...], axes: Array) -> None:
        state, body, centre = simulation.state, simulation.place_of(name), list(map(simulation.place_of, hosts))
        self._gm = float(state.gm[centre].sum() + state.mobile[centre].all() * state.gm[body])
        self._softening2, self._axes = float(state.softening2), axes
        self._centre, self._drift = barycentre_of(simulation, hosts)
        position, velocity = vectors_of(simulation, name)
        self._r, self._v = (position - self._centre) @ axes, (velocity - self._drift) @ axes
        self.values = self._values(self._v)

    def _values(self, velocity: Array) -> dict[str, float]:
        values = {key: float(value) for key, value in to_elements(self._gm, self._r, velocity)._asdict().items()}
        tidy = {key: round(values[key], 7) for key in ("e", *ANGLES)}  # 1e-16 would only puzzle
        return values | {key: value for key, value in tidy.items() if abs(value - values[key]) < 1e-11}

    def circular_velocity(self) -> Array:
        """From where the body is, in the plane in which it moves."""
        return self._drift + self._axes @ self._circular()

    def _circular(self) -> Array:
        r, distance2 = self._r, float(dot(self._r, self._r))
        if distance2 == 0:
            raise BadInput("The body is at the very centre. Move it away first.")
        spins = cross(r, self._v), np.array([0.0, 0.0, 1.0]), np.array([1.0, 0.0, 0.0])  # a straight fall has no plane
        straight = dot(spins[0], spins[0]) <= 1e-20 * distance2 * dot(self._v, self._v)
        along = next(a for a in (cross(spin, r) for spin in spins[int(straight) :]) if a.any())
        return along * math.sqrt(self._gm * distance2 / (distance2 + self._softening2) ** 1.5 / dot(along, along))

    def with_value(self, key: str, value: float) -> tuple[dict[str, float], Array, Array]:
        """The new numbers, position and velocity. A new eccentricity keeps the size of an ellipse."""
        old = self.values if not math.isnan(self.values["i"]) else self._values(self._circular()) | {"e": 0.0}
        keys = {name: old[name] for name in ("e", *ANGLES)}
        if key == "period":
            if not (value > 0 and old["e"] < 1):
                raise BadInput("Only an ellipse has a period, and it must be above 0.")
            key, value = "a", (self._gm * (value / (2 * math.pi)) ** 2) ** (1 / 3)
        size = "a" if old["e"] < 1 and (key != "e" or value < 1) else "q"
        keys |= {key: value} if key in ("a", "q") else {size: old[size], key: value}
        r, v = relative_state(Table(keys, "", ORBIT_KEYS), self._gm)
        found = {name: float(number) for name, number in to_elements(self._gm, r, v)._asdict().items()}
        return found | keys, self._centre + self._axes @ r, self._drift + self._axes @ v
