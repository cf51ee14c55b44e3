"""Gathers every file of the site."""

import importlib.util
import json
from collections.abc import Callable
from pathlib import Path

from ...compiler.cache import cached
from ...engine import backends
from . import release, single_file
from .archives import Files, compress, make_zip, read_folder
from .manual import manual_files
from .output import write_single_file, write_site
from .program import with_bytecode
from .runtime import FOR_NODE, runtime_files
from .setups import read_setups
lazy from ...compiler.wasm import compile_wasm

COURSE = "examples/course.html"


def build_site(folder: Path, report: Callable[[str], None] = print, setups: Path | None = None) -> None:
    write_site(folder, site_files(report, setups))


def build_single_file(path: Path, report: Callable[[str], None] = print, setups: Path | None = None) -> None:
    write_single_file(path, single_file.single_file(_contents(report, setups)))


def site_files(report: Callable[[str], None], setups: Path | None = None) -> Files:
    contents = _contents(report, setups)
    course = (_package("web") / COURSE).read_bytes()
    hosted = {name: data for name, data in contents.items() if name != single_file.UNPACKER}
    return {single_file.NAME: single_file.single_file(contents), "course.html": course, **release.stamped(hosted)}


def _contents(report: Callable[[str], None], setups: Path | None) -> Files:
    web = _package("web")
    lecture = {"perihel/web/setups.json": json.dumps(read_setups(setups) if setups else []).encode()}
    runtime = runtime_files(web, report)
    pyodide = {name: runtime.pop(name) for name in list(runtime) if name.startswith(FOR_NODE)}
    program = with_bytecode(_python(), pyodide, report) | read_folder(web / "scenarios", "perihel/web/scenarios")
    files = {
        "index.html": (web / "index.html").read_text(encoding="utf-8").encode(),
        **read_folder(web / "assets", "assets"),
        **read_folder(Path(__file__).with_name("licences"), "licences"),
        "licences/perihel.txt": (web / "LICENSE").read_bytes(),
        "licences/data.txt": (web / "scenarios/data/README.md").read_bytes(),
        **manual_files(web),
        **runtime,
        "runtime/perihel.bin": compress(make_zip(program | lecture)),
        "runtime/kernels.wasm": _kernels(report),
    }
    return release.with_sizes(files)


def _package(name: str) -> Path:
    """Where a package lies, in a checkout or an installation, without running it."""
    spec = importlib.util.find_spec(f"perihel.{name}")
    assert spec and spec.submodule_search_locations
    return Path(next(iter(spec.submodule_search_locations)))


def _python() -> Files:
    return {
        **read_folder(_package("engine"), "perihel/engine", "*.py"),
        **read_folder(_package("ui"), "perihel/ui", "*.py"),
    }


def _kernels(report: Callable[[str], None]) -> bytes:
    variants = backends.page_variants()

    def build() -> bytes:
        report(f"Compiling {len(variants)} kernels to WebAssembly")
        return compile_wasm(variants)

    return cached(variants, "wasm", build)
