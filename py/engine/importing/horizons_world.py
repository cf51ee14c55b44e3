"""Puts the states from Horizons tables into one frame, as the keys of a file."""

from typing import Any

import numpy as np

from ..kernel import Array
from ..scenario.looks import named_looks
from ..table import Table
from ..units import SUN_GM_KM3_S2, Units
from .horizons import State
from .horizons_bodies import Known

PLANE = "the ecliptic"


def world_content(states: list[State], units: Units, place: str) -> dict[str, Any]:
    file, targets = Table({}, place, []), {state.target.key for state in states}
    roots = list({state.centre.key: state.centre for state in states if state.centre.key not in targets}.values())
    if len(roots) != 1:
        centres = " and ".join(map(_in_words, roots)) or "each other"
        file.refuse(f"the tables are centred on {centres}, and none of them links these; give them all one centre")
    root, epoch = roots[0], states[0].epoch
    bodies = placed(states, {root.key: np.zeros((2, 3))}, units, file)
    text = [f"From JPL Horizons, at JD {epoch} TDB.", origin_sentence(root)]
    if root.gm and not root.is_barycentre:
        bodies.insert(0, _body(root, np.zeros((2, 3)), units))
    elif root.code == 0 and all(body["name"] != "Sun" for body in bodies):
        text.append("The Sun is missing: add its table, or choose it as the centre.")
    elif not root.is_barycentre:
        text.append(f"{root.name} is left out, because its mass is unknown.")
    if massless := [body["name"] for body in bodies if not body["mass"]]:
        text.append(f"Massless, because Horizons gives no GM: {', '.join(massless)}.")
    heading = {"format": 1, "units": units.name, "title": "From JPL Horizons", "text": " ".join(text)}
    return heading | {"epoch": epoch, "view": {"plane": PLANE, "orbits": True}, "body": bodies}


def origin_sentence(centre: Known) -> str:
    """In a world's text, it also lets later tables with the same centre join that world."""
    return f"The origin is {_in_words(centre)}."


def _in_words(centre: Known) -> str:
    if centre.is_barycentre:
        return f"the barycentre of the {centre.name if centre.code else 'solar'} system"
    return f"the centre of {'the ' * (centre.name in ('Sun', 'Earth', 'Moon'))}{centre.name}"


def placed(states: list[State], centres: dict[int | str, Array], units: Units, file: Table) -> list[dict[str, Any]]:
    """The targets as bodies. Each is centred on one of `centres`, whose vectors are in `units`, or on a target."""
    by_target = {state.target.key: state for state in states}
    scale = np.array([[units.length_km], [units.speed_km_s]])
    bodies = []
    for state in states:
        code = state.target.code or 0
        if 100 < code < 1000 and code // 100 in by_target:
            file.refuse(f"{state.target.name} would count twice, because its system's barycentre has a table too")
        chain = [state]
        while chain[-1].centre.key not in centres:
            chain.append(by_target[chain[-1].centre.key])
            if len(chain) > len(states):
                file.refuse("the tables are centred on each other; give them all one centre")
        vectors = centres[chain[-1].centre.key] + sum(link.vectors for link in chain) / scale
        bodies.append(_body(state.target, vectors, units))
    return bodies


def _body(known: Known, vectors: Array, units: Units) -> dict[str, Any]:
    position, velocity = vectors.tolist()
    body = {"name": known.name, "mass": known.gm / SUN_GM_KM3_S2, "position": position, "velocity": velocity}
    look = {"look": known.name} if known.name in named_looks() else {}
    return body | {"radius": known.radius_km / units.length_km} | look
