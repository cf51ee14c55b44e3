"""A sweep's results as CSV, which is also what an interrupted sweep goes on from.

Each row ends in a checksum of itself and of the sweep's parameters. So a file that was made with others, or has been
changed since, is never mixed with new results.
"""

import hashlib
import itertools
import json
from collections.abc import Iterator
from typing import Any

from ...errors import BadInput
from ...exports import csv_text, inert
from ...importing.sheets import DELIMITERS, at_line, find_sheet, number_in
from .sweep import Cell, Outcome, Results, Sweep

METHOD = 1  # to be raised by any change that gives a cell another outcome
ADVICE = "Repeat its parameters to resume it, or choose another output."
ADDED = "Resuming writes the file anew, which would lose that: remove it, or choose another output."


class Sheet:
    def __init__(self, sweep: Sweep) -> None:
        self.sweep = sweep
        self.fingerprint = _digest([METHOD, *sweep.parcel([])])
        self._header = [*sweep.coordinates, *sweep.measures, *sweep.derived({}), *sweep.conditions, "checksum"]

    def whole(self, done: Results) -> str:
        """In order, and the same for any number of workers."""
        results = self.sweep.result(done)
        derived = self.sweep.derived(results).values()
        rows = (self._row(cell, outcome, [column[cell] for column in derived]) for cell, outcome in results.items())
        return csv_text(self._header, rows)

    def more(self, results: Results) -> str:
        """Rows to append. The derived columns are left for later."""
        blanks = [None] * len(self.sweep.derived({}))
        first, *others = (self._row(cell, outcome, blanks) for cell, outcome in results.items())
        return csv_text(first, others)  # type: ignore[arg-type]

    def _row(self, cell: Cell, outcome: Outcome, derived: list[object] | list[None]) -> list[object]:
        return [*cell, *outcome, *derived, *self.sweep.conditions.values(), self._checksum(cell, outcome)]

    def _checksum(self, cell: Cell, outcome: Outcome) -> str:
        return "c" + _digest([self.fingerprint, cell, outcome])  # the letter keeps a spreadsheet from seeing a number

    def read(self, text: str, place: str) -> Results:
        """Also after a spreadsheet has saved it. A last row that was cut short is dropped."""
        if not text.strip():
            return {}
        done, last_line, whole_checksum = {}, text.count("\n") + 1, len(self._checksum((), ()))
        for line, written in self._rows(text, place):
            if found := self._parsed(written):
                done[found[0]] = found[1]
            elif line != last_line or len(written.get("checksum", "")) >= whole_checksum:
                raise BadInput(f"{at_line(place, line)}: {self._difference(written)}. {ADVICE}")
        return done

    def _rows(self, text: str, place: str) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line, and its cells by their headings."""
        names = {inert(name).casefold(): name for name in self._header}
        sheet = find_sheet(text, place, lambda cells: names.keys() <= {cell.casefold() for cell in cells})
        if sheet is None:
            raise BadInput(f"{place} is not the output of this sweep: its columns differ. {ADVICE}")
        headings = [names.pop(cell.casefold(), "") for cell in sheet.header.cells]
        if any(line.strip(f"\ufeff{DELIMITERS}") for line in text.splitlines()[: sheet.header.line - 1]):
            raise BadInput(f"{place} has text above its header. {ADDED}")
        for line, cells in itertools.chain([sheet.header], sheet.rows):
            if added := [cell for name, cell in itertools.zip_longest(headings, cells) if cell and not name]:
                raise BadInput(f"{at_line(place, line)}: '{added[0][:30]}' is in an added column. {ADDED}")
            if line > sheet.header.line:
                yield line, dict(zip(headings, cells, strict=False))

    def _parsed(self, written: dict[str, str]) -> tuple[Cell, Outcome] | None:
        try:
            cell = tuple(_number(written[name]) for name in self.sweep.coordinates)
            outcome = tuple(_value(written[name], kind) for name, kind in self.sweep.measures.items())
            return (cell, outcome) if written["checksum"] == self._checksum(cell, outcome) else None
        except KeyError, ValueError, OverflowError:
            return None

    def _difference(self, written: dict[str, str]) -> str:
        for name, value in self.sweep.conditions.items():
            old = written.get(name)
            if old is not None and value not in (old, number_in(old)):
                now = "the default" if value is None else value
                return f"it was made with other parameters: {name} is {old[:30] or 'the default'} there, and {now} here"
        return "it was made with other parameters (other ranges or another setup), or has been changed since"


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _value(text: str, kind: type) -> Any:
    return kind(text if kind is str else _number(text)) if text else None


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:10]
