"""The two-body worlds of the lessons: reshaping one, and giving it a real size."""

import dataclasses
import math
from typing import NamedTuple

import numpy as np

from ...elements import to_elements
from ...errors import BadInput
from ...scenario.reader import build_scenario
from ...simulation import Simulation
from ...table import Table
from ...units import AU_KM, DAY_S, SUN_GM_KM3_S2
from ...vectors import cross
from .world import World, length, world_of

MOST_ECCENTRIC = 0.999999


class Scale(NamedTuple):
    """What 1 means in a world with G = 1."""

    time_days: float
    speed_km_s: float
    energy_km2_s2: float  # per unit mass
    angular_momentum_km2_s: float


def physical_scale(mass_suns: float, length_au: float) -> Scale:
    """The unit of time is √(R³/GM), and a circle of radius R takes 2π of them."""
    given = Table({"mass": mass_suns, "length": length_au}, "", ["mass", "length"])
    gm, km = SUN_GM_KM3_S2 * given.number("mass", least=1e-30), AU_KM * given.number("length", least=1e-30)
    speed = math.sqrt(gm / km)
    return Scale(km / speed / DAY_S, speed, speed * speed, speed * km)


def trial_pair() -> World:
    """Masses 1 and 1/2 on a tilted ellipse with a = 1 and e = 1/2, a little before pericentre."""
    orbit = {"a": 1, "e": 0.5, "i": 30, "node": 20, "argperi": 50, "true_anomaly": -60}
    bodies = [{"mass": 1, "position": [0, 0, 0], "velocity": [0, 0, 0]}, {"mass": 0.5, "orbit": orbit}]
    return World(Simulation(build_scenario({"format": 1, "units": "nbody", "recentre": True, "body": bodies})))


def eccentricity(world: World) -> float:
    return float(to_elements(world.pull, world.relative(world.positions), world.relative(world.velocities)).e)


def can_be_reshaped(world: World) -> bool:
    r, v = world.relative(world.positions), world.relative(world.velocities)
    return world.is_kepler and math.isfinite(world.period) and bool(cross(r, v).any())


def reshaped(
    setup: Simulation | World, e: float | None = None, masses: tuple[float, float] | None = None
) -> Simulation:
    """A bound pair, started anew from apocentre. `masses` are those of the centre and of the other body.

    A free pair keeps its semi-major axis. About a pinned body, the starting point stays where it is.
    """
    world = world_of(setup)
    if not can_be_reshaped(world):
        raise BadInput("only two bodies on an ellipse, under Newton's law alone, can be reshaped")
    heavy, light = world.masses[[world.centre, world.body]].tolist() if masses is None else masses
    keys = {"eccentricity": eccentricity(world) if e is None else e, "central mass": heavy, "orbiting mass": light}
    given = Table(keys, "", keys)
    e = given.number("eccentricity", least=0, most=MOST_ECCENTRIC)
    heavy, light = given.number("central mass", above=0, least=1e-30), given.number("orbiting mass", least=0)

    r, v, free = world.relative(world.positions), world.relative(world.velocities), bool(world.mobile.all())
    a = float(to_elements(world.pull, r, v).a)
    distance = float(f"{a:.13g}") * (1 + e) if free else float(length(r))  # rounded, so that errors do not pile up
    speed = math.sqrt(world.scenario.units.G * (heavy + light * free) * (1 - e) / distance)
    forwards = cross(cross(r, v), r)
    r, v, recoil = distance * r / length(r), speed * forwards / length(forwards), light * free / (heavy + light)
    origin = np.zeros(3) if free else world.positions[world.centre]
    bodies = list(world.scenario.bodies)
    for place, mass, share in (world.centre, heavy, -recoil), (world.body, light, 1 - recoil):
        position, velocity = (tuple((vector + 0.0).tolist()) for vector in (origin + share * r, share * v))
        bodies[place] = dataclasses.replace(bodies[place], mass=mass, position=position, velocity=velocity)
    original = setup.scenario if isinstance(setup, Simulation) else world.scenario
    return Simulation(
        dataclasses.replace(world.scenario, bodies=tuple(bodies), settings=original.settings), world.backend
    )
