"""One step from the present, a kick or a drift at a time, beside the code that takes it."""

import numpy as np

from ...engine.analysis.laboratory import World, source_of, walk_through
from ...engine.analysis.laboratory.references import exact_path
from ...engine.analysis.laboratory.walk import Move
from ...engine.kernel import Array
from ...engine.table import Table
from .. import dom
from ..camera import Camera
from ..comparing.tracks import is_in_phase_space, placed, rest_point, true_path
from ..controls import fault_line, field, menu
from ..formats import Markup, markup, rounded, table
from ..marks import ACCENT, Arrow, Dots, Line, Mark, polyline
from .bench import Bench, Inputs
from .structure import GENERAL_METHODS

RADIANS = 0.5  # of the orbit in the usual step, which is long so that its parts can be seen
MARGIN = 1.6
MOST_MOVES = 100
ABOUT = {
    "start": "The force is known here already, from the end of the step before.",
    "kick": "v += {length} h · a. The velocity changes, and nothing moves.",
    "drift": "x += {length} h · v. The body moves in a straight line, and the force is found at its new place.",
    "trial": "From the start, {length} h along the last slope, to find the force there.",
    "leap": "From the start to the end, in position and velocity at once, with the slopes that were found.",
}
ACTIVE_LINE = {"kick": " kick(", "drift": " drift(", "trial": "move_from_start(h * ", "leap": "move_from_start(h, "}


class WalkBench(Bench):
    MARKUP = f"""
    <div aria-live="polite"><h2 id="walk-title"></h2><p id="walk-about"></p></div>
    <div class="stack">
      <div class="fields"><button id="walk-back" class="soft">Back</button>
        <button id="walk-next" class="primary">Next</button></div>
      <div class="fields">{menu("step-by-step-method", "Method", GENERAL_METHODS)}
        {field("step-by-step-step", "Step h")}</div>
      {fault_line("step-by-step")}
    </div>
    <div id="walk-table" class="wide" tabindex="0"></div>
    <figure id="walk-code"><h3>The engine’s own code</h3>
      <pre id="walk-source" tabindex="0" role="group" aria-label="Source code"></pre></figure>"""
    NUMBERS = {"step": "The step"}  # noqa: RUF012
    MENUS, OTHER_KEYS = ("method",), ("move",)

    def connect(self) -> None:
        self.moves: list[Move] = []
        self._time = 0.0
        self._entered_at: float | None = None
        self._view_before: tuple[Camera, float, Array] | None = None
        dom.on_click("walk-back", lambda: self._go(-1))
        dom.on_click("walk-next", lambda: self._go(1))

    def world(self) -> World:
        return World(self.app.simulation.fork())

    def entered(self) -> None:
        super().entered()
        self._entered_at = self.app.simulation.time

    def read(self, given: Table, world: World) -> Inputs:
        return {
            "method": given.choice("method", GENERAL_METHODS, "verlet"),
            "step": given.number("step", rounded(RADIANS * world.time_scale, 1), above=0, least=1e-20),
            "move": given.whole("move", 0, most=MOST_MOVES),
        }

    def change(self, key: str, value: object) -> None:
        self.take({key: value, "move": 0} if key == "method" else {key: value})

    def _go(self, by: int) -> None:
        if self.app.moving:
            self.app.play_or_pause()
        elif self.moves:
            self.keep("move", (self.values["move"] + by) % len(self.moves))
            self.show_marks(self._marks())

    def before_picture(self) -> None:
        app, entered_at, self._entered_at = self.app, self._entered_at, None
        if entered_at is not None and app.playing:  # not sooner, since a link starts playing after it has opened
            app.go_to(entered_at)
        if app.moving and self.moves:
            self.stop()
            self.show_marks([])
            self.draw_again()
            self._time = np.nan
        elif not app.moving and self._time != app.simulation.time:
            self._time = app.simulation.time
            self.begin_again()
        super().before_picture()

    def stop(self) -> None:
        self.moves = []
        if self._view_before:
            camera, zoom, offset = self._view_before
            camera.zoom, camera.offset = zoom, offset
        self._view_before = None

    def begin(self, world: World) -> None:
        if self.app.moving:
            self._time = np.nan
            return
        self._world, self.moves = world, walk_through(world, self.values["method"], self.values["step"])
        self.values["move"] = min(self.values["move"], len(self.moves) - 1)
        self._source = source_of(self.values["method"])
        self.show_marks(self._marks())
        self._look_closely()

    # The sky

    def _places(self) -> tuple[Array, Array]:
        """For each move, the body's place and the tip of its arrow, which shows where half a step would take it."""
        world, start = self._world, self.moves[0]
        x, v = (np.array([move[k] for move in self.moves]) for k in (2, 3))
        if is_in_phase_space(world):
            places = placed(world, x, v)[:, world.body] + rest_point(world, world.time)
            return places, places
        drift = world.weights @ start.velocities  # of the whole system, which the camera follows
        places = world.centred(x)[:, world.body] + rest_point(world, world.time)
        return places, places + (v[:, world.body] - drift) * self.values["step"] / 2

    def _marks(self) -> list[Mark]:
        (places, tips), k = self._places(), self.values["move"]
        kind, has_arrows = self.moves[k].kind, not is_in_phase_space(self._world)
        origin = 0 if kind in ("trial", "leap") else max(0, k - 1)
        marks: list[Mark] = [Dots(places[: k + 1].T, radius=3, hollow=True)]
        if exact_path(self._world):
            path = true_path(self._world) + rest_point(self._world, self._world.time)
            marks.append(Line(polyline(path), width=1.0, opacity=0.4))
        if kind in ("kick", "drift"):
            marks.append(Line(places[: k + 1].T))
        if kind == "kick" and has_arrows:
            marks.append(Arrow(np.column_stack([places[k], tips[k - 1]])))
            marks.append(Arrow(np.column_stack([tips[k - 1], tips[k]]), ACCENT))
        elif k:
            marks.append(Arrow(np.column_stack([places[origin], places[k]]), ACCENT))
        if has_arrows:
            marks.append(Arrow(np.column_stack([places[k], tips[k]]), 1, "velocity"))
        return [*marks, Dots(places[k][:, None], ACCENT, name=kind)]

    def _look_closely(self) -> None:
        camera, points = self.app.scene.camera, np.concatenate(self._places())
        self._view_before = camera, camera.zoom, camera.offset
        if size := MARGIN * float(np.ptp(points, axis=0).max()):
            camera.zoom_by(camera.span / size / camera.zoom)
            camera.offset = (points.max(axis=0) + points.min(axis=0)) / 2 - camera.followed

    # The panel

    def draw(self, width: float) -> None:
        for name in ("walk-table", "walk-code"):
            dom.put(name, hidden=not self.moves)
        if not self.moves:
            dom.show("walk-title", "One step, taken apart")
            dom.show("walk-about", "Pause the sky to walk through a step from there." * self.app.moving)
            return
        k = self.values["move"]
        move, name = self.moves[k], self._world.scenario.bodies[self._world.body].name
        backwards = " backwards" * (move.length < 0)
        dom.show("walk-title", f"{k} of {len(self.moves) - 1}: {move.kind}{backwards}" if k else f"{name} at the start")
        words = ABOUT[move.kind].format(length=_short(move.length))
        dom.show("walk-about", words + " Every splitting above second order needs such a substep." * bool(backwards))
        dom.show("walk-table", self._numbers(k, 9 if width > 450 else 5))
        dom.show("walk-source", Markup("\n".join(_marked(line, move.kind) for line in self._source.splitlines())))

    def _numbers(self, k: int, digits: int) -> Markup:
        body, axes = self._world.body, "xyz"[: self._world.state.dim]
        headings = ["Move", *axes, *(Markup(f"v<sub>{axis}</sub>") for axis in axes)]
        rows = []
        for move in self.moves[: k + 1]:
            numbers = [*move.positions[body, : len(axes)], *move.velocities[body, : len(axes)]]
            cells = [f"{move.kind} {_short(move.length)} h" if move.length else move.kind]
            cells += [_short(value, digits - 2 * (len(axes) - 2)) for value in numbers]
            rows.append(cells)
        return table(headings, rows)


def _short(value: float, digits: int = 5) -> str:
    return f"{value + 0.0:.{digits}g}".replace("-", "−")


def _marked(line: str, kind: str) -> str:
    active = kind in ACTIVE_LINE and ACTIVE_LINE[kind] in line and "def " not in line
    return f"<b>{markup(line)}</b>" if active else markup(line)
