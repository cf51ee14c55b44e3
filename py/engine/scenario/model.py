"""A scenario: the bodies and dust at the start, the settings, and how to show them."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..backends import IN_PAGE
from ..events import Event
from ..kernel import Array
from ..settings import Settings
from ..table import Table
from ..units import Units
from ..vectors import weighted_mean

PAGE_LIMITS = 2_000, 200_000
MOST_BODIES, MOST_GRAINS = PAGE_LIMITS if IN_PAGE else (20_000, 2_000_000)
KINDS = ("star", "planet", "black-hole")

Vector = tuple[float, ...]


@dataclass(frozen=True)
class Look:
    """None leaves the choice to the page."""

    kind: str | None = None
    colour: str | None = None
    size: float | None = None  # the radius in pixels, until a zoom shows the true one
    bands: tuple[str, ...] = ()  # colours from pole to pole
    rings: bool = False
    minor: bool = False


@dataclass(frozen=True)
class Body:
    name: str
    mass: float
    position: Vector
    velocity: Vector
    radius: float = 0.0
    pinned: bool = False
    look: Look = field(default_factory=Look)


@dataclass(frozen=True, eq=False)
class Cloud:
    position: Array  # (3, grains)
    velocity: Array
    shine: Array  # from 0 to 1 for each grain
    colour: str
    haze: float
    recipe: dict[str, Any]  # the keys that made it
    time_scale: float = math.inf  # √(q³/GM) at the closest pericentre, which no grain need start near


@dataclass(frozen=True)
class View:
    span: float | None = None  # the length that fits across the sky
    turn: float = 0.0  # degrees
    tilt: float = 0.0
    follow: str | None = None  # a body's name; None is the barycentre
    orbits: bool = False  # whether to draw each body's present ellipse
    select: str | None = None
    turn_with: str | None = None
    turn_about: str | None = None  # the other body of that pair
    pulsate: bool = False  # whether lengths are divided by the pair's separation
    pan: Vector = (0.0, 0.0, 0.0)  # from the followed point to the middle of the picture
    speed: float = 1.0
    until: float | None = None  # the page runs to this time on opening
    trails: bool = True
    labels: bool = True
    velocity_arrows: bool = False
    force_arrows: bool = False
    trail: float | None = None  # for how long a trail lasts at most
    plane: str = "the x-y plane"  # what to call it
    plot: str | None = None
    measure: str | None = None  # the body whose precession is offered first
    lab: dict[str, Any] = field(default_factory=dict)  # the `instrument` of a laboratory, and its inputs


@dataclass(frozen=True, eq=False)
class Scenario:
    units: Units
    dim: int
    bodies: tuple[Body, ...] = ()
    clouds: tuple[Cloud, ...] = ()
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)
    title: str = ""
    summary: str = ""
    text: str = ""
    epoch: float | None = None  # the Julian date at time 0
    time: float = 0.0
    events: tuple[Event, ...] = ()  # before that time
    waiting: tuple[str, ...] = ()  # laws that may be wanted although they cannot act yet
    homework: dict[str, Any] = field(default_factory=dict)
    run: Table | None = None  # of a saved file

    def recentred(self) -> Scenario:
        """With the barycentre at rest at the origin."""
        _, position, velocity = barycentre(self.bodies)

        def shifted(vector: Vector, by: Array) -> Vector:
            return tuple((np.array(vector) - by[:, 0]).tolist())

        bodies = [
            dataclasses.replace(b, position=shifted(b.position, position), velocity=shifted(b.velocity, velocity))
            for b in self.bodies
        ]
        clouds = [
            dataclasses.replace(c, position=c.position - position, velocity=c.velocity - velocity) for c in self.clouds
        ]
        return dataclasses.replace(self, bodies=tuple(bodies), clouds=tuple(clouds))


def columns(bodies: Sequence[Body]) -> tuple[Array, Array, Array]:
    """Masses (n), positions (3, n) and velocities (3, n)."""
    rows = np.array([(body.mass, *body.position, *body.velocity) for body in bodies]).reshape(-1, 7).T
    return rows[0], rows[1:4], rows[4:]


def barycentre(bodies: Sequence[Body]) -> tuple[float, Array, Array]:
    """The total mass, and its position and velocity as (3, 1)."""
    mass, position, velocity = columns(bodies)
    return math.fsum(mass.tolist()), weighted_mean(mass, position), weighted_mean(mass, velocity)
