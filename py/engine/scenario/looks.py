"""Reads the keys that say how things are shown."""

import dataclasses
import functools
import re
import tomllib
from collections.abc import Callable

from ..table import Table
from .library import FOLDER
from .model import KINDS, Look, View

LOOK_KEYS = ["look", "kind", "colour", "size", "bands", "rings", "minor"]
VIEW_KEYS = [part.name for part in dataclasses.fields(View)]
PLOTS = ("inspiral", "belt")


def read_colour(table: Table, key: str, colour: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        table.refuse(f"'{key}' must look like \"#ffb65c\": a # and six hexadecimal digits")
    return colour


def read_look(table: Table) -> Look:
    """`look` names one of the catalogues' looks, which the other keys then change."""
    base = Look()
    if "look" in table:
        looks = {name.casefold(): look for name, look in named_looks().items()}
        base = looks[table.choice("look", looks)]
    return Look(
        kind=table.choice("kind", KINDS, base.kind),
        colour=read_colour(table, "colour", table.text("colour")) if "colour" in table else base.colour,
        size=table.number("size", base.size, least=0.5, most=40),
        bands=tuple(read_colour(table, "bands", band) for band in table.words("bands"))
        or base.bands * ("colour" not in table),
        rings=table.flag("rings", base.rings),
        minor=table.flag("minor", base.minor),
    )


@functools.cache
def named_looks() -> dict[str, Look]:
    contents = tomllib.loads((FOLDER / "data" / "looks.toml").read_text(encoding="utf-8"))
    return {name: read_look(Table(content, name, LOOK_KEYS)) for name, content in contents.items()}


@functools.lru_cache(maxsize=256)
def name_of_look(look: Look) -> str | None:
    return next((name for name, known in named_looks().items() if known == look), None)


def read_view(table: Table, body_in: Callable[[str], str | None]) -> View:
    """`body_in` gives the body that a key names."""
    return View(
        span=table.number("span", None, above=0, least=1e-30),
        turn=table.number("turn", 0.0),
        tilt=table.number("tilt", 0.0, least=0, most=180),
        follow=body_in("follow"),
        select=body_in("select"),
        turn_with=body_in("turn_with"),
        turn_about=body_in("turn_about"),
        pulsate=table.flag("pulsate"),
        pan=table.vector("pan", (3,), View.pan),
        speed=table.number("speed", 1.0, least=1 / 64, most=2**20),
        until=table.number("until", None),
        trails=table.flag("trails", True),
        velocity_arrows=table.flag("velocity_arrows"),
        force_arrows=table.flag("force_arrows"),
        orbits=table.flag("orbits"),
        labels=table.flag("labels", True),
        measure=table.text("measure", None),
        trail=table.number("trail", None, above=0),
        plane=table.text("plane", View.plane),
        plot=table.choice("plot", PLOTS, None),
        lab=table.mapping("lab"),
    )
