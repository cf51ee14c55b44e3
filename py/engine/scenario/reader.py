"""Turns the text of a TOML file, or a link, into a scenario, or says what is wrong with it."""

import dataclasses
import json
import re
import tomllib
import unicodedata
import zlib
from typing import Any

from ..errors import BadInput
from ..events import Event
from ..integrators import INTEGRATORS
from ..settings import KEYS, SMALLEST, read_settings
from ..table import Table
from ..units import UNITS, Units
from .bodies import Roster
from .catalogue import CATALOGUES
from .clouds import read_clouds
from .links import is_link, read_link
from .looks import VIEW_KEYS, read_view
from .model import MOST_BODIES, Scenario

FORMAT = 1
FILE_KEYS = [
    *("format", "units", "light_speed", "title", "summary", "text", "epoch", "recentre"),
    *("catalogue", "body", "tuning", "view", *KEYS),
    *("time", "waiting", "dust_off", "homework", "event", "run"),
]
EVENT_KEYS = ["time", "kind", "text", "names", "masses", "relative_speed", "energy_change"]
RUN_KEYS = [
    *("until", "checksum", "time", "time_carry", "steps", "force_evaluations", "halt", "next_step", "longest_step"),
    *("step_density", "calm_time", "resolution", "unresolved", "radiation_power", "radiated_work"),
    *("position", "velocity", "acceleration", "position_carry", "velocity_carry", "reference_energy", "energy_scale"),
    *("position_at_dust_step", "dust_lag", "dust_time_scale", "dust_position", "dust_velocity", "dust_acceleration"),
]
OWN_KEYS = sorted({name for integrator in INTEGRATORS.values() for name in integrator.own_slots})
ONLY_FOR_SHOW = ("title", "summary", "text", "view", "homework")


def read_scenario(text: str, place: str = "") -> Scenario:
    """`place` names the file in messages."""
    if is_link(text):
        return build_scenario(read_link(text), "The link")
    _check_count(len(re.findall(r"(?im)^[ \t]*\[\[[ \t]*body[ \t]*\]\]", text)), place)  # parsing would be slow
    return build_scenario(_parsed(text, place), place)


def build_scenario(content: dict[str, Any], place: str = "") -> Scenario:
    """From the keys and values of a file."""
    version = Table({key: value for key, value in content.items() if key.casefold() == "format"}, place, ["format"])
    if version.whole("format", FORMAT, least=1) > FORMAT:
        version.refuse(
            f"this is format {version.whole('format')}, from a newer Perihel; this one reads format {FORMAT}"
        )
    file = Table(content, place, FILE_KEYS)
    if "format" not in file:
        file.refuse(f"'format' is missing: start the file with the line  format = {FORMAT}")
    settings = read_settings(file)
    roster = _read_bodies(file, Roster(_read_units(file), settings.softening, file.number("time", 0.0)))
    view = file.table("view", VIEW_KEYS)
    scenario = Scenario(
        roster.units,
        roster.dim or 3,
        tuple(roster.bodies.values()),
        read_clouds(file.items("dust", "written as [[dust]]"), file, roster),
        settings,
        read_view(view, lambda key: roster.named(view, key, view.text(key)).name if key in view else None),
        title=file.text("title", ""),
        summary=file.text("summary", ""),
        text=" ".join(file.text("text", "").split()),
        epoch=file.number("epoch", None, least=-1e9, most=1e9),
        time=roster.time,
        events=tuple(_read_event(Table(each, file.inside("event"), EVENT_KEYS)) for each in file.items("event")),
        waiting=tuple(file.one_of("waiting", law, ("relativity", "radiation")) for law in file.words("waiting")),
        homework=file.mapping("homework"),
        run=_read_run(file),
    )
    if scenario.epoch is not None and not scenario.units.has_scale:
        file.refuse('an \'epoch\' needs units with a real time: "astro" or "compact"')
    if not file.flag("recentre"):
        return scenario
    if any(body.pinned for body in scenario.bodies):
        file.refuse("'recentre' would move a pinned body")
    return scenario.recentred()


def checksum(content: dict[str, Any]) -> int:
    """Of all that a saved run depends on."""
    physical = {key: value for key, value in content.items() if key not in ONLY_FOR_SHOW}
    physical["run"] = {key: value for key, value in content["run"].items() if key != "checksum"}
    return zlib.crc32(json.dumps(physical, sort_keys=True, default=str).encode())


def _read_run(file: Table) -> Table | None:
    """Once someone has changed the file, its run no longer applies, and the listed bodies start afresh."""
    if "run" not in file:
        return None
    run = file.table("run", RUN_KEYS + OWN_KEYS)
    return run if run.whole("checksum") == checksum(file.content) else None


def _read_event(table: Table) -> Event:
    kind, details = table.text("kind"), {}
    if kind == "merger":
        names = table.words("names") or table.refuse("'names' is missing")
        details = {
            "names": names,
            "masses": list(table.vector("masses", [len(names)])),
            "relative_speed": table.number("relative_speed"),
            "energy_change": table.number("energy_change", None),
        }
    return Event(table.number("time"), kind, " ".join(table.text("text").split()), details)


def _parsed(text: str, place: str) -> dict[str, Any]:
    prefix = f"{place}: " if place else ""
    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        lines = text.rstrip().split("\n")
        found = re.search(r"at line (\d+)", str(error))
        number = min(int(found[1]), len(lines)) if found else len(lines)
        line, cause = lines[number - 1].strip()[:80], re.sub(r" \(at (line|end).*", "", str(error))
        shown = "".join(character if character.isprintable() else " " for character in line)
        raise BadInput(f"{prefix}line {number} is not valid TOML: {cause}{_advice(line)}: {shown}") from None
    except RecursionError, ValueError:  # Python's own limits
        raise BadInput(f"{prefix}not valid TOML: a list is nested too deeply, or a number is too long") from None


def _advice(line: str) -> str:
    """For what word processors and other conventions put into a file."""
    if "\r" in line:
        return "; save the file with Unix or Windows line ends"
    if odd := re.search(r"[^\x00-\x7f]", re.sub(r'"[^"]*"|#.*', "", line)):
        return f"; retype the {unicodedata.name(odd[0], 'odd character').lower()} as a plain character"
    return "; write decimals with a point" if re.search(r"=\s*[-+]?\d+,\d", line) else ""


def _check_count(bodies: int, place: str) -> None:
    if bodies > MOST_BODIES:
        Table({}, place, []).refuse(f"{bodies:,} bodies are over the limit of {MOST_BODIES:,}")


def _read_units(file: Table) -> Units:
    if "units" not in file:
        file.refuse(f"'units' is missing: choose from {', '.join(UNITS)}")
    units = UNITS[file.choice("units", UNITS)]
    if "light_speed" in file and units.has_scale:
        file.refuse(f'\'light_speed\' is only for units = "nbody"; "{units.name}" has the real one')
    return dataclasses.replace(
        units, light_speed=file.number("light_speed", units.light_speed, above=0, least=SMALLEST)
    )


def _read_bodies(file: Table, roster: Roster) -> Roster:
    if "catalogue" in file:
        if roster.units.name != "astro":
            file.refuse("a 'catalogue' needs units = \"astro\"")
        roster.dim = 3
        for body in CATALOGUES[file.choice("catalogue", CATALOGUES)]():
            roster.add(body, file)
    contents = file.items("body", "written as [[body]], with two pairs of brackets")
    _check_count(len(roster.bodies) + len(contents), file.place)
    for content in contents:
        roster.read(content, file)
    return roster
