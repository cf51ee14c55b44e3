"""Writes a run to files as it goes."""

import contextlib
import importlib.util
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ..engine import BadInput, RunStopped, Simulation
from ..engine.exports import present_csv, sample_times
from ..engine.kernel import Array
from ..engine.scenario.files import check_writable, replacing
from ..engine.trajectory import Trajectory
from .running import visit

USUAL_INTERVALS = 100
PLOT_INTERVALS, PLOT_POINTS = 4000, 400_000  # at most, for one body and for all


def check_targets(targets: Mapping[str, Path | None], sources: list[Path]) -> None:
    """Before a long run. Only `--save` may replace a file that was read, and only a setup."""
    taken = {source.resolve(): "the input" for source in sources}
    for option, path in targets.items():
        if path is None:
            continue
        owner = taken.get(path.resolve())
        if owner and not (option == "--save" and owner == "the input" and path.suffix.casefold() == ".toml"):
            raise BadInput(f"{path}: {option} would overwrite {owner}; choose another name")
        taken[path.resolve()] = f"the file of {option}"
        check_writable(path)


def write_or_print(text: str, output: Path | None) -> None:
    if output:
        with replacing(output) as draft:
            draft.write_text(text, encoding="utf-8", errors="replace")
    else:
        print(text, end="")


def check_plot(path: Path) -> None:
    if path.suffix.casefold() not in (".png", ".svg", ".pdf"):
        raise BadInput(f"{path}: --plot needs a name that ends in .png, .svg or .pdf")
    if importlib.util.find_spec("matplotlib") is None:
        raise BadInput("--plot needs matplotlib, the optional extra 'plot'. Install it with: pip install matplotlib")


def record(
    simulation: Simulation, until: float, every: float | None, output: Path | None, plot: bool
) -> tuple[Trajectory, BaseException | None]:
    """Runs to `until`. Returns the samples for a plot, and what stopped the run, if anything did."""
    start = simulation.time
    written, drawn = _schedule(simulation, until, every, output is not None, plot)
    to_write, to_draw = set(written.tolist()), set(drawn.tolist())  # np.unique would load numpy.ma, which is slow
    times = np.array(sorted({*to_write, *to_draw, until}, reverse=until < start))
    paths, rows = Trajectory.blank(drawn, list(simulation.state.names)), 0
    stop: BaseException | None = None
    with contextlib.ExitStack() as stack:
        file = output and stack.enter_context(stack.enter_context(replacing(output)).open("w", encoding="utf-8"))
        try:
            for time in visit(simulation, times):
                if file and time in to_write:
                    file.write(present_csv(simulation, with_header=time == start))
                if time in to_draw:
                    paths.fill(rows, simulation)
                    rows += 1
        except (RunStopped, KeyboardInterrupt) as reason:  # the rows so far are worth keeping
            stop = reason
    return paths, stop


def _schedule(
    simulation: Simulation, until: float, every: float | None, output: bool, plot: bool
) -> tuple[Array, Array]:
    """The times for the CSV file, and those for the plot, whose number is bounded."""
    start, none = simulation.time, np.empty(0)
    sample_times(until, until, 1.0)  # refuses a bad `until` by its own name
    span = abs(until - start) or 1.0
    asked = sample_times(start, until, span / USUAL_INTERVALS if every is None else every) if output or plot else none
    most = max(20, min(PLOT_INTERVALS, PLOT_POINTS // max(1, simulation.state.bodies)))
    if not plot:
        return asked, none
    if every is not None and not output and len(asked) <= most:
        return none, asked
    return asked if output else none, sample_times(start, until, span / most)
