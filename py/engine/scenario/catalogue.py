"""Measured bodies, from the tables in `scenarios/data`, in au, solar masses and Julian years."""

import csv
import dataclasses
import functools
from collections.abc import Callable

import numpy as np

from ..elements import time_after_pericentre, to_state_after
from ..kernel import Array
from ..units import AU_KM, SUN_GM_KM3_S2, UNITS
from .bodies import horizon
from .library import FOLDER
from .looks import named_looks
from .model import Body, Look, barycentre

ASTRO = UNITS["astro"]
# Gillessen et al. 2017. At 8320 parsecs, one arcsecond spans 8320 au.
GALACTIC_CENTRE_MASS, GALACTIC_CENTRE_PARSECS = 4.28e6, 8320.0
S_STAR_YEAR = 2022.6

Row = dict[str, str]


@functools.cache
def rows(name: str) -> list[Row]:
    return list(csv.DictReader((FOLDER / "data" / f"{name}.csv").read_text(encoding="utf-8").splitlines()))


def column(table: list[Row], key: str) -> Array:
    return np.array([float(row[key] or "nan") for row in table])


def state_vectors(table: list[Row]) -> tuple[Array, Array]:
    position = np.array([column(table, f"{axis}_km") for axis in "xyz"])
    velocity = np.array([column(table, f"v{axis}_km_s") for axis in "xyz"])
    return position / AU_KM, velocity / ASTRO.speed_km_s


def on_orbits(table: list[Row], centre: Body, a: Array, mean_anomaly: Array) -> tuple[Array, Array]:
    gm, e = ASTRO.G * centre.mass, column(table, "e")
    i, node, argperi = (column(table, f"{angle}_deg") for angle in ("i", "node", "argperi"))
    r, v = to_state_after(gm, a * (1 - e), e, i, node, argperi, time_after_pericentre(gm, a, mean_anomaly))
    return r + np.array(centre.position)[:, None], v + np.array(centre.velocity)[:, None]


def heliocentric(table: list[Row], sun: Body, years: float = 0.0) -> tuple[Array, Array]:
    """After the epoch, each has moved on along its ellipse."""
    a = column(table, "a_au")
    moved = years / time_after_pericentre(ASTRO.G * sun.mass, a, 1.0)
    return on_orbits(table, sun, a, column(table, "mean_anomaly_deg") + moved)


def _look(name: str, otherwise: str) -> Look:
    return named_looks().get(name, named_looks()[otherwise])


def _bodies(table: list[Row], gm: str, radius: str, state: tuple[Array, Array], look: str) -> list[Body]:
    return [
        Body(
            row["name"],
            float(row[gm]) / SUN_GM_KM3_S2,
            tuple(position),
            tuple(velocity),
            float(row[radius]) / AU_KM,
            look=_look(row["name"], look),
        )
        for row, position, velocity in zip(table, state[0].T.tolist(), state[1].T.tolist(), strict=True)
    ]


def planets() -> list[Body]:
    """Each planet stands for its whole system of moons."""
    table = rows("planets")
    return _bodies(table, "gm_system_km3_s2", "equatorial_radius_km", state_vectors(table), "minor-planet")


def solar_system() -> list[Body]:
    """The planets, with their large moons taken out of them, and the largest small bodies."""
    table, bodies, all_moons = rows("moons"), [], []
    for system in planets():
        own = [row for row in table if row["parent"] == system.name]
        moons = _bodies(own, "gm_km3_s2", "radius_km", state_vectors(own), "moon")
        mass, offset, drift = barycentre(moons)
        share = -mass / system.mass
        planet = _moved(dataclasses.replace(system, mass=system.mass - mass), share * offset[:, 0], share * drift[:, 0])
        bodies.append(planet)
        all_moons += [_moved(moon, np.array(planet.position), np.array(planet.velocity)) for moon in moons]
    small = rows("small_bodies")
    return bodies + all_moons + _bodies(small, "gm_km3_s2", "radius_km", heliocentric(small, bodies[0]), "minor-planet")


def _moved(body: Body, offset: Array, drift: Array) -> Body:
    position, velocity = offset + body.position, drift + body.velocity
    return dataclasses.replace(body, position=tuple(position.tolist()), velocity=tuple(velocity.tolist()))


def s_stars() -> list[Body]:
    """The phase follows from the measured period, which is a little shorter than a and the mass imply."""
    at_rest, mass, table = (0.0, 0.0, 0.0), GALACTIC_CENTRE_MASS, rows("s_stars")
    hole = Body("Sgr A*", mass, at_rest, at_rest, horizon(ASTRO, mass), look=_look("Sgr A*", "Sgr A*"))
    a, period = GALACTIC_CENTRE_PARSECS * column(table, "a_arcsec"), column(table, "period_yr")
    period = np.where(np.isnan(period), time_after_pericentre(ASTRO.G * mass, a, 360.0), period)  # S111 is unbound
    position, velocity = on_orbits(table, hole, a, 360 * (S_STAR_YEAR - column(table, "t_peri_yr")) / period)
    return [hole] + [
        Body(row["name"], 0.0, tuple(r), tuple(v), look=_look(row["name"], f"{row['spectral_type'] or 'late'}-star"))
        for row, r, v in zip(table, position.T.tolist(), velocity.T.tolist(), strict=True)
    ]


CATALOGUES: dict[str, Callable[[], list[Body]]] = {"planets": planets, "solar-system": solar_system, "s-stars": s_stars}
