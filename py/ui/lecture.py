"""The setups that a lecturer has built into this copy, in order."""

import dataclasses
import json

from ..engine import Simulation
from ..engine.scenario.library import FOLDER
from ..engine.scenario.reader import read_scenario

_SETUPS = json.loads((FOLDER.parent / "setups.json").read_bytes())
TITLES: list[str] = [title for title, _ in _SETUPS]


def start_setup(place: int, backend: str | None) -> Simulation:
    title, text = _SETUPS[place]
    return Simulation(dataclasses.replace(read_scenario(text, title), title=title), backend)
