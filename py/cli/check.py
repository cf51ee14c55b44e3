"""The `check` command."""

import dataclasses
import multiprocessing
import os
import sys
import tempfile
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path
from time import monotonic
from typing import Annotated, Any

import typer

from ..engine import BadInput
from ..engine.exports import csv_text
from ..engine.scenario.library import source_text
from ..engine.table import argument
from .recording import check_targets, write_or_print
from .running import progress, say
lazy from ..engine.analysis import own_code
lazy from ..engine.analysis.laboratory import trial_pair

HEADER = [
    *("file", "order", "evaluations per step", "reversible", "symplectic", "stability limit"),
    *("line", "fault", "notes"),
]
GRACE_SECONDS = 1.0  # for a process that is out of time to say where it is


def check(
    folder: Annotated[Path, typer.Argument(help="Every .py file in it and below it, or one file.")],
    output: Annotated[Path | None, typer.Option(help="Write the cards to this CSV file, not to stdout.")] = None,
    seconds: Annotated[float, typer.Option(help="The time limit for each file.")] = 20.0,
) -> None:
    """Give each student's step(x, v, h, acceleration) a report card. This runs their code, with your rights."""
    seconds = argument("--seconds", seconds).number("--seconds", above=0, most=86_400)
    files = _submissions(folder)
    check_targets({"--output": output}, list(files.values()))
    multiprocessing.set_forkserver_preload([__name__, own_code.__name__])
    rows, faults, pool = [], 0, ThreadPoolExecutor(os.process_cpu_count())
    try:
        with progress("Checking") as report:
            for name, card in zip(files, pool.map(lambda path: _card(path, seconds), files.values()), strict=True):
                rows.append([name, *_cells(card)])
                faults += bool(card.fault)
                report(len(rows) / len(files))
    finally:
        pool.shutdown(cancel_futures=True)
    write_or_print(csv_text(HEADER, rows), output)
    say(f"Checked {len(rows)}: {len(rows) - faults} measured in full, {faults} with a fault.")


def _submissions(folder: Path) -> dict[str, Path]:
    if folder.is_file():
        return {folder.name: folder}
    if not folder.is_dir():
        raise BadInput(f"{folder}: there is no such folder")
    found = sorted(path.relative_to(folder) for path in folder.rglob("*.py", case_sensitive=False))
    files = {path.as_posix(): folder / path for path in found if not any(part.startswith(".") for part in path.parts)}
    if not (files := {name: path for name, path in files.items() if not path.is_dir()}):
        raise BadInput(f"{folder}: there is no .py file in this folder")
    return files


def _cells(card: own_code.Card) -> list[object]:
    order = "none" if card.order != card.order else card.order and round(card.order, 2)
    verdicts = [{True: "yes", False: "no", None: None}[each] for each in (card.reversible, card.symplectic)]
    limit = card.stability_limit and round(card.stability_limit, 4)
    return [order, card.evaluations, *verdicts, limit, card.line or None, card.fault, " ".join(card.notes)]


def _card(path: Path, seconds: float) -> own_code.Card:
    """From a process of its own, whose clock starts when Python is ready."""
    try:
        source = source_text(path)
    except BadInput as error:
        return own_code.Card(fault=str(error))
    ours, theirs = multiprocessing.Pipe(duplex=False)
    with ours, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        process = multiprocessing.Process(target=_measure, args=(source, scratch, seconds, theirs), daemon=True)
        with theirs:
            process.start()
        fields: dict[str, Any] = {}
        try:
            ours.recv()
            deadline = monotonic() + seconds + GRACE_SECONDS
            while not (fields.get("fault") or fields.get("stability_limit") is not None):
                fields |= ours.recv() if ours.poll(max(0.0, deadline - monotonic())) else _out_of_time(seconds)
        except EOFError:
            fields["fault"] = "The code ended its process, or ran out of memory."
        finally:
            process.kill()
            process.join()
    return own_code.Card(**fields)


def _out_of_time(seconds: float) -> dict[str, Any]:
    return {"fault": f"Stopped at the time limit of {seconds:g} s."}


def _measure(source: str, scratch: str, seconds: float, pipe: Connection) -> None:
    """In the student's process. Prints go nowhere, and files to a folder that is thrown away."""
    turn = threading.Lock()

    def send(fields: dict[str, Any]) -> None:
        with turn:
            pipe.send(fields)

    def give_up() -> None:
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        send(_out_of_time(seconds) | {"line": own_code.own_line(traceback.walk_stack(frame))})

    trial_pair()  # so that no one's time goes on loading the kernels
    os.chdir(scratch)
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    send({})
    threading.Timer(seconds, give_up).start()
    try:
        for card in own_code.measure(own_code.Program(source)):
            send(dataclasses.asdict(card))
    except own_code.CodeError as error:
        send({"fault": error.cause, "line": error.line})
