"""WCAG 2.2 AA: axe-core on every panel, and what axe cannot see."""

from pathlib import Path

import pytest

from tests.e2e.pilot import Pilot

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
FINDINGS = """async () => (await axe.run({ iframes: false, resultTypes: ["violations"] })).violations
  .filter((rule) => ["serious", "critical"].includes(rule.impact))
  .flatMap((rule) => rule.nodes.map((node) => `${rule.id}: ${node.target} ${node.failureSummary}`))"""
OVERFLOW = (
    "[...document.querySelectorAll('#tools section')].filter((s) => s.scrollWidth > s.clientWidth).map((s) => s.id)"
)


def every_panel(ui):
    yield "sky"
    ui.click("#open-gallery")
    yield "gallery"
    ui.click("#close-gallery")
    ui.click("#open-tools")
    for tab in ui.locator("#tabs button").all():
        tab.click()
        name = tab.get_attribute("aria-controls")
        for instrument in ui.locator(f"#{name}-instruments input").all() or [None]:
            if instrument:
                instrument.check()
            ui.evaluate(f"document.querySelectorAll('#{name} details').forEach((each) => (each.open = true))")
            ui.settle()
            yield instrument.get_attribute("value") if instrument else name
    ui.click("#manual-contents a[href='manual/model.html']")
    ui.wait_for_selector("#manual-text math")
    yield "a page of the manual"


@pytest.mark.parametrize(("theme", "width", "height"), [("dark", 1280, 800), ("light", 320, 400)])  # 400% zoom
def test_axe_finds_nothing_serious_and_nothing_scrolls_sideways(open_page, theme, width, height):
    ui = Pilot(open_page("scenario=three-suns&paused=1", viewport={"width": width, "height": height}))
    ui.evaluate(f"document.querySelector('#theme [value={theme}]').click()")
    ui.evaluate(AXE.read_text(encoding="utf-8"))
    ui.evaluate("axe.configure({ rules: [{ id: 'target-size', enabled: true }] })")
    ui.press("#sky", "n")
    found = {panel: ui.evaluate(FINDINGS) + ui.evaluate(OVERFLOW) for panel in every_panel(ui)}
    assert {panel: faults for panel, faults in found.items() if faults} == {}


def test_reduced_motion_starts_paused_and_the_camera_cuts(open_page):
    ui = Pilot(open_page("scenario=three-suns", reduced_motion="reduce"))
    ui.settle()
    assert ui.state()["time"] == 0 and ui.get_attribute("#play", "aria-label") == "Play"
    ui.press("#sky", "n")
    ui.press("#sky", "f")
    ui.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert ui.inside("app.scene.camera.offset.tolist()") == [0, 0, 0]


@pytest.mark.works("shortcuts", "tabs")
def test_the_shortcuts_are_listed_and_can_be_switched_off(ui):
    ui.load("three-suns")
    ui.press("#sky", "?")
    assert ui.is_visible("#keys dl")
    ui.uncheck("#shortcuts")
    ui.press("#sky", ".")
    assert ui.state()["time"] == 0
    ui.check("#shortcuts")
    ui.press("#sky", ".")
    assert ui.state()["time"] > 0
    ui.press("#tab-manual", "ArrowRight")
    assert ui.is_visible("#settings") and ui.evaluate("document.activeElement.id") == "tab-settings"


@pytest.mark.works("camera", "camera-arrows", "camera-pad")
def test_the_camera_moves_without_dragging(ui):
    ui.load("solar-system")
    ui.section("camera")
    sun, mars = ui.spot("Sun"), ui.spot("Mars")
    ui.check("#camera-arrows [value=turn]")
    ui.click("#camera-pad [name=ArrowLeft]")
    assert abs(ui.spot("Sun")[0] - sun[0]) < 1 < abs(ui.spot("Mars")[0] - mars[0]) + abs(ui.spot("Mars")[1] - mars[1])
    ui.click("#camera-pad [name=home]")
    ui.check("#camera-arrows [value=pan]")
    ui.click("#camera-pad [name=ArrowRight]")
    assert ui.spot("Sun")[0] == pytest.approx(sun[0] + 48)
    ui.click("#camera-pad [name=in]")
    assert ui.spot("Mars")[0] - ui.spot("Sun")[0] == pytest.approx(1.35 * (mars[0] - sun[0]))


@pytest.mark.works("tall")
def test_a_phones_sheet_grows_with_a_tap(ui):
    size = ui.viewport_size
    ui.set_viewport_size({"width": 360, "height": 740})
    try:
        ui.click("#open-tools")
        ui.check("#tall")
        assert ui.locator("#tools").bounding_box()["height"] > 550
        ui.uncheck("#tall")
        assert ui.locator("#tools").bounding_box()["height"] < 370
    finally:
        ui.set_viewport_size(size)
