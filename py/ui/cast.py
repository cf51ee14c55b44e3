"""The bodies on stage: how each looks, and which carries it along. Indices are places in the engine's state."""

import dataclasses
from typing import Any

import numpy as np

from ..engine.kernel import Array
from ..engine.moons import find_hosts
from ..engine.scenario.model import Look, Scenario
from ..engine.state import State

PALETTE = ["#ffb65c", "#7db8ff", "#ff8a8a", "#7fe6c0", "#d0a2ff", "#f2dc74", "#8fe0f0", "#ffa8d8"]
STAR_COLOURS = [(1.7, "#8fb4ff"), (1.35, "#c4d6ff"), (1.05, "#ffe9c4"), (0.75, "#ffc070"), (0.0, "#ff8a5c")]
LIGHTEST_STAR = 0.07  # solar masses; without units, of the heaviest mass


class Cast:
    def __init__(self, scenario: Scenario, state: State) -> None:
        self.ids = state.body_id.astype(np.intp)
        self.names = [state.name(body) for body in range(state.bodies)]
        self.events = len(state.events)
        self.looks = [_look(scenario, state, body) for body in range(state.bodies)]
        self.sizes = np.array([look.size for look in self.looks], dtype=float)
        self.is_planet = np.array([look.kind == "planet" for look in self.looks], dtype=bool)
        self.is_minor = np.array([look.minor for look in self.looks], dtype=bool)
        self.places = {name: place for place, name in enumerate(self.names)}
        for event in reversed(state.events[len(scenario.events) :]):  # a body that has merged lives on in the survivor
            if event.kind == "merger":
                self.places |= dict.fromkeys(event.details["names"][1:], self.places[event.details["names"][0]])
        self.rest_weights = _rest_weights(state)
        self.hosts = find_hosts(state)

    def fits(self, state: State) -> bool:
        return state.bodies == len(self.ids) and len(state.events) == self.events

    def place(self, name: str | None) -> int | None:
        return None if name is None else self.places.get(name)

    def living(self, name: str | None) -> str | None:
        """The body of that name, or the one that it has merged into."""
        place = self.place(name)
        return None if place is None else self.names[place]

    @property
    def in_file_order(self) -> list[str]:
        return [self.names[place] for place in np.argsort(self.ids)]

    def rest_point(self, vectors: Array) -> Array:
        """The barycentre, or the heaviest pinned body. `vectors` is (..., bodies)."""
        return vectors @ self.rest_weights

    def anchors(self, vectors: Array) -> Array:
        """What each body's motion is shown relative to: a moon's planet, or else the point of rest."""
        return np.where(self.hosts > 0, vectors[..., self.hosts], self.rest_point(vectors)[..., None])

    def described(self) -> list[dict[str, Any]]:
        return [{**vars(look), "name": name[:40]} for name, look in zip(self.names, self.looks, strict=True)]


def _rest_weights(state: State) -> Array:
    weights = state.mass.copy()
    if state.has_pins:
        weights = 1.0 * (np.arange(state.bodies) == np.argmin(state.mobile))
    return weights / (weights.sum() or 1.0)


def _look(scenario: Scenario, state: State, body: int) -> Look:
    """The file's look, with whatever it leaves open filled in."""
    body_id, mass = int(state.body_id[body]), float(state.mass[body])
    look, scaled = scenario.bodies[body_id].look, scenario.units.has_scale
    share = mass / (float(state.mass[0]) or 1.0)
    kind = look.kind or ("star" if (mass if scaled else share) >= LIGHTEST_STAR else "planet")
    kind = "black-hole" if state.black_hole[body] else kind
    colour = PALETTE[body_id % len(PALETTE)]
    if kind == "star" and scaled:
        colour = next(colour for lightest, colour in STAR_COLOURS if mass >= lightest)
    crowding = min(1.0, (6 / state.bodies) ** 0.3)
    size = {"star": 8 * max(0.4, share**0.4), "planet": 3.5 + 4 * share**0.2, "black-hole": 5.0}[kind] * crowding
    return dataclasses.replace(look, kind=kind, colour=look.colour or colour, size=look.size or size)
