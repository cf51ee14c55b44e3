"""Turns a simulation into what the painter draws, and a point on the screen into a body."""

import dataclasses
import json
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..engine import Simulation
from ..engine.kernel import Array
from ..engine.moons import MOON_MASS, find_hosts
from ..engine.scenario.model import View
from ..engine.state import State
from ..engine.vectors import dot, in_space
from .camera import Camera
from .cast import Cast
from .formats import rounded
from .marks import Mark, on_screen
from .trails import Trails
from .turning import Turning

TRAIL_FRAMES = 400  # how long a trail lasts where the scenario does not say
ORBIT_TRAIL = 0.86 * 2 * math.pi  # the bend of a trail that lies on a drawn orbit
HOST_CHECK_FRAMES = 60
FLASH_SECONDS = 1.1
VIEW_DIGITS = 5  # in a file or a link
ARROW_PIXELS, LONGEST_ARROW = 42.0, 150.0
REACH = 22.0  # pixels within which a press picks a body


@dataclass
class Layers:
    trails: bool = True
    labels: bool = True
    velocity_arrows: bool = False
    force_arrows: bool = False


class Overlay(NamedTuple):
    """What the editor lays over the sky."""

    moved: Array  # (3, bodies): how far each body is being dragged from its place
    path: Array  # the knots of a predicted path, in order of time
    anchor: Array  # the point that they are relative to


class Scene:
    """Bodies are remembered by name, so that each role stays with the right one through mergers and replays."""

    weight = 1.0  # multiplies the size of bodies, lines and grains

    def __init__(self, simulation: Simulation, view: View) -> None:
        self.selected, self.followed, self.turns_with = view.select, view.follow, view.turn_with
        self.turns_about, self.pulsates = view.turn_about, view.pulsate
        self._take(simulation)
        self.first_view = view
        self.layers = Layers(**{layer.name: getattr(view, layer.name) for layer in dataclasses.fields(Layers)})
        self.camera = Camera(view.span or self._fitting_span(), view.turn, view.tilt, planar=simulation.state.dim == 2)
        self.camera.offset = np.array(view.pan)
        self.follows_by_choice = False
        self.flashes: list[tuple[str, float]] = []  # a body, and when by the wall clock
        self.overlay: Overlay | None = None
        self.marks: dict[str, list[Mark]] = {}
        self.spots = np.zeros((0, 6))
        self._arrow_scales = self._typical_vectors()
        self._frames = 0
        self._lent: list[Array] = []

    def _take(self, simulation: Simulation) -> None:
        scenario, state, view = simulation.scenario, simulation.state, simulation.scenario.view
        self.simulation, self.cast = simulation, Cast(scenario, state)
        life = view.trail or (math.inf if view.orbits else TRAIL_FRAMES * float(state.pace))
        self.trails = Trails(state.bodies, life)
        self._shine = np.concatenate([np.zeros(0), *(cloud.shine for cloud in scenario.clouds)])
        self._steps_seen = 0.0
        self._find_turning(state)

    def _find_turning(self, state: State) -> None:
        self._roles = self.turns_with, self.turns_about, self.pulsates
        self.turning = Turning.of(state, self.cast, *self._roles)

    def adopt(self, simulation: Simulation, followed: str | None) -> None:
        """Show an edited simulation. The camera follows its barycentre, unless the user chose a body."""
        self._take(simulation)
        self.camera.planar = simulation.state.dim == 2
        self.camera.bearings, self.camera.stretch = self._bearings()
        self.followed = self.followed if self.follows_by_choice else followed
        self.camera.hold_still(self._followed_point())
        self.flashes, self._arrow_scales = [], self._typical_vectors()

    def view(self) -> View:
        camera, cast = self.camera, self.cast
        select, follow, turn_with = (cast.living(name) for name in (self.selected, self.followed, self.turns_with))
        return dataclasses.replace(
            self.simulation.scenario.view,
            **vars(self.layers),
            span=rounded(camera.span / camera.zoom, VIEW_DIGITS),
            turn=rounded(math.degrees(camera.turn) % 360, VIEW_DIGITS),
            tilt=rounded(math.degrees(camera.tilt), VIEW_DIGITS),
            pan=View.pan if camera.held else tuple(rounded(x, VIEW_DIGITS) for x in camera.own_offset),
            select=select,
            follow=follow,
            turn_with=turn_with,
            turn_about=cast.living(self.turns_about),
            pulsate=self.pulsates,
            until=None,
        )

    def look_of_everything(self) -> str:
        clouds = self.simulation.scenario.clouds
        described = [{"colour": cloud.colour, "haze": cloud.haze, "count": len(cloud.shine)} for cloud in clouds]
        return json.dumps({"cast": self.cast.described(), "clouds": described})

    # Following the simulation

    def watch(self, state: State, times: Array, position: Array, velocity: Array) -> None:
        sparse, self._steps_seen = float(state.steps) - self._steps_seen > len(times), float(state.steps)
        self._recast(state)
        if self.layers.trails:
            self.trails.add(times, *self._seen(position, velocity), sparse)

    def _seen(self, position: Array, velocity: Array) -> tuple[Array, Array]:
        """As trails show them: in the frame that turns, or else from each body's anchor."""
        if self.turning:
            return self.turning.seen(position, velocity)
        return position - self.cast.anchors(position), velocity - self.cast.anchors(velocity)

    def catch_up(self) -> None:
        """Call whenever the simulation may have changed, and before it plays on."""
        state = self.simulation.state
        self._recast(state)
        if state.time < self.trails.time - 1e-9 * abs(state.time) or not self.layers.trails:
            self.trails.clear()
        if self.trails.time == -math.inf or state.direction < 0:  # a run backwards reports no waypoints
            self._steps_seen = float(state.steps - 1) if self.simulation.whole_steps else -math.inf
            self.watch(state, state.time[None], state.position[None], state.velocity[None])

    def _recast(self, state: State) -> None:
        if self.cast.fits(state):
            if self._roles != (self.turns_with, self.turns_about, self.pulsates):  # one of the pair has a new name
                self._find_turning(state)
            return
        old, self.cast = self.cast, Cast(self.simulation.scenario, state)
        was_turning = self.turning is not None
        self._find_turning(state)
        if state.bodies > len(old.names) or was_turning:
            self.trails = Trails(state.bodies, self.trails.life)
            return
        places = np.array([old.places[name] for name in self.cast.names], dtype=np.intp)
        self.trails.keep(places)
        self.trails.forget(old.ids[old.hosts[places]] * (old.hosts[places] > 0) != self._host_ids())

    def _host_ids(self) -> Any:
        return self.cast.ids[self.cast.hosts] * (self.cast.hosts > 0)

    # Steering

    def follow(self, name: str | None) -> None:
        self.followed, self.follows_by_choice = name, True
        self.camera.glide_to(self._followed_point())

    def turn_with(self, name: str | None, about: str | None = None, pulsates: bool = False) -> None:
        """Trails are paths in one frame, so they start anew."""
        camera, before = self.camera, self._spin()
        self.turns_with, self.turns_about, self.pulsates = name, name and about, pulsates
        self._find_turning(self.simulation.state)
        camera.bearings, camera.stretch = self._bearings()
        camera.turn = 0.0 if name is None and camera.planar else camera.turn + self._spin() - before
        if np.linalg.norm(self._followed_point() - camera.followed) * camera.scale > 0.5:
            camera.glide_to(self._followed_point())
        self.trails.clear()
        self.catch_up()

    def body_at(self, x: float, y: float) -> str | None:
        spot_x, spot_y, _, radius = self.spots.T[:4]
        miss = np.where(radius > 0, np.hypot(spot_x - x, spot_y - y) - radius, np.inf)
        return self.cast.names[int(miss.argmin())] if miss.min(initial=np.inf) < REACH else None

    def _followed_point(self) -> Array:
        position, place = in_space(self.simulation.state.position), self.cast.place(self.followed)
        if place is not None:
            return position[:, place]
        return position @ self.turning.centre if self.turning else self.cast.rest_point(position)

    def _bearings(self) -> tuple[Array, float]:
        if self.turning is None:
            return np.eye(3), 1.0
        frame = self.turning.frame(self.simulation.state.position, self.simulation.state.velocity)
        return frame.axes, frame.length.item()

    def _spin(self) -> float:
        return math.atan2(self.camera.bearings[0, 1], self.camera.bearings[0, 0])

    @property
    def all_have_left(self) -> bool:
        """The view, as of the last picture."""
        (x, y), (_, _, width, height) = self.spots.T[:2], self.camera.box
        return (
            bool(len(x)) and not ((abs(x - width / 2) < width / 2 + 30) & (abs(y - height / 2) < height / 2 + 30)).any()
        )

    @property
    def shows_loops(self) -> bool:
        """Whether trails are long and winding, so that they need every step of a quick run to be whole."""
        return self.layers.trails and self.trails.knots.shape[1] > 128

    @property
    def settled(self) -> bool:
        return not (self.camera.gliding or self.flashes)

    # The picture

    def frame(self, now: float, haze: bool, moving: bool = False) -> str:
        """JSON for the painter. Its arrays lie in this process's memory, and stay there until the next call.

        spots   for each body: x, y, depth, radius (0 if hidden), and the x and y of its anchor
        orbits  for each body: the centre and two conjugate half-axes of its ellipse on the screen, or NaN
        arrows  for each body: its velocity and its force, in pixels
        """
        state, camera, cast, layers = self.simulation.state, self.camera, self.cast, self.layers
        self._check_hosts()
        if self.turning:
            camera.turn_to(*self._bearings())
        camera.follow(self._followed_point(), moving)
        position, velocity, axes = in_space(state.position), in_space(state.velocity), camera.axes()
        if self.overlay:
            position += self.overlay.moved
        anchor, motion = cast.anchors(position), velocity - cast.anchors(velocity)
        if self.turning:
            anchor = np.broadcast_to((position @ self.turning.centre)[:, None], position.shape)
        screen = camera.project(position)
        self.spots = np.ascontiguousarray(np.vstack([screen, self._radii(screen), camera.project(anchor)[:2]]).T)
        self.flashes = [(name, start) for name, start in self.flashes if now - start < FLASH_SECONDS]
        lens = {"origin": camera.origin, "centre": camera.centre.tolist(), "axes": axes[:2].ravel().tolist()}
        frame: dict[str, Any] = {
            "camera": {**lens, "flat": abs(math.cos(camera.tilt))},
            "spots": self.spots,
            "selected": cast.place(self.selected),
            "labels": layers.labels,
            "weight": self.weight,
            "haze": haze,
            "moving": moving,
            "marks": [on_screen(mark, camera) for marks in self.marks.values() for mark in marks],
            "flashes": [
                [*screen[:2, cast.places[name]], (now - start) / FLASH_SECONDS] for name, start in self.flashes
            ],
        }
        if state.grains:
            frame["dust"] = {"xyz": state.dust_position, "shine": self._shine}
        if self.overlay and len(self.overlay.path):
            frame["path"] = {"knots": self.overlay.path, "anchor": camera.project(self.overlay.anchor[:, None])[:2, 0]}
        if layers.trails and state.bodies and not (self.overlay and self.overlay.moved.any()):
            frame["trails"] = self._trails(
                *(self._seen(position, velocity) if self.turning else (position - anchor, motion))
            )
            if self.simulation.scenario.view.orbits:
                frame["orbits"] = self._orbits(position, velocity, screen, axes)
        if layers.velocity_arrows or layers.force_arrows:
            frame["arrows"] = self._arrows(motion, axes)
        self._lent = []
        return json.dumps(frame, default=self._lend)

    def _lend(self, array: Array) -> dict[str, tuple[int, int]]:
        self._lent.append(np.ascontiguousarray(array, dtype=np.float64))
        return {"array": (self._lent[-1].__array_interface__["data"][0], array.size)}

    def _check_hosts(self) -> None:
        self._frames += 1
        if self._frames % HOST_CHECK_FRAMES == 0:
            hosts = find_hosts(self.simulation.state)
            if not self.turning:
                self.trails.forget(hosts != self.cast.hosts)
            self.cast.hosts = hosts

    def _radii(self, screen: Array) -> Array:
        """Large enough to see, until the true size is larger. A planet or moon hides while it would touch its host."""
        camera, cast = self.camera, self.cast
        shrink = min(1.0, max(0.62, camera.box[2] / 1100)) * min(1.15, max(0.55, camera.zoom**0.2))
        least = cast.sizes * shrink * self.weight
        radius = np.minimum(1e5, np.maximum(least, self.simulation.state.radius * camera.scale))
        if self.turning and self.shows_loops:  # its trail is what there is to see
            return radius
        apart, mass = screen - screen[:, cast.hosts], self.simulation.state.mass
        hidden = (
            cast.is_planet & (mass < MOON_MASS * mass[cast.hosts]) & (dot(apart, apart) < (radius[cast.hosts] + 2) ** 2)
        )
        return np.where(hidden, 0.0, radius)

    def _trails(self, position: Array, velocity: Array) -> dict[str, Any]:
        trails, on_orbits = self.trails, self.simulation.scenario.view.orbits
        return {
            "axes": self.camera.own_axes()[:2].ravel().tolist(),
            "knots": trails.knots,
            "newest": trails.newest,
            "tips": trails.tips(self.simulation.time, position, velocity),
            "life": trails.life if math.isfinite(trails.life) else None,
            "bend": min(trails.longest_bend, ORBIT_TRAIL if on_orbits else math.inf),
        }

    def _orbits(self, position: Array, velocity: Array, screen: Array, axes: Array) -> Array:
        """r(θ) = centre + u cos θ + w sin θ, with θ the eccentric anomaly counted from the body."""
        state, hosts = self.simulation.state, self.cast.hosts
        r, v, gm = position - position[:, hosts], velocity - velocity[:, hosts], state.gm + state.gm[hosts]
        wanted = ~self.cast.is_minor | (np.arange(state.bodies) == self.cast.place(self.selected))
        with np.errstate(divide="ignore", invalid="ignore"):
            distance, speed2 = np.sqrt(dot(r, r)), dot(v, v)
            a = np.where(
                wanted & (state.mass < MOON_MASS * state.mass[hosts]), 1 / (2 / distance - speed2 / gm), np.nan
            )
            w = axes[:2] @ v * (distance * np.sqrt(a / gm))  # NaN for a hyperbola
            u = axes[:2] @ (r + a * ((speed2 - gm / distance) * r - dot(r, v) * v) / gm) + 0 * w
        return np.vstack([screen[:2] - u, u, w]).T

    def _arrows(self, velocity: Array, axes: Array) -> Array:
        """Lengths grow as the square root, so that Neptune's and Mercury's both fit."""
        shown = self.layers.velocity_arrows, self.layers.force_arrows
        vectors = velocity, in_space(self.simulation.state.acceleration)
        arrows = []
        for on, vector, typical in zip(shown, vectors, self._arrow_scales, strict=True):
            size = np.sqrt(dot(vector, vector))
            pixels = on * np.minimum(LONGEST_ARROW, ARROW_PIXELS * np.sqrt(size / typical))
            arrows.append(axes[:2] @ vector * (pixels / (size * self.camera.scale + 1e-300)))
        return np.vstack(arrows).T

    def _typical_vectors(self) -> tuple[float, float]:
        """A speed and an acceleration: those of the bodies that the first view shows."""
        state, span = self.simulation.state, self.camera.span
        r, v = (vectors - self.cast.anchors(vectors) for vectors in (state.position, state.velocity))
        shown = (dot(r, r) < span * span) & (self.cast.hosts == 0)

        def typical(vectors: Array) -> float:
            sizes = np.sqrt(dot(vectors, vectors))[shown]
            return float(np.median(sizes[sizes > 0])) if sizes.any() else 0.0

        pull = typical(state.acceleration) or 1.0
        return typical(v) or math.sqrt(pull * span / 3), pull

    def _fitting_span(self) -> float:
        state = self.simulation.state
        centre = self.cast.rest_point(state.position)[:, None]
        reaches = [np.sqrt(dot(points - centre, points - centre)) for points in (state.position, state.dust_position)]
        farthest = [np.sort(reach)[int(0.95 * len(reach))] for reach in reaches if len(reach)]
        return 2.8 * float(np.nan_to_num(farthest).max(initial=0.0)) or 5.0
