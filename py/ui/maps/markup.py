"""The instrument's elements."""

from ..controls import field, menu

ENDS = "From", "To", "Count"


def _axis(axis: str, name: str) -> str:
    ends = (
        field(f"stability-{axis}-{end.lower()}", end, aria_label=f"{name}: {end}") for end in ("From", "To", "Count")
    )
    return f'{menu(f"stability-{axis}", name)}<div class="fields">{"".join(ends)}</div>'


MARKUP = f"""
<div><h2>Which orbits last?</h2><p>Each cell is a start of its own, followed until it fails.</p></div>
<div class="stack">
  <div class="entry">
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
  <figure>
    <div id="stability-map" tabindex="0" role="application"
      aria-label="Stability map. The arrow keys choose a cell, and Enter plays it."></div>
    <div id="stability-cursor" hidden></div>
  </figure>
  <progress id="stability-progress" aria-label="Progress of the map" hidden></progress>
  <p id="stability-pace"></p>
  <p id="stability-cell" role="status"></p>
  <p id="stability-state" role="status"></p>
  <div id="stability-fit"></div>
</div>
<form id="stability-form" class="stack">
  {_axis("x", "Across")}{_axis("y", "Up")}
  <div class="fields">
    {field("stability-mu", "Mass ratio μ")}{field("stability-eccentricity", "Eccentricity")}
    {field("stability-periods", "Binary periods")}
    {field("stability-duration", 'Duration (<bdi id="stability-time-unit"></bdi>)')}
  </div>
  <details id="stability-limits"><summary>When a body is lost</summary>
    <p id="stability-limits-note"></p>
    <div class="fields">
      {field("stability-closest", "Nearer than", placeholder="usual")}
      {field("stability-escape", "Farther than", placeholder="usual")}
      {field("stability-refine", "Divide step by")}
    </div>
  </details>
</form>"""
