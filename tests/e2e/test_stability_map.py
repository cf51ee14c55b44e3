"""The "Stability map" instrument."""

from pathlib import Path

import pytest
from PIL import Image

from perihel.engine import Simulation, load
from perihel.engine.analysis.stability import binary_sweep, setup_sweep
from perihel.engine.analysis.stability.sheet import Sheet
from tests.e2e.pilot import LABORATORIES, body, setup

DESK = f"{LABORATORIES}.instrument('stability')"
CREW = "__import__('sys').modules['perihel.ui.maps.crew']"


def open_map(ui, scenario="figure-eight"):
    ui.load(scenario)
    ui.click("#open-tools")
    ui.click("#tab-three-body")
    ui.click("#three-body-instruments [value=stability]")


def with_lab(ui, lab):
    ui.load(setup(body("Star", 1.0, [0, 0], [0, 0])) + f'[view.lab]\ninstrument = "stability"\n{lab}')


def fill(ui, **fields):
    for key, text in fields.items():
        ui.click(field := f"#stability-{key.replace('_', '-')}")
        ui.fill(field, str(text))


def finished(ui, cells):
    ui.locator("#stability-state", has_text=f"{cells} of {cells} cells").wait_for(timeout=120_000)


def saved(ui, kind):
    with ui.expect_download() as download:
        ui.click(f"#stability .plot-export [name={kind}]")
    return Path(download.value.path())


def table_of(sweep):
    return Sheet(sweep).whole(sweep.run())


def link(ui):
    return ui.inside("app.simulation.to_link('https://example.org/', app.view())")


@pytest.mark.works("stability-kind", "stability-x", "stability-go", "stability-map", "stability-periods")
@pytest.mark.works("stability-x-from", "stability-x-to", "stability-x-count", "stability-eccentricity")
@pytest.mark.works("stability-y-from", "stability-y-to", "stability-y-count")
@pytest.mark.works("stability-limits", "stability-closest", "stability-escape", "stability-refine")
def test_a_map_has_the_bits_of_cpython_a_fit_and_cells_that_play(ui):
    open_map(ui)
    ui.pick("#stability-kind", "Around one star")
    ui.pick("#stability-x", "Mass ratio μ")
    ui.click("#stability-limits summary")
    fill(ui, x_from=0.2, x_to=0.6, x_count=5, y_from="0,15", y_to=0.45, y_count=7, eccentricity=0.1, periods=20)
    fill(ui, closest=0.01, escape=0.9, refine=2)
    ui.click("#stability-go")
    finished(ui, 35)
    sweep = binary_sweep("s", "0.2:0.6:5", 0.1, 20, "0.15:0.45:7", 0.01, 0.9, 2)
    done = sweep.run()
    assert saved(ui, "csv").read_text(encoding="utf-8-sig") == Sheet(sweep).whole(done)
    assert f"{sweep.fit(done).terms[0].value:.3f}" in ui.text_content("#stability-fit")
    assert "Holman and Wiegert" in ui.text_content("#stability-map")
    with Image.open(saved(ui, "png")) as picture:
        colours = picture.convert("RGB").getcolors(10**6)
    for sign in (1, -1):  # cells that last are blue, and the others orange
        assert sum(count for count, (red, _, blue) in colours if sign * (blue - red) > 40) > 100_000

    def is_playing(cell):
        return ui.inside("app.simulation.scenario.bodies[2].position") == list(
            Simulation(sweep.scenario(cell, done[cell])).scenario.bodies[2].position
        ) and ui.inside("app.playing")

    ui.click("#stability-map", position={"x": 50, "y": 20})
    assert is_playing((0.2, 0.1, 0.45))
    for key in ["ArrowRight", "ArrowUp", "ArrowDown", "ArrowDown", "Enter"]:
        ui.keyboard.press(key)
    assert is_playing((0.3, 0.1, 0.35))
    assert f"radius = 0.35: {done[0.3, 0.1, 0.35][0]} of 16 survive" in ui.text_content("#stability-cell")
    assert ui.is_visible("#stability-cursor")
    finished(ui, 35)


@pytest.mark.works("tab-three-body", "three-body-instruments", "stability-y", "stability-duration")
def test_a_sweep_of_the_setup_travels_in_a_link_even_from_one_of_its_cells(ui):
    open_map(ui, "three-suns")
    ui.pick("#stability-kind", "Survival time")
    ui.pick("#stability-y", "Planet: inclination (°)")
    fill(ui, x_from=1.5, x_to=3.5, x_count=2, y_to=20, y_count=2, duration=100)
    ui.keyboard.press("Enter")
    finished(ui, 4)
    table = table_of(setup_sweep(load("three-suns"), "Planet.a", "1.5:3.5:2", "Planet.i", "0:20:2", 100))
    assert saved(ui, "csv").read_text(encoding="utf-8-sig") == table
    ui.click("#stability-map", position={"x": 60, "y": 20})
    assert ui.inside("[float(app.simulation.scenario.bodies[2].velocity[2]) != 0, app.playing]") == [True, True]
    address = link(ui)
    ui.load("empty")
    assert ui.input_value("#stability-kind") == "p"
    ui.load(address)
    finished(ui, 4)
    assert saved(ui, "csv").read_text(encoding="utf-8-sig") == table


def test_workers_take_over_and_a_stopped_map_goes_on(ui):
    ui.inside(f"[{DESK} and None, setattr({CREW}, 'WORTH_WORKERS', 0), setattr({CREW}, 'MOST_WORKERS', 2)]")
    ui.evaluate("Object.defineProperty(navigator, 'hardwareConcurrency', { value: 4, configurable: true })")
    ui.evaluate("""() => {
      window.tasksSent = 0;
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (message) {
        window.tasksSent += String(message).includes("deliver");
        post.call(this, message);
      };
    }""")
    with_lab(ui, "periods = 3000\nx_range = [0, 0.3, 20]\ny_range = [3, 5, 60]")
    ui.wait_for_function("tasksSent > 4", timeout=120_000)
    ui.click("#stability-go")
    ui.inside(f"[setattr({CREW}, 'WORTH_WORKERS', 3.0), setattr({CREW}, 'MOST_WORKERS', 8)]")
    sweep = binary_sweep("p", 0.5, "0:0.3:20", 3000, "3:5:60")
    done = Sheet(sweep).read(saved(ui, "csv").read_text(encoding="utf-8-sig"), "")
    for cell in list(done)[::7]:
        assert binary_sweep("p", *cell[:2], 3000, cell[2]).run() == {cell: done[cell]}
    while ui.workers:  # the browser ends a busy worker in its own time
        with ui.workers[0].expect_event("close"):
            pass
    assert ui.text_content("#stability-go") == "Go on"
    assert ui.text_content("#stability-state") == f"{len(done):,} of 1,200 cells are done."
    ui.click("#stability-go")
    ui.locator("#stability-pace", has_text="left").wait_for()
    ui.click("#stability-go")
    assert ui.inside(f"len({DESK}._board.done)") >= len(done) > 0


@pytest.mark.works("stability-mu")
def test_a_huge_map_in_a_link_waits_and_bad_numbers_name_their_range(ui):
    with_lab(ui, "periods = 1e8")
    ui.locator("#stability-state", has_text="This map takes about").wait_for()
    assert ui.text_content("#stability-go") == "Draw"
    for text, words in [("0.7", "from 0.001 to 0.5, not 0.7"), ("half", "Mass ratio μ must be a number")]:
        ui.enter("#stability-mu", text)
        assert words in ui.text_content("#stability-fault")
    ui.pick("#stability-kind", "Lyapunov exponent")
    assert "at least two bodies" in ui.text_content("#stability-fault")
    with_lab(ui, "x_range = [0, 0.5, 5000]")
    assert "from 2 to 100" in ui.text_content("#notice")
