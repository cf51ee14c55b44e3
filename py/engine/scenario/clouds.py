"""Reads dust: a recipe for a ring or belt, a table of real asteroids, or saved grains."""

import math
import random
from typing import Any

import numpy as np

from ..elements import time_after_pericentre, to_state_after
from ..kernel import Array
from ..table import LARGEST, Table
from . import catalogue
from .blobs import read_blob
from .bodies import Roster
from .looks import read_colour
from .model import MOST_GRAINS, Body, Cloud

RECIPE_KEYS = ["count", "inner", "outer", "spread", "gaps", "e", "largest_e", "i", "seed"]
DUST_KEYS = ["around", "table", "colour", "haze", "grains", "time_scale", *RECIPE_KEYS]
TABLES = ("asteroids", "hildas", "trojans")  # the first holds all that are not in the others
BATCH = 10_000  # grains; solving for all at once would take ten times their memory
HILDAS_AU = 3.7, 4.2


def read_clouds(contents: list[Any], file: Table, roster: Roster, already: int = 0) -> tuple[Cloud, ...]:
    """`already` counts the grains of other clouds."""
    places = [file.inside(f"dust {n + 1}" if file.content else "dust") for n in range(len(contents))]
    tables = [Table(content, place, DUST_KEYS, file) for content, place in zip(contents, places, strict=True)]
    grains = already + sum(map(_count, tables))
    if grains > MOST_GRAINS:
        file.refuse(f"{grains:,} grains of dust are over the limit of {MOST_GRAINS:,}")
    return tuple(_cloud(table, roster, seed) for seed, table in enumerate(tables))


def _count(table: Table) -> int:
    if "grains" in table:
        return len(table.text("grains")) * 3 // 4 // (7 * 8)
    return len(_rows(table)) if "table" in table else table.whole("count")


def _cloud(table: Table, roster: Roster, seed: int) -> Cloud:
    recipe = {key: value for key, value in table.content.items() if key in ("table", *RECIPE_KEYS)}
    if "grains" in table:
        position, velocity, shine, time_scale = _saved(table, roster)
    elif "table" in table:
        position, velocity, shine, time_scale = _asteroids(table, roster)
    else:
        position, velocity, shine, time_scale = _ring(table, roster, seed)
        recipe["seed"] = table.whole("seed", seed)
    if np.any((velocity * velocity).sum(axis=0) >= roster.units.light_speed**2):
        table.refuse("'inner' is so small that grains would reach the speed of light")
    if recipe:  # bodies that are added later are not its hosts
        hosts = [_sun(table, roster)] if "table" in table else roster.hosts(table)
        recipe["around"] = [host.name for host in hosts if host.mass]
    colour = read_colour(table, "colour", table.text("colour", "#ffcf9e"))
    return Cloud(position, velocity, shine, colour, table.number("haze", 0.1, least=0, most=1), recipe, time_scale)


def _saved(table: Table, roster: Roster) -> tuple[Array, Array, Array, float]:
    """A grain that has been absorbed is NaN."""
    rows = read_blob(table, "grains", (7, -1))
    if np.any(abs(rows) > LARGEST) or (roster.dim == 2 and np.any(abs(rows[[2, 5]]) > 0)):
        table.refuse("'grains' is damaged: its grains do not fit this world")
    return rows[:3], rows[3:6], np.clip(rows[6], 0, 1), table.number("time_scale", math.inf, above=0)


def _sun(table: Table, roster: Roster) -> Body:
    sun = roster.named(table, "around", [*table.words("around"), "Sun"][0])
    if not sun.mass:
        table.refuse(f"there is no mass to orbit: '{sun.name}' has none")
    return sun


def _rows(table: Table) -> list[catalogue.Row]:
    family = table.choice("table", TABLES)
    return [row for row in catalogue.rows("asteroids") if _family(row) == family]


def _asteroids(table: Table, roster: Roster) -> tuple[Array, Array, Array, float]:
    if roster.units.name != "astro" or roster.dim == 2:
        table.refuse("a 'table' of asteroids needs a world in space, with units = \"astro\"")
    if any(key in table for key in RECIPE_KEYS):
        table.refuse(f"a 'table' cannot be combined with {', '.join(key for key in RECIPE_KEYS if key in table)}")
    rows = _rows(table)
    position, velocity = catalogue.heliocentric(rows, _sun(table, roster), roster.time)
    return position, velocity, np.minimum(1, 0.4 + 0.17 * (12 - catalogue.column(rows, "h_mag"))), math.inf


def _family(row: catalogue.Row) -> str:
    if row["class"] == "TJN":
        return "trojans"
    return "hildas" if HILDAS_AU[0] <= float(row["a_au"]) < HILDAS_AU[1] else "asteroids"


def _ring(table: Table, roster: Roster, seed: int) -> tuple[Array, Array, Array, float]:
    mass, centre, drift = roster.centre(table)
    count, gm = table.whole("count"), roster.units.G * mass
    source = random.Random(table.whole("seed", seed))
    draws = np.fromiter((source.random() for _ in range(7 * count)), float, 7 * count)
    size, shape, tilt, shine, node, argperi, phase = draws.reshape(7, -1)
    a = _semi_major_axes(table, size)
    e = np.minimum(
        table.number("largest_e", 0.9, least=0, most=0.999), _rayleigh(table.number("e", 0.0, least=0), shape)
    )
    i = np.minimum(180, _rayleigh(table.number("i", 0.0, least=0, most=180), tilt))
    if roster.dim == 2 and i.any():
        table.refuse("'i' must be 0 in a planar world")
    time = time_after_pericentre(gm, a, 360 * phase)
    elements = np.array([a * (1 - e), e, i, 360 * node, 360 * argperi, time])
    states = [to_state_after(gm, *batch) for batch in np.hsplit(elements, range(BATCH, count, BATCH))]
    position, velocity = (np.hstack(vectors) for vectors in zip(*states, strict=True))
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
