"""Relativity, radiation and mergers, as the user sees them."""

import numpy as np
import pytest

from tests.e2e.pilot import body, difference, setup


@pytest.mark.works("physics", "relativity")
def test_switching_relativity_keeps_the_ledger_and_the_choice(ui):
    ui.load("solar-system")
    ui.advance_to(1.0)
    ui.section("physics")
    before = ui.state()["energy_error"]
    ui.uncheck("#relativity")
    assert ui.state()["energy_error"] == pytest.approx(before, abs=1e-14)
    assert ui.text_content("#physics-state") == "Newton alone"
    for name in ("figure-eight", "solar-system"):
        ui.click("#open-gallery")
        ui.click(f"[data-scenario={name}]")
    assert not ui.is_checked("#relativity")
    ui.check("#relativity")
    assert ui.text_content("#physics-state") == "Relativity on"


@pytest.mark.parametrize(("name", "reason"), [("three-suns", "dominant mass"), ("figure-eight", "no speed of light")])
def test_relativity_says_why_it_is_not_on_offer(ui, name, reason):
    ui.load(name)
    ui.section("physics")
    assert ui.is_disabled("#relativity")
    assert reason in ui.text_content("#relativity-note")


@pytest.mark.works("radiation", "radiation-model")
def test_the_radiation_switch_and_model(ui):
    ui.load("black-holes")
    ui.section("physics")
    ui.pick("#radiation-model", "Peters drag (circles only)")
    ui.advance_to(5)
    assert ui.state()["events"][0]["time"] == pytest.approx(4.7749, abs=3e-4)
    ui.click("#reset")
    ui.uncheck("#radiation")
    ui.advance_to(5)
    assert ui.state()["events"] == []


def test_the_merger_flashes_and_is_logged_and_the_selection_survives(ui):
    ui.load("black-holes")
    for key in "nnf":
        ui.keyboard.press(key)
    ui.advance_to(4.773)
    assert ui.text_content("#card-name") == "Secondary"
    before = ui.picture()
    while not ui.state()["events"]:
        ui.frames(1)
    assert (ui.pixels() - before).max(axis=-1).clip(0).sum() > 2e5
    x, y, _ = ui.spot("Primary")
    assert difference(ui.picture(), before) < 30_000  # the flash has faded
    assert (x, ui.picture()[round(y), round(x)].max()) == (pytest.approx(640), 0)
    assert ui.text_content("#card-name") == "Primary"
    assert ui.facts("#card-facts")["Mass"] == "65.00 Suns"
    assert ui.text_content("#notice") == "Primary merged with Secondary."
    assert "since the last merger" in ui.text_content("#energy-label")
    ui.section("bodies")
    assert "t = 4.7742 s" in ui.text_content("#events")
    ui.click("#reset")
    ui.settle()
    assert ui.text_content("#card-name") == "Secondary"


def test_a_trail_stays_with_its_body_through_a_merger(ui):
    """The merged pair outweighs the bystander, so the engine's order changes."""
    pair = [body(name, 1e-9, [side, 0], [-side, 0], radius=0.01) for name, side in [("L", -1), ("R", 1)]]
    ui.load(setup(body("Far", 1.5e-9, [0, 2], [1, 0]), *pair, pace=0.05))
    while ui.state()["time"] < 1.3:
        ui.frames(5)
    knots = np.array(ui.inside("__import__('numpy').nan_to_num(app.scene.trails.knots, nan=-9).tolist()"))
    far = knots[ui.inside("app.scene.cast.places['Far']")]
    heights = far[far[:, 0] >= 0, 3]
    assert len(ui.state()["bodies"]) == 2
    assert len(heights) >= 2
    assert heights == pytest.approx(2 * 2 / 3.5, rel=1e-5)  # above the barycentre


@pytest.mark.works("hear")
def test_the_inspiral_follows_peters_and_can_be_heard(ui):
    ui.load("black-holes")
    ui.advance_to(4.0)
    run, peters = (
        np.array(line.get_attribute("points").split(), dtype=float).reshape(-1, 2).T
        for line in ui.locator("#live-plot polyline").all()
    )
    assert run.shape[1] > 20
    assert run[1] == pytest.approx(np.interp(run[0], *peters), abs=1.0)
    assert len(ui.get_attribute("#live-second polyline", "points").split()) > 500
    ui.evaluate("() => { AudioBufferSourceNode.prototype.start = function () { window.heard = this.buffer; }; }")
    ui.click("#hear")
    ui.wait_for_function("window.heard")
    sound = np.array(ui.evaluate("[...heard.getChannelData(0)]"))
    assert ui.evaluate("heard.duration") == pytest.approx(4.774 / 4, rel=1e-3)
    early, late = (np.count_nonzero(np.diff(np.sign(part))) for part in (sound[4000:8000], sound[-4000:]))
    assert late > 1.8 * early > 0


@pytest.mark.works("measurements", "measured", "measure")
@pytest.mark.parametrize(
    ("name", "chosen", "finding"),
    [("solar-system", "Mercury", "42.98″ a century"), ("sagittarius-a", "S2", "12.00′ an orbit")],
)
def test_measure_it(ui, name, chosen, finding):
    ui.load(name)
    ui.section("measurements")
    assert ui.input_value("#measured") == chosen
    ui.pick("#measured", chosen)
    ui.click("#measure")
    ui.wait_for_selector("#measure-plot svg", timeout=60_000)
    assert finding in ui.text_content("#measure-result")
    assert ui.state()["time"] == 0


def test_the_pericentre_readout(ui):
    ui.load("solar-system")
    ui.section("measurements")
    ui.advance_to(10)
    facts = ui.facts("#advance")
    assert (facts["Turns most"], facts["In each orbit"], facts["Summed so far"]) == ("Mercury", "0.1035″", "4.298″")
    ui.click("#reset")
    assert ui.facts("#advance")["Summed so far"] == "0″"


@pytest.mark.works("turn-with-jupiter")
def test_the_belt_and_the_view_that_turns_with_jupiter(ui):
    ui.load("solar-system-detailed")
    assert ui.locator("#live-plot polygon").is_visible()
    ui.click("#turn-with-jupiter")
    for time in (0, 3):
        ui.advance_to(time)
        (x, y, _), (sun_x, sun_y, _), picture = ui.spot("Jupiter"), ui.spot("Sun"), ui.picture()
        assert x == pytest.approx(sun_x, abs=1)
        rows, columns = np.nonzero((picture[..., 1] - picture[..., 0] > 35) & (picture[..., 1] >= picture[..., 2] - 12))
        angles = np.degrees(np.arctan2(sun_x - columns, sun_y - rows))
        assert np.median(angles[angles > 0]) == pytest.approx(62, abs=10)
        assert np.median(angles[angles < 0]) == pytest.approx(-62, abs=10)
        assert y < sun_y


def test_relativity_after_the_merger_is_no_choice_for_the_start(ui):
    ui.load("black-holes")
    ui.advance_to(5)
    ui.section("physics")
    ui.check("#relativity")
    ui.click("#open-gallery")
    ui.click("[data-scenario=black-holes]")
    assert len(ui.state()["bodies"]) == 2
