"""Reads the vector and element tables of JPL Horizons, in its text and CSV layouts."""

import json
import math
import re
from typing import NamedTuple, NoReturn

import numpy as np

from ..elements import to_state
from ..errors import BadInput
from ..kernel import Array
from ..portable import cos_sin
from ..units import AU_KM, DAY_S
from .horizons_bodies import Known, identify
from .sheets import at_line

OBLIQUITY_DEG = 84381.448 / 3600  # IAU 1976, by which Horizons defines its ecliptic
OUTPUT_UNITS = {"KM-S": (1.0, 1.0), "KM-D": (1.0, DAY_S), "AU-D": (AU_KM, DAY_S)}  # in km and seconds
GM_UNITS = {"km^3/s^2": "KM-S", "km^3/d^2": "KM-D", "au^3/d^2": "AU-D"}
# "Reference frame", and the "Coordinate systm" of older output. True where the plane is the equator.
PLANES = {
    ("ecliptic of j2000.0", ""): False,
    ("icrf", ""): True,
    **{
        (frame, system): equator
        for frame in ("icrf", "icrf/j2000.0")
        for system, equator in [
            ("ecliptic and mean equinox of reference epoch", False),
            ("earth mean equator and equinox of reference epoch", True),
        ]
    },
}
VECTORS, ELEMENTS = ("X", "Y", "Z", "VX", "VY", "VZ"), ("QR", "EC", "IN", "OM", "W", "TA")
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[Ee][-+]?\d+)?"
SAME_EPOCH_DAYS = 1e-7  # TT and TDB differ by less


class State(NamedTuple):
    """Of a target about its centre, in km and km/s, along the axes of the J2000 ecliptic."""

    target: Known
    centre: Known
    epoch: float  # a Julian date in TDB
    vectors: Array  # (2, 3)


def read_ephemerides(text: str, place: str) -> list[State]:
    """One state from each table, at the first time that all of them have."""
    *pieces, rest = _unwrapped(text).split("$$EOE")
    tables, line = [], 1
    for piece in pieces:
        tables.append(Ephemeris(piece, place, line))
        line += piece.count("\n")
    if "$$SOE" in rest or "Target body name" in rest or not tables:
        raise BadInput(f"{at_line(place, line)}: this Horizons output has no whole table; copy all of it, to $$EOE")
    shared = np.array(list(tables[0].rows))
    for table in tables[1:]:
        own = np.sort(list(table.rows))
        nearest = own[np.minimum(np.searchsorted(own, shared - SAME_EPOCH_DAYS), len(own) - 1)]
        shared = shared[abs(nearest - shared) <= SAME_EPOCH_DAYS]
        if not len(shared):
            table.refuse(f"it starts at JD {own[0]} and shares no time with the tables before it; ask for one date")
    return [table.state_at(float(shared[0])) for table in tables]


def _unwrapped(text: str) -> str:
    """The API's answer is JSON unless one asks for text."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    try:
        return str(json.loads(text)["result"]) if text.lstrip().startswith("{") else text
    except ValueError, KeyError, RecursionError:
        raise BadInput("This answer from Horizons is cut off or damaged; save it again, as text") from None


class Ephemeris:
    """One table, with the header above it."""

    def __init__(self, text: str, place: str, line: int) -> None:
        self.header, _, body = text.partition("$$SOE")
        self.place = at_line(place, line + self.header.count("\n"))
        if "$$SOE" in body:
            self.refuse("it is cut off before its $$EOE")
        self.target, self.centre = self._target(), identify(self._needed("Center body name"))
        kind = self._field("Output type")
        if not kind:
            self.refuse("it is not a table of vectors or elements; set the ephemeris type to Vector Table")
        if not kind.upper().startswith("GEOMETRIC"):
            self.refuse(f"it holds {kind}, which are corrected for light time; ask for geometric states")
        if (site := self._field("Center-site name")).upper() not in ("", "BODY CENTER", "BODYCENTRIC", "GEOCENTRIC"):
            self.refuse(f"its centre is a site, {site}; choose the centre of a body, such as 500@10 for the Sun")
        self.wanted = ELEMENTS if "elements" in kind.casefold() else VECTORS
        headings = re.findall(r"(?m)^[ \t]*(JD(?:TDB|CT|TT|UT)\b[^*]*)", self.header)
        if not headings:
            self.refuse("the names of its columns are missing; copy the header too")
        self.is_csv = "," in headings[-1]
        self.names = [name.strip().upper() for name in headings[-1].split("," if self.is_csv else None)]
        rows = body.split("\n") if self.is_csv else re.split(rf"(?m)^(?=[ \t]*{NUMBER} += )", body)
        self.rows = {self._epoch(row): row for row in map(str.strip, rows) if row}
        if not self.rows:
            self.refuse("it has no rows")

    def refuse(self, cause: str) -> NoReturn:
        raise BadInput(f"{self.place}: this Horizons table cannot be used: {cause}")

    def state_at(self, epoch: float) -> State:
        values = self._values(self.rows[min(self.rows, key=lambda own: abs(own - epoch))])
        if missing := [name for name in self.wanted if name not in values]:
            self.refuse(f"it gives no {', '.join(missing)}; ask for the state vector, with position and velocity")
        numbers = [self._number(values[name]) for name in self.wanted]
        written = self._needed("Output units").split(",")[0].upper()
        km, seconds = OUTPUT_UNITS.get(written) or self.refuse(f"its units are {written}; use KM-S, KM-D or AU-D")
        if self.wanted == VECTORS:
            vectors = np.reshape(numbers, (2, 3)) * [[km], [km / seconds]]
        else:
            with np.errstate(all="ignore"):  # the checks of a body refuse what is not finite
                vectors = np.array(to_state(self._keplerian_gm(), numbers[0] * km, *numbers[1:]))
        return State(self.target, self.centre, epoch, self._in_ecliptic(vectors))

    def _field(self, name: str) -> str:
        found = re.findall(rf"(?im)^[ \t]*{name} *:([^{{\n]*)", self.header)
        return " ".join(found[-1].split()) if found else ""

    def _needed(self, name: str) -> str:
        return self._field(name) or self.refuse(f"the line '{name}' is missing; copy the header too")

    def _number(self, text: str) -> float:
        if not re.fullmatch(NUMBER, text) or not math.isfinite(float(text)):
            self.refuse(f"{text[:40]!r} is not a number")
        return float(text)

    def _target(self) -> Known:
        """With the GM and radius of the header. That of a barycentre describes the planet alone."""
        known = identify(self._needed("Target body name"))
        gm = re.search(rf"\bGM(?![^=\n]*sigma)(?:[ ,(][^=:\n]{{0,30}}km\^3[^=\n]{{0,30}})?= *({NUMBER})", self.header)
        if gm and not known.is_barycentre:
            power = re.search(r"10\^(-?\d\d?)", gm[0])
            known = known._replace(gm=float(gm[1]) * float(f"1e{power[1] if power else 0}"))
        radius = re.search(rf"(?:\bRAD|(?i:mean radius,? \(?km\)?) *)= *({NUMBER})", self.header)
        return known._replace(radius_km=float(radius[1])) if radius and not known.radius_km else known

    def _values(self, row: str) -> dict[str, str]:
        if self.is_csv:
            cells = [cell.strip() for cell in row.rstrip(",").split(",")]
            names = [name for name in self.names if name]
        else:
            date, _, numbers = row.partition("\n")
            cells, names = [date.split()[0], *re.sub(r"[A-Za-z_]+ *=", " ", numbers).split()], self.names
            if delta := re.search(r"del_T= *(\S+)", date):
                cells, names = [*cells, delta[1]], [*names, "DELTA-T"]
        if len(cells) != len(names):
            self.refuse(f"the row at {cells[0][:20]} has {len(cells)} values, but there are {len(names)} columns")
        return dict(zip(names, cells, strict=True))

    def _epoch(self, row: str) -> float:
        date = self._number(re.split(r"[\s,]", row, maxsplit=1)[0])
        if self.names[0] != "JDUT":
            return date
        delta = self._values(row).get("DELTA-T") or self.refuse("its times are in UT; ask for TDB, or for delta-T too")
        return date + self._number(delta) / DAY_S

    def _keplerian_gm(self) -> float:
        value, _, unit = (self._field("System GM") or self._needed("Keplerian GM")).casefold().partition(" ")
        km, seconds = OUTPUT_UNITS[GM_UNITS.get(unit) or self.refuse(f"its GM has the unknown unit '{unit}'")]
        return self._number(value) * km * km * km / (seconds * seconds)

    def _in_ecliptic(self, vectors: Array) -> Array:
        frame, system = self._needed("Reference frame"), self._field("Coordinate syste?m")
        equator = PLANES.get((frame.casefold(), system.casefold()))
        if equator is None:
            self.refuse(f"its axes are {frame} {system}".strip() + "; choose the ecliptic or the equator of the ICRF")
        if not equator:
            return vectors
        (cos, sin), (x, y, z) = cos_sin(OBLIQUITY_DEG), vectors.T
        return np.array([x, cos * y + sin * z, cos * z - sin * y]).T
