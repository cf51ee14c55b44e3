"""Gathers every file of the site."""

import importlib.util
import json
from collections.abc import Callable
from pathlib import Path

from ...engine import backends
from .archives import Files, compress, make_zip, read_folder
from .output import write_site
from .runtime import runtime_files


def build_site(folder: Path, report: Callable[[str], None] = print) -> None:
    write_site(folder, site_files(report))


def site_files(report: Callable[[str], None]) -> Files:
    web = _package("web")
    files = {
        "index.html": (web / "index.html").read_bytes(),
        **read_folder(web / "assets", "assets"),
        **read_folder(Path(__file__).with_name("licences"), "licences"),
        "licences/perihel.txt": (web / "LICENSE").read_bytes(),
        **runtime_files(web, report),
        "runtime/perihel.bin": compress(make_zip(_python(web))),
        "runtime/kernels.wasm": _kernels(report),
    }
    sizes = {name: len(data) for name, data in files.items() if name.startswith("runtime/")}
    return files | {"runtime/sizes.json": json.dumps(sizes, indent=1).encode()}  # for the progress bar


def _package(name: str) -> Path:
    """Where a package lies, in a checkout or an installation, without running it."""
    spec = importlib.util.find_spec(f"perihel.{name}")
    assert spec and spec.submodule_search_locations
    return Path(next(iter(spec.submodule_search_locations)))


def _python(web: Path) -> Files:
    return {
        **read_folder(_package("engine"), "perihel/engine", "*.py"),
        **read_folder(_package("ui"), "perihel/ui", "*.py"),
        **read_folder(web / "scenarios", "perihel/web/scenarios"),
    }


def _kernels(report: Callable[[str], None]) -> bytes:
    from ...compiler.cache import cached

    variants = backends.page_variants()

    def build() -> bytes:
        from ...compiler.wasm import compile_wasm  # LLVM is slow to load, and most commands never need it

        report(f"Compiling {len(variants)} kernels to WebAssembly")
        return compile_wasm(variants)

    return cached(variants, "wasm", build)
