"""Whole processes, from the shell to the printed answer."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from .problems import PLANETS

ROUNDS = 5
STEP = 5.6e-3
REBOUND_SCRIPT = """import rebound
peer = rebound.Simulation({path!r})
peer.integrator, peer.dt = "whfast", {step}
peer.integrator.corrector, peer.integrator.safe_mode = 5, 0
peer.integrate({years})
print([particle.xyz for particle in peer.particles])
"""
PAGE_KERNELS = """from perihel.compiler.wasm import compile_wasm
from perihel.engine.backends import page_variants
compile_wasm(page_variants())
"""


def whole_process() -> list[list[str]]:
    """Ten bodies by Wisdom-Holman or WHFast, in CPU time. Both keep Python's bytecode, as an installation does."""
    with tempfile.TemporaryDirectory() as folder:
        setup, archive = Path(folder, "planets.toml"), str(Path(folder, "planets.bin"))
        setup.write_text(PLANETS.text(f'integrator = "wisdom-holman"\nstep = {STEP}'), encoding="utf-8")
        PLANETS.in_rebound().save_to_file(archive)
        caches = {"XDG_CACHE_HOME": folder, "PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        perihel, python = [str(Path(sys.executable).with_name("perihel")), "run", str(setup)], [sys.executable, "-c"]

        def milliseconds(command: list[str]) -> float:
            before = _children_seconds()
            subprocess.run(command, check=True, capture_output=True, env=os.environ | caches)
            return 1e3 * (_children_seconds() - before)

        milliseconds([*perihel, "--until=1", "--backend=numpy"])  # writes the bytecode
        once = {
            "`perihel run`, 100 years, first time": milliseconds([*perihel, "--until=100"]),
            "Compiling all the page's kernels": milliseconds([*python, PAGE_KERNELS]),
        }
        commands = {"Importing numpy and llvmlite alone": [*python, "import numpy, llvmlite.binding"]}
        for years in (100, 10_000):
            script = REBOUND_SCRIPT.format(path=archive, step=STEP, years=years)
            commands[f"`perihel run`, {years:,} years"] = [*perihel, f"--until={years}", "--json"]
            commands[f"A REBOUND script, {years:,} years"] = [*python, script]
        rounds = [{name: milliseconds(command) for name, command in commands.items()} for _ in range(ROUNDS)]
    best = {name: min(times[name] for times in rounds) for name in commands} | once
    return [["process", "ms"], *([name, f"{time:.0f}"] for name, time in best.items())]


def _children_seconds() -> float:
    return os.times().children_user + os.times().children_system
