"""Work as the browser's storage holds it: the setup, its view, and the time that it had reached."""

import contextlib
import dataclasses
import json
import time
import uuid
from typing import Any, NamedTuple, Protocol

from ..engine import BadInput, Simulation
from ..engine.scenario.clouds import read_clouds
from ..engine.scenario.editing import NO_FILE, roster_of
from ..engine.scenario.model import Cloud, Scenario, View
from ..engine.scenario.reader import build_scenario
from ..engine.scenario.writer import Content, content_of

PREFIX = "perihel work "
MOST_EXACT_GRAINS = 10_000  # 750 kB of the 5 MB that a browser allows


class Store(Protocol):
    def get(self, key: str) -> str | None: ...
    def put(self, key: str, text: str) -> bool: ...
    def remove(self, key: str) -> None: ...
    def names(self) -> list[str]: ...


def at_this_moment(simulation: Simulation, view: View) -> Scenario:
    """The setup, with a view that leads on to the present time."""
    setup = simulation.setup(view)
    until = None if setup.time == simulation.time else simulation.time
    return dataclasses.replace(setup, view=dataclasses.replace(setup.view, until=until))


def packed(setup: Scenario, most_grains: int) -> tuple[Content, bool]:
    """Dust is written as its recipe, unless there is little. Also says whether every cloud is there."""
    if sum(len(cloud.shine) for cloud in setup.clouds) <= most_grains:
        return content_of(setup, grains=True), True
    content, unique = content_of(setup, grains=False), tuple(cloud for cloud in setup.clouds if not cloud.recipe)
    fits = sum(len(cloud.shine) for cloud in unique) <= MOST_EXACT_GRAINS
    if unique and fits:
        grains = content_of(dataclasses.replace(setup, bodies=(), clouds=unique), grains=True)["dust"]
        content["dust"] = content.get("dust", []) + grains
    return content, fits


def unpacked(content: Content) -> Scenario:
    scenario = build_scenario({key: value for key, value in content.items() if key != "dust"}, "The stored work")
    clouds: list[Cloud] = []
    for cloud in content.get("dust", []):
        with contextlib.suppress(BadInput):  # a recipe that an edit has spoilt must not cost the bodies
            clouds += read_clouds([cloud], NO_FILE, roster_of(scenario))
    return dataclasses.replace(scenario, clouds=tuple(clouds))


def read_record(store: Store, key: str) -> dict[str, Any]:
    """Empty if it is missing, or not of our making."""
    try:
        record = json.loads(store.get(key) or "{}")
    except ValueError:
        return {}
    return record if isinstance(record, dict) and isinstance(record.get("setup"), dict) else {}


class Entry(NamedTuple):
    when: float  # seconds since 1970
    key: str
    title: str
    bodies: int


class Shelf:
    """The edited work of all tabs. An entry is never rewritten, so two tabs cannot overwrite each other."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def add(self, record: dict[str, Any], replacing: str | None) -> str | None:
        """The new key, or None if there is no room. The older version goes only once the newer one is safe."""
        key = PREFIX + uuid.uuid4().hex
        if not self.store.put(key, json.dumps(record | {"when": time.time()})):
            return None
        if replacing:
            self.store.remove(replacing)
        return key

    def entries(self) -> list[Entry]:
        """The latest first."""
        records = {key: read_record(self.store, key) for key in self.store.names() if key.startswith(PREFIX)}
        found = [
            Entry(record.get("when", 0), key, record["setup"].get("title", ""), len(record["setup"].get("body", [])))
            for key, record in records.items()
            if record
        ]
        return sorted(found, reverse=True)
