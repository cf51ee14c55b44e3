"""The restricted problem on any pair: its five points, zero-velocity curves, a test body and its section."""

import math
from typing import Any

import numpy as np

from ...engine import BadInput
from ...engine.analysis import poincare, restricted
from ...engine.analysis.restricted import ROUTH_MU, TEST_BODY, Boundary, Pair, jacobi_constant
from ...engine.exports import csv_text
from ...engine.kernel import Array
from ...engine.state import State
from .. import dom, formats
from ..controls import chips, fault_line, field, menu
from ..downloads import download
from ..formats import Markup, number
from ..forms import typed
from ..gestures import CLICK_PIXELS
from ..marks import Dots, Line, Mark
from .bench import Bench, as_sentence, attempt, fill, lab_table, on_chip, on_form
from .section import MOST_ORBITS, Section

PRESETS = {"tadpole": "Tadpole", "horseshoe": "Horseshoe", "l1-passage": "Through L1"}
START = {"x": ("x", "0.5"), "y": ("y", "0.88"), "u": ("x′", "0"), "v": ("y′", "0")}
SAME_SECTION = 1e-7  # in μ and C
EDGE_ON = 0.1


def _switch(name: str, label: str) -> str:
    return f'<label class="row"><span>{label}</span><input id="{name}" type="checkbox" role="switch"></label>'


class Lagrange(Bench):
    MARKUP = f"""
<div><h2>Five places to stand still</h2><p id="lagrange-words"></p></div>
{chips("lagrange-presets", "Orbits to try", PRESETS)}
<div>
  <div class="fields">
    {menu("lagrange-first", "First body")}{menu("lagrange-second", "Second body")}
  </div>
  {_switch("lagrange-turn", "The view turns with the pair")}
  {_switch("lagrange-click", "A click on the sky launches a body")}
  <dl id="lagrange-facts" class="facts"></dl>
</div>
<details id="section"><summary>Poincaré section <small id="section-state"></small></summary>
  <p id="section-words"></p>
  <div id="section-body" class="stack">
    <figure><div id="section-plot"></div></figure>
    <form id="section-form" class="stack">
      <div class="fields">
        {field("section-x", "x", value="0.5")}{field("section-rate", "x′", value="0")}
        {field("section-c", "C")}
      </div>
      <button id="section-start" class="soft">Start an orbit there</button>{fault_line("section-form")}
    </form>
  </div>
</details>
<details id="points"><summary>L1 to L5</summary>
  <div class="stack"><div id="points-table"></div>
    <button id="points-save" class="soft">{dom.icon("save")}Points and curves as CSV</button></div>
</details>
<details id="launch"><summary>Launch by numbers</summary>
  <form id="launch-form" class="stack">
    <p>In the turning frame, with the pair at (−μ, 0) and (1 − μ, 0). A click on the sky uses this velocity too.</p>
    <div class="fields">
      {"".join(field(f"launch-{key}", label, value=value) for key, (label, value) in START.items())}</div>
    <button id="launch-body" class="primary">Launch</button>{fault_line("launch-form")}
  </form>
</details>
<details id="new-pair"><summary>A pair of your own</summary>
  <form id="pair-form" class="stack">
    <div class="fields">{field("pair-mu", "Mass ratio μ", value="0.01")}
      {field("pair-eccentricity", "Eccentricity", value="0.2")}
      <button id="pair-play" class="soft">Play it</button></div>{fault_line("pair-form")}
  </form>
</details>"""

    def connect(self) -> None:
        self._names, self._why_not, self._pressed = ["", ""], "", (0.0, 0.0)
        self._pair: Pair | None = None
        self._cutter: poincare.Cutter | None = None
        self._section = Section("section-plot", self._section_clicked)
        on_chip("lagrange-presets", self.stage)
        for select in ("lagrange-first", "lagrange-second"):
            dom.on_change(select, self._pair_chosen)
        dom.on_change("lagrange-turn", self._turn)
        on_form("launch-form", lambda: self._launch([typed(f"launch-{key}") for key in START]))
        on_form("section-form", self._start_in_section)
        on_form("pair-form", self._new_pair)
        dom.on_click("points-save", self._save)
        dom.listen("sky", "pointerdown", lambda event: setattr(self, "_pressed", (event.clientX, event.clientY)))
        dom.listen("sky", "click", self._sky_clicked)

    def entered(self) -> None:
        scene, state = self.app.scene, self.app.simulation.state
        place, partner = scene.cast.place(scene.turns_with), scene.cast.place(scene.turns_about)
        places = (
            (0, 1)
            if not place and partner is None
            else (scene.cast.hosts[place] if partner is None else partner, place)
        )
        self._names = [scene.cast.names[k] if k is not None and k < state.bodies else "" for k in places]
        dom.put("lagrange-click", checked=state.massive == 2)
        self._section.restart(0.5, 0.0)
        self._begin()

    def left(self) -> None:
        self._pair = self._cutter = None
        self._section.stop()

    def opened(self) -> None:
        if self.in_use:
            self._begin()

    def inputs(self) -> dict[str, Any]:
        inputs = {"pair": self._names, "click": dom.element("lagrange-click").checked} if all(self._names) else {}
        if dom.element("section").open and self._pair and self._pair.circular:
            inputs |= {"section": True, "jacobi": self._section.jacobi, "orbits": list(map(list, self._section.starts))}
        return inputs

    def take_inputs(self, inputs: dict[str, Any]) -> None:
        table = lab_table(inputs, "pair", "click", "section", "jacobi", "orbits")
        if "pair" in table:
            if len(names := table.words("pair")) != 2 or not set(names) <= set(self.app.scene.cast.places):
                table.refuse("'pair' must name two of the bodies")
            self._names = names
        dom.put("lagrange-click", checked=table.flag("click", dom.element("lagrange-click").checked))
        dom.put("section", open=table.flag("section"))
        self._find_pair()
        if self._pair and "jacobi" in table:
            self._section.restart(self._pair.mu, table.number("jacobi"))
            for start in table.items("orbits")[-MOST_ORBITS:]:
                self._section.add(poincare.checked_start(self._pair.mu, table.numbers_in("orbits", start, [4])))
        self._begin()

    # The pair and the test body

    def _find_pair(self) -> None:
        first, second = map(self.app.scene.cast.place, self._names)
        try:
            if first is None or second is None:
                raise BadInput("this needs a pair of bodies. Choose two, or try an orbit below")
            self._pair = restricted.pair_at(self.app.simulation.state, first, second)
        except BadInput as error:
            self._pair, self._why_not = None, as_sentence(error)

    def _third(self) -> int | None:
        """The selected body, or else the test body, unless it is one of the pair."""
        scene = self.app.scene
        taken = [None, *map(scene.cast.place, self._names)]
        return next((place for place in map(scene.cast.place, (scene.selected, TEST_BODY)) if place not in taken), None)

    def _motion(self, pair: Pair, place: int) -> tuple[Array, Array]:
        state = self.app.simulation.state
        return pair.to_frame(state.position[:, [place]], state.velocity[:, [place]])

    def _begin(self) -> None:
        """With another pair or another test body."""
        self._find_pair()
        self._boundary: Boundary | None = None
        self._jacobi, self._cutter, self._mu = math.nan, None, math.nan
        pair, section, cast = self._pair, self._section, self.app.scene.cast
        if pair and pair.circular:
            body, start = cast.place(TEST_BODY), None
            if body is not None and TEST_BODY not in self._names:
                place, rate = self._motion(pair, body)
                if abs(place[2]) + abs(rate[2]) < SAME_SECTION:
                    start = tuple(np.vstack([place[:2], rate[:2]]).ravel().tolist())
            self._match_section(pair, start)
            if start and body is not None:
                section.add(start)
                first, second = (cast.places[name] for name in self._names)
                self._cutter = poincare.Cutter(self.app.simulation.state, first, second, body)
            fill("section-c", section.jacobi, 10)
        self.changed()

    def _match_section(self, pair: Pair, start: tuple[float, ...] | None) -> None:
        section = self._section
        is_of_pair = abs(section.mu - pair.mu) < SAME_SECTION * pair.mu and section.jacobi
        if start:
            jacobi = jacobi_constant(pair.mu, *np.reshape(start, (2, 2, 1))).item()
        else:  # with the neck at L1 open
            necks = jacobi_constant(pair.mu, restricted.lagrange_points(pair.mu))[:2]
            jacobi = section.jacobi if is_of_pair else float(necks.mean())
        if not is_of_pair or abs(section.jacobi - jacobi) > SAME_SECTION:
            section.restart(pair.mu, jacobi)

    def _pair_chosen(self, _: str) -> None:
        was_turning = dom.element("lagrange-turn").checked
        self._names = [dom.element(select).value for select in ("lagrange-first", "lagrange-second")]
        self._begin()
        self._turn(was_turning)

    def _turn(self, on: bool) -> None:
        scene, (first, second), pair = self.app.scene, self._names, self._pair
        if on and first != second:
            scene.turn_with(second, first, pulsates=bool(pair and not pair.circular))
            scene.camera.turn = scene.camera.tilt = 0.0
            if pair and pair.frame.length.item() * scene.camera.scale < 60:  # too small to aim at
                scene.camera.zoom_by(0.3 * min(scene.camera.box[2:]) / (pair.frame.length.item() * scene.camera.scale))
        elif scene.turns_with:
            scene.turn_with(None)
        self.app.changed()

    def _launch(self, start: list[float] | tuple[float, ...]) -> None:
        if self._pair is None:
            raise BadInput(self._why_not)
        first, second = (name or "" for name in self._living())
        self.app.edit(lambda simulation: restricted.launch(simulation, first, second, start[:2], start[2:]), None)
        if not dom.element("lagrange-turn").checked:
            self._turn(True)
        self.app.play(True)

    def _living(self) -> list[str | None]:
        return [self.app.scene.cast.living(name) for name in self._names]

    def _sky_clicked(self, event: Any) -> None:
        scene, pair, here = self.app.scene, self._pair, (event.clientX, event.clientY)
        wanted = dom.element("lagrange-click").checked and (dom.element("tools").hidden or dom.is_visible(self.name))
        if not (pair and wanted) or math.dist(here, self._pressed) >= CLICK_PIXELS or scene.body_at(*here):
            return
        origin, *ends = scene.camera.project(pair.frame.positions(np.array([[0.0, 1, 0], [0, 0, 1]])))[:2].T
        axes = np.transpose(ends - origin)
        try:
            if abs(np.linalg.det(axes)) < EDGE_ON * (axes * axes).sum() / 2:
                raise BadInput("The pair’s plane is seen edge on: tilt the view to aim.")
            for key, value in zip("xy", np.linalg.solve(axes, here - origin).tolist(), strict=True):
                fill(f"launch-{key}", value, 5)
            self._launch([typed(f"launch-{key}") for key in START])
        except BadInput as error:
            self.app.notice.tell(str(error))

    def _section_clicked(self, x: float, rate: float) -> None:
        fill("section-x", x)
        fill("section-rate", rate)
        attempt("section-form", self._start_in_section)

    def _start_in_section(self) -> None:
        self._launch(poincare.start_at(self._section.mu, *map(typed, ("section-c", "section-x", "section-rate"))))

    def _new_pair(self) -> None:
        mu, e = typed("pair-mu"), typed("pair-eccentricity")
        view = {"span": 3.3, "trail": 30.0, "turn_with": "Secondary", "turn_about": "Primary", "pulsate": e > 0}
        text = f"A pair with μ = {mu:g} and e = {e:g}, seen from a frame that turns with it. Click to launch a body."
        self.stage(restricted.restricted_problem(mu, e, title="Restricted problem", text=text, view=view))

    # Showing

    def changed(self) -> None:
        scene, living = self.app.scene, self._living()
        choices = formats.options({name: name for name in scene.cast.in_file_order})
        for select, name in zip(("lagrange-first", "lagrange-second"), living, strict=True):
            dom.show(select, choices)
            dom.put(select, value=name or "")
        turns = [scene.cast.living(name) for name in (scene.turns_about, scene.turns_with)]
        dom.put("lagrange-turn", checked=bool(scene.turning) and turns == living, disabled=None in living)
        self._find_pair()
        self._work_out()

    def _work_out(self) -> None:
        """The points and curves, which change only if the pair or the third body's C does."""
        pair, third = self._pair, self._third()
        if pair is None:
            return
        exists = pair.circular and third is not None
        jacobi = jacobi_constant(pair.mu, *self._motion(pair, third or 0)).item() if exists else math.nan
        if pair.mu != self._mu:
            self._mu, self._points, self._jacobi = pair.mu, restricted.lagrange_points(pair.mu), math.nan
        if not abs(jacobi - self._jacobi) < 1e-10:
            self._boundary = restricted.zero_velocity_curves(pair.mu, jacobi) if math.isfinite(jacobi) else None
            self._jacobi = jacobi

    def before_picture(self) -> None:
        self._find_pair()
        marks: list[Mark] = []
        if pair := self._pair:
            if pair.mu != self._mu:
                self._work_out()
            if self._boundary:
                curves, forbidden = map(pair.frame.positions, self._boundary)
                marks += [Line(forbidden, 1, opacity=0.13, filled=True), Line(curves, 1, width=1.2, opacity=0.8)]
            points, size = pair.frame.positions(self._points), pair.frame.length.item() * self.app.scene.camera.scale
            named = size * abs(self._points[0, 1] - self._points[0, 0]) > 12, size > 30  # where there is room
            marks += [Dots(points[:, [k]], 4, 3.0, name=f"L{k + 1}" * bool(named[k > 1])) for k in range(5)]
        self.show_marks(marks)

    def watch(self, state: State, times: Array, position: Array, velocity: Array) -> None:
        if self._cutter and self._cutter.fits(state) and dom.is_visible("section-plot"):
            for x, rate in self._cutter.cut(times, position, velocity).T[-1:].tolist():
                self._section.crossed(x, rate)

    def refresh(self) -> None:
        self._work_out()
        pair = self._pair
        if not dom.is_visible(self.name):
            return
        has_section = bool(pair and pair.circular and self._section.jacobi)
        dom.show("lagrange-words", _in_words(pair) if pair else self._why_not)
        dom.show("lagrange-facts", formats.facts(self._facts(pair)) if pair else "")
        dom.put("points", hidden=pair is None)
        dom.put("section-body", hidden=not has_section)
        dom.show("section-state", f"C = {self._section.jacobi:.5f}" if has_section else "")
        dom.show("section-words", SECTION_WORDS if has_section else "This needs a pair on a circular orbit.")
        if pair and dom.is_visible("points-table"):
            dom.show("points-table", self._table(pair))
        if dom.is_visible("section-plot"):
            self._section.refresh()

    def _facts(self, pair: Pair) -> dict[str, str]:
        facts: dict[str, str] = {"Mass ratio μ": number(pair.mu, 4), "Eccentricity": f"{pair.eccentricity:.3f}"}
        if (third := self._third()) is not None and math.isfinite(self._jacobi):
            facts[f"Jacobi constant of {self.app.scene.cast.names[third]}"] = number(self._jacobi, 9)
        return facts

    def _rows(self, pair: Pair) -> list[tuple[str, float, float, float]]:
        levels = jacobi_constant(pair.mu, self._points) if pair.circular else np.full(5, math.nan)
        return [(f"L{k + 1}", x, y, c) for k, (x, y, c) in enumerate(np.vstack([self._points, levels]).T.tolist())]

    def _table(self, pair: Pair) -> Markup:
        triangular = "–" if not pair.circular else "yes" if min(pair.mu, 1 - pair.mu) < ROUTH_MU else "no"
        rows = (
            (name, *(number(value, 7) for value in values), triangular if values[1] else "no")
            for name, *values in self._rows(pair)
        )
        return formats.table(("Point", "x", "y", "C", "Stable"), rows)

    def _save(self) -> None:
        if self._pair:
            curve = self._boundary.curves.T.tolist() if self._boundary else []
            rows = [*self._rows(self._pair), *(("zero velocity", x, y, self._jacobi) for x, y in curve if x == x)]
            download(csv_text(["what", "x", "y", "Jacobi constant"], rows), "Lagrange points", ".csv")


SECTION_WORDS = (
    "A dot marks x and x′ whenever y rises through 0. Regular orbits draw curves, and chaotic ones scatter. "
    "Click to start an orbit; the test body’s dots are the large ones."
)


def _in_words(pair: Pair) -> str:
    others = "" if pair.alone else " Other bodies pull too, so all this is approximate."
    if pair.circular:
        return f"A body at L1 to L5 turns with the pair. Its Jacobi constant keeps any body out of the shade.{others}"
    return f"On an ellipse the points pulsate with the pair. There is no Jacobi constant, and so no curves.{others}"
