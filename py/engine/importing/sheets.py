"""The cells and numbers of a table, as people and spreadsheets write them."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..errors import BadInput

DELIMITERS = "\t;,| "
HEADER_WITHIN = 50  # rows; those above the header are titles
PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII)
GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([,. '’])\d{3}(?:\2\d{3})*)(?!\2)([.,]\d*)?", re.ASCII)
TWO_READINGS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Sheet(NamedTuple):
    header: Row
    rows: Iterator[Row]  # without the empty ones
    delimiter: str


def find_sheet(text: str, place: str, score: Callable[[list[str]], int]) -> Sheet | None:
    """The header is the row, under any delimiter, that scores most. A row that scores 0 cannot be it."""
    text, best, found = text.removeprefix("\ufeff"), 0, None
    top = list(itertools.islice(io.StringIO(text[:100_000], newline=None), HEADER_WITHIN))
    for delimiter in DELIMITERS:
        for number, line in enumerate(top):
            cells = [cell.strip() for cell in next(_reader([line], delimiter), [])]
            if (points := score(cells)) > best:
                best, found = points, (Row(number + 1, cells), delimiter)
    return found and Sheet(found[0], _rows_below(*found, text, place), found[1])


def _reader(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader(map(str.lstrip, lines) if delimiter == " " else lines, delimiter=delimiter, skipinitialspace=True)


def _rows_below(header: Row, delimiter: str, text: str, place: str) -> Iterator[Row]:
    lines = itertools.islice(io.StringIO(text, newline=None), header.line, None)
    number = header.line + 1
    try:
        for written in _reader(lines, delimiter):
            cells = [cell.strip() for cell in written]
            # Joined files repeat the header, and Markdown puts a fence round a table.
            if any(cells) and cells != header.cells and cells != ["```"]:
                yield Row(number, cells)
            number += 1 + sum(cell.count("\n") for cell in written)
    except csv.Error:
        raise BadInput(f"{at_line(place, number)}: a cell is too long; is a closing quote missing?") from None


def at_line(place: str, line: int) -> str:
    return f"{place}, line {line}" if place else f"Line {line}"


def number_in(cell: str) -> float | None:
    """A single comma or point is taken for the decimal mark. See `has_two_readings`."""
    text = re.sub(r"\s", " ", cell).replace("−", "-").replace("–", "-").casefold()
    text = re.sub(r"(?<=[\d.])(d| ?[×x*·] ?10(\^|\*\*))(?=[-+]?\d)", "e", text)
    if not has_two_readings(text) and (grouped := GROUPED.fullmatch(text)):
        text = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
    text = text.replace(",", ".")
    return float(text) if PLAIN.fullmatch(text) else None


def has_two_readings(cell: str) -> bool:
    """1,234 is a little over one in Berlin, and over a thousand in Boston."""
    return TWO_READINGS.fullmatch(cell) is not None


def decimal_marks(cells: Iterable[str], delimiter: str) -> set[str]:
    """Those that the other numbers show to be in use, or else those that go with the delimiter."""
    clear = (cell for cell in cells if not has_two_readings(cell))
    last_marks = (re.search(r"([.,])\d*([eE][-+]?\d+)?$", cell) for cell in clear)
    seen = {mark[1] for mark in last_marks if mark and mark.string.count(mark[1]) == 1}
    return seen or {"," if delimiter == ";" else "."}


def unguarded(cell: str) -> str:
    """Undoes `exports.inert`."""
    return cell[1:] if re.match("'[-=+@]", cell) else cell
