"""The part of the site that others wrote: Pyodide, numpy, PyScript, CodeMirror and the font. Made once, then cached."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path

from . import codemirror, tools
from .archives import Files, compress, make_zip, read_folder, read_zip
from .cache import kept_files

PINS = ("package.json", "package-lock.json")
RECIPE = ("archives.py", "bytecode.py", "codemirror.py", "runtime.py", "tools.py")
FOR_NODE = "node_modules/pyodide/"  # kept to make bytecode with, and not shipped
FONTS = ("inter-latin-wght-normal.woff2", "inter-greek-wght-normal.woff2")
UNUSED_NUMPY = re.compile(
    r"/tests/|_tests\.cpython|/conftest\.py|\.(pyi|pxd|h|c|a|pc)$|\.dist-info/"
    r"|^numpy/(_pyinstaller|f2py|fft|polynomial|random|testing)/"
)


def runtime_files(web: Path, report: Callable[[str], None]) -> Files:
    recipe = [*(web / name for name in PINS), *(Path(__file__).with_name(name) for name in RECIPE)]
    return kept_files("runtime", b"".join(map(Path.read_bytes, recipe)), lambda scratch: _make(web, scratch, report))


def _make(web: Path, scratch: Path, report: Callable[[str], None]) -> Files:
    report("Downloading Pyodide, PyScript and numpy (first build only)")
    for name in PINS:
        shutil.copyfile(web / name, scratch / name)
    packages = tools.install_packages(scratch)
    wheel = read_zip(tools.download_numpy(scratch))

    report("Compiling the standard library and numpy to bytecode (first build only)")
    stdlib, numpy = scratch / "stdlib.zip", scratch / "numpy.zip"
    shutil.copyfile(packages / "pyodide/python_stdlib.zip", stdlib)
    numpy.write_bytes(make_zip({name: data for name, data in wheel.items() if not UNUSED_NUMPY.search(name)}))
    tools.precompile(scratch, stdlib, numpy)

    inter = packages / "@fontsource-variable/inter"
    bundled = {path.relative_to(packages).as_posix(): path.read_bytes() for path in sorted(packages.rglob("LICENSE*"))}
    return {
        **read_folder(packages / "pyodide", FOR_NODE.rstrip("/")),
        **_pyodide(packages / "pyodide"),
        **_pyscript(packages / "@pyscript/core/dist"),
        **codemirror.bundle(scratch),
        "runtime/stdlib.bin": compress(stdlib.read_bytes()),
        "runtime/numpy.bin": compress(numpy.read_bytes()),
        **{f"assets/fonts/{name}": (inter / "files" / name).read_bytes() for name in FONTS},
        "licences/inter.txt": (inter / "LICENSE").read_bytes(),
        "licences/javascript.txt": _join({name: text for name, text in bundled.items() if "fontsource" not in name}),
        "licences/numpy.txt": _join({name: text for name, text in wheel.items() if ".dist-info/licenses/" in name}),
    }


def _pyodide(folder: Path) -> Files:
    # Within a module, an import hides the global of the same name. The rest of the page keeps the real one.
    stand_ins = b'import { fetch } from "../assets/start/stand-ins.js";\n'
    return {
        "runtime/pyodide.js": stand_ins + _script(folder / "pyodide.mjs"),
        "runtime/pyodide-core.js": _script(folder / "pyodide.asm.mjs"),
        "runtime/pyodide.bin": compress((folder / "pyodide.asm.wasm").read_bytes()),
    }


def _pyscript(folder: Path) -> Files:
    """PyScript without its plugins. It imports the one for errors even to switch it off."""
    stand_ins = b'import { BroadcastChannel, console, indexedDB } from "../assets/start/stand-ins.js";\n'
    [core], [error] = folder.glob("core-*.js"), folder.glob("error-*.js")
    names = {"core.js": "pyscript.js", core.name: "pyscript-core.js", error.name: "pyscript-error.js"}
    files = {}
    for old, new in names.items():
        code = _script(folder / old)
        for path in (core, error):
            code = code.replace(f'"./{path.name}"'.encode(), f'"./{names[path.name]}"'.encode())
        files[f"runtime/{new}"] = stand_ins + code if old == core.name else code
    return files


def _script(path: Path) -> bytes:
    return re.sub(rb"(?m)^//# sourceMappingURL=.*\n?", b"", path.read_bytes())  # the maps are not shipped


def _join(texts: Files) -> bytes:
    return b"\n\n".join(f"======== {name}\n\n".encode() + text for name, text in texts.items())
