"""Keeps files that take Node or a network to make."""

import contextlib
import hashlib
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import platformdirs

from .archives import Files, make_zip, read_zip
from .errors import BuildError


def kept_files(shelf: str, recipe: bytes, make: Callable[[Path], Files]) -> Files:
    """`make` gets a scratch folder, and is called only if `recipe` is new."""
    cache = platformdirs.user_cache_path("perihel") / shelf / f"{hashlib.sha256(recipe).hexdigest()[:16]}.zip"
    with contextlib.suppress(OSError, zipfile.BadZipFile):  # absent or damaged: make it again
        return read_zip(cache)
    try:
        cache.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache.parent) as scratch:
            files = make(Path(scratch))
            draft = Path(scratch, cache.name)
            draft.write_bytes(make_zip(files))
            draft.replace(cache)  # all or nothing
    except OSError as error:
        raise BuildError(f"Cannot fill the cache in {cache.parent}: {error.strerror}.") from error
    return files
