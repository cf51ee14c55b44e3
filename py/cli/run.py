"""The `run` command. It reads its own options, because Typer takes longer to load than a small run does in all."""

import argparse
import json
import sys
from pathlib import Path

from ..engine import INTEGRATORS, BadInput, load
from ..engine.backends import BACKENDS
from ..engine.importing import NeedsUnits, with_imported
from ..engine.scenario.library import source_text
from ..engine.scenario.links import is_link
from ..engine.units import UNITS
from .recording import check_plot, check_targets, record
from .running import describe
lazy from .plotting import save_plot

SUMMARY = "Run a scenario to a time and print its state."
SETTINGS = "units", "integrator", "step", "backend", "relativity", "radiation", "dust"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("perihel run", description=SUMMARY, allow_abbrev=False, color=False)
    add, switch = parser.add_argument, argparse.BooleanOptionalAction
    add("scenario", help="A name from `perihel list`, a link in quotes, or a file: TOML, CSV or JPL Horizons.")
    add("--until", type=float, required=True, metavar="T", help="The time to go to, in the scenario's units.")
    add("--integrator", metavar="NAME", help=", ".join(INTEGRATORS))
    add("--step", type=float, metavar="H", help="A fixed step, used as given.")
    add("--backend", metavar="NAME", help=", ".join(BACKENDS))
    add("--relativity", action=switch, help="The 1PN term about a dominant mass.")
    add("--radiation", action=switch, help="Losses to gravitational waves.")
    add("--dust", action=switch, help="Follow the dust, which moves no body.")
    add("--units", metavar="NAME", help=f"Of a table's numbers: {', '.join(UNITS)}.")
    add("--add", type=Path, action="append", default=[], metavar="FILE", help="Add a CSV or Horizons file's bodies.")
    add("--output", type=Path, metavar="FILE", help="Write the trajectory to this CSV file.")
    add("--every", type=float, metavar="T", help="The time between samples. Default: 1%% of the run.")
    add("--plot", type=Path, metavar="FILE", help="Draw the paths in this PNG, SVG or PDF file.")
    add("--save", type=Path, metavar="FILE", help="Save the end as a TOML file that goes on from there.")
    add("--json", action="store_true", help="Print the state as JSON, at full precision.")
    return parser


def run(arguments: list[str]) -> None:
    asked = _parser().parse_args(arguments)
    if asked.every is not None and not (asked.output or asked.plot):
        raise BadInput("--every needs --output or --plot")
    if asked.plot:
        check_plot(asked.plot)
    sources = [*asked.add, *([] if is_link(asked.scenario) else [Path(asked.scenario)])]
    check_targets({"--output": asked.output, "--plot": asked.plot, "--save": asked.save}, sources)
    try:
        simulation = load(asked.scenario, **{name: getattr(asked, name) for name in SETTINGS})
    except NeedsUnits as error:
        raise BadInput(f"{error}. Give one with --units, as in --units astro") from None
    for path in asked.add:
        with_imported(simulation, source_text(path), str(path))
    paths, stop = record(simulation, asked.until, asked.every, asked.output, asked.plot is not None)
    if isinstance(stop, KeyboardInterrupt):
        raise stop
    if asked.plot:
        save_plot(asked.plot, paths, simulation)
    if asked.save:
        simulation.save(asked.save)
    print(json.dumps(simulation.summary(), allow_nan=False) if asked.json else describe(simulation))
    if stop:
        print(stop, file=sys.stderr)
        sys.exit(1)
    for warning in simulation.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
