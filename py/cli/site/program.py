"""Bytecode for Perihel's own Python, which the page would otherwise compile at every start."""

import posixpath
from collections.abc import Callable
from pathlib import Path

from . import tools
from .archives import Files, make_zip, read_zip
from .cache import kept_files

TAG = "cpython-314"  # of Pyodide's Python
SHOWN = "perihel/engine/integrators/"  # the page shows the source of a step, so these keep theirs


def with_bytecode(sources: Files, pyodide: Files, report: Callable[[str], None]) -> Files:
    """`pyodide` is npm's package."""

    def make(scratch: Path) -> Files:
        report("Compiling Perihel to bytecode")
        for name, data in pyodide.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(data)
        (archive := scratch / "program.zip").write_bytes(make_zip(sources))
        tools.precompile(scratch, archive)
        return read_zip(archive)

    recipe = make_zip(sources | pyodide) + Path(__file__).with_name("bytecode.py").read_bytes()
    shown = {name: text for name, text in sources.items() if name.startswith(SHOWN)}
    compiled = kept_files("program", recipe, make)
    return shown | {_beside_source(name) if name.startswith(SHOWN) else name: code for name, code in compiled.items()}


def _beside_source(name: str) -> str:
    folder, file = posixpath.split(name)
    return f"{folder}/__pycache__/{file.removesuffix('.pyc')}.{TAG}.pyc"
