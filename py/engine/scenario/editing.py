"""Changes to a scenario. Each takes the keys of a file, checks them as a file's are, and returns a new scenario."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import BadInput
from ..table import Table, argument
from .bodies import BODY_KEYS, Roster
from .clouds import read_clouds
from .model import MOST_BODIES, Body, Cloud, Scenario
from .writer import body_content

NO_FILE = Table({}, "", [])


def roster_of(scenario: Scenario, without: Body | None = None) -> Roster:
    roster = Roster(scenario.units, scenario.settings.softening, scenario.time)
    roster.adopt(body for body in scenario.bodies if body is not without)
    roster.dim = scenario.dim
    return roster


def named(scenario: Scenario, name: str) -> Body:
    return roster_of(scenario).named(NO_FILE, "name", argument("name", name).text("name"))


def with_more_bodies(scenario: Scenario, entries: Sequence[Mapping[str, Any]]) -> Scenario:
    if len(scenario.bodies) + len(entries) > MOST_BODIES:
        raise BadInput(f"{MOST_BODIES:,} bodies are the limit")
    return _with_bodies(scenario, (*scenario.bodies, *_read_bodies(scenario, entries, None)))


def with_changed_body(scenario: Scenario, name: str, keys: Mapping[str, Any]) -> Scenario:
    old = named(scenario, name)
    keys = Table(keys, f"body {old.name!r}", BODY_KEYS).content
    kept = body_content(old, 3)
    if "orbit" in keys:
        kept = {key: value for key, value in kept.items() if key not in ("position", "velocity", "pinned")}
    if keys.get("pinned"):
        kept.pop("velocity", None)
    if old.look.kind == "black-hole" and "mass" in keys and np.isfinite(scenario.units.light_speed):
        del kept["radius"]  # the horizon follows the mass
    (new,) = _read_bodies(scenario, [kept | keys], old)
    return _renamed(
        _with_bodies(scenario, tuple(new if body is old else body for body in scenario.bodies)), old.name, new.name
    )


def with_moved_body(scenario: Scenario, name: str, keys: Mapping[str, Any], moons: list[str]) -> Scenario:
    """Its moons keep their orbits about it. So do its rings, unless it is the centre of a wider system."""
    moved = with_changed_body(scenario, name, keys)
    old, new = named(scenario, name), named(moved, name)
    shift, boost = np.subtract(new.position, old.position), np.subtract(new.velocity, old.velocity)
    for moon in (named(scenario, moon) for moon in moons):
        boosted = {} if moon.pinned else {"velocity": moon.velocity + boost}
        moved = with_changed_body(moved, moon.name, {"position": moon.position + shift, **boosted})
    if len(scenario.bodies) > 1 and all(body.mass < old.mass for body in scenario.bodies if body is not old):
        return moved
    clouds = [
        dataclasses.replace(cloud, position=cloud.position + shift[:, None], velocity=cloud.velocity + boost[:, None])
        if cloud.recipe.get("around") == [old.name]
        else cloud
        for cloud in moved.clouds
    ]
    return dataclasses.replace(moved, clouds=tuple(clouds))


def without_body(scenario: Scenario, name: str) -> Scenario:
    old = named(scenario, name)
    return _renamed(_with_bodies(scenario, tuple(body for body in scenario.bodies if body is not old)), old.name, None)


def with_dust(scenario: Scenario, keys: Mapping[str, Any]) -> Scenario:
    roster, others = roster_of(scenario), scenario.clouds
    roster.dim = 3  # tilted dust lifts a planar world into space
    recipe = {"seed": len(others), **_plain(keys)} if "table" not in keys else _plain(keys)
    (cloud,) = read_clouds([recipe], NO_FILE, roster, already=sum(len(other.shine) for other in others))
    dim = 3 if cloud.position[2].any() or cloud.velocity[2].any() else scenario.dim
    return dataclasses.replace(scenario, clouds=(*others, cloud), dim=dim)


def without_dust(scenario: Scenario, around: str | None) -> Scenario:
    name = around and named(scenario, around).name
    kept = [cloud for cloud in scenario.clouds if name and name not in cloud.recipe.get("around", [])]
    return dataclasses.replace(scenario, clouds=tuple(kept))


def with_dust_remade(scenario: Scenario) -> Scenario:
    """Each cloud from its recipe, about the bodies as they are now. One whose recipe no longer works is dropped."""
    clouds: list[Cloud] = []
    for cloud in scenario.clouds:
        try:
            recipe = {**cloud.recipe, "colour": cloud.colour, "haze": cloud.haze}
            clouds += read_clouds([recipe], NO_FILE, roster_of(scenario))
        except BadInput:
            continue
    return dataclasses.replace(scenario, clouds=tuple(clouds))


def with_references(scenario: Scenario, successors: Mapping[str, str | None]) -> Scenario:
    """The view and the dust's recipes name bodies. These have a new name now, or are gone."""

    def about_successors(cloud: Cloud) -> Cloud:
        if "around" not in cloud.recipe:
            return cloud
        around = [*dict.fromkeys(filter(None, (successors.get(name, name) for name in cloud.recipe["around"])))]
        return dataclasses.replace(cloud, recipe={**cloud.recipe, "around": around} if around else {})

    roles = scenario.view.follow, scenario.view.select, scenario.view.turn_with, scenario.view.turn_about
    follow, select, turn_with, about = (name and successors.get(name, name) for name in roles)
    view = dataclasses.replace(scenario.view, follow=follow, select=select, turn_with=turn_with, turn_about=about)
    return dataclasses.replace(scenario, view=view, clouds=tuple(map(about_successors, scenario.clouds)))


def _renamed(scenario: Scenario, old: str, new: str | None) -> Scenario:
    return scenario if old == new else with_references(scenario, {old: new})


def _with_bodies(scenario: Scenario, bodies: tuple[Body, ...]) -> Scenario:
    in_space = scenario.dim == 3 or any(body.position[2] or body.velocity[2] for body in bodies)
    return dataclasses.replace(scenario, bodies=bodies, dim=3 if in_space else 2)


def _read_bodies(scenario: Scenario, entries: Sequence[Mapping[str, Any]], replacing: Body | None) -> list[Body]:
    roster = roster_of(scenario, replacing)
    roster.dim, known = 3, len(roster.bodies)
    for content in map(_plain, entries):
        for key in ("position", "velocity"):
            if isinstance(content.get(key), list) and len(content[key]) == 2:
                content[key] = [*content[key], 0.0]
        roster.read(content, NO_FILE)
    return list(roster.bodies.values())[known:]


def _plain(value: Any) -> Any:
    """Python's callers bring arrays and tuples, where a file has lists."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value
