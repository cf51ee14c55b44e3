"""Reads the keys that say how things are shown."""

import re

from ..table import Table
from .model import KINDS, Look, View

LOOK_KEYS = ["kind", "colour", "size", "bands", "rings", "minor"]
VIEW_KEYS = ["span", "turn", "tilt", "follow", "orbits", "labels", "trail", "plane", "plot", "measure"]
PLOTS = ("inspiral", "belt")


def read_colour(table: Table, key: str, colour: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        table.refuse(f"'{key}' must look like \"#ffb65c\": a # and six hexadecimal digits")
    return colour


def read_look(table: Table) -> Look:
    return Look(
        kind=table.choice("kind", KINDS, None),
        colour=read_colour(table, "colour", table.text("colour")) if "colour" in table else None,
        size=table.number("size", None, least=0.5, most=40),
        bands=tuple(read_colour(table, "bands", band) for band in table.words("bands")),
        rings=table.flag("rings"),
        minor=table.flag("minor"),
    )


def read_view(table: Table, follow: str | None) -> View:
    return View(
        span=table.number("span", None, above=0, least=1e-30),
        turn=table.number("turn", 0.0),
        tilt=table.number("tilt", 0.0, least=0, most=180),
        follow=follow,
        orbits=table.flag("orbits"),
        labels=table.flag("labels", True),
        measure=table.text("measure", None),
        trail=table.number("trail", None, above=0),
        plane=table.text("plane", View.plane),
        plot=table.choice("plot", PLOTS, None),
    )
