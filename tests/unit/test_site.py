"""What the site holds, where it may be written, and how building and serving it fail."""

import gzip
import io
import json
import os
import re
import socket
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import platformdirs
import pytest

import perihel.web
from perihel.cli.site import BuildError, build_site, runtime, serve_site, single_file
from perihel.cli.site.build import site_files
from perihel.cli.site.output import RECORD, write_single_file, write_site
from perihel.engine import BadInput
from perihel.engine.scenario.library import built_in

WEB = Path(perihel.web.__path__[0])


@pytest.fixture(scope="module")
def files():
    return site_files(print)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache"


def members(archive):
    return zipfile.ZipFile(io.BytesIO(gzip.decompress(archive))).namelist()


def contents(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and path.name != RECORD]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_the_page_gets_engine_interface_and_scenarios_only(files):
    names = members(files["runtime/perihel.bin"])
    assert {name.split("/")[1] for name in names} == {"engine", "ui", "web"}
    assert {"perihel/ui/main.pyc", "perihel/engine/integrators/splitting.py"} <= set(names)
    assert any(name.startswith("perihel/web/scenarios/data/") for name in names)


def test_numpy_is_trimmed_and_libraries_are_bytecode(files):
    names = members(files["runtime/numpy.bin"]) + members(files["runtime/stdlib.bin"])
    assert {"numpy/ma/core.pyc", "numpy/linalg/__init__.pyc", "tomllib/__init__.pyc"} <= set(names)
    assert not [name for name in names if name.endswith((".py", ".pyi")) or "/tests/" in name]


def test_the_site_is_under_ten_megabytes_gzipped(files):
    assert sum(len(gzip.compress(data, 6)) for name, data in files.items() if name != single_file.NAME) < 10e6


def test_every_licence_is_listed(files):
    names = {name.removeprefix("licences/") for name in files if name.startswith("licences/")} - {"README.txt"}
    assert names == {word for word in files["licences/README.txt"].decode().split() if word.endswith(".txt")}


def test_the_lock_file_names_no_registry():
    packages = json.loads((WEB / "package-lock.json").read_bytes())["packages"]
    assert not [name for name, package in packages.items() if "resolved" in package]


def test_a_rebuild_needs_no_tools_and_gives_the_same_bytes(files, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    build_site(tmp_path, pytest.fail)
    assert contents(tmp_path) == files


def test_a_rebuild_removes_only_what_it_wrote(tmp_path):
    write_site(tmp_path, {"index.html": b"1", "assets/old.js": b"1", "assets/edited.js": b"1"})
    (tmp_path / "assets/notes.txt").write_bytes(b"mine")
    (tmp_path / "assets/edited.js").write_bytes(b"mine")
    write_site(tmp_path, {"index.html": b"2"})
    assert contents(tmp_path) == {"index.html": b"2", "assets/notes.txt": b"mine", "assets/edited.js": b"mine"}


def test_a_record_cannot_point_out_of_the_folder(tmp_path):
    write_site(tmp_path / "site", {"../beside.txt": b"1"})
    write_site(tmp_path / "site", {})
    assert (tmp_path / "beside.txt").exists()


@pytest.mark.parametrize(("name", "built_before"), [("index.html", False), ("index.html", True), ("style.css", True)])
def test_a_foreign_file_is_not_replaced(tmp_path, name, built_before):
    if built_before:
        write_site(tmp_path, {"index.html": b"old"})
    (tmp_path / name).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(BuildError, match=f"did not write .*{name}"):
        write_site(tmp_path, {"app.js": b"new", "index.html": b"new", "style.css": b"new"})
    assert contents(tmp_path) == before


def test_an_unwritable_folder_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BuildError, match=r"Cannot write the site to .*site: Not a directory"):
        write_site(tmp_path / "file/site", {"index.html": b""})


def test_a_missing_npm_is_named(cache, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(BuildError, match="needs npm"):
        build_site(tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_a_failed_download_gives_its_cause_and_leaves_no_cache(cache, tmp_path, monkeypatch):
    npm = tmp_path / "npm"
    npm.write_text("#!/bin/sh\nmkdir node_modules\necho 'the network is down' >&2\nexit 1\n")
    npm.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(BuildError, match=r"npm could not download.*\s+the network is down"):
        build_site(tmp_path / "site")
    assert not list((cache / "runtime").iterdir())


def test_a_damaged_cache_is_made_again(cache, monkeypatch):
    versions = iter([{"a": b"first"}, {"a": b"second"}])
    monkeypatch.setattr(runtime, "_make", lambda *_: next(versions))
    assert runtime.runtime_files(WEB, print) == runtime.runtime_files(WEB, print) == {"a": b"first"}
    [stored] = cache.glob("runtime/*")
    stored.write_bytes(stored.read_bytes().replace(b"first", b"fir5t"))
    assert runtime.runtime_files(WEB, print) == {"a": b"second"}


def test_the_server_gives_its_address_and_serves_quietly(tmp_path):
    (tmp_path / "a.js").write_text("hello")
    program = "import sys, perihel.cli.site as site; site.serve_site(sys.argv[1], 0, print)"
    command = [sys.executable, "-u", "-c", program, tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            with urllib.request.urlopen(url + "a.js") as response:
                assert (response.read(), response.headers["Content-Type"]) == (b"hello", "text/javascript")
        finally:
            server.terminate()
        assert server.stdout.read() == ""


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with pytest.raises(BuildError, match=f"port {port}"):
            serve_site(tmp_path, port, pytest.fail)


def test_the_single_file_is_small_and_lacks_nothing(files):
    page = files[single_file.NAME].decode()
    assert len(files[single_file.NAME]) <= 14e6
    assert not re.findall(r'<(?:link|script)[^>]* (?:href|src)="(?!data:).*|url\(fonts.*', page)
    wanted = {name for name in files if name.startswith(("runtime/", "licences/", "assets/painter/"))}
    assert wanted <= set(re.findall(r'data-file="bundle://site/(.*?)"', page))


def test_the_single_file_replaces_only_its_like(files, tmp_path):
    (ours := tmp_path / "a.html").write_bytes(files[single_file.NAME])
    (theirs := tmp_path / "b.html").write_bytes(b"mine")
    write_single_file(ours, b"new")
    with pytest.raises(BuildError, match=r"did not write .*b\.html"):
        write_single_file(theirs, b"new")
    assert contents(tmp_path) == {"a.html": b"new", "b.html": b"mine"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (None, "no .toml file"),
        ('format = 1\nunits = "nbody"\nstepp = 1', r"week1\.toml.*did you mean 'step'"),
        (built_in("figure-eight") + "[[dust]]\ncount = 200001\ninner = 3.0\nouter = 4.0", r"week1\.toml.*the page"),
    ],
    ids=["empty", "misspelt", "too large"],
)
def test_a_bad_setup_stops_the_build(tmp_path, text, reason):
    if text:
        (tmp_path / "week1.toml").write_text(text, encoding="utf-8")
    with pytest.raises(BadInput, match=reason):
        build_site(tmp_path / "site", setups=tmp_path)
    assert not (tmp_path / "site").exists()
