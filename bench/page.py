"""The page, through `window.perihel`, against `baseline.js` in the same tab."""

from pathlib import Path

from playwright.sync_api import Page

from perihel.engine import SCENARIOS

from .clock import timed
from .systems import STEP, planets

ROUNDS = 11
ROUND_MS = 300
SIZES = [(3, 0), (4, 0), (10, 0), (44, 0), (200, 0), (1000, 0), (2, 2000), (10, 1400), (44, 2848)]

TIME_PERIHEL = """async ([setup, time]) => {
  await perihel.load(setup);
  await new Promise((done) => setTimeout(done, 80));  // the new scene has been drawn by then
  const start = performance.now();
  await perihel.advanceTo(time);
  return [performance.now() - start, perihel.state().steps];
}"""

TIME_BASELINE = """async ([setup, grains, h, steps]) => {
  await perihel.load(setup);
  await new Promise((done) => setTimeout(done, 80));
  const { bodies } = perihel.state(), flat = (key) => Float64Array.from(bodies.flatMap((body) => body[key]));
  const x = flat("position"), v = flat("velocity"), gm = flat("mass"), a = new Float64Array(x.length);
  const p = new Float64Array(3 * grains), u = new Float64Array(3 * grains);
  for (let k = 0; k < grains; k++) {
    const r = 1.1 + (2.9 * k) / grains;
    p.set([r * Math.cos(k), r * Math.sin(k), 0.05], 3 * k);
    u.set([-Math.sin(k) / Math.sqrt(r), Math.cos(k) / Math.sqrt(r), 0], 3 * k);
  }
  baseline.accelerate(x, a, gm);
  const start = performance.now();
  baseline.advance(x, v, a, gm, h, steps);
  if (grains) baseline.advanceDust(p, u, x, gm, h, steps);
  return performance.now() - start;
}"""

TRAVEL = """async (years) => {
  const start = performance.now();
  document.getElementById("run-until").click();
  while (perihel.state().time < years) await new Promise((done) => setTimeout(done, 100));
  return performance.now() - start;
}"""

MEMORY = """async () => {
  const python = await (await import("./assets/start/interpreter.js")).loadPyodide();
  return python._module.memory.buffer.byteLength / 1e6;
}"""

PLAY = """async (name) => {
  await perihel.load(name);
  await perihel.frames(40);
  const start = performance.now(), throttles = [];
  for (let n = 0; n < 16; n++) throttles.push((await perihel.frames(10), perihel.state().throttle));
  const fps = 160e3 / (performance.now() - start);
  const python = await (await import("./assets/start/interpreter.js")).loadPyodide();
  const cost = python.runPython("import perihel.ui.main as main; main.app.throttle.cost_ms");
  return [Math.min(...throttles), fps, cost];
}"""

SPOT_OF_JUPITER = """async () => {
  const python = await (await import("./assets/start/interpreter.js")).loadPyodide();
  const code = "from perihel.ui.main import app; str(app.scene.spots[app.scene.cast.places['Jupiter'], :2].tolist())";
  return JSON.parse(python.runPython(code));
}"""

DRAG = """async ([x, y]) => {
  const start = performance.now();
  for (let n = 0; n < 180; n++) {
    const where = { clientX: x + 40 * Math.cos(n / 9), clientY: y + 40 * Math.sin(n / 9) };
    sky.dispatchEvent(new PointerEvent("pointermove", { ...where, pointerId: 1, buttons: 1, bubbles: true }));
    await new Promise(requestAnimationFrame);
  }
  return 180e3 / (performance.now() - start);
}"""


def against_javascript(page: Page) -> list[list[str]]:
    """Yoshida-4 at equal step. With dust, Perihel also tests every grain for absorption, and the baseline does not."""
    page.add_script_tag(content=(Path(__file__).parent / "baseline.js").read_text(encoding="utf-8"))
    rows = [["bodies × dust", "JavaScript, µs per step", "Perihel", "ratio"]]
    for bodies, grains in SIZES:
        setup = planets(bodies, grains, radius=0.005 if grains else 0.0, integrator="yoshida4", step=STEP)
        steps = _steps_in_a_round(page, setup)
        theirs, ours = [], []
        for _ in range(ROUNDS):
            theirs.append(page.evaluate(TIME_BASELINE, [setup, grains, STEP, steps // 2 + 1]) / (steps // 2 + 1))
            ours.append(_per_step(page, setup, steps))
        size = f"{bodies} × {grains}" if grains else str(bodies)
        rows.append([size, f"{1e3 * min(theirs):.4g}", f"{1e3 * min(ours):.4g}", f"{min(theirs) / min(ours):.2f}"])
    return rows


def cost_of_extras(page: Page) -> list[list[str]]:
    """Blanes-Moan 6 at 44 bodies."""
    adaptation = {"adapt": "symmetric", "eta": 1.0}  # so that the longest step is the one taken
    cases = {
        "bare": {},
        "1PN": {"relativity": True},
        "contact tests": {"radius": 0.005},
        "adaptation": adaptation,
        "all three": {"relativity": True, "radius": 0.005, **adaptation},
    }
    setups = {name: planets(44, step=STEP, light_speed=1e4, **extras) for name, extras in cases.items()}
    steps = _steps_in_a_round(page, setups["bare"]) // 2
    rounds = [{name: _per_step(page, setup, steps) for name, setup in setups.items()} for _ in range(ROUNDS)]
    best = {name: min(times[name] for times in rounds) for name in cases}
    rows = [[name, f"{1e3 * time:.3g}", f"{time / best['bare']:.2f}"] for name, time in best.items()]
    return [["with", "µs per step", "over the bare step"], *rows]


def long_journey(page: Page) -> list[list[str]]:
    """The solar system without dust, by "Run to T", which draws on the way as "Go to date" does."""
    rows = [["years", "seconds", "wasm memory, MB"]]
    page.click("#open-tools")
    page.click("#go-to > summary")
    page.uncheck("#dust")
    for years in (1000, 10_000, 100_000):
        page.click("#reset")
        page.fill("#until", str(years))
        rows.append([f"{years:,}", f"{timed(page, TRAVEL, years):.2f}", f"{page.evaluate(MEMORY):.0f}"])
    return rows


def frames(page: Page) -> list[list[str]]:
    rows = [["scenario", "lowest λ", "fps", "ms per frame", "wasm memory, MB"]]
    for name in SCENARIOS:
        throttle, fps, cost = page.evaluate(PLAY, name)
        rows.append([name, f"{throttle:.2f}", f"{fps:.0f}", f"{cost:.1f}", f"{page.evaluate(MEMORY):.0f}"])
    return rows


def dragging(page: Page) -> list[list[str]]:
    """Jupiter in the detailed solar system, moved in every frame, with its predicted path."""
    page.evaluate("perihel.load('solar-system-detailed')")
    page.click("#open-tools")
    page.click("#tab-edit")
    page.wait_for_timeout(500)
    x, y = page.evaluate(SPOT_OF_JUPITER)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 20, y)
    fps = page.evaluate(DRAG, [x, y])
    page.mouse.up()
    page.wait_for_selector("#edited")
    return [["dragging", "fps"], ["Jupiter", f"{fps:.0f}"]]


def _per_step(page: Page, setup: str, steps: int) -> float:
    milliseconds, taken = page.evaluate(TIME_PERIHEL, [setup, steps * STEP])
    return milliseconds / taken


def _steps_in_a_round(page: Page, setup: str) -> int:
    """Finding this also warms the kernels up."""
    steps = 4
    while (took := steps * min(_per_step(page, setup, steps) for _ in range(3))) < ROUND_MS / 8:
        steps *= 4
    return int(steps * ROUND_MS / took)
