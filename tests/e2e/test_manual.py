"""The manual within the page."""

import re
from pathlib import Path

import pytest

from bench.browser import wait_for_start
from perihel.engine import load

DOCS = Path(__file__).parents[2] / "docs"


def read(ui, page):
    ui.click("#open-tools")
    ui.click("#tab-manual")
    if ui.is_visible("#manual-back"):
        ui.click("#manual-back")
    ui.click(f"#manual-contents a[href='manual/{page}.html']")
    ui.wait_for_selector("#manual-text h2")


@pytest.mark.works("manual-back")
def test_a_readout_leads_to_its_explanation(ui):
    ui.load("solar-system")
    ui.click("#health")
    ui.click("#measurements .help >> text=Energy error")
    ui.wait_for_function("document.activeElement.textContent === 'The ledger'")
    assert ui.is_visible("#manual-text math >> nth=0")
    ui.click("#manual-back")
    assert ui.is_visible("#validation") and ui.is_hidden("#manual-reader")


def test_every_instrument_has_help_and_all_help_leads_to_a_heading(ui, site_folder):
    assert ui.evaluate("[...document.querySelectorAll('.instrument:not(:has(.help a))')].map((e) => e.id)") == []
    for target in ui.evaluate("[...document.querySelectorAll('.help a')].map((link) => link.getAttribute('href'))"):
        page, _, anchor = target.partition("#")
        assert (f'id="{anchor}"' if anchor else "<h1") in (site_folder / page).read_text(encoding="utf-8"), target


def test_every_exercise_opens_its_experiment(ui):
    ui.load("empty")
    read(ui, "exercises")
    assert ui.locator("#manual-text details:not([open])").count() >= 11
    links = ui.locator("#manual-text a[href^='#setup=']")
    assert links.count() >= 11
    for link in links.all():
        expected = load(link.get_attribute("href")).scenario
        link.evaluate("link => link.click()")  # the tab has changed, and showing it again is slow
        assert ui.text_content("#title") == expected.title
        assert ui.is_visible(f"#{expected.view.lab['instrument']}")
        assert "warn" not in ui.get_attribute("#notice", "class"), ui.text_content("#notice")


def test_the_first_page_has_a_live_embed(ui):
    ui.load("empty")
    read(ui, "start")
    ui.locator("#manual-text iframe").scroll_into_view_if_needed()
    ui.frame_locator("#manual-text iframe").locator("button:visible").click()
    frame = ui.query_selector("#manual-text iframe").content_frame()
    frame.wait_for_function("window.perihel?.state().time > 0", timeout=120_000)
    assert wait_for_start(frame) == "ready"
    ui.click("#manual-back")


def test_the_scripting_example_runs(ui):
    [code] = re.findall(r"(?ms)^```js\n(.*?)^```", (DOCS / "page.md").read_text(encoding="utf-8"))
    ui.evaluate(f"async () => {{ {code} }}")
    assert ui.state()["time"] > 6.32591398
