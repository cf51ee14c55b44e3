"""Shows a run in the terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from time import perf_counter

lazy from rich.console import Console
lazy from rich.progress import Progress

from ..engine import Simulation
from ..engine.kernel import Array

QUIET_SECONDS = 1.0  # shorter work shows no progress


@contextlib.contextmanager
def progress(title: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the share of the work done."""
    quiet_until, bar = perf_counter() + QUIET_SECONDS, None

    def report(share: float) -> None:
        nonlocal bar
        if bar is None and perf_counter() >= quiet_until:
            console = Console(stderr=True)
            bar = Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
            stack.enter_context(bar)
            bar.add_task(title, total=1.0)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=share)

    with contextlib.ExitStack() as stack:
        yield report


def say(text: str) -> None:
    print(text, file=sys.stderr)


def visit(simulation: Simulation, times: Array) -> Iterator[float]:
    """Goes to each time in turn."""
    start, until = simulation.time, float(times[-1])
    with progress(f"Running to t = {until:g}") as report:
        for time in map(float, times):
            arrived = False
            while not arrived:
                arrived = simulation.advance_towards(time, QUIET_SECONDS / 4)
                report((simulation.time - start) / (until - start or 1.0))
            yield time


def describe(simulation: Simulation) -> str:
    method, units = simulation.method, simulation.scenario.units
    step = f"step {method.step:g}" if method.adapt == "fixed" else f"{method.adapt} step, eta {method.eta:g}"
    lines = [
        f"t = {simulation.time:.15g} ({units.description}), by {method.integrator} with {step}",
        f"{simulation.steps:,} steps, {simulation.force_evaluations:,} force evaluations, "
        f"energy error {simulation.energy_error:.2e}",
        *(f"t = {event['time']:.10g}: {event['text']}" for event in simulation.events),
    ]
    names = simulation.names
    width = max(len(name) for name in ["name", *names])
    lines += ["", "name".ljust(width) + "".join(f"{key:>17}" for key in ("mass", "x", "y", "z", "vx", "vy", "vz"))]
    for name, mass, r, v in zip(names, simulation.masses, simulation.positions, simulation.velocities, strict=True):
        lines.append(name.ljust(width) + "".join(f"{value:>17.9g}" for value in (mass, *r, *v)))
    return "\n".join(lines)
