"""The instrument "Your code"."""

import json
import math
from pathlib import Path

import pytest
from playwright.sync_api import expect

from perihel.engine.scenario.library import built_in
from perihel.ui.own_code.drafts import STEP

YOSHIDA = Path(__file__).parents[2] / "examples/submissions/yoshida.py"
PATIENT = {"timeout": 90_000}  # a worker's Python may have to start
FOREIGN = "print('it ran <b>')\n" + STEP


def with_code(code):
    return built_in("force-law").replace('template = "force"', f"code = {json.dumps(code)}")


def text_of(page):
    return "\n".join(page.locator(".cm-line").all_text_contents())


def write(page, code):
    page.click(".cm-content")
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(code)


def says(page, selector, words):
    expect(page.locator(selector)).to_contain_text(words, **PATIENT)


@pytest.fixture
def desk(ui):
    ui.load(built_in("force-law").replace('template = "force"', 'template = "step"'))
    ui.wait_for_selector(".cm-content")
    yield ui
    ui.evaluate("localStorage.clear()")


@pytest.mark.works("code-open", "code-run", "code-race", "race-dismiss")
def test_a_file_gets_its_card_and_races_like_the_built_in_method(desk):
    with desk.expect_file_chooser() as chooser:
        desk.click("#code-open")
    chooser.value.set_files(YOSHIDA)
    says(desk, ".cm-content", "OUTER")
    assert desk.is_visible("#code-foreign")
    desk.click("#code-run")
    says(desk, "#code-status", "ready")
    assert desk.locator("#code-facts dd").all_text_contents() == ["4.00", "3", "Yes", "Yes", "hω = 1.5734"]

    kick_drift_kick = "v = v + h / 2 * acceleration(x); x = x + h * v; return x, v + h / 2 * acceleration(x)"
    write(desk, f"def step(x, v, h, acceleration): {kick_drift_kick}")
    desk.click("#code-run")
    says(desk, "#code-status", "ready")
    desk.click("#code-race")
    desk.advance_to(2.0)
    expect(desk.locator("#race-progress")).to_be_hidden(**PATIENT)
    expect(desk.locator("#race-table tr", has_text="Your code").locator("td").nth(1)).to_have_text("400", **PATIENT)
    ours, theirs = (desk.locator("#race-table tr", has_text=name).locator("td") for name in ("Your code", "Verlet"))
    assert ours.all_text_contents()[2:] == theirs.all_text_contents()[2:]
    desk.click("#race-lineup > summary")
    desk.click("#race-dismiss")
    expect(desk.locator("#race-table")).not_to_contain_text("Your code")


@pytest.mark.works("code-stop", "code-line", "code-download", "code-reset")
def test_an_endless_loop_is_stopped_with_nothing_lost_and_a_fault_leads_to_its_line(desk):
    endless = "print('going round')\nwhile True: pass"
    write(desk, endless)
    desk.keyboard.press("Control+Enter")
    says(desk, "#code-output", "going round")
    desk.click("#code-stop")
    with desk.expect_download() as download:
        desk.click("#code-download")
    assert (download.value.suggested_filename, download.value.path().read_text()) == ("my-integrator.py", endless)
    assert json.loads(desk.evaluate("localStorage['perihel code step']"))[2] == endless
    desk.click("#code-reset")
    assert text_of(desk) == STEP
    desk.click("#code-reset")
    assert text_of(desk) == endless

    write(desk, "import numpy as np\nprint(np.linalg.norm(np.unique([3, 4, 4])))\nnoise = np.random.rand()\n")
    desk.click("#code-run")
    says(desk, "#code-fault", "Line 3: The page does not have numpy.random")
    assert desk.text_content("#code-output") == "5.0\n"
    assert desk.text_content(".cm-fault") == "noise = np.random.rand()"
    desk.click("#code-line")
    desk.keyboard.type(" # here")
    assert text_of(desk).endswith("rand() # here\n")


@pytest.mark.works("code-draft")
def test_a_force_law_turns_the_ellipse_on_the_sky(desk):
    desk.pick("#code-draft", "My force law")
    write(desk, "def force(r): return r\ndef potential(r): return r * r / 2")
    desk.click("#code-run")
    says(desk, "#code-status", "follow your law")
    desk.advance_to(6.0)
    says(desk, "#code-facts", "−180.00° per orbit")
    expect(desk.locator("#code-progress")).to_be_hidden(**PATIENT)
    planet = "app.scene.marks['own-code'][-1].points[:2, 0].tolist()"
    while desk.inside("app.held"):  # until the worker has caught up
        desk.settle()
    assert desk.inside(planet) == pytest.approx([math.cos(6), 0.75 * math.sin(6)], abs=1e-5)
    desk.click("#reset")
    desk.settle()
    assert desk.inside(planet) == [1, 0]


def test_the_keyboard_passes_through_the_editor_and_can_leave_it(desk):
    def focused():
        return desk.evaluate("document.activeElement.id || document.activeElement.className")

    desk.focus("#code-download")
    for _ in range(2):
        desk.keyboard.press("Tab")
    assert focused() == "code-run"
    desk.keyboard.press("Shift+Tab")
    desk.keyboard.press("Control+Home")  # the browser chooses where the caret arrives
    for key in ("r", "Tab", "Escape", "Tab"):  # R resets the sky, and Escape closes the drawer, but not from here
        desk.keyboard.press(key)
    assert (focused(), text_of(desk)) == ("code-run", "    r" + STEP)


def test_code_that_a_script_loads_is_shown_and_replaces_nothing(desk):
    write(desk, "mine = 1")
    desk.load(with_code(FOREIGN))
    assert (text_of(desk), desk.is_visible("#code-foreign")) == (FOREIGN, True)
    assert desk.is_disabled("#code-stop") and not desk.text_content("#code-status")
    assert desk.inside("app.view().lab") == {"instrument": "own-code", "code": FOREIGN}
    desk.select_option("#code-draft", "step")
    assert text_of(desk) == "mine = 1"


def test_the_single_file_as_an_embed_runs_code_from_a_message_only_when_asked(new_page, site_folder, tmp_path):
    course = tmp_path / "course.html"
    single = (site_folder / "perihel-offline.html").as_uri()
    course.write_text(f'<iframe width="1200" height="750" src="{single}?embed=1&scenario=force-law"></iframe>')
    page = new_page(may_ask=("file:",))
    page.goto(course.as_uri())
    frame = page.frames[1]
    says(frame, ".cm-content", "EPSILON")
    for message in {"perihel": "load", "value": with_code(FOREIGN)}, {"perihel": "play"}:
        page.evaluate("message => frames[0].postMessage(message, '*')", message)
    frame.wait_for_function("perihel.state().time > 0 && document.querySelector('.cm-line').textContent[0] == 'p'")
    assert not page.workers
    frame.click("#play")
    frame.click("#code-run")
    says(frame, "#code-status", "ready")
    assert (len(page.workers), frame.text_content("#code-output")) == (1, "it ran <b>\n")
