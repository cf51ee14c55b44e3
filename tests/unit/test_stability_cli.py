"""`perihel stability` and `perihel sweep`: here, on several processes, and on a Dask cluster on this machine."""

import contextlib
import csv
import json
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from perihel.cli import spreading, sweeping
from perihel.engine.analysis.stability import binary_sweep
from perihel.engine.analysis.stability.sheet import Sheet

BIN = Path(sys.executable).parent
SMALL = "stability --kind p --mu 0.5 --eccentricity 0:0.4:5 --periods 100"
LONG = "stability --kind p --mu 0.1:0.5:4 --eccentricity 0:0.5:6 --periods 3000 --output map.csv"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def perihel(perihel):
    return lambda line: perihel(*line.split())


@pytest.fixture
def start():
    """Starts a program, which ends with the test at the latest."""
    with contextlib.ExitStack() as stack:

        def started(line, stderr=subprocess.DEVNULL):
            program, *arguments = line.split()
            process = subprocess.Popen([BIN / program, *arguments], stdout=subprocess.DEVNULL, stderr=stderr, text=True)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield started


@pytest.fixture(scope="module")
def long_table():
    sweep = binary_sweep("p", "0.1:0.5:4", "0:0.5:6", 3000)
    return Sheet(sweep).whole(sweep.run())


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def text_of(name):
    return Path(name).read_text() if Path(name).exists() else ""


def test_one_binary_gives_its_critical_radius_and_no_file(perihel):
    code, out, _ = perihel("stability --kind p --mu 0.3 --eccentricity 0.2 --periods 10000 --json")
    assert (code, list(Path().iterdir())) == (0, [])
    assert json.loads(out)["critical_radius"] == pytest.approx(3.069, rel=0.1)


def test_a_grid_gives_a_table_a_picture_and_a_fit(perihel):
    code, out, _ = perihel(f"{SMALL} --radius 1.5:4:26 --json")
    (table,), summary = Path().glob("stability-*.csv"), json.loads(out)
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert (code, len(rows), [term["name"] for term in summary["fit"]["terms"]]) == (0, 130, ["1", "e", "e²"])
    for binary in summary["binaries"]:
        safe = [row for row in rows if (float(row["eccentricity"]), row["survivors"]) == (binary["eccentricity"], "16")]
        assert binary["critical_radius"] == float(safe[0]["radius"]) == float(safe[0]["critical_radius"])
    with Image.open(table.with_suffix(".png")) as picture:
        assert max(count for count, (red, _, blue, _) in picture.getcolors(10**6) if blue > red + 50) > 50_000


def test_a_sweep_of_a_setup(perihel):
    line = "sweep three-suns --x Planet.a=1.5:3.5:2 --y Planet.e=0 --duration 300 --output s.csv --plot s.svg --json"
    code, out, _ = perihel(line)
    assert (code, [cell["fate"] for cell in json.loads(out)["cells"]]) == (0, ["escape of Planet", "survived"])
    assert "<svg" in text_of("s.svg")
    assert perihel(line)[1:] == (out, "Resuming from the 2 cells in s.csv.\nWrote s.csv and s.svg.\n")


@pytest.mark.parametrize(
    "other, words",
    [
        ("--periods 200", "periods is 100 there, and 200 here"),
        ("--mu 0.4", "other parameters"),
        ("--escape 5", "escape"),
    ],
)
def test_the_output_of_other_parameters_is_refused_and_kept(perihel, other, words):
    sweep = binary_sweep("p", 0.5, "0:0.4:5", 100)
    Path("map.csv").write_text(table := Sheet(sweep).whole(sweep.run()))
    code, out, err = perihel(f"{SMALL} --output map.csv {other}")
    assert (code, out, text_of("map.csv")) == (2, "", table)
    assert words in err


@pytest.mark.parametrize(
    "line, words",
    [
        (f"{SMALL} --output marks.csv", "marks.csv is not the output of this sweep"),
        (f"{SMALL} --output nowhere/map.csv", "cannot be written"),
        (f"{SMALL} --plot map.gif", "ends in .png"),
        (f"{SMALL} --workers 0", "--workers must be from 1 to 1,024"),
        (f"{SMALL} --mu -1", "from 0.001 to 0.5"),
        ("sweep three-suns --x Planet.a --y Planet.e=0 --duration 1", "--x must be NUMBER="),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(perihel, line, words):
    Path("marks.csv").write_text("name,mark\n")
    code, out, err = perihel(line)
    assert (code, out, [path.read_text() for path in Path().iterdir()]) == (2, "", ["name,mark\n"])
    assert words in err


def test_a_huge_sweep_states_its_time_first_and_can_be_interrupted(start):
    process = start("perihel stability --kind s --mu 0.5 --eccentricity 0.8 --periods 1e9 --workers 1", subprocess.PIPE)
    first = process.stderr.readline()
    process.send_signal(signal.SIGINT)
    assert first.startswith("This will take about")
    assert " days " in first or " hours " in first
    assert "interrupted" in process.stderr.read()
    assert process.wait() == 130


def test_a_killed_sweep_resumes_on_other_workers_with_the_same_bits(perihel, start, long_table, monkeypatch):
    process = start(f"perihel {LONG} --workers 1")
    wait_for(lambda: text_of("map.csv").count("\n") > 300)
    process.kill()
    process.wait()
    assert text_of("map.csv").count("\n") < long_table.count("\n")
    monkeypatch.setattr(sweeping, "WORTH_SHARING", 0)
    monkeypatch.setattr(spreading, "alone", None)
    code, _, err = perihel(f"{LONG} --workers 3")
    assert (code, text_of("map.csv")) == (0, long_table)
    assert err.startswith("Resuming from")


def test_dask_gives_the_same_bits_though_a_worker_dies(start, long_table):
    from distributed import Client

    local = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0 --scheduler-file scheduler.json"
    start(f"dask scheduler --port 0 {local}")
    workers = [start(f"dask worker --name {name} --nthreads 1 --no-nanny --local-directory . {local}") for name in "ab"]
    wait_for(lambda: text_of("scheduler.json").endswith("}"))
    address = json.loads(text_of("scheduler.json"))["address"]
    with Client(address) as client:
        client.wait_for_workers(2, timeout=120)
        (doomed,) = (place for place, worker in client.scheduler_info()["workers"].items() if worker["name"] == "a")
        process = start(f"perihel {LONG} --scheduler {address}")
        wait_for(lambda: text_of("map.csv").count("\n") > 100)
        workers[0].send_signal(signal.SIGSTOP)  # so that it surely dies with a task in its hands
        wait_for(lambda: client.processing()[doomed])
        workers[0].kill()
        assert process.wait(120) == 0
        assert len(client.nthreads()) == 1
    assert text_of("map.csv") == long_table


def test_a_scheduler_that_does_not_answer_is_named(perihel, monkeypatch):
    monkeypatch.setattr(spreading, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        code, _, err = perihel(f"{SMALL} --scheduler {address}")
    assert (code, f"no Dask scheduler at {address}" in err) == (2, True)
