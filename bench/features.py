"""Every measurement and command, at its usual size and at ten times that."""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

from playwright.sync_api import Page

from . import workloads
from .systems import planets

type Prepare = Callable[[int, Path], list[str]]  # writes a command's files, and gives its arguments

ROUNDS = 2
FACTORS = 1, 10
EXAMPLES = Path(__file__).parents[1] / "examples"
RUN = """async (source) => {
  const python = await (await import("./assets/start/interpreter.js")).loadPyodide();
  return python.runPython(source)?.toJs();
}"""


def measurements(page: Page) -> list[list[str]]:
    """The same source in CPython and in the page's Python, without the panels and the pauses for drawing."""
    page.evaluate(RUN, Path(workloads.__file__).read_text(encoding="utf-8"))
    rows = [["work", "CPython, ms", "× 10", "page, ms", "× 10", "longest slice, ms", "× 10", "memory, MB", "× 10"]]
    for index, (title, size, _) in enumerate(workloads.WORKLOADS):
        native = [min(workloads.measure(index, factor) for _ in range(ROUNDS)) for factor in FACTORS]
        there = [min(page.evaluate(RUN, f"measure({index}, {factor})") for _ in range(ROUNDS)) for factor in FACTORS]
        times = [f"{1e3 * run[k]:,.0f}" for runs, k in ((native, 0), (there, 0), (there, 1)) for run in runs]
        memory = [f"{workloads.peak_bytes(index, factor) / 1e6:.1f}" for factor in FACTORS]
        rows.append([title.format(f"{size:,}"), *times, *memory])
    return rows


def _class_list(students: int, folder: Path) -> list[str]:
    draw = random.Random(students)
    rows = (f"s{k},{draw.uniform(1, 9):.2f}\n" for k in range(students))
    (folder / "class.csv").write_text("identifier,answer\n" + "".join(rows), encoding="utf-8")
    return ["grade", str(EXAMPLES / "comet/homework.toml"), "class.csv"]


def _submissions(students: int, folder: Path) -> list[str]:
    for k in range(students):
        (EXAMPLES / "submissions/yoshida.py").copy(folder / f"s{k}.py")
    return ["check", "."]


def _many_bodies(bodies: int, folder: Path) -> list[str]:
    (folder / "planets.toml").write_text(planets(bodies), encoding="utf-8")
    return ["run", "planets.toml", "--until=3", "--json"]


def _typed(line: str) -> Prepare:
    return lambda size, _: line.format(size).split()


COMMANDS = [
    ("`run`, {} bodies", 70, _many_bodies),
    ("`run`, 44 bodies and their dust, {} years", 3, _typed("run solar-system-detailed --until={}")),
    ("`run --output`, {} years", 70, _typed("run solar-system --no-dust --until={} --every=0.05 --output=a.csv")),
    ("`run --plot`, {} years", 70, _typed("run solar-system --no-dust --until={} --plot=a.png")),
    ("`grade`, {} students", 230, _class_list),
    ("`check`, {} files", 6, _submissions),
    ("`stability`, {} periods", 1300, _typed("stability --kind=p --mu=0.35 --eccentricity=0:0.5:6 --periods={}")),
    ("`sweep`, {} × 4 cells", 9, _typed("sweep three-suns --x=Planet.a=2.2:7:{} --y=Planet.e=0:0.5:4 --duration=130")),
]


def commands() -> list[list[str]]:
    """From the shell to the answer, on all cores."""

    def seconds(prepare: Prepare, size: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            command = [str(Path(sys.executable).with_name("perihel")), *prepare(size, Path(folder))]
            began = perf_counter()
            subprocess.run(command, check=True, capture_output=True, cwd=folder)
            return perf_counter() - began

    rows = [["command", "seconds", "× 10"]]
    for title, size, prepare in COMMANDS:
        times = [min(seconds(prepare, size * factor) for _ in range(ROUNDS)) for factor in FACTORS]
        rows.append([title.format(f"{size:,}"), *(f"{time:.2f}" for time in times)])
    return rows
