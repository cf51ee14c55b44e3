"""Writes the site into a folder that may hold other people's files too."""

import hashlib
import json
from pathlib import Path

from ...engine.scenario.files import replacing
from .archives import Files
from .errors import BuildError

RECORD = ".perihel-files.json"  # what the last build wrote here, with digests
SINGLE_FILE_MARK = b'data-file="bundle://site/runtime/perihel.bin"'


def write_site(folder: Path, files: Files) -> None:
    try:
        written = _read_record(folder)
        _refuse_foreign(folder, files, written)
        folder.mkdir(parents=True, exist_ok=True)
        for name in written.keys() - files.keys():
            if _is_unchanged(folder, name, written):
                (folder / name).unlink()
        # The record goes first, so that a build that is cut short can be repeated.
        record = {name: _digest(data) for name, data in files.items()}
        (folder / RECORD).write_text(json.dumps(record, indent=1), encoding="utf-8")
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
    except OSError as error:
        raise BuildError(f"Cannot write the site to {folder}: {error.strerror}.") from error


def write_single_file(path: Path, page: bytes) -> None:
    try:
        if path.exists() and SINGLE_FILE_MARK not in path.read_bytes():
            raise BuildError(f"Perihel did not write {path}, and will not replace it. Choose another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BuildError(f"Cannot write {path}: {error.strerror}.") from error
    with replacing(path) as draft:
        draft.write_bytes(page)


def _read_record(folder: Path) -> dict[str, str]:
    try:
        record = dict(json.loads((folder / RECORD).read_bytes()))
    except FileNotFoundError, TypeError, ValueError:
        return {}
    return {name: digest for name, digest in record.items() if _is_inside(folder, name)}


def _refuse_foreign(folder: Path, files: Files, written: dict[str, str]) -> None:
    for name in files:
        # A home page is the one file that people put in place of ours, so its name alone proves nothing.
        ours = _is_unchanged(folder, name, written) if name == "index.html" else name in written
        if not ours and (folder / name).exists():
            raise BuildError(f"Perihel did not write {folder / name}, and will not replace it. Choose another folder.")


def _is_inside(folder: Path, name: str) -> bool:
    return (folder / name).resolve().is_relative_to(folder.resolve())


def _is_unchanged(folder: Path, name: str, written: dict[str, str]) -> bool:
    return (folder / name).is_file() and _digest((folder / name).read_bytes()) == written.get(name)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
