"""Sees a sweep through: its estimate, its progress and its files."""

import contextlib
import os
from pathlib import Path

import typer

from ..engine import BadInput
from ..engine.analysis.stability import Results, Sweep
from ..engine.analysis.stability.ranges import Bounds
from ..engine.analysis.stability.sheet import Sheet
from ..engine.analysis.stability.sweep import Progress, rough_duration
from ..engine.analysis.work import finish
from ..engine.scenario.files import replacing
from . import running, spreading
from .running import say

WORKERS = Bounds(1, 1024)
WORTH_SHARING, WORTH_SAYING = 1.0, 10.0  # seconds


def complete(sweep: Sweep, output: Path | None, workers: int | None, scheduler: str | None) -> Results:
    """Goes on from what `output` holds, and adds each result to it as it arrives."""
    if workers is not None and scheduler is not None:
        raise BadInput("give either --workers or --scheduler: a cluster has its own workers")
    cores = os.process_cpu_count() or 1 if workers is None else WORKERS.check_whole("--workers", workers)
    sheet = Sheet(sweep)
    done = _read(sheet, output) if output else {}
    kept = f"Its results so far are in {output}; the same command resumes it." if output else ""
    try:
        _fill(sheet, done, output, cores, scheduler)
    except KeyboardInterrupt:
        say(f"The sweep was interrupted. {kept}")
        raise typer.Exit(130) from None
    except spreading.WorkFailed as error:
        say(f"{error}. {kept}")
        raise typer.Exit(1) from None
    if output:
        _write(sheet, done, output)
    return sweep.result(done)


def _fill(sheet: Sheet, done: Results, output: Path | None, cores: int, scheduler: str | None) -> None:
    progress = Progress(sheet.sweep, done)
    seconds, longest = finish(progress.estimate())
    with contextlib.ExitStack() as stack:
        crew = None
        if scheduler is not None:
            crew = stack.enter_context(spreading.cluster(scheduler, say))
            cores = crew.size()
        elif cores > 1 and seconds > WORTH_SHARING:
            crew = stack.enter_context(spreading.processes(cores))
        if (wait := max(seconds / cores, longest)) > WORTH_SAYING:
            advice = f"Ctrl+C stops it, and {output} keeps what is done." if output else "With --output it can resume."
            say(f"This will take about {rough_duration(wait)} on {cores} core{'s' * (cores > 1)}. {advice}")
        if output:
            _write(sheet, done, output)  # without a row that was cut short
        report = stack.enter_context(running.progress("Sweeping"))
        for task in spreading.together(crew, progress, report) if crew else spreading.alone(progress, report):
            if output:
                _append(sheet.more({cell: done[cell] for cell in task}), output)


def _read(sheet: Sheet, path: Path) -> Results:
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else ""
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from None
    if done := sheet.read(text, str(path)):
        say(f"Resuming from the {len(done):,} cells in {path}.")
    return done


def _write(sheet: Sheet, done: Results, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(sheet.whole(done), encoding="utf-8", newline="")


def _append(rows: str, path: Path) -> None:
    try:
        with path.open("a", encoding="utf-8", newline="") as file:
            file.write(rows)
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None
