"""Tells the formats apart by their content, and reads any of them."""

import re

from ..errors import BadInput
from ..scenario.links import is_link
from ..scenario.model import Scenario
from ..scenario.reader import build_scenario, read_scenario
from ..table import Table
from ..units import UNITS
from .horizons import read_ephemerides
from .horizons_world import world_content
from .tables import BodyTable, has_header


class NeedsUnits(BadInput):
    """A table does not say what its numbers mean. Ask, and read it again with `units`."""


def kind_of(text: str) -> str:
    """One of "setup" (a TOML file or a link), "horizons" and "table"."""
    if is_link(text) or re.search(r"(?im)^\ufeff?[ \t]*(format[ \t]*=|\[\[)", text):
        return "setup"
    if re.search(r"\$\$SOE|Target body name|JPL/HORIZONS", text):
        return "horizons"
    return "table" if has_header(text) or re.match(r"\s*[^=#\[\s][^=\n]*[,;\t][^=\n]*(\n|$)", text) else "setup"


def read_any(text: str, place: str = "", units: str | None = None) -> Scenario:
    """`place` names the file in messages. `units` say what a table's plain numbers mean."""
    asked = Table({"units": units}, place, ["units"])
    chosen, kind = UNITS.get(asked.choice("units", UNITS, "")), kind_of(text)
    if kind == "horizons":
        if chosen and not chosen.has_scale:
            asked.refuse('Horizons data need units with a real scale: "astro" or "compact"')
        return build_scenario(world_content(read_ephemerides(text, place), chosen or UNITS["astro"], place), place)
    if kind == "table":
        table = BodyTable(text, place)
        world = chosen or table.own_units
        if world is None:
            choices = "; ".join(f"{each.name} ({each.description})" for each in UNITS.values())
            raise NeedsUnits(f"{place or 'The table'} does not say what its units are. Choose from: {choices}")
        content = {"format": 1, "units": world.name, "time": table.time, "body": table.bodies(world)}
        return build_scenario(content, place)
    scenario = read_scenario(text, place)
    if chosen and chosen.name != scenario.units.name:
        asked.refuse(f'this setup has units = "{scenario.units.name}", so it cannot be read as "{chosen.name}"')
    return scenario
