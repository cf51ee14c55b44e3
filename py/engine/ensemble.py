"""The kernel of the stability maps: many massless planets in one binary, side by side in the vector lanes.

The stars' orbit is known, so their places are looked up in a table of one period. No planet's numbers depend on those
of another, so it does not matter to the last bit which planets travel together.
"""

import numpy as np

from .kernel import Array, Field, Record, Size, loop, place, store
from .state import MOST_KICKS
from .vectors import dot


class Planets(Record):
    dim = Size(short=True)
    members = Size(long=True)

    position = Field(dim, members)
    velocity = Field(dim, members)
    alive = Field(members)  # 1 until the planet has failed, then 0
    age = Field(members)  # the steps that it has survived


class Binary(Record):
    """A period is a whole number of steps. The stars have a row for the start of each and for the end of each drift."""

    dim = Size(short=True)
    rows = Size()

    gm = Field(2)
    nearest2 = Field()  # a planet fails outside these squared distances from the centre
    farthest2 = Field()
    stages = Field()
    kicks = Field(MOST_KICKS)  # in units of time
    drifts = Field(MOST_KICKS)
    row = Field()  # the present one
    steps_wanted = Field()

    stars = Field(rows, 2, dim)
    centre = Field(rows, dim)


def advance_planets(planets: Planets, binary: Binary) -> None:
    """Take `steps_wanted` steps of a splitting method.

    The velocities have had the first kick of the coming step: the last of `kicks` closes one step and opens the next.
    """
    for _ in loop(binary.steps_wanted):
        for stage in loop(binary.stages):
            _drift_and_kick(planets, binary, stage)
        _count_step(planets, binary)
        binary.row = np.where(binary.row < binary.rows, binary.row, 0.0)


def acceleration(position: Array, gm: Array, stars: Array) -> Array:
    to_first, to_second = stars[0][:, None] - position, stars[1][:, None] - position
    first, second = _length_cubed(to_first), _length_cubed(to_second)
    shared = 1 / (first * second)  # division is the scarce unit: one serves both stars
    return gm[0] * second * shared * to_first + gm[1] * first * shared * to_second


def _length_cubed(r: Array) -> Array:
    length2 = dot(r, r)
    return length2 * np.sqrt(length2)


def _drift_and_kick(planets: Planets, binary: Binary, stage: int) -> None:
    position = planets.position + binary.drifts[stage] * planets.velocity
    kick = acceleration(position, binary.kicks[stage] * binary.gm, binary.stars[place(binary.row)])
    store((planets.position, position), (planets.velocity, planets.velocity + kick))
    binary.row += 1


def _count_step(planets: Planets, binary: Binary) -> None:
    r = planets.position - binary.centre[place(binary.row - 1)][:, None]
    distance2 = dot(r, r)
    alive = np.where((distance2 >= binary.nearest2) & (distance2 <= binary.farthest2), planets.alive, 0.0)
    store((planets.alive, alive), (planets.age, planets.age + alive))
