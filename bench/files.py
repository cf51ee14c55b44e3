"""How loading and saving grow with the number of bodies and grains."""

import tempfile
import timeit
from pathlib import Path

from perihel.engine import Simulation, load, loads
from perihel.engine.exports import csv_text
from perihel.engine.importing import with_imported

from .systems import STEP, planets

ROUNDS = 3
SIZES = [(200, 0), (2_000, 0), (2, 20_000), (2, 200_000)]


def loading_and_saving() -> list[list[str]]:
    """The best of three. Opening includes the first forces and energy, which are sums over pairs."""
    header = ["bodies", "grains", "file, MB", "save, ms", "load, ms", "load a table, ms", "add a table, ms"]
    with tempfile.TemporaryDirectory() as folder:
        return [header, *(_row(bodies, grains, Path(folder) / "run.toml") for bodies, grains in SIZES)]


def _row(bodies: int, grains: int, path: Path) -> list[str]:
    simulation = loads(planets(bodies, grains, integrator="verlet", step=STEP))
    simulation.advance_to(2.5 * STEP)
    rows = ([b["name"], b["mass"], *b["position"], *b["velocity"]] for b in simulation.summary()["bodies"])
    table = csv_text(["name", "mass", "x", "y", "z", "vx", "vy", "vz"], rows)
    tasks = [lambda: simulation.save(path), lambda: load(path)]
    if not grains:
        tasks += [lambda: loads(table, units="nbody"), lambda: with_imported(Simulation(), table).check()]
    times = [f"{1e3 * min(timeit.repeat(task, number=1, repeat=ROUNDS)):,.0f}" for task in tasks]
    return [f"{bodies:,}", f"{grains:,}", f"{path.stat().st_size / 1e6:.2f}", *times, "", ""][:7]
