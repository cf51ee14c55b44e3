"""Perihel as pip installs it from the last commit, run far from the checkout. This needs PyPI and npm."""

import json
import os
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from perihel.cli.site.build import site_files
from perihel.engine import load

CHECKOUT = Path(__file__).parents[2]
URL = f"git+{CHECKOUT.as_uri()}"
NO_NETWORK = "import sys\nsys.addaudithook(lambda event, _: event.startswith('socket.') and sys.exit(event))\n"


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module", params=["wheel", "git"])
def perihel(request, tmp_path_factory):
    folder, source = tmp_path_factory.mktemp(request.param), URL
    if request.param == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", URL, cwd=folder)
        [source] = folder.glob("perihel-*.whl")
    run(sys.executable, "-m", "venv", folder / "env")
    run(folder / "env/bin/pip", "install", "--no-compile", source, cwd=folder)
    return folder / "env/bin/perihel"


def test_run_needs_neither_node_nor_a_network(perihel, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NO_NETWORK)
    bare = {"PATH": "", "HOME": str(tmp_path), "PYTHONPATH": str(tmp_path)}
    state = json.loads(run(perihel, "run", "solar-system", "--until", "1", "--json", cwd=tmp_path, env=bare))
    reference = load("solar-system")
    reference.advance_to(1)
    assert state["bodies"] == reference.summary()["bodies"]


def test_build_gives_the_site_of_the_checkout(perihel, tmp_path):
    run(perihel, "build", "site", cwd=tmp_path)
    run(perihel, "build", "one.html", "--single-file", cwd=tmp_path)
    assert [name for name, data in site_files(print).items() if (tmp_path / "site" / name).read_bytes() != data] == []
    assert (tmp_path / "one.html").read_bytes() == (tmp_path / "site/perihel-offline.html").read_bytes()


def test_serve(perihel, tmp_path):
    with subprocess.Popen([perihel, "serve", "--port", "0"], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(word for word in server.stdout.readline().split() if word.startswith("http://127.0.0.1:"))
            with urllib.request.urlopen(url + "runtime/kernels.wasm") as response:
                assert response.read(4) == b"\0asm"
        finally:
            server.terminate()


def test_a_missing_npm_is_named(perihel, tmp_path):
    bare = {"PATH": os.fspath(perihel.parent), "HOME": str(tmp_path)}
    result = subprocess.run([perihel, "build", "site"], cwd=tmp_path, env=bare, capture_output=True, text=True)
    assert (result.returncode, "needs npm" in result.stderr) == (1, True)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
