"""Reads a class list: an identifier and an answer in each row."""

import re
from typing import NamedTuple

from ..errors import BadInput
from .sheets import at_line, find_sheet, unguarded

# The likeliest first. A list that has both an ID and a name is graded by the ID.
IDENTIFIERS = [
    *("identifier", "studentid", "studentnumber", "studentno", "idnumber", "id", "matriculationnumber"),
    *("matrikelnummer", "userid", "username", "login", "student", "email", "emailaddress", "studentname", "name"),
]
ANSWERS = ["answer", "answers", "youranswer", "studentanswer", "response", "response1", "result", "value"]


class Entry(NamedTuple):
    line: int
    identifier: str
    answer: str  # as written
    overflows: bool  # a decimal comma may have split the answer


class ClassList(NamedTuple):
    headings: tuple[str, str]  # of the two columns that were used
    unit: str  # that the answers' heading names
    entries: list[Entry]


def _column(cells: list[str], names: list[str]) -> int | None:
    plain = [re.sub(r"[(\[].*|[\W_]", "", cell).casefold() for cell in cells]
    return next((plain.index(name) for name in names if name in plain), None)


def _score(cells: list[str]) -> int:
    """A title may hold both words too, but it holds others besides."""
    if _column(cells, IDENTIFIERS) is None or _column(cells, ANSWERS) is None:
        return 0
    return 1 + all(_column([cell], IDENTIFIERS + ANSWERS) is not None for cell in cells if cell)


def read_class_list(text: str, place: str) -> ClassList:
    sheet = find_sheet(text, place, _score)
    if sheet is None:
        raise BadInput(f"{place}: no row names the columns; head one 'identifier' and one 'answer'")
    cells = sheet.header.cells
    who, what = _column(cells, IDENTIFIERS) or 0, _column(cells, ANSWERS) or 0
    if any(cells[k] in cells[k + 1 :] for k in (who, what)):
        raise BadInput(f"{at_line(place, sheet.header.line)}: two columns have the same heading; keep one")
    width = max(k for k, cell in enumerate(cells) if cell) + 1
    entries = [Entry(row.line, unguarded(row.cell(who)), row.cell(what), any(row.cells[width:])) for row in sheet.rows]
    if not entries:
        raise BadInput(f"{at_line(place, sheet.header.line)}: there are no students below this header")
    unit = re.search(r"[(\[](.*)[)\]]", cells[what])
    return ClassList((cells[who], cells[what]), unit[1].strip() if unit else "", entries)
