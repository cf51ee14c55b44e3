"""The path ahead of one body, from a quick run of a simplified world."""

import dataclasses
import math

import numpy as np

from ...engine import BadInput, RunStopped, Simulation
from ...engine.kernel import Array
from ...engine.scenario.model import Body, Scenario
from ...engine.settings import Settings
from ...engine.state import State
from ...engine.table import LARGEST
from ...engine.vectors import in_space, weighted_mean
from ..scene import Scene
from ..trails import KNOT, Trails

MOST_BODIES = 24  # the ones that pull hardest
NEGLIGIBLE = 1e-6  # of the heaviest mass
ETA = 0.25  # good to far less than a pixel
SLICE_SECONDS, MOST_SLICES = 0.003, 30
CROSSINGS = 3  # of the view, for a path that does not close


class Forecast:
    """Each other planet is one body with its moons. A moon's path is relative to its planet."""

    def __init__(self, scene: Scene, place: int) -> None:
        simulation, hosts = scene.simulation, scene.cast.hosts
        state, self._span = simulation.state, scene.camera.span / scene.camera.zoom
        position, velocity = in_space(state.position), in_space(state.velocity)
        owners = np.where(hosts > 0, hosts, np.arange(state.bodies))
        owners[place] = place
        mass = np.bincount(owners, state.mass, minlength=state.bodies)

        def whole(owner: int) -> Body:
            members = owners == owner if mass[owner] and owner != place else np.arange(state.bodies) == owner
            weights = state.mass[members] if state.mass[members].any() else np.ones(1)
            r, v = (tuple(weighted_mean(weights, vectors[:, members])[:, 0]) for vectors in (position, velocity))
            return Body(str(owner), float(mass[owner]), r, v, float(state.radius[owner]), not state.mobile[owner])

        distance = np.linalg.norm(position - position[:, [place]], axis=0)
        pull = np.where(mass > NEGLIGIBLE * mass.max(), mass / np.maximum(distance, self._span / 4) ** 2, 0.0)
        pull[place] = 0.0
        if hosts[place]:
            pull[hosts[place]] = np.inf
        others = [k for k in np.argsort(-pull)[:MOST_BODIES].tolist() if pull[k] > 0]
        self._body, self._others = whole(place), tuple(map(whole, others))
        self._is_moon = bool(hosts[place])  # its planet then comes first among the others
        settings = Settings(eta=ETA, softening=simulation.settings.softening, pace=float(state.pace))
        if state.radiation:
            settings = dataclasses.replace(settings, eta=ETA / 4, radiation=True)
        self._world = Scenario(simulation.scenario.units, 3, settings=settings, waiting=("radiation",))
        self._backend = simulation.backend
        self._run: Simulation | None = None
        self._trail, self._end, self._slices = Trails(1, math.inf), 0.0, 0

    def start(self, position: Array, velocity: Array) -> None:
        body = dataclasses.replace(self._body, position=tuple(position), velocity=tuple(velocity))
        self._trail.clear()
        try:
            run = Simulation(dataclasses.replace(self._world, bodies=(body, *self._others)), self._backend)
        except BadInput:
            self._run = None
            return
        self._run, self._slices = run, 0
        state, orbit = run.state, run.orbit(body.name) if body.name in run.names else None
        self._watch(state, state.time[None], state.position[None], state.velocity[None])
        speed = max(float(np.linalg.norm(velocity)), math.sqrt(state.gm.sum() / self._span) / 4, 1e-30)
        period = float(orbit.elements.period) if orbit and orbit.bound else math.inf
        self._end = min(0.97 * period, CROSSINGS * (3 if math.isfinite(period) else 1) * self._span / speed, LARGEST)

    @property
    def unfinished(self) -> bool:
        return self._run is not None

    def work(self) -> None:
        """A slice that is short enough for one frame."""
        if run := self._run:
            self._slices += 1
            try:
                done = run.advance_towards(self._end, SLICE_SECONDS, self._watch, every_step=True)
            except RunStopped:
                done = True
            state = run.state
            if done:
                self._watch(state, state.time[None], state.position[None], state.velocity[None])
            if done or self._slices >= MOST_SLICES or self._trail.is_full or not (state.body_id == 0).any():
                self._run = None

    def _watch(self, state: State, times: Array, position: Array, velocity: Array) -> None:
        body, host = (np.flatnonzero(state.body_id == body_id) for body_id in (0, 1))
        if len(body) and (len(host) or not self._is_moon) and not self._trail.is_full:
            r, v = (x[..., body] - (x[..., host] if self._is_moon else 0.0) for x in (position, velocity))
            for first in range(0, len(times), 32):
                if not self._trail.is_full:
                    self._trail.add(
                        times[first : first + 32], r[first : first + 32], v[first : first + 32], sparse=False
                    )

    def path(self) -> Array:
        """Knots in order of time."""
        knots = self._trail.knots[0]
        knots = knots[~np.isnan(knots[:, 0])]
        return np.vstack([knots[np.argsort(knots[:, 0])], self._trail.latest[: len(knots)]]).reshape(-1, KNOT)
