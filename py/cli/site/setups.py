"""A lecturer's own setups, checked now so that none fails in the lecture."""

import re
from pathlib import Path

from ...engine import BadInput, Simulation
from ...engine.scenario.library import source_text
from ...engine.scenario.model import PAGE_LIMITS
from ...engine.scenario.reader import read_scenario


def read_setups(folder: Path) -> list[tuple[str, str]]:
    """The title and text of each TOML file, in the order of their names."""
    try:
        paths = [path for path in folder.iterdir() if path.suffix.lower() == ".toml" and not path.name.startswith(".")]
    except OSError as error:
        raise BadInput(f"{folder}: cannot be read as a folder of setups: {error.strerror}") from None
    if not paths:
        raise BadInput(f"{folder}: there is no .toml file in this folder")
    return [_checked(path) for path in sorted(paths, key=_counting_order)]


def _counting_order(path: Path) -> tuple[str, str]:
    """2 comes before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.stem.casefold()), path.name


def _checked(path: Path) -> tuple[str, str]:
    text = source_text(path)
    scenario = read_scenario(text, str(path))
    bodies, grains = PAGE_LIMITS
    if len(scenario.bodies) > bodies or sum(len(cloud.shine) for cloud in scenario.clouds) > grains:
        raise BadInput(f"{path}: the page takes at most {bodies:,} bodies and {grains:,} grains of dust")
    try:
        Simulation(scenario, "numpy")
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    return scenario.title or path.stem, text
