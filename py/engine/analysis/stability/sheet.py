"""A sweep's results as CSV, which is also what an interrupted sweep goes on from.

Each row ends in a checksum of itself and of the sweep's parameters. So a file that was made with others, or has been
changed since, is never mixed with new results.
"""

import csv
import hashlib
import io
import json
from collections.abc import Iterator

from ...errors import BadInput
from ...exports import csv_text
from .sweep import Cell, Outcome, Results, Sweep

METHOD = 1  # to be raised by any change that gives a cell another outcome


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
        """A last row that was cut short is dropped."""
        rows, done = _rows(text, place), {}
        if text.strip() and next(rows)[1] != next(_rows(csv_text(self._header, []), place))[1]:
            raise BadInput(f"{place} is not the output of this sweep: its columns differ. {ADVICE}")
        last_line = text.count("\n") + 1
        for line, row in rows:
            if found := self._parsed(row):
                done[found[0]] = found[1]
            elif line != last_line or (len(row) >= len(self._header) and len(row[-1]) >= len(self._checksum((), ()))):
                raise BadInput(f"{place}, line {line}: {self._difference(row)}. {ADVICE}")
        return done

    def _parsed(self, row: list[str]) -> tuple[Cell, Outcome] | None:
        count, kinds = len(self.sweep.coordinates), self.sweep.measures.values()
        try:
            cell = tuple(map(float, row[:count]))
            outcome = tuple(kind(part) if part else None for kind, part in zip(kinds, row[count:], strict=False))
        except ValueError:
            return None
        return (cell, outcome) if len(row) == len(self._header) and row[-1] == self._checksum(cell, outcome) else None

    def _difference(self, row: list[str]) -> str:
        written = dict(zip(self._header, row, strict=False))
        for name, value in self.sweep.conditions.items():
            if (old := written.get(name)) is not None and old != str("" if value is None else value):
                now = "the default" if value is None else value
                return f"it was made with other parameters: {name} is {old[:30] or 'the default'} there, and {now} here"
        return "it was made with other parameters (other ranges or another setup), or has been changed since"


ADVICE = "Repeat its parameters to resume it, or choose another output."


def _rows(text: str, place: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text))
    try:
        yield from ((reader.line_num, row) for row in reader if row)
    except csv.Error as error:
        raise BadInput(f"{place}, line {reader.line_num}: this is not CSV ({error}). {ADVICE}") from None


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:10]
