"""The address of an embed and its iframe, and the hosted address that both need."""

import html
import re
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from ..engine import BadInput
from ..engine.scenario.links import LONGEST

HEIGHT, HEIGHT_WITH_INSTRUMENT = 420, 640  # pixels


class Control(NamedTuple):
    label: str
    selector: str  # of what goes with it
    keys: str = ""


ON_THE_SKY = {
    "title": Control("Title", "#heading"),
    "play": Control("Play and reset", "#reset, #play, #single-step", " .r"),
    "speed": Control("Speed", "#transport label", "[]"),
    "clock": Control("Clock", "#clock"),
    "readouts": Control("Energy error", "#health"),
    "card": Control("Cards", "#card, #live-card"),
}
TOOLS = {
    "settings": Control("Settings", "#tab-settings"),
    "edit": Control("Edit", "#tab-edit, #card-edit"),
    "integrators": Control("Integrators", "#tab-integrators"),
    "three-body": Control("Three-body", "#tab-three-body"),
    "share": Control("Share", "#tab-share"),
    "manual": Control("Manual", "#tab-manual, .help", "?"),
}
CONTROLS = ON_THE_SKY | TOOLS | {"gallery": Control("Gallery", "#gallery", "g")}
STARTS = {"playing": "Playing", "paused": "Paused", "wait": "On a click"}


def read_controls(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    if unknown := [name for name in names if name not in CONTROLS]:
        raise BadInput(f"There is no control “{unknown[0][:40]}”. Choose from {', '.join(CONTROLS)}.")
    return names


def embed_query(controls: Collection[str], theme: str, start: str, title: str) -> str:
    query = {"embed": "1", "controls": ",".join(controls), "theme": theme}
    query |= {"playing": {}, "paused": {"paused": "1"}, "wait": {"wait": "1", "title": title[:100]}}[start]
    return "?" + urlencode(query, safe=",")


def with_picture(fragment: str, data_url: str) -> str:
    """A picture that would make the address too long is left out, and the frame shows a plain one."""
    picture = data_url.partition(",")[2].translate(str.maketrans("+/", "-_", "="))
    return f"{fragment}&picture={picture}" if len(fragment) + len(picture) <= LONGEST else fragment


def iframe(address: str, title: str, height: int = HEIGHT) -> str:
    return (
        f'<iframe title="{html.escape(title or "Perihel")}" width="100%" height="{height}" style="border: 0" '
        f'loading="lazy" src="{html.escape(address)}"></iframe>'
    )


def hosted_address(typed: str) -> str:
    """What someone has typed or pasted, as the address of a page on the web."""
    text = typed.strip()
    if re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?/", text + "/") and not text.partition("/")[0].endswith(".html"):
        text = f"https://{text}"
    try:
        parts = urlsplit(text)
        sound = (
            parts.scheme in ("http", "https") and re.fullmatch(r"[\w.:-]+", parts.hostname or "") and parts.port != 0
        )
    except ValueError:
        sound = False
    if not sound:
        raise BadInput("Give an address on the web, such as https://example.org/perihel/.")
    if "@" in parts.netloc:
        raise BadInput("Leave out the name and password: everyone who gets the link would see them.")
    return f"{parts.scheme}://{parts.netloc}{quote(parts.path or '/', safe='/%:@+,;=', errors='replace')}"
