"""The `stability` and `sweep` commands."""

import importlib.util
import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from ..engine import BadInput, load
from ..engine.scenario.links import is_link
from .recording import check_plot, check_targets
from .running import say
lazy from ..engine.analysis.stability import BinarySweep, Results, Sweep, binary_sweep, holman_wiegert, setup_sweep
lazy from ..engine.analysis.stability.sheet import Sheet
lazy from .map_plotting import save_binary_map, save_setup_map
lazy from .sweeping import complete

RANGE = "A number, or FIRST:LAST:COUNT."
Output = Annotated[Path | None, typer.Option(help="The CSV file, which a rerun resumes. Grids get one by default.")]
Picture = Annotated[Path | None, typer.Option(help="A PNG, SVG or PDF file. Grids get one beside the CSV by default.")]
Workers = Annotated[int | None, typer.Option(help="The number of processes. Default: one for each core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def stability(
    kind: Annotated[str, typer.Option(help="s: planets around one star. p: around both.")],
    mu: Annotated[str, typer.Option(help=f"The share of the mass in the other (s) or lighter (p) star. {RANGE}")],
    eccentricity: Annotated[str, typer.Option(help=f"Of the binary. {RANGE}")],
    periods: Annotated[float, typer.Option(help="Of the binary, that a planet must survive.")] = 10_000,
    radius: Annotated[str | None, typer.Option(help=f"Map all these radii instead of searching. {RANGE}")] = None,
    closest: Annotated[float | None, typer.Option(help="A planet is lost nearer than this to what it orbits.")] = None,
    escape: Annotated[float | None, typer.Option(help="And farther than this. Default: 1 (s) or 10 (p).")] = None,
    refine: Annotated[int, typer.Option(help="Divide the step by this, to check a result.")] = 1,
    output: Output = None,
    plot: Picture = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Find how far from a binary's stars planets survive. Lengths are in its semi-major axis."""
    planned = binary_sweep(kind, mu, eccentricity, periods, radius, closest, escape, refine)
    is_grid = len(planned.binaries) > 1 or (not planned.searches and len(planned.radii) > 1)
    output, plot = _files(planned, "stability", is_grid, output, plot, [])
    results = complete(planned, output, workers, scheduler)
    summary = _summary(planned, results)
    print(json.dumps(summary, allow_nan=False) if as_json else _in_words(summary))
    if None in planned.critical_radii(results).values():
        say("Where there is no critical radius, the planets were lost at every radius, or survived at the first one.")
    if plot:
        save_binary_map(plot, planned, results)
    _name_files(output, plot)


def sweep(
    scenario: Annotated[str, typer.Argument(help="A name from `perihel list`, a link in quotes, or a TOML file.")],
    x: Annotated[str, typer.Option(help="NUMBER=FIRST:LAST:COUNT, such as Planet.a=2:7:26.")],
    y: Annotated[str, typer.Option(help="Another, such as Planet.e=0:0.6:13, Alpha.mass=1:2:5 or softening=0.1.")],
    duration: Annotated[float, typer.Option(help="Of each run, in the scenario's units.")],
    measure: Annotated[str, typer.Option(help="survival or lyapunov.")] = "survival",
    escape: Annotated[
        float | None, typer.Option(help="From the barycentre. Default: 10 times as far as any body starts.")
    ] = None,
    output: Output = None,
    plot: Picture = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Map the survival time or the Lyapunov exponent over any two numbers of a setup."""
    planned = setup_sweep(load(scenario), *_axis("--x", x), *_axis("--y", y), duration, measure, escape)
    output, plot = _files(planned, "sweep", True, output, plot, [] if is_link(scenario) else [Path(scenario)])
    results = complete(planned, output, workers, scheduler)
    if as_json:
        names = [*planned.coordinates, *planned.measures]
        cells = [dict(zip(names, (*cell, *outcome), strict=True)) for cell, outcome in results.items()]
        print(json.dumps({**planned.conditions, "cells": cells}, allow_nan=False))
    else:
        print(f"{len(results):,} runs of duration {planned.duration:g}, with escape beyond {planned.escape:g}")
        for words, count in Counter(outcome[1] for outcome in results.values()).most_common():
            print(f"{count:>8,}  {words}")
    if plot:
        save_setup_map(plot, planned, results)
    _name_files(output, plot)


def _axis(option: str, text: str) -> tuple[str, str]:
    knob, equals, values = text.rpartition("=")
    if not equals:
        raise BadInput(f"{option} must be NUMBER=FIRST:LAST:COUNT, such as Planet.a=2:7:26, not {text[:60]!r}")
    return knob, values


def _files(
    planned: Sweep, stem: str, is_grid: bool, output: Path | None, plot: Path | None, sources: list[Path]
) -> tuple[Path | None, Path | None]:
    """The usual name stands for the parameters, so that a rerun finds its own file and no other's."""
    if plot:
        check_plot(plot)
    if output and output.suffix.casefold() != ".csv":
        raise BadInput(f"{output}: --output needs a name that ends in .csv")
    if is_grid:
        output = output or Path(f"{stem}-{Sheet(planned).fingerprint[:6]}.csv")
        if not plot and importlib.util.find_spec("matplotlib") is None:
            say("For a picture too, run this again after: pip install matplotlib")
        elif not plot and (output.exists() or not output.with_suffix(".png").exists()):  # else it is not this sweep's
            plot = output.with_suffix(".png")
    check_targets({"--output": output, "--plot": plot}, sources)
    return output, plot


def _name_files(*paths: Path | None) -> None:
    if any(paths):
        say(f"Wrote {' and '.join(str(path) for path in paths if path)}.")


def _summary(planned: BinarySweep, results: Results) -> dict[str, Any]:
    binaries = [
        {"mu": mu, "eccentricity": e, "critical_radius": radius, "holman_wiegert": holman_wiegert(planned.kind, mu, e)}
        for (mu, e), radius in planned.critical_radii(results).items()
    ]
    if len(binaries) == 1:
        return planned.conditions | binaries[0]
    fit = planned.fit(results)
    regression = fit and {"terms": [term._asdict() for term in fit.terms], "scatter": fit.scatter}
    return planned.conditions | {"binaries": binaries, "fit": regression}


def _in_words(summary: dict[str, Any]) -> str:
    def line(*cells: object) -> str:
        texts = ("-" if cell is None else f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells)
        return "".join(f"{text:>17}" for text in texts)

    columns = ["mu", "eccentricity", "critical_radius", "holman_wiegert"]
    lines = [
        f"{summary['kind'].upper()}-type planets over {summary['periods']:,} periods of the binary "
        "(Holman and Wiegert's fit is for 10,000)",
        line(*columns),
        *(line(*(binary[name] for name in columns)) for binary in summary.get("binaries", [summary])),
    ]
    if fit := summary.get("fit"):
        lines += ["", f"Least squares, with a scatter of {fit['scatter']:.2g}"]
        lines += [line("term", "coefficient", "standard error", "holman_wiegert")]
        lines += [line(*term.values()) for term in fit["terms"]]
    return "\n".join(lines)
