"""The command line: what goes to stdout, what to stderr, and the exit code."""

import json
import os
import subprocess
import sys

import pytest

from perihel.cli import running, validate
from perihel.engine import SCENARIOS, load
from perihel.engine.analysis.validation import Check
from perihel.engine.analysis.validation.results import near

FALL = """format = 1
units = "nbody"
body = [
    { name = "α", mass = 1, position = [-1, 0], velocity = [0, 0] },
    { name = "β", mass = 1, position = [1, 0], velocity = [0, 0] },
]
"""


@pytest.fixture
def fall(tmp_path):
    (tmp_path / "fall.toml").write_text(FALL, encoding="utf-8")
    return tmp_path / "fall.toml"


@pytest.mark.parametrize("until", [2.5, -2.5])
@pytest.mark.parametrize("quiet_seconds", [0, 60], ids=["progress bar", "no bar"])
def test_json_is_the_state_at_full_precision(perihel, until, quiet_seconds, monkeypatch):
    monkeypatch.setattr(running, "QUIET_SECONDS", quiet_seconds)
    code, out, err = perihel("run", "figure-eight", "--until", until, "--integrator=verlet", "--step=1e-3", "--json")
    simulation = load("figure-eight", integrator="verlet", step=1e-3)
    simulation.advance_to(until)
    assert (code, json.loads(out), err.strip()) == (0, simulation.summary(), "")
    assert (simulation.steps, simulation.force_evaluations) == (2500, 2501)


def test_the_table_shows_events_and_bodies(perihel):
    code, out, _ = perihel("run", "black-holes", "--until", 5, "--no-dust")
    assert code == 0
    assert "Primary merged with Secondary" in out
    assert out.splitlines()[-1].split()[:2] == ["Primary", "65"]


def test_a_run_that_has_to_stop_says_why_and_prints_its_last_state(perihel, fall):
    code, out, err = perihel("run", fall, "--until", 5, "--json")
    assert (code, err.count("\n")) == (1, 1)
    assert "α and β collide" in err
    assert json.loads(out)["time"] == pytest.approx(2.2214415)  # π/√2


def test_a_fixed_step_goes_on_with_a_warning(perihel, fall):
    code, out, err = perihel("run", fall, "--until", 5, "--step", 0.01, "--json")
    assert (code, json.loads(out)["time"]) == (0, 5)
    assert err.startswith("Warning")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("figure8 --until 1", "did you mean 'figure-eight'"),
        ("nowhere.toml --until 1", "cannot be read"),
        ("figure-eight --until nan", "NaN"),
        ("figure-eight --until 1 --step 0", "'step' must be above 0"),
        ("figure-eight --until 1 --step -1", "'step' must be above 0"),
        ("figure-eight --until 1 --integrator verlett", "did you mean 'verlet'"),
        ("figure-eight --until 1 --backend numpi", "did you mean 'numpy'"),
        ("figure-eight --until 1 --radiation", "no speed of light"),
        ("three-suns --until 1 --relativity", "dominant mass"),
    ],
)
def test_bad_arguments(perihel, arguments, cause):
    code, out, err = perihel("run", *arguments.split(), "--json")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_list(perihel):
    code, out, _ = perihel("list")
    assert (code, [line.split()[0] for line in out.splitlines()]) == (0, list(SCENARIOS))


def test_validate_fits_a_terminal(perihel):
    code, out, err = perihel("validate")
    assert (code, err) == (0, "")
    assert max(map(len, out.splitlines())) <= 80
    assert out.count("Source: ") == len(validate.CHECKS)


def test_validate_exits_with_1_on_a_miss(perihel, monkeypatch):
    def sums():
        yield 1.0
        return [near("1 + 1", 2, 2), near("2 + 2", 5, 4, 0.5)]

    monkeypatch.setattr(validate, "CHECKS", [Check("Sums", "arithmetic", sums)])
    code, out, _ = perihel("validate")
    assert code == 1
    assert "MISS 2 + 2 4 5 ± 0.5" in " ".join(out.split())


def test_a_pipe_that_cannot_hold_greek_letters(fall):
    command = [sys.executable, "-c", "from perihel.cli.main import main; main()", "run", fall, "--until", "1"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_run_loads_only_what_it_needs(fall):
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules))\n"
    script += "from perihel.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "run", fall, "--until", "1"], capture_output=True, check=True)
    loaded = set(done.stdout.decode().splitlines()[-1].split())
    assert "perihel.cli.run" in loaded
    assert not loaded & {"typer", "rich", "numpy.ma", "perihel.cli.site", "perihel.engine.analysis.validation"}
