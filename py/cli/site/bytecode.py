"""Swaps the sources in zip files for bytecode. Pyodide runs this file, since bytecode must suit the page's Python."""

import py_compile
import tempfile
import zipfile
from pathlib import Path


def precompile(source: str, target: str) -> None:
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            if name.endswith(".py"):
                new.writestr(zipfile.ZipInfo(name + "c"), _compile(name, old.read(name)))
            else:
                new.writestr(zipfile.ZipInfo(name), old.read(name))


def _compile(name: str, text: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "module.py"), Path(folder, "module.pyc")
        source.write_bytes(text)
        # Level 2 drops the docstrings, which only weigh on the download. Pyodide reads its own as it starts.
        level = 0 if name.startswith(("pyodide/", "_pyodide/")) else 2
        undated = py_compile.PycInvalidationMode.UNCHECKED_HASH
        py_compile.compile(str(source), str(target), name, doraise=True, optimize=level, invalidation_mode=undated)
        return target.read_bytes()
