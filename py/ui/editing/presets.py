"""New bodies and rings, made to suit the world and the view. Each function returns the keys of a file."""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np

from ...engine import Simulation
from ...engine.kernel import Array
from ...engine.scenario.editing import named
from ...engine.scenario.writer import body_content
from ...engine.vectors import dot, in_space
from ..scene import Scene
from .orbit_entry import barycentre_of, possible_centres, possible_hosts, vectors_of


class Preset(NamedTuple):
    title: str
    suns: float
    plain_mass: float  # in units with G = 1
    radius_km: float
    look: dict[str, Any]
    e: float = 0.0


FLY_BY_ANOMALY = math.degrees(math.acos(-1 / 3))
PRESETS = {
    "planet": Preset("Planet", 3.0035e-6, 1e-3, 6371, {"kind": "planet", "colour": "#c9b2ff", "size": 5.5}),
    "star": Preset("Star", 1.0, 1.0, 695_700, {"kind": "star", "size": 9}),
    "neutron-star": Preset("Neutron star", 1.4, 1.4, 12, {"kind": "star", "colour": "#a8c8ff", "size": 3}),
    "black-hole": Preset("Black hole", 10.0, 10.0, 0, {"kind": "black-hole", "colour": "#ffb070", "size": 7}),
    "comet": Preset("Comet", 0.0, 0.0, 5, {"kind": "planet", "colour": "#a8f0e0", "size": 2.6}, e=0.8),
}


def free_name(simulation: Simulation, stem: str) -> str:
    taken = set(simulation.names)
    return next(
        name for name in itertools.chain([stem], (f"{stem} {n}" for n in itertools.count(2))) if name not in taken
    )


def new_body(scene: Scene, preset: Preset) -> dict[str, Any]:
    """In view and away from the others, on an orbit about what the camera follows."""
    simulation, camera = scene.simulation, scene.camera
    units, state, span = simulation.scenario.units, simulation.state, camera.span / camera.zoom
    keys = {"name": free_name(simulation, preset.title), **preset.look}
    keys["mass"] = preset.suns if units.has_scale else preset.plain_mass
    if 0 < (radius := preset.radius_km / units.length_km) < span / 20:  # a larger one would swallow the stage
        keys["radius"] = radius
    if not state.massive:
        return keys | {
            "position": _free_place(scene, span, np.zeros(3)) if state.bodies else [0, 0, 0],
            "velocity": [0, 0, 0],
        }
    followed = scene.cast.place(scene.followed)
    around = [scene.cast.names[followed]] if followed is not None and state.mass[followed] else []
    centre = vectors_of(simulation, around[0])[0] if around else scene.cast.rest_point(in_space(state.position))
    x, y, _ = _free_place(scene, span, centre) - centre
    distance, direction = float(f"{math.hypot(x, y):.2g}"), round(math.degrees(math.atan2(y, x)))
    orbit = {"a": distance / (1 + preset.e), "e": preset.e, "argperi": direction + 180, "true_anomaly": 180}
    if keys["mass"] > 3 * state.mass.sum():  # an intruder: it comes in on a hyperbola that passes at a fifth of that
        orbit = {"q": distance / 5, "e": 1.5, "argperi": direction + FLY_BY_ANOMALY, "true_anomaly": -FLY_BY_ANOMALY}
    return keys | {"orbit": {"around": around, **orbit}}


def _free_place(scene: Scene, span: float, centre: Array) -> Array:
    angles = np.radians(np.arange(0, 360, 30))
    rings = [share * span * np.array([np.cos(angles), np.sin(angles), 0 * angles]) for share in (0.3, 0.2, 0.4)]
    places, bodies = centre[:, None] + np.hstack(rings), in_space(scene.simulation.state.position)
    r = places[:, :, None] - bodies[:, None, :]
    distances = np.sqrt(dot(bodies - centre[:, None], bodies - centre[:, None]))
    from_orbits = abs(np.linalg.norm(places - centre[:, None], axis=0)[:, None] - distances).min(axis=1)
    room = np.minimum(np.sqrt(dot(r, r)).min(axis=1), span / 5) + np.minimum(from_orbits, span / 12)
    return places[:, np.argmax(room.round(6 - math.floor(math.log10(span))))]


def duplicate(scene: Scene, name: str) -> dict[str, Any]:
    """On the far side of its host, on the mirrored orbit; or else beside it."""
    simulation = scene.simulation
    keys = body_content(named(simulation.snapshot(), name), 3)
    position, velocity = vectors_of(simulation, name)
    span = scene.camera.span / scene.camera.zoom
    if simulation.orbit(name):
        centre, drift = barycentre_of(simulation, next(iter(possible_centres(simulation, name).values())))
        position, velocity = 2 * centre - position, 2 * drift - velocity
    others = in_space(simulation.state.position)
    while np.linalg.norm(others - position[:, None], axis=0).min() < span / 500:
        position = position + np.array([span / 8, 0, 0])
    return keys | {"name": free_name(simulation, name), "position": position, "velocity": velocity}


def ring_size(scene: Scene, name: str) -> tuple[float, float]:
    """Inner and outer radius: in view, but well inside the region that the body rules."""
    simulation = scene.simulation
    state, place, orbit = simulation.state, simulation.place_of(name), simulation.orbit(name)
    outer = 0.25 * scene.camera.span / scene.camera.zoom
    if orbit:
        heaviest = state.mass[simulation.place_of(possible_hosts(simulation, name)[0])]
        outer = min(outer, 0.35 * orbit.distance * float(state.mass[place] / (3 * heaviest)) ** (1 / 3))
    outer = max(outer, 3 * float(state.radius[place]))
    return 0.55 * outer, outer
