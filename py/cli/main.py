"""The commands. Bad input exits with 2, and a run that has to stop with 1."""

import io
import json
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from ..engine import INTEGRATORS, SCENARIOS, BadInput, load
from ..engine.backends import BACKENDS
from ..engine.importing import NeedsUnits, with_imported
from ..engine.scenario.library import heading, source_text
from ..engine.scenario.links import is_link
from ..engine.units import UNITS
from .check import check
from .grade import grade
from .recording import check_plot, check_targets, record
from .running import describe
from .stability import stability, sweep
from .validate import validate
lazy from .plotting import save_plot
lazy from .site import BuildError, build_single_file, build_site, serve_site

app = typer.Typer(
    help="Perihel: a gravitational N-body simulator.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def say(text: str) -> None:
    print(text, file=sys.stderr)


@app.command()
def run(
    scenario: Annotated[
        str, typer.Argument(help="A name from `perihel list`, a link in quotes, or a file: TOML, CSV or JPL Horizons.")
    ],
    until: Annotated[float, typer.Option(help="The time to go to, in the scenario's units.")],
    integrator: Annotated[str | None, typer.Option(help=", ".join(INTEGRATORS))] = None,
    step: Annotated[float | None, typer.Option(help="A fixed step, used as given.")] = None,
    backend: Annotated[str | None, typer.Option(help=", ".join(BACKENDS))] = None,
    relativity: Annotated[bool | None, typer.Option(help="The 1PN term about a dominant mass.")] = None,
    radiation: Annotated[bool | None, typer.Option(help="Losses to gravitational waves.")] = None,
    dust: Annotated[bool | None, typer.Option(help="Follow the dust, which moves no body.")] = None,
    units: Annotated[str | None, typer.Option(help=f"Of a table's numbers: {', '.join(UNITS)}.")] = None,
    add: Annotated[list[Path] | None, typer.Option(help="Add the bodies of a CSV or Horizons file.")] = None,
    output: Annotated[Path | None, typer.Option(help="Write the trajectory to this CSV file.")] = None,
    every: Annotated[float | None, typer.Option(help="The time between samples. Default: 1% of the run.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw the paths in this PNG, SVG or PDF file.")] = None,
    save: Annotated[Path | None, typer.Option(help="Save the end as a TOML file that goes on from there.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the state as JSON, at full precision.")] = False,
) -> None:
    """Run a scenario to a time and print its state."""
    physics = {"relativity": relativity, "radiation": radiation, "dust": dust}
    if every is not None and not (output or plot):
        raise BadInput("--every needs --output or --plot")
    if plot:
        check_plot(plot)
    sources = [*(add or []), *([] if is_link(scenario) else [Path(scenario)])]
    check_targets({"--output": output, "--plot": plot, "--save": save}, sources)
    try:
        simulation = load(scenario, units=units, integrator=integrator, step=step, backend=backend, **physics)
    except NeedsUnits as error:
        raise BadInput(f"{error}. Give one with --units, as in --units astro") from None
    for path in add or []:
        with_imported(simulation, source_text(path), str(path))
    paths, stop = record(simulation, until, every, output, plot is not None)
    if isinstance(stop, KeyboardInterrupt):
        raise stop
    if plot:
        save_plot(plot, paths, simulation)
    if save:
        simulation.save(save)
    print(json.dumps(simulation.summary(), allow_nan=False) if as_json else describe(simulation))
    if stop:
        say(str(stop))
        raise typer.Exit(1)
    for warning in simulation.warnings:
        say(f"Warning: {warning}")


app.command()(grade)
app.command()(check)
app.command()(stability)
app.command()(sweep)
app.command()(validate)


@app.command("list")
def list_scenarios() -> None:
    """List the built-in scenarios."""
    for name in SCENARIOS:
        title, summary = heading(name)
        print(f"{name:<23}{title}. {summary}")


Setups = Annotated[Path | None, typer.Option(help="A folder of your own TOML setups to build in, ordered by name.")]


@app.command()
def build(
    target: Annotated[Path, typer.Argument(help="The folder for the site, or with --single-file a FILE.html.")],
    single_file: Annotated[bool, typer.Option("--single-file", help="Write one file that needs no server.")] = False,
    setups: Setups = None,
) -> None:
    """Build the static site, or one HTML file."""
    if single_file != (target.suffix.lower() in (".html", ".htm")):
        raise BadInput(f"{target}: give a FOLDER for the site, or a FILE.html with --single-file")
    try:
        (build_single_file if single_file else build_site)(target, say, setups)
    except BuildError as error:
        say(str(error))
        raise typer.Exit(1) from None
    if single_file:
        say(f"{target} holds all of Perihel, in {target.stat().st_size / 1e6:.1f} MB. Double-click it.")
    else:
        say(f"The site is in {target}. Any static host can serve it.")


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000, setups: Setups = None
) -> None:
    """Build the site and serve it on this machine."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            build_site(Path(folder), say, setups)
            serve_site(Path(folder), port, lambda url: print(f"Perihel is at {url} (Ctrl+C stops it)", flush=True))
    except BuildError as error:
        say(str(error))
        raise typer.Exit(1) from None


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows has no Greek letters
    try:
        app()
    except BadInput as error:
        say(str(error))
        sys.exit(2)
