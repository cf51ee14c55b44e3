"""The racers on the sky: where each is, its last lap, and faintly its earlier ones."""

import math

import numpy as np

from ...engine import Simulation
from ...engine.analysis.laboratory import Race, Samples, World
from ...engine.analysis.laboratory.references import Kepler, exact_path
from ...engine.analysis.laboratory.world import inner, length
from ...engine.analysis.work import Work
from ...engine.kernel import Array
from ...engine.table import Table
from ..marks import Dots, Line, Mark, polyline
from .lineup import entries, read_lineup

TURN = 0.1  # radians through which a body's motion turns between two kept points
LAP = round(2 * math.pi / TURN)
MOST_POINTS = 9000  # shared between the racers and their bodies
MOST_TRACKED = 6


def is_in_phase_space(world: World) -> bool:
    """An oscillator along x leaves y free to show its velocity."""
    return world.is_oscillator and not (world.centred(world.positions)[:, 1:].any() or world.velocities[:, 1:].any())


def placed(world: World, positions: Array, velocities: Array) -> Array:
    """Where bodies are drawn, relative to the rest point."""
    x = world.centred(positions)
    if is_in_phase_space(world):
        x[..., 1] = world.centred(velocities)[..., 0] * world.time_scale
    return x


def rest_point(world: World, time: float | Array) -> Array:
    return world.weights @ world.positions + (time - world.time) * (world.weights @ world.velocities)


def tracked(world: World) -> list[int]:
    """The innermost bodies that move visibly. The one that carries the racer's name comes last."""
    nearest = np.argsort(length(world.centred(world.positions)))
    others = [body for body in nearest.tolist() if world.mobile[body] and world.weights[body] < 0.9]
    return [*[body for body in others if body != world.body][: MOST_TRACKED - 1], world.body]


class Tracks:
    def __init__(self, world: World, lanes: int) -> None:
        self.world, self._bodies = world, tracked(world)
        self._paths = [self._places(world.start)] * lanes
        self._last = [world.start] * lanes
        self._most = MOST_POINTS // (lanes * len(self._bodies))
        self._turned = [0.0] * lanes
        self._true_path = true_path(world) if exact_path(world) else None

    def _places(self, samples: Samples) -> Array:
        world = self.world
        if is_in_phase_space(world):
            return placed(world, samples.positions, samples.velocities)[:, self._bodies]
        # The rest point is not taken from the samples, in which a body that has merged is NaN.
        return samples.positions[:, self._bodies] - rest_point(world, samples.times[:, None])[:, None]

    def take(self, lane: int, samples: Samples) -> None:
        with np.errstate(all="ignore"):
            v = np.concatenate([self._last[lane].velocities[-1:], samples.velocities])[:, self._bodies]
            change, speed2 = v[1:] - v[:-1], inner(v, v)
            turns = np.sqrt(inner(change, change) / np.maximum(speed2[1:], speed2[:-1]))
            turns = np.fmin(np.fmax.reduce(turns, axis=1, initial=0.0), 1.0)
            if self.world.is_oscillator:
                turns = np.diff(samples.times, prepend=self._last[lane].times[-1]) / self.world.time_scale
            turned = np.cumsum(np.append(self._turned[lane], turns / TURN))
            kept = np.floor(turned[1:]) > np.floor(turned[:-1])
            self._last[lane], self._turned[lane] = samples, float(turned[-1]) % 1
            if kept.any():
                places = self._places(samples.part(kept))
                self._paths[lane] = np.concatenate([self._paths[lane], places])[-self._most :]

    def marks(self, race: Race, names: list[str]) -> list[Mark]:
        """With no `names`, nothing is labelled."""
        centre = rest_point(self.world, race.time)
        faint: list[Mark] = []
        bold: list[Mark] = []
        heads = []
        with np.errstate(all="ignore"):
            for series, (lane, path) in enumerate(zip(race.lanes, self._paths, strict=True), 1):
                head = self._places(lane.racer.present)
                lap = self._lap(path)
                faint.append(Line(polyline(path[: 1 - lap] + centre), series, 1.0, 0.22, dashed=False))
                bold.append(Line(polyline(np.concatenate([path[-lap:], head]) + centre), series, 2.0))
                heads.append(Dots((head[0] + centre).T, series, hollow=lane.racer.stopped is not None))
            heads[: len(names)] = [head._replace(name=name) for head, name in zip(heads, names, strict=False)]
            if self._true_path is not None:
                faint.append(Line(polyline(self._true_path + centre), width=1.0, opacity=0.8))
                corner = np.nanargmax(self._true_path[:, 0, 0] - 2 * self._true_path[:, 0, 1])
                heads.append(Dots((self._true_path[corner] + centre).T, radius=0.0, name="Exact path" * bool(names)))
        return [*faint, *bold, *heads]

    def _lap(self, path: Array) -> int:
        """How many of the last points go once round the centre, at most."""
        r = path[-3 * LAP :, -1][::-1]
        directions = r / length(r)[:, None]
        swept = np.cumsum(length(directions[1:] - directions[:-1]))
        return max(2, int(np.searchsorted(swept, 1.97 * math.pi)))


def true_path(world: World) -> Array:
    """One orbit of an oscillator or a Kepler pair, as (times, 1, 3) relative to the rest point."""
    if world.is_oscillator:
        phase = np.linspace(0, 2 * math.pi, 2 * LAP)[:, None, None]
        x, v = world.centred(world.positions), world.centred(world.velocities) * world.time_scale
        swing = x * np.cos(phase) + v * np.sin(phase), (v * np.cos(phase) - x * np.sin(phase)) / world.time_scale
        return placed(world, *swing)[:, [world.body]]
    return (1 - world.weights[world.body]) * Kepler(world).conic(4 * LAP)[:, None]


def lesson_picture(simulation: Simulation) -> Work[list[Mark]]:
    """The race of a lesson, run up to the simulation's present."""
    world, lab = World(simulation), simulation.scenario.view.lab
    lineup = entries(read_lineup(Table(lab, "", lab), world), world)
    tracks = Tracks(world, len(lineup))
    race = yield from Race(world, lineup, lab["duration"], tracks.take).run(simulation.time)
    return tracks.marks(race, [])
