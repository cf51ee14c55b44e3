"""Shows a run in the terminal."""

from ..engine import Simulation

QUIET_SECONDS = 1.0  # a shorter run shows no progress


def run_with_progress(simulation: Simulation, until: float) -> None:
    start = simulation.time
    if simulation.advance_towards(until, QUIET_SECONDS):
        return
    from rich.console import Console  # slow to import
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(f"Running to t = {until:g}", total=1.0)
        while not simulation.advance_towards(until, 0.25):
            progress.update(task, completed=(simulation.time - start) / (until - start))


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
