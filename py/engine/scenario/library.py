"""The scenarios that come with Perihel."""

import os
import tomllib
from pathlib import Path

from ... import web  # type: ignore[attr-defined]
from ..errors import BadInput, unknown
from .files import LARGEST_FILE_BYTES, decoded

FOLDER = Path(web.__path__[0]) / "scenarios"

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
