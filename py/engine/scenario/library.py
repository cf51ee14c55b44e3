"""The scenarios that come with Perihel, and the files that users bring."""

import contextlib
import os
import tomllib
from collections.abc import Iterator
from pathlib import Path

from ... import web  # type: ignore[attr-defined]
from ..errors import BadInput, unknown

FOLDER = Path(web.__path__[0]) / "scenarios"
LARGEST_FILE_BYTES = 50_000_000

SHELVES = {
    "Skies": (
        *("solar-system", "solar-system-detailed", "black-holes", "sagittarius-a", "star-cluster", "three-suns"),
        *("figure-eight", "pythagorean", "lagrange-triangle", "empty", "empty-compact", "empty-nbody"),
    ),
    "Lessons": ("kepler-lab", "eccentric-pair", "oscillator", "adaptive-steps", "force-law", "planets-in-a-binary"),
    "Periodic orbits": (
        *("butterfly-i", "butterfly-iii", "butterfly-iv", "moth-i", "moth-ii", "moth-iii", "bumblebee", "goggles"),
        *("dragonfly", "yin-yang-ib", "yin-yang-iia"),
    ),
    "More skies": ("galaxies", "kepler-16", "tadpole", "trappist-1", "horseshoe", "l1-passage"),
}
SCENARIOS = tuple(name for shelf in SHELVES.values() for name in shelf)


def built_in(name: str) -> str:
    """The text of a built-in scenario."""
    if name.casefold() not in SCENARIOS:
        raise BadInput(unknown("scenario", name, SCENARIOS))
    return (FOLDER / f"{name.casefold()}.toml").read_text(encoding="utf-8")


def heading(name: str) -> tuple[str, str]:
    """The title and summary of a built-in scenario."""
    content = tomllib.loads(built_in(name).split("\n[")[0])
    return content["title"], content["summary"]


def source_text(source: str | os.PathLike[str]) -> str:
    """The text of a built-in scenario or of a file."""
    path = Path(source)
    try:
        if isinstance(source, str) and not path.suffix and path.name == source and not path.is_file():
            return built_in(source)
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{source}: cannot be read: {error.strerror}") from None
    return decoded(content, str(source))


def decoded(content: bytes, place: str) -> str:
    if len(content) > LARGEST_FILE_BYTES:
        raise BadInput(f"{place}: the file is over the limit of {LARGEST_FILE_BYTES // 10**6} MB")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{place}, line {line}: this is not UTF-8 text; save the file as UTF-8") from None


def write_whole(path: str | os.PathLike[str], text: str) -> None:
    """Write a setup. The file is either all new or untouched."""
    content = encoded(text)
    with replacing(path) as draft:
        draft.write_bytes(content)


def encoded(text: str) -> bytes:
    content = text.encode()
    if len(content) > LARGEST_FILE_BYTES:
        limit = LARGEST_FILE_BYTES // 10**6
        raise BadInput(f"the file would be over the limit of {limit} MB, and could not be opened again; use less dust")
    return content


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` only if all goes well."""
    with _draft_of(path) as draft:
        yield draft
        draft.replace(Path(path).resolve())


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse now what `replacing` would refuse after long work."""
    with _draft_of(path) as draft:
        draft.touch()


@contextlib.contextmanager
def _draft_of(path: str | os.PathLike[str]) -> Iterator[Path]:
    target = Path(path).resolve()
    draft = target.parent / f".{os.getpid()}.{target.name}"
    try:
        if target.exists() and not target.is_file():
            raise BadInput(f"{path}: cannot be written: it is a {'directory' if target.is_dir() else 'device or pipe'}")
        yield draft
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
