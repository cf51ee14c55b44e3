"""Turns a scenario back into the keys and values of a file, and those into TOML."""

import dataclasses
import json
import math
from typing import Any

import numpy as np

from ..settings import KEYS, Settings
from .blobs import Blob, to_blob
from .looks import name_of_look
from .model import Body, Cloud, Look, Scenario, View
from .reader import FORMAT

Content = dict[str, Any]


def content_of(scenario: Scenario, grains: bool) -> Content:
    """Without `grains`, dust is written as its recipe alone. Keys at their default are left out."""
    units, settings = scenario.units, scenario.settings
    content = {
        "format": FORMAT,
        "units": units.name,
        "light_speed": None if units.has_scale or math.isinf(units.light_speed) else units.light_speed,
        "title": scenario.title,
        "text": scenario.text,
        "epoch": scenario.epoch,
        "time": scenario.time,
        **{key: value for key, value in _unusual(settings, Settings()).items() if key in KEYS and key != "dust"},
        "dust_off": not settings.dust,
        "waiting": [law for law in scenario.waiting if getattr(settings, law)],
        "tuning": {
            method.integrator: {key: value for key, value in vars(method).items() if key != "integrator"}
            for method in settings.tuning
        },
        "view": _unusual(scenario.view, View()),
        "homework": scenario.homework,
        "body": [body_content(body, scenario.dim) for body in scenario.bodies],
        "dust": [_cloud_content(cloud, grains) for cloud in scenario.clouds if grains or cloud.recipe],
        "event": [{key: v for key, v in event.as_dict().items() if v is not None} for event in scenario.events],
    }
    return {key: value for key, value in content.items() if value}


def body_content(body: Body, dim: int) -> Content:
    content: Content = {"name": body.name, "mass": body.mass}
    content |= {"position": list(body.position[:dim]), "velocity": list(body.velocity[:dim])}
    if body.radius or body.look.kind == "black-hole":
        content["radius"] = body.radius
    if body.pinned:
        content["pinned"] = True
    name = name_of_look(body.look)
    return content | ({"look": name} if name else _unusual(body.look, Look()))


def _cloud_content(cloud: Cloud, grains: bool) -> Content:
    content = {**cloud.recipe, "colour": cloud.colour, "haze": cloud.haze}
    if grains:
        content["grains"] = to_blob(np.vstack([cloud.position, cloud.velocity, cloud.shine]))
        content |= {"time_scale": cloud.time_scale} if math.isfinite(cloud.time_scale) else {}
    return content


def _unusual(chosen: Any, usual: Any) -> Content:
    values = {part.name: getattr(chosen, part.name) for part in dataclasses.fields(chosen)}
    return {key: list(v) if isinstance(v, tuple) else v for key, v in values.items() if v != getattr(usual, key)}


def to_toml(content: Content, path: str = "") -> str:
    """The keys must be plain words."""
    lines, sections = [], []
    for key, value in content.items():
        if isinstance(value, dict):
            inner = to_toml(value, f"{path}{key}.")
            sections.append(inner if inner.startswith("\n") else f"\n[{path}{key}]\n{inner}")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            sections += [f"\n[[{path}{key}]]\n{to_toml(each, f'{path}{key}.')}" for each in value]
        elif isinstance(value, Blob):
            lines.append(f"{key} = '{value}'\n")  # a TOML reader skips through these quotes many times faster
        else:
            lines.append(
                f"{key} = {json.dumps(value, ensure_ascii=False, allow_nan=False)}\n".replace("\x7f", "\\u007f")
            )
    return "".join(lines + sections)
