"""The single file on a computer with no network, with a lecturer's setups, and the presentation mode."""

import pytest

from bench.browser import visit
from perihel.cli.site import build_single_file
from perihel.engine import load
from tests.e2e.pilot import Pilot, body, setup
from tests.e2e.test_workers import RUN

PAIR = body("A", 1.0, [0, 0], [0, 0]), body("B", 0.001, [1, 0], [0, 1])
HOSTILE = "</script><b>Tides</b>"
WATCH_LOCKS = """() => {
  window.locks = [];
  navigator.wakeLock.request = async () => locks[locks.push({ async release() { this.released = true; } }) - 1];
}"""


@pytest.fixture(scope="module")
def lecture(new_page, tmp_path_factory):
    folder = tmp_path_factory.mktemp("my lecture")
    for name, keys in {"10 last": {}, "2-second": {"title": HOSTILE}, "1-first": {"title": "Kepler"}}.items():
        (folder / f"{name}.toml").write_text(setup(*PAIR, **keys))
    build_single_file(file := folder / "week 1.html", setups=folder)
    page = new_page(may_ask=(file.as_uri(),), offline=True)
    visit(page, file.as_uri() + "?paused=1")
    yield page
    page.context.close()


def test_it_opens_the_first_setup_and_steps_through_the_rest(lecture):
    titles = [lecture.text_content("#title")]
    for key in ("PageUp", "PageDown", "PageDown", "PageDown", "PageUp"):
        lecture.keyboard.press(key)
        titles.append(lecture.text_content("#title"))
    assert titles == ["Kepler", "Kepler", HOSTILE, "10 last", "10 last", HOSTILE]


@pytest.mark.works("slides")
def test_the_gallery_lists_the_setups(lecture):
    lecture.click("#open-gallery")
    assert lecture.locator("#slides span").all_text_contents() == ["Kepler", HOSTILE, "10 last"]
    lecture.click("#slides >> text=10 last")
    assert lecture.text_content("#title") == "10 last"


def test_it_runs_compiled_with_the_bits_of_cpython(lecture):
    page, reference = Pilot(lecture), load("pythagorean")
    page.evaluate("perihel.load('pythagorean').then(() => perihel.advanceTo(20))")
    reference.advance_to(20)
    assert page.state()["backend"] == "compiled"
    assert [each["position"] for each in page.state()["bodies"]] == reference.positions.tolist()
    assert page.evaluate("[...document.fonts].map((font) => font.status)") == ["loaded"] * 2


def test_it_can_start_a_worker(lecture):
    call = "worker = Worker(); answer = await worker.call('numpy:hypot', [3, 4]); worker.terminate(); answer"
    assert lecture.evaluate(RUN, f"from perihel.ui.workers import Worker; {call}") == 5


@pytest.mark.works("present")
def test_presenting(ui):
    def size_of_type():
        return ui.evaluate("parseFloat(getComputedStyle(document.getElementById('time')).fontSize)")

    ui.load("figure-eight")
    ui.evaluate(WATCH_LOCKS)
    usual = size_of_type()
    ui.keyboard.press("PageDown")
    assert ui.inside("app.name") == "figure-eight"
    ui.section("view")
    ui.click("#present")
    ui.wait_for_function("document.fullscreenElement && locks.length === 1")
    assert ui.is_hidden("#tools")
    assert size_of_type() > 1.3 * usual
    assert ui.pixels().mean() > 200
    ui.keyboard.press("PageDown")
    assert ui.inside("[app.name, app.playing]") == ["pythagorean", True]

    ui.keyboard.press("Escape")
    ui.wait_for_function("!document.fullscreenElement && locks[0].released")
    assert (size_of_type(), ui.get_attribute("html", "data-theme")) == (usual, "dark")
    ui.keyboard.press("p")
    ui.wait_for_function("document.fullscreenElement")
    ui.evaluate("document.exitFullscreen()")  # as the browser does on its own Escape
    ui.wait_for_selector("html:not([data-presenting])", state="attached")


def test_a_link_from_a_file_asks_for_a_hosted_address(lecture):
    lecture.evaluate("perihel.load('figure-eight')")
    lecture.click("#open-tools")
    lecture.click("#tab-share")
    lecture.click("#copy-link")
    assert lecture.input_value("#link").startswith("#setup=")
    assert lecture.evaluate("document.activeElement.id") == "address"
    lecture.fill("#address", lecture.url)
    lecture.keyboard.press("Enter")
    assert "address on the web" in lecture.text_content("#address-fault")
    lecture.fill("#address", "example.org/sky/")
    lecture.click("#copy-link")
    assert lecture.input_value("#link").startswith("https://example.org/sky/#setup=")
