"""Matches the names in Horizons output with the bodies of `scenarios/data`."""

import re
from typing import NamedTuple

from ..scenario.catalogue import rows

SUN = 10


class Known(NamedTuple):
    name: str
    code: int | None = None  # NAIF's: 0 to 9 are barycentres, 399 is the Earth and 301 its moon
    gm: float = 0.0  # km³/s²
    radius_km: float = 0.0

    @property
    def is_barycentre(self) -> bool:
        return self.code is not None and 0 <= self.code < SUN

    @property
    def key(self) -> int | str:
        return self.name if self.code is None else self.code


def identify(label: str) -> Known:
    """From "Earth (399)", "1 Ceres (A801 AA)", "1P/Halley" or "Voyager 1 (spacecraft) (-31)"."""
    if coded := re.fullmatch(r"(.+?)(?: \(spacecraft\))? \((-?\d{1,10})\)", label):
        return _major(coded[1], int(coded[2]))
    numbered = re.match(r"(\d+[PI]?)[ /][^(]+", label)
    for row in rows("small_bodies"):
        if numbered and numbered[1] == row["number"] and row["name"] in label:
            return Known(row["name"], radius_km=float(row["radius_km"]))
    return Known(numbered[0].strip() if numbered else label.strip("()") if label.startswith("(") else label)


def _major(name: str, code: int) -> Known:
    """A system's barycentre goes by the name of its planet, as in the built-in solar system."""
    for row in rows("planets"):
        if code == int(row["naif_id"]) or (code < 1000 and code == 100 * int(row["naif_id"]) + 99):
            alone = [moon["parent_body_gm_km3_s2"] for moon in rows("moons") if moon["parent"] == row["name"]]
            gm = alone[0] if alone and code > SUN else row["gm_system_km3_s2"]
            return Known(row["name"], code, float(gm), float(row["equatorial_radius_km"]))
    for row in rows("moons"):
        if code == int(row["naif_id"]):
            return Known(row["name"], code, float(row["gm_km3_s2"]), float(row["radius_km"]))
    return Known(name, code)


def members(barycentre: Known) -> tuple[list[str], list[str]]:
    """The bodies without which a barycentre cannot be found, and all that count towards it."""
    if barycentre.code == 0:
        everything = [row["name"] for table in ("planets", "moons", "small_bodies") for row in rows(table)]
        return ["Sun", "Jupiter", "Saturn", "Uranus", "Neptune"], everything
    moons = [row["name"] for row in rows("moons") if row["parent"] == barycentre.name]
    return [barycentre.name], [barycentre.name, *moons]
