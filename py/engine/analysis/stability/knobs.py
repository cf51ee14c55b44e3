"""The numbers of a setup that a sweep can turn, by name: `Planet.a`, `Alpha.mass`, `softening`."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...errors import BadInput, unknown
from ...scenario.bodies import ORBIT_KEYS, relative_state
from ...simulation import Simulation
from ...table import Table
from ..orbits import orbit_about

ELEMENTS = {
    "a": "semi-major axis",
    "e": "eccentricity",
    "i": "inclination",
    "node": "node",
    "argperi": "argument of pericentre",
    "true_anomaly": "true anomaly",
}
COMPONENTS = ["x", "y", "z", "vx", "vy", "vz"]
OF_A_BODY = {**ELEMENTS, "mass": "mass", "radius": "radius", **{name: name for name in COMPONENTS}}
OF_THE_WORLD = ["softening", "step"]
ANGLES = ["i", "node", "argperi", "true_anomaly"]
QUANTITIES = {
    **dict.fromkeys(["a", "radius", "softening", *COMPONENTS[:3]], "length"),
    **dict.fromkeys(COMPONENTS[3:], "speed"),
    **{"mass": "mass", "step": "time"},
}

Orbits = dict[str, dict[str, Any]]  # by body: `around` and the elements


def checked(simulation: Simulation, knob: str) -> str:
    """The knob's name, spelt as the setup spells it."""
    body, dot, key = (part.strip() for part in knob.rpartition("."))
    key, names = key.casefold(), simulation.names
    if not dot and key not in OF_THE_WORLD:
        raise BadInput(f"{knob[:60]!r} names no number: write BODY.KEY, such as {names[-1]}.a, or softening or step")
    if not dot:
        return key
    matches = [body] if body in names else [name for name in names if name.casefold() == body.casefold()]
    if len(matches) != 1:
        raise BadInput(unknown("body", body, names))
    if key not in OF_A_BODY:
        raise BadInput(f"{matches[0]}: {unknown('number', key, OF_A_BODY)}")
    return f"{matches[0]}.{key}"


def label(knob: str, units: Mapping[str, str]) -> str:
    """For an axis, with its unit."""
    body, _, key = knob.rpartition(".")
    unit = "°" if key in ANGLES else units.get(QUANTITIES.get(key, ""))
    return (f"{body}: {OF_A_BODY[key]}" if body else key.capitalize()) + (f" ({unit})" if unit else "")


def orbits_for(simulation: Simulation, knobs: list[str]) -> Orbits:
    """The present orbits of the bodies whose elements are to be turned. Those that stay the same come from here."""
    orbits: Orbits = {}
    for body, keys in _by_body(dict.fromkeys(knobs, 0.0)).items():
        if keys.keys() & ELEMENTS.keys():
            if keys.keys() & COMPONENTS:
                raise BadInput(f"{body}: sweep either its orbit or its position and velocity, not both")
            orbits[body] = _orbit(simulation, body)
    return orbits


def _orbit(simulation: Simulation, body: str) -> dict[str, Any]:
    found = simulation.orbit(body)
    if found is None or math.isnan(found.elements.i):
        raise BadInput(f"{body} has no orbit to change: sweep its mass, position or velocity instead")
    hosts = np.array([simulation.place_of(host) for host in found.around])
    elements = orbit_about(simulation.state, simulation.place_of(body), hosts).elements._asdict()
    # Each platform rounds an arctangent in its own way, which must not reach the results.
    angles = {key: round(float(elements[key]), 9) for key in ANGLES}
    return {"around": list(found.around), "a": float(elements["a"]), "e": float(elements["e"]), **angles}


def value_of(simulation: Simulation, knob: str) -> float:
    body, _, key = knob.rpartition(".")
    if not body:
        return simulation.settings.softening if key == "softening" else float(simulation.state.next_step)
    if key in ELEMENTS:
        return _orbit(simulation, body)[key]
    if key in COMPONENTS:
        return _vectors(simulation, body).ravel()[COMPONENTS.index(key)]
    return float((simulation.masses if key == "mass" else simulation.radii)[simulation.names.index(body)])


def turned(start: Simulation, values: Mapping[str, float], orbits: Orbits) -> Simulation:
    """A new simulation. A body's moons come along. A new mass leaves all positions and velocities as they are."""
    simulation, bodies = start.fork(), _by_body(values)
    if "softening" in values:
        simulation.soften(values["softening"])
    for body, keys in bodies.items():
        if own := {key: value for key, value in keys.items() if key in ("mass", "radius")}:
            simulation.change_body(body, **own)
    for body, keys in bodies.items():
        if body in orbits:
            _put_on_orbit(simulation, body, orbits[body] | {key: keys[key] for key in keys if key in ELEMENTS})
        elif keys.keys() & COMPONENTS:
            old = dict(zip(COMPONENTS, _vectors(simulation, body).ravel().tolist(), strict=True))
            simulation.move_body(body, *np.reshape([keys.get(key, old[key]) for key in COMPONENTS], (2, 3)))
    if "step" in values:
        simulation.configure(step=values["step"])
    simulation.check()
    return simulation


def _put_on_orbit(simulation: Simulation, body: str, orbit: dict[str, Any]) -> None:
    """The barycentre of the body and its hosts stays as it is, and so do the orbits round that."""
    hosts, masses = orbit["around"], dict(zip(simulation.names, simulation.masses.tolist(), strict=True))
    if not (central := math.fsum(masses[host] for host in hosts)):
        raise BadInput(f"{body} has no mass left to orbit")
    free = all(simulation.state.mobile[simulation.place_of(host)] for host in hosts)
    total = central + (masses[body] if free else 0.0)
    before = {name: _vectors(simulation, name) for name in (body, *hosts)}
    centre = np.sum([masses[host] / central * before[host] for host in hosts], axis=0)
    wanted = relative_state(Table(orbit, body, ORBIT_KEYS), simulation.scenario.units.G * total)
    change = np.array(wanted) - (before[body] - centre)
    simulation.move_body(body, *(before[body] + central / total * change))
    for host in hosts if total > central else []:
        position, velocity = before[host] - masses[body] / total * change
        simulation.change_body(host, position=position, velocity=velocity)


def _vectors(simulation: Simulation, body: str) -> np.ndarray:
    """Position and velocity, as (2, 3)."""
    (found,) = (each for each in simulation.snapshot().bodies if each.name == body)
    return np.array([found.position, found.velocity])


def _by_body(values: Mapping[str, float]) -> dict[str, dict[str, float]]:
    bodies: dict[str, dict[str, float]] = {}
    for knob, value in values.items():
        body, _, key = knob.rpartition(".")
        if body:
            bodies.setdefault(body, {})[key] = value
    return bodies
