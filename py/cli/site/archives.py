"""Files in memory, by their path with forward slashes, and the archives that they travel in."""

import gzip
import io
import zipfile
from pathlib import Path

Files = dict[str, bytes]


def read_folder(folder: Path, prefix: str, pattern: str = "*") -> Files:
    paths = [path for path in sorted(folder.rglob(pattern)) if path.is_file() and not path.name.startswith(".")]
    return {f"{prefix}/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in paths}


def read_zip(path: Path) -> Files:
    with zipfile.ZipFile(path) as archive:
        return {member.filename: archive.read(member) for member in archive.infolist() if not member.is_dir()}


def make_zip(files: Files) -> bytes:
    """Uncompressed and undated: one `compress` over the whole is smaller, and equal files give equal bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


def compress(data: bytes) -> bytes:
    """The contents of a .bin file, which the page's loader unpacks. Few hosts would compress these types for us."""
    return gzip.compress(data, mtime=0)
