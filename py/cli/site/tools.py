"""Runs npm, pip and Node."""

import shutil
import subprocess
import sys
from pathlib import Path

from .errors import BuildError

NUMPY = "numpy==2.6.0"
WHEEL_TAGS = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]

PRECOMPILE = """
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [script, ...archives] = process.argv.slice(2);
// Column numbers serve only to underline source lines, which are not shipped.
const python = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
python.runPython(readFileSync(script, "utf8"));
for (const archive of archives) {
  python.FS.writeFile("old.zip", readFileSync(archive));
  python.globals.get("precompile")("old.zip", "new.zip");
  writeFileSync(archive, python.FS.readFile("new.zip"));
}
"""


def install_packages(folder: Path) -> Path:
    """Install what the folder's package-lock.json pins, and return where it went."""
    command = [_find("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--omit=dev", "--loglevel=error"]
    _run(command, folder, "npm could not download Pyodide and PyScript")
    return folder / "node_modules"


def download_numpy(folder: Path) -> Path:
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-deps"]
    _run([*command, "--only-binary", ":all:", *WHEEL_TAGS, NUMPY], folder, "pip could not download numpy for the page")
    return next(folder.glob("numpy-*.whl"))


def precompile(folder: Path, *archives: Path) -> None:
    """Rewrite zip files with bytecode for sources. The folder is one that `install_packages` has filled."""
    runner = folder / "precompile.mjs"
    runner.write_text(PRECOMPILE, encoding="utf-8")
    arguments = [runner, Path(__file__).with_name("bytecode.py"), *archives]
    _run([_find("node"), *map(str, arguments)], folder, "Node could not run Pyodide, which needs Node 26 or later")


def bundle(folder: Path, source: str, target: str) -> None:
    """Make one small module of a module and all that it imports."""
    esbuild = [_find("node"), "node_modules/esbuild-wasm/bin/esbuild", "--bundle", "--minify", "--format=esm"]
    _run([*esbuild, source, f"--outfile={target}"], folder, f"esbuild could not make {target}")


def _find(program: str) -> str:
    path = shutil.which(program)
    if path is None:
        raise BuildError(f"Building the site needs {program}, which is not on PATH. Install Node.js 26 or later.")
    return path


def _run(command: list[str], folder: Path, failure: str) -> None:
    result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if result.returncode:
        lines = (result.stderr or result.stdout).strip().splitlines()
        raise BuildError("\n  ".join([f"{failure}:", *(line[:200] for line in lines[-12:])]))
