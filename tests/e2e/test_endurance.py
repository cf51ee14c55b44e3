"""Long use, random use and a hostile device. `make endurance` runs these at full length."""

import json
import os
import random
import re
import statistics
import time
from pathlib import Path

import pytest

from bench.browser import visit
from perihel.engine import SCENARIOS, load
from tests.e2e.pilot import UNPACED, Pilot, difference

FULL = bool(os.environ.get("ENDURANCE"))
FRAMES, SWITCHES, WALKS, ACTIONS = (100_000, 100, 8, 600) if FULL else (600, 6, 1, 50)
WALK = Path(__file__).with_name("random_walk.js").read_text(encoding="utf-8")
PROXIES = """async () => {
  const { _module } = await (await import("./assets/start/interpreter.js")).loadPyodide();
  if (!window.tracing) _module.enable_pyproxy_allocation_tracing();
  window.tracing = true;
  return _module.pyproxy_alloc_map.size + _module._hiwire_num_refs();
}"""
THROTTLES = """async (frames) => {
  const values = [];
  while (values.length < frames) values.push((await perihel.frames(1), perihel.state().throttle));
  return values;
}"""
ON_SCREEN = (
    "document.body.innerText + [...document.querySelectorAll('input, svg *')].map((e) => e.value ?? e.outerHTML)"
)


def gauges(ui):
    ui.load("empty")
    objects = ui.inside("(lambda gc: (gc.collect(), len(gc.get_objects()))[1])(__import__('gc'))")
    tools = ui.context.new_cdp_session(ui.page)
    tools.send("HeapProfiler.collectGarbage")
    return {
        "heap": tools.send("Runtime.getHeapUsage")["usedSize"],
        "wasm": ui.inside("__import__('perihel_page').memory.buffer.byteLength"),
        "proxies": ui.evaluate(PROXIES),
        "objects": objects,
    }


def test_memory_and_proxies_stay_flat(new_page, site_url):
    ui = Pilot(new_page(viewport={"width": 480, "height": 400}))
    ui.add_init_script(UNPACED)
    visit(ui.page, f"{site_url}?paused=1")
    names = SCENARIOS if FULL else ("solar-system", "black-holes", "pythagorean")

    def tour(switches, played, skipped=0):
        for k in range(switches):
            ui.load(names[k % len(names)])
            if skipped:
                ui.advance_to(ui.inside(f"app.simulation.time + {skipped} * app.player.frame_time"))
            ui.frames(played)
        return gauges(ui)

    ui.evaluate(PROXIES)
    # The first tours go as far as the later ones, because a run's checkpoints take that long to reach their bound.
    before = tour(2 * len(names), 50, skipped=FRAMES // SWITCHES - 50)
    after = tour(SWITCHES, FRAMES // SWITCHES)
    print(before, after)
    assert after["heap"] < before["heap"] + 1.5e6
    assert after["wasm"] == before["wasm"]
    assert after["proxies"] < before["proxies"] + SWITCHES
    assert after["objects"] < before["objects"] + 2000


@pytest.mark.parametrize("seed", range(WALKS))
def test_a_random_walk_never_raises_shows_nan_or_loses_work(open_page, problems, seed):
    draw, ui = random.Random(seed), Pilot(open_page("paused=1"))
    ui.on("filechooser", lambda _: None)
    done = []
    for k in range(ACTIONS):
        if k % 25 == 0:
            tab = draw.choice(["settings", "edit", "edit", "integrators", "three-body", "share"])
            ui.evaluate(f"gallery.close(), document.getElementById('tab-{tab}').click()")
            ui.set_viewport_size({"width": draw.randint(320, 1300), "height": draw.randint(300, 800)})
        ui.inside("globals().update(before=app.setup)")
        done.append(ui.evaluate(WALK, [draw.random() for _ in range(3)]))
        ui.evaluate("new Promise(requestAnimationFrame)")
        kept = (
            "any(each.simulation is before.simulation for each in [app.setup, *app.history.past, *app.history.future])"
        )
        assert ui.inside(f"not before.edited or {kept}"), done[-8:]
        assert not re.search(r"\b(NaN|nan|undefined)\b", ui.evaluate(ON_SCREEN)), done[-8:]
        json.dumps(ui.state(), allow_nan=False)
        assert not problems, done[-8:]


def test_a_lost_canvas_is_painted_again(ui):
    ui.load("solar-system")
    before = ui.picture()
    ui.evaluate("sky.dispatchEvent(new Event('contextlost')), sky.getContext('2d').reset()")
    assert difference(ui.pixels(), before) > 1000
    ui.evaluate("sky.dispatchEvent(new Event('contextrestored'))")
    assert difference(ui.picture(), before) < 50


def test_a_tab_that_comes_back_does_not_jump(ui):
    ui.load("three-suns")
    ui.click("#play")
    tools, pace = ui.context.new_cdp_session(ui.page), ui.inside("float(app.simulation.state.pace)")
    before = ui.state()
    tools.send("Page.setWebLifecycleState", {"state": "frozen"})
    time.sleep(1)
    tools.send("Page.setWebLifecycleState", {"state": "active"})
    ui.wait_for_function("frame => perihel.state().frame > frame + 5", arg=before["frame"], polling=20)
    after = ui.state()
    assert 0 < after["time"] - before["time"] <= 1.001 * pace * (after["frame"] - before["frame"])


def test_a_slowed_processor_lowers_the_throttle_and_changes_no_bit(ui):
    ui.load("solar-system-detailed")
    tools, throttles = ui.context.new_cdp_session(ui.page), []
    for rate in (1, 6, 1):
        tools.send("Emulation.setCPUThrottlingRate", {"rate": rate})
        throttles.append(ui.evaluate(THROTTLES, 150 if FULL else 10))
    reference = load("solar-system-detailed")
    reference.advance_to(ui.state()["time"])
    assert ui.state()["bodies"] == reference.summary()["bodies"]
    assert min(map(min, throttles)) >= 0.15
    if FULL:  # this needs a quiet machine. λ hunts to and fro, so one reading says little
        before, slowed, after = (statistics.mean(values[50:]) for values in throttles)
        print(before, slowed, after)
        assert min(before, after) > 2 * slowed
