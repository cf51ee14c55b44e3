"""Turns a table of bodies into the keys of a file. The checks of their values are the file's."""

from typing import Any, NoReturn

from ..errors import BadInput, unknown
from ..scenario.bodies import ORBIT_KEYS
from ..scenario.model import MOST_BODIES
from ..table import Table
from ..units import UNITS, Units
from .columns import DIMENSIONS, EXAMPLES, Column, read_heading
from .sheets import Row, at_line, decimal_marks, find_sheet, has_two_readings, number_in, unguarded

POSITION, VELOCITY = ("x", "y", "z"), ("vx", "vy", "vz")
WANTED = "name, mass, x, y, z, vx, vy, vz"
# The page's own table ends with these. A row of them has at most four cells.
TOTALS = {"time", "units", "energy error", "momentum", "angular momentum"}
TOTALS |= {f"{kind} energy" for kind in ("kinetic", "potential", "relativistic", "total", "radiated")}


def _score(cells: list[str]) -> int:
    known = {column.key for column in map(read_heading, cells[:100]) if column}
    return len(known) if len(known) >= 3 else 0


def has_header(text: str) -> bool:
    return find_sheet(text, "", _score) is not None


class BodyTable:
    def __init__(self, text: str, place: str) -> None:
        sheet = find_sheet(text, place, _score)
        if sheet is None:
            Table({}, place, []).refuse(f"no row names the columns; a table of bodies starts with  {WANTED}")
        self.place, self.header = place, sheet.header
        self.columns = self._read_header()
        self.rows: list[Row] = []
        self.totals: dict[str, Row] = {}
        for row in sheet.rows:
            if row.cells[0].casefold() in TOTALS and not any(row.cells[4:]) and len(self.columns) > 5:
                self.totals[row.cells[0].casefold()] = row
            elif not (row.cells[0].startswith("#") and all(number_in(cell) is None for cell in row.cells[1:])):
                self.rows.append(row)
            if len(self.rows) > MOST_BODIES:
                self._refuse(row, None, f"the table is over the limit of {MOST_BODIES:,} bodies")
        if not self.rows:
            self._refuse(self.header, None, "there are no bodies below this header")
        numeric = [k for k, column in self.columns.items() if column.dimension != "text"]
        self.marks = decimal_marks((row.cell(k) for row in self.rows for k in numeric), sheet.delimiter)

    @property
    def time(self) -> float:
        return self._number(self.totals["time"], 1) if "time" in self.totals else 0.0

    @property
    def own_units(self) -> Units | None:
        """Those of a `units` row, or astro if every heading has its unit."""
        if row := self.totals.get("units"):
            said = ", ".join(filter(None, row.cells[1:])).casefold()
            for units in UNITS.values():
                if said in (units.name, units.description.casefold()):
                    return units
            self._refuse(row, None, unknown("units", said, UNITS))
        return UNITS["astro"] if all(column.unit for column in self.columns.values() if column.needs_scale) else None

    def bodies(self, units: Units, first_may_rest: bool = True) -> list[dict[str, Any]]:
        if "units" in self.totals and (own := self.own_units) and own.name != units.name:
            self._refuse(self.totals["units"], None, f'the table is in "{own.name}" units, not in "{units.name}"')
        for k, column in self.columns.items():
            if column.unit and column.needs_scale and not units.has_scale:
                self._refuse(self.header, k, f'"nbody" units have no {column.unit}: choose "astro" or "compact"')
        factors = {k: column.factor(units) for k, column in self.columns.items()}
        return [self._body(row, factors, first_may_rest and row is self.rows[0]) for row in self.rows]

    def _read_header(self) -> dict[int, Column]:
        columns: dict[int, Column] = {}
        for k, heading in enumerate(self.header.cells):
            if not heading.strip("#"):
                continue
            column = read_heading(heading) or self._refuse(self.header, k, unknown("column", heading, DIMENSIONS))
            if column.unit and column.size is None and column.dimension != "text":
                advice = f"use {EXAMPLES[column.dimension]}" if column.dimension in EXAMPLES else "this column has none"
                self._refuse(self.header, k, f"unknown unit '{column.unit[:40]}'; {advice}")
            if column.key != "notes" and any(column.key == other.key for other in columns.values()):
                self._refuse(self.header, k, f"an earlier column already gives '{column.key}'")
            columns[k] = column
        keys = {column.key for column in columns.values()}
        needed = ["mass"]
        if keys & {*POSITION, *VELOCITY} or not keys & {"a", "q"}:
            needed += ["x", "y", "vx", "vy", *(["z", "vz"] if keys & {"z", "vz"} else [])]
        if missing := [key for key in needed if key not in keys]:
            self._refuse(self.header, None, f"no column gives {', '.join(missing)}; use {WANTED}, or orbital elements")
        return columns

    def _body(self, row: Row, factors: dict[int, float], may_rest: bool) -> dict[str, Any]:
        first = min(self.columns)  # unnamed columns before it number the rows
        for k, cell in enumerate(row.cells):
            if cell and k > first and k not in self.columns:
                self._refuse(row, k, f"'{cell[:40]}' has no heading; decimal commas need semicolons between the cells")
        given: dict[str, Any] = {
            column.key: unguarded(row.cell(k)) if column.dimension == "text" else self._number(row, k) * factors[k]
            for k, column in self.columns.items()
            if row.cell(k)
        }
        if row is self.rows[-1] and given.get("name", "").casefold() in ("total", "totals", "sum"):
            self._refuse(row, None, "this looks like a row of totals; delete it, or give the body another name")
        orbit = {key: given[key] for key in ORBIT_KEYS if key in given}
        has_vectors = any(key in given for key in POSITION + VELOCITY)
        if orbit and has_vectors:
            self._refuse(row, None, "give either a position and velocity or orbital elements, not both")
        rests = may_rest and not has_vectors and not any(orbit.values()) and self._has("a", "q")
        needed = ("mass",) if orbit or rests else ("mass", *POSITION, *VELOCITY)
        for k, column in self.columns.items():
            if column.key in needed and column.key not in given:
                self._refuse(row, k, "the cell is empty; write 0 if that is meant")
        body = {key: given[key] for key in ("name", "mass", "radius") if key in given}
        if rests:
            origin = [0.0] * (2 if self._has("x") and not self._has("z") else 3)
            return body | {"position": origin, "velocity": origin}
        if not has_vectors:
            return body | {"orbit": orbit or self._refuse(row, None, "this body has no orbital elements")}
        position, velocity = ([given[key] for key in keys if key in given] for keys in (POSITION, VELOCITY))
        return body | {"position": position, "velocity": velocity}

    def _has(self, *keys: str) -> bool:
        return any(column.key in keys for column in self.columns.values())

    def _number(self, row: Row, k: int) -> float:
        cell = row.cell(k)
        value = number_in(cell)
        if value is None:
            self._refuse(row, k, f"{cell[:40]!r} is not a number")
        if has_two_readings(cell) and cell[-4] not in self.marks:
            whole = cell[:-4] + cell[-3:]
            self._refuse(
                row, k, f"'{cell}' could mean {whole} or a decimal; write {whole}, or end the decimal with a 0"
            )
        return value

    def _refuse(self, row: Row, k: int | None, cause: str) -> NoReturn:
        heading = "" if k is None or not self.header.cell(k) else f" ({self.header.cell(k)[:40]})"
        column = "" if k is None else f", column {k + 1}{heading}"
        raise BadInput(f"{at_line(self.place, row.line)}{column}: {cause}")
