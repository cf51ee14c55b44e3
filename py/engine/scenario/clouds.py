"""Reads dust: a recipe for a ring or belt, or a table of real asteroids."""

import math
import random
from typing import Any

import numpy as np

from ..elements import time_after_pericentre, to_state_after
from ..kernel import Array
from ..table import Table
from . import catalogue
from .bodies import Roster
from .looks import read_colour
from .model import MOST_GRAINS, Cloud

RECIPE_KEYS = ["count", "inner", "outer", "spread", "gaps", "e", "largest_e", "i", "seed"]
DUST_KEYS = ["around", "table", "colour", "haze", *RECIPE_KEYS]
TABLES = ("asteroids", "hildas", "trojans")  # the first holds all that are not in the others
HILDAS_AU = 3.7, 4.2


def read_clouds(contents: list[Any], file: Table, roster: Roster) -> tuple[Cloud, ...]:
    tables = [Table(content, file.inside(f"dust {n + 1}"), DUST_KEYS, file) for n, content in enumerate(contents)]
    grains = sum(len(catalogue.rows("asteroids")) if "table" in table else table.whole("count") for table in tables)
    if grains > MOST_GRAINS:
        file.refuse(f"{grains:,} grains of dust are over the limit of {MOST_GRAINS:,}")
    return tuple(_cloud(table, roster, seed) for seed, table in enumerate(tables))


def _cloud(table: Table, roster: Roster, seed: int) -> Cloud:
    position, velocity, shine, time_scale = (
        _asteroids(table, roster) if "table" in table else _ring(table, roster, seed)
    )
    if np.any((velocity * velocity).sum(axis=0) >= roster.units.light_speed**2):
        table.refuse("'inner' is so small that grains would reach the speed of light")
    colour = read_colour(table, "colour", table.text("colour", "#ffcf9e"))
    return Cloud(position, velocity, shine, colour, table.number("haze", 0.1, least=0, most=1), time_scale)


def _asteroids(table: Table, roster: Roster) -> tuple[Array, Array, Array, float]:
    family = table.choice("table", TABLES)
    if roster.units.name != "astro" or roster.dim == 2:
        table.refuse("a 'table' of asteroids needs a world in space, with units = \"astro\"")
    if any(key in table for key in RECIPE_KEYS):
        table.refuse(f"a 'table' cannot be combined with {', '.join(key for key in RECIPE_KEYS if key in table)}")
    rows = [row for row in catalogue.rows("asteroids") if _family(row) == family]
    position, velocity = catalogue.heliocentric(rows, roster.named(table, "around", table.text("around", "Sun")))
    return position, velocity, np.minimum(1, 0.4 + 0.17 * (12 - catalogue.column(rows, "h_mag"))), math.inf


def _family(row: catalogue.Row) -> str:
    if row["class"] == "TJN":
        return "trojans"
    return "hildas" if HILDAS_AU[0] <= float(row["a_au"]) < HILDAS_AU[1] else "asteroids"


def _ring(table: Table, roster: Roster, seed: int) -> tuple[Array, Array, Array, float]:
    mass, centre, drift = roster.centre(table)
    count, gm = table.whole("count"), roster.units.G * mass
    source = random.Random(table.whole("seed", seed))
    size, shape, tilt, shine, node, argperi, phase = np.array([source.random() for _ in range(7 * count)]).reshape(
        7, -1
    )
    a = _semi_major_axes(table, size)
    e = np.minimum(
        table.number("largest_e", 0.9, least=0, most=0.999), _rayleigh(table.number("e", 0.0, least=0), shape)
    )
    i = np.minimum(180, _rayleigh(table.number("i", 0.0, least=0, most=180), tilt))
    if roster.dim == 2 and i.any():
        table.refuse("'i' must be 0 in a planar world")
    time = time_after_pericentre(gm, a, 360 * phase)
    position, velocity = to_state_after(gm, a * (1 - e), e, i, 360 * node, 360 * argperi, time)
    surface = max(host.radius for host in roster.hosts(table) if host.mass)
    closest = max(surface, float(np.min(a * (1 - e), initial=math.inf)))
    time_scale = closest * math.sqrt(closest / gm)
    return centre + position, drift + velocity, 0.45 + 0.55 * shine * shine, time_scale


def _rayleigh(sigma: float, uniform: Array) -> Array:
    return sigma * np.sqrt(-2 * np.log1p(-uniform)).round(9)  # logarithms differ in their last bit between platforms


def _semi_major_axes(table: Table, uniform: Array) -> Array:
    """Spread evenly in radius or in area, over what the gaps leave free."""
    inner = table.number("inner", above=0, least=1e-30)
    gaps = sorted(table.numbers_in("gaps", gap, (2,)) for gap in table.items("gaps"))
    edges = np.array([inner, *(edge for gap in gaps for edge in gap), table.number("outer", least=inner)])
    if np.any(np.diff(edges) < 0):
        table.refuse("'gaps' must be pairs [from, to] between 'inner' and 'outer' that do not overlap")
    by_area = table.choice("spread", ("area", "radius"), "area") == "area"
    starts, ends = (edges * edges if by_area else edges).reshape(-1, 2).T
    filled = np.cumsum(ends - starts)
    band = np.searchsorted(filled, uniform * filled[-1])
    drawn = ends[band] - (filled[band] - uniform * filled[-1])
    return np.sqrt(drawn) if by_area else drawn
