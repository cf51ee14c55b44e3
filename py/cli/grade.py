"""The `grade` command."""

import collections
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from ..engine import BadInput, RunStopped
from ..engine.exports import csv_text
from ..engine.homework import VARIABLES, Homework, homework_of, normalised, right_answer, unit_of
from ..engine.importing import read_any
from ..engine.importing.class_list import Entry, read_class_list
from ..engine.importing.sheets import has_two_readings, number_in
from ..engine.scenario.library import source_text
from ..engine.scenario.links import is_link
from ..engine.scenario.model import Scenario
from .recording import check_targets, write_or_print
from .running import progress, say

OTHER_SPELLINGS = {"yr": ["years", "year"], "au/yr": ["au/year"], "s": ["seconds"]}


class Mark(NamedTuple):
    answer: float | str
    right: float | None
    mark: int | None  # None needs a person
    verdict: str
    note: str = ""


def grade(
    homework: Annotated[str, typer.Argument(help="A homework link in quotes, or a file.")],
    class_list: Annotated[Path, typer.Argument(help="A CSV file with the columns identifier and answer.")],
    output: Annotated[Path | None, typer.Option(help="Write the marks to this CSV file, not to stdout.")] = None,
) -> None:
    """Work out each student's right value, and mark the answers."""
    scenario = read_any(homework) if is_link(homework) else read_any(source_text(homework), homework)
    task, students = homework_of(scenario), read_class_list(source_text(class_list), str(class_list))
    unit = unit_of(task.ask.quantity, task.units)
    if unit and students.unit and students.unit.casefold() not in _spellings(unit):
        raise BadInput(f"{class_list}: the answers are headed '{students.headings[1]}', but were asked for in {unit}")
    check_targets({"--output": output}, [class_list] if is_link(homework) else [class_list, Path(homework)])
    keys = [_key(entry) for entry in students.entries]
    times_listed, rows, verdicts = collections.Counter(keys), [], collections.Counter[str]()
    with progress("Grading") as report:
        for done, (entry, key) in enumerate(zip(students.entries, keys, strict=True)):
            report(done / len(keys))
            mark = _mark(scenario, task, entry) if key else Mark(entry.answer, None, None, "no identifier")
            if key and times_listed[key] > 1:
                note = f"listed {times_listed[key]} times; this row alone: {mark.verdict}"
                mark = mark._replace(mark=None, verdict="duplicate", note=note)
            rows.append([entry.identifier, *mark, *(each.value(key) if key else None for each in task.vary)])
            verdicts[mark.verdict] += 1
    write_or_print(csv_text(_header(task), rows), output)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    say(f"Graded '{students.headings[1]}' by '{students.headings[0]}': {counts}.")


def _key(entry: Entry) -> str:
    try:
        return normalised(entry.identifier)
    except BadInput:
        return ""


def _spellings(unit: str) -> list[str]:
    return [unit, *OTHER_SPELLINGS.get(unit, [])]


def _header(task: Homework) -> list[str]:
    def heading(words: str, quantity: str) -> str:
        return f"{words} ({unit})" if (unit := unit_of(quantity, task.units)) else words

    values = [heading(words, task.ask.quantity) for words in ("answer", "right value")]
    givens = [heading(f"{VARIABLES[each.quantity]} of {each.body}", each.quantity) for each in task.vary]
    return ["identifier", *values, "mark", "verdict", "note", *givens]


def _mark(scenario: Scenario, task: Homework, entry: Entry) -> Mark:
    try:
        right = right_answer(scenario, entry.identifier)
    except (BadInput, RunStopped) as error:
        return Mark(entry.answer, None, None, "no right value", str(error))
    if entry.overflows:
        return Mark(entry.answer, right, None, "unreadable", "the row has too many cells; a decimal comma needs quotes")
    if not entry.answer:
        return Mark("", right, 0, "blank")
    written = entry.answer.casefold()
    for unit in _spellings(unit_of(task.ask.quantity, task.units)):
        written = written.removesuffix(unit).strip()
    answer = number_in(written)
    if answer is None:
        return Mark(entry.answer, right, None, "unreadable", "not a number in the unit that was asked for")
    if task.ask.accepts(answer, right):
        return Mark(answer, right, 1, "right")
    if has_two_readings(written) and task.ask.accepts(1000 * answer, right):
        return Mark(entry.answer, right, None, "ambiguous", f"right only if it means {1000 * answer:.0f}")
    return Mark(answer, right, 0, "wrong")
