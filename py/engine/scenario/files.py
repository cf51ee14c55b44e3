"""Users' files: text within a limit of size, written whole or not at all."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from ..errors import BadInput

LARGEST_FILE_BYTES = 50_000_000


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
