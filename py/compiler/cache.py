"""Keeps compiled code between runs, under a name that changes with anything that could change the code."""

import contextlib
import functools
import hashlib
import inspect
import os
from collections.abc import Callable, Iterable
from pathlib import Path

import llvmlite
import platformdirs

from ..engine.kernel.variant import Variant

DIGEST_BYTES = 32
SOURCES = Path(__file__).parent, Path(inspect.getfile(Variant)).parent.parent  # the compiler and the engine
NO_KERNELS = "analysis", "importing", "scenario"  # no kernel imports these parts of the engine: see pyproject.toml


def cached(variants: Iterable[Variant], target: str, build: Callable[[], bytes]) -> bytes:
    variants = list(variants)
    if not all(Path(inspect.getfile(variant.kernel)) in _sources(SOURCES) for variant in variants):
        return build()  # a change to a kernel from elsewhere would go unnoticed
    return _kept([_source_digest(SOURCES), target, *(variant.name for variant in variants)], build)


def cached_by_text(text: str, target: str, build: Callable[[], bytes]) -> bytes:
    """For code that is made from this text by the compiler alone."""
    return _kept([_source_digest(SOURCES[:1]), target, text], build)


def _kept(names: list[str], build: Callable[[], bytes]) -> bytes:
    key = "\n".join([llvmlite.__version__, *names])
    path = platformdirs.user_cache_path("perihel") / "kernels" / hashlib.sha256(key.encode()).hexdigest()
    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[DIGEST_BYTES:]).digest() == stored[:DIGEST_BYTES]:  # damaged code must never run
            return stored[DIGEST_BYTES:]
    code = build()
    with contextlib.suppress(OSError):  # a read-only home costs time, nothing more
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(hashlib.sha256(code).digest() + code)
        draft.replace(path)
    return code


@functools.cache
def _sources(folders: tuple[Path, ...]) -> list[Path]:
    return [
        path
        for folder in folders
        for path in sorted(folder.rglob("*.py"))
        if path.parts[len(folder.parts)] not in NO_KERNELS
    ]


@functools.cache
def _source_digest(folders: tuple[Path, ...]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in _sources(folders))).hexdigest()
