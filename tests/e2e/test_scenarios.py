"""Every scenario plays in the page, and gives the same bits as in CPython."""

from pathlib import Path

import pytest

from bench.browser import visit
from perihel.engine import SCENARIOS, load
from perihel.engine.scenario.library import SHELVES
from tests.e2e.pilot import UNPACED, body, difference, setup
from tests.lessons import LESSONS, USUAL

FOLDER = Path(__file__).parents[2] / "scenarios"


@pytest.fixture(scope="module")
def page(new_page, site_url):
    page = new_page(viewport={"width": 640, "height": 480})
    page.add_init_script(UNPACED)
    visit(page, f"{site_url}?paused=1")
    yield page
    page.context.close()


def test_every_scenario_file_is_in_the_table():
    assert {path.stem for path in FOLDER.glob("*.toml")} == set(SCENARIOS)


@pytest.mark.works("open-gallery", "tiles")
@pytest.mark.parametrize("shelf", SHELVES)
def test_a_shelf_offers_its_scenarios_and_a_choice_starts_playing(ui, shelf):
    ui.click("#open-gallery")
    ui.click(f'#shelf [value="{shelf}"]')
    offered = ui.eval_on_selector_all("[data-scenario]", "tiles => tiles.map((tile) => tile.dataset.scenario)")
    assert offered == list(SHELVES[shelf])
    ui.click(f'[data-scenario="{offered[0]}"]')
    ui.wait_for_function("perihel.state().time > 0", polling=50)
    assert ui.text_content("#title") == load(offered[0]).scenario.title


@pytest.mark.parametrize("name", SCENARIOS)
def test_400_frames(ui, name):
    ui.load("empty")
    backdrop = ui.picture()
    ui.load(name)
    reference, first, start = load(name), ui.picture(), ui.state()
    assert ui.text_content("#title") == reference.scenario.title
    assert ui.text_content("#blurb") == reference.scenario.text
    for _ in range(8):
        ui.frames(50)
        assert ui.state()["energy_error"] < LESSONS.get(name, USUAL)
    state, last = ui.state(), ui.picture()
    assert state["frame"] == start["frame"] + 400
    assert state["time"] > start["time"]
    assert state["dust"] == reference.dust_count
    if state["bodies"]:
        assert difference(last, backdrop) > 300
        assert difference(last, first) > 100
    if reference.settings.pacing == "smooth":
        ui.advance_to(state["time"])  # exact, whatever the throttle did
    reference.advance_to(state["time"])
    assert ui.state()["bodies"] == reference.summary()["bodies"]
    assert ui.state()["steps"] == reference.steps
    assert ui.inside("__import__('perihel_page').memory.buffer.byteLength") < 200e6


def test_a_merger_and_the_dust_have_the_same_bits_as_in_cpython(ui):
    reference = load("black-holes")
    reference.advance_to(5.0)
    ui.load("black-holes")
    ui.advance_to(5.0)
    assert ui.state()["bodies"] == reference.summary()["bodies"]
    assert ui.inside("app.simulation.dust_positions.tolist()") == reference.dust_positions.tolist()


def test_many_bodies_have_the_same_bits_as_in_cpython(ui, tmp_path):
    ring = [body(f"B{k}", 1e-6, [2 + k / 50, 0.0, k / 900], [0.0, (2 + k / 50) ** -0.5, 0.0]) for k in range(150)]
    text = setup(body("Star", 1.0, [0, 0, 0], [0, 0, 0]), *ring)
    (tmp_path / "ring.toml").write_text(text)
    reference = load(tmp_path / "ring.toml")
    reference.advance_to(1.5)
    ui.load(text)
    ui.advance_to(1.5)
    assert ui.state()["bodies"] == reference.summary()["bodies"]


@pytest.mark.works("close-gallery")
def test_the_gallery_shows_pictures_of_real_runs(ui):
    ui.load("three-suns")
    ui.click("#open-gallery")
    assert ui.get_attribute("[data-scenario=three-suns]", "aria-current") == "true"
    ui.wait_for_function("document.querySelector('[data-picture=empty]').hasAttribute('width')")
    assert ui.pixels("[data-picture=figure-eight]").max() > 250
    eight, empty = (
        (ui.pixels(f"[data-picture={name}]").max(axis=-1) > 150).sum() for name in ("figure-eight", "empty")
    )
    assert eight > 3 * empty > 0  # an empty stage has only a small ring that is bright
    ui.click("#close-gallery")
    assert ui.is_hidden("#gallery")
    assert ui.text_content("#title") == "Three suns"
