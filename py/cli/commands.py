"""The commands."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from ..engine import SCENARIOS, BadInput
from ..engine.scenario.library import heading
from . import run
from .check import check
from .grade import grade
from .running import say
from .stability import stability, sweep
from .validate import validate
lazy from .site import BuildError, build_single_file, build_site, serve_site

app = typer.Typer(
    help="Perihel: a gravitational N-body simulator.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

PASSED_ON = {"allow_extra_args": True, "ignore_unknown_options": True}


@app.command("run", help=run.SUMMARY, add_help_option=False, context_settings=PASSED_ON)
def run_scenario(context: typer.Context) -> None:
    run.run(context.args)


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
