"""The commands. Bad input exits with 2, and a run that has to stop with 1."""

import io
import json
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from ..engine import INTEGRATORS, SCENARIOS, BadInput, RunStopped, load
from ..engine.backends import BACKENDS
from ..engine.scenario.library import heading
from .running import describe, run_with_progress
from .validate import validate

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
    scenario: Annotated[str, typer.Argument(help="A name from `perihel list`, or a TOML file.")],
    until: Annotated[float, typer.Option(help="The time to go to, in the scenario's units.")],
    integrator: Annotated[str | None, typer.Option(help=", ".join(INTEGRATORS))] = None,
    step: Annotated[float | None, typer.Option(help="A fixed step, used as given.")] = None,
    backend: Annotated[str | None, typer.Option(help=", ".join(BACKENDS))] = None,
    relativity: Annotated[bool | None, typer.Option(help="The 1PN term about a dominant mass.")] = None,
    radiation: Annotated[bool | None, typer.Option(help="Losses to gravitational waves.")] = None,
    dust: Annotated[bool | None, typer.Option(help="Follow the dust, which moves no body.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the state as JSON, at full precision.")] = False,
) -> None:
    """Run a scenario to a time and print its state."""
    physics = {"relativity": relativity, "radiation": radiation, "dust": dust}
    simulation = load(scenario, integrator=integrator, step=step, backend=backend, **physics)
    stop = None
    try:
        run_with_progress(simulation, until)
    except RunStopped as reason:
        stop = reason
    print(json.dumps(simulation.summary(), allow_nan=False) if as_json else describe(simulation))
    if stop:
        say(str(stop))
        raise typer.Exit(1)
    for warning in simulation.warnings:
        say(f"Warning: {warning}")


app.command()(validate)


@app.command("list")
def list_scenarios() -> None:
    """List the built-in scenarios."""
    for name in SCENARIOS:
        title, summary = heading(name)
        print(f"{name:<23}{title}. {summary}")


@app.command()
def build(folder: Annotated[Path, typer.Argument(help="Where to put the site.")]) -> None:
    """Build the static site."""
    from .site import BuildError, build_site

    try:
        build_site(folder, say)
    except BuildError as error:
        say(str(error))
        raise typer.Exit(1) from None
    say(f"The site is in {folder}. Any static host can serve it.")


@app.command()
def serve(port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000) -> None:
    """Build the site and serve it on this machine."""
    from .site import BuildError, build_site, serve_site

    try:
        with tempfile.TemporaryDirectory() as folder:
            build_site(Path(folder), say)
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
