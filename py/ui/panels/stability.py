"""The "Stability map" instrument: its markup, and its place among the others. `ui/maps/` does the work."""

from typing import TYPE_CHECKING, Any

from .instrument import Instrument

if TYPE_CHECKING:
    from ..maps.desk import Desk


def _field(key: str, label: str, more: str = "") -> str:
    return f'<label class="field"><span>{label}</span><input id="stability-{key}" autocomplete="off" {more}></label>'


def _axis(axis: str, name: str) -> str:
    ends = (_field(f"{axis}-{end.lower()}", end, f'aria-label="{name}: {end}"') for end in ("From", "To", "Count"))
    return f"""<label class="field"><span>{name}</span><select id="stability-{axis}"></select></label>
      <div class="fields">{"".join(ends)}</div>"""


CURSOR = "display:block;position:absolute;pointer-events:none;outline:2px solid var(--accent)"


class Stability(Instrument):
    TAB, NAME, TITLE = "three-body", "stability", "Stability map"
    MARKUP = f"""
    <div><h2>Which orbits last?</h2><p>Each cell is a start of its own, followed until it fails.</p></div>
    <div class="stack">
      <div class="entry" style="margin:0;grid-template-columns:minmax(0,1fr) 5.5rem">
        <label class="field"><span>Map</span><select id="stability-kind">
          <optgroup label="Planets in a binary">
            <option value="p">Around both stars</option><option value="s">Around one star</option></optgroup>
          <optgroup label="Any two numbers of this setup">
            <option value="survival">Survival time</option><option value="lyapunov">Lyapunov exponent</option>
          </optgroup>
        </select></label>
        <button id="stability-go" form="stability-form" class="primary">Draw</button>
      </div>
      <p id="stability-fault" class="status warn" role="alert"></p>
      <figure style="position:relative;margin-top:1.1rem">
        <div id="stability-map" tabindex="0" role="application" style="cursor:pointer"
          aria-label="Stability map. The arrow keys choose a cell, and Enter plays it."></div>
        <div id="stability-cursor" style="{CURSOR}" hidden></div>
      </figure>
      <progress id="stability-progress" aria-label="Progress of the map" hidden></progress>
      <p id="stability-pace"></p>
      <p id="stability-cell" role="status" style="color:var(--text)"></p>
      <p id="stability-state" role="status"></p>
      <div id="stability-fit"></div>
    </div>
    <form id="stability-form" class="stack">
      {_axis("x", "Across")}{_axis("y", "Up")}
      <div class="fields">
        {_field("mu", "Mass ratio μ")}{_field("eccentricity", "Eccentricity")}{_field("periods", "Binary periods")}
        {_field("duration", 'Duration (<bdi id="stability-time-unit"></bdi>)')}
      </div>
      <details id="stability-limits"><summary>When a body is lost</summary>
        <p id="stability-limits-note"></p>
        <div class="fields">
          {_field("closest", "Nearer than", 'placeholder="usual"')}
          {_field("escape", "Farther than", 'placeholder="usual"')}{_field("refine", "Divide step by")}
        </div>
      </details>
    </form>"""

    def connect(self) -> None:
        self._desk: Desk | None = None
        self._scene, self._names = self.app.scene, self.app.simulation.names

    @property
    def desk(self) -> Desk:
        from ..maps.desk import Desk  # the first frame need not wait for it

        self._desk = self._desk or Desk(self.app)
        return self._desk

    def entered(self) -> None:
        _ = self.desk

    def opened(self) -> None:
        if self._desk and not self._desk.staging and self.app.scene is not self._scene:  # an edit keeps the scene
            self._desk.new_stage()
        elif self._desk and self.app.simulation.names != self._names:
            self._desk.offer_bodies()
        self._scene, self._names = self.app.scene, self.app.simulation.names

    def left(self) -> None:
        if not self.desk.staging:
            self.desk.stop()

    def inputs(self) -> dict[str, Any]:
        return self.desk.inputs()

    def take_inputs(self, inputs: dict[str, Any]) -> None:
        self.desk.take(inputs)
