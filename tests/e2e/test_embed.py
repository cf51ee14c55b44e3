"""Perihel as a guest in a page of another site, and the form that makes such a frame."""

import html
import re
import tomllib
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from bench.browser import START_TIMEOUT_MS, host, wait_for_start
from perihel.engine import load
from perihel.ui.embedding import iframe
from tests.e2e.course import course_page
from tests.e2e.pilot import Pilot, body, setup


@pytest.fixture(scope="module")
def course(new_page, site_url, tmp_path_factory):
    """course(markup) opens a page of another site that holds this markup."""
    folder = tmp_path_factory.mktemp("course")
    with host(folder) as url:
        url = url.replace("127.0.0.1", "localhost")

        def open_(markup, width=800):
            (folder / "index.html").write_text(course_page(markup), encoding="utf-8")
            page = new_page(may_ask=(url, urljoin(site_url, "/")), viewport={"width": width, "height": 700})
            page.goto(url)
            return page

        yield open_


def started(page, selector="iframe"):
    frame = page.wait_for_selector(selector).content_frame()
    frame.wait_for_selector("html[data-state=ready]", state="attached", timeout=START_TIMEOUT_MS)
    return Pilot(frame)


def ask(page, command, value=None):
    return page.evaluate("([command, value]) => ask(command, value)", [command, value])


@pytest.fixture(scope="module")
def shared_course(course, site_url):
    frame = iframe(f"{site_url}?embed=1&scenario=figure-eight&paused=1", "Guest")
    page = course(f'{frame}<iframe id="stranger"></iframe><div style="height: 3000px"></div>', width=320)
    yield page, started(page)
    page.context.close()


@pytest.fixture
def guest(shared_course):
    page, _ = shared_course
    page.evaluate("scrollTo(0, 0), document.activeElement.blur(), focus()")
    ask(page, "controls", "title,play,speed,clock,readouts,card")
    ask(page, "load", "figure-eight")
    return shared_course


def test_the_parent_loads_advances_and_reads_the_bits_of_cpython(guest):
    page, _ = guest
    reference = load("pythagorean")
    reference.advance_to(20)
    assert ask(page, "load", "pythagorean")["playing"] is False
    assert ask(page, "advanceTo", 20)["state"]["bodies"] == reference.summary()["bodies"]
    assert ask(page, "state")["state"]["time"] == 20
    assert [ask(page, command)["playing"] for command in ("play", "pause")] == [True, False]


@pytest.mark.parametrize(
    ("command", "value", "reason"),
    [
        ("eval", "1 + 1", "no command “eval”"),
        ("load", "../../ui/main", "scenario"),
        ("load", {"format": 1}, "scenario"),
        ("load", "format = 1\nunits = 'nbody'\nstepp = 1", "did you mean 'step'"),
        ("advanceTo", "soon", "time"),
        ("advanceTo", None, "time"),
        ("controls", "play,paly", "no control “paly”"),
        ("theme", "pink", "theme"),
    ],
)
def test_a_bad_command_gets_its_reason(guest, command, value, reason):
    page, _ = guest
    assert reason in ask(page, command, value)["error"]
    assert len(ask(page, "state")["state"]["bodies"]) == 3


def test_only_the_parent_is_heard(guest):
    page, frame = guest
    order = "{ perihel: 'advanceTo', value: 1 }"
    page.query_selector("#stranger").content_frame().evaluate(f"parent.frames[0].postMessage({order}, '*')")
    frame.evaluate(f"postMessage({order}, '*')")
    page.evaluate("for (const noise of [null, 3, 'play', { perihel: 7 }]) frames[0].postMessage(noise, '*')")
    frame.settle()
    assert ask(page, "state")["state"]["time"] == 0


def test_its_gallery_does_not_offer_saved_work(guest):
    page, frame = guest
    ask(page, "controls", "gallery")
    frame.click("#open-gallery")
    assert frame.is_visible("#tiles")
    assert frame.is_hidden("#shelf [value=my-work]")
    frame.click("#close-gallery")


def test_it_fits_320_pixels_and_has_only_the_chosen_controls(guest):
    page, frame = guest
    for name in ("title", "open-full", "play", "speed", "time", "health"):
        box = frame.locator(f"#{name}").bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 321
    assert frame.is_hidden("#open-tools")
    ask(page, "controls", "clock,edit")
    frame.click("#sky")
    page.keyboard.press("Space")
    assert (frame.is_visible("#play"), ask(page, "state")["playing"]) == (False, False)
    frame.click("#open-tools")
    assert frame.is_visible("#edit")
    assert frame.is_hidden("#tab-settings")
    frame.click("#close-tools")


def test_a_setups_instrument_is_shown_whatever_the_controls(guest):
    page, frame = guest
    pair = setup(body("A", 1.0, [0, 0], [0, 0]), body("B", 0.001, [1, 0], [0, 1]))
    ask(page, "load", pair + '[view.lab]\ninstrument = "step-by-step"')
    assert frame.is_visible("#step-by-step")
    assert frame.is_hidden("#integrators-instruments")
    assert page.evaluate("document.activeElement.tagName") == "BODY"
    frame.click("#close-tools")
    frame.click("#open-tools")
    assert frame.is_visible("#step-by-step")
    ask(page, "load", "figure-eight")
    assert frame.is_hidden("#tools")


def test_code_from_the_parent_is_shown_and_not_run(guest):
    page, frame = guest
    lab = """[view.lab]\ninstrument = "own-code"\ncode = "print('from the parent')" """
    ask(page, "load", setup(body("A", 1.0, [0, 0], [0, 0])) + lab)
    ask(page, "play")
    expect(frame.locator("#own-code")).to_contain_text("print('from the parent')")
    frame.evaluate("perihel.frames(10)")
    assert page.workers == []


def test_it_leaves_wheel_and_keys_to_the_page_and_rests_out_of_view(guest):
    page, frame = guest
    ask(page, "play")
    page.mouse.move(160, 200)
    page.mouse.wheel(0, 60)
    page.wait_for_function("scrollY === 60")
    page.keyboard.press("Space")
    page.wait_for_function("scrollY > 500")
    frame.wait_for_function("document.getElementById('play').ariaLabel === 'Play'", polling=50)
    resting = ask(page, "state")["state"]["frame"]
    page.wait_for_timeout(300)
    assert ask(page, "state")["state"]["frame"] == resting
    page.evaluate("scrollTo(0, 0)")
    frame.wait_for_function(f"perihel.state().frame > {resting}")
    ask(page, "pause")


def test_open_full_page_carries_the_state(guest):
    page, frame = guest
    ask(page, "load", setup(body("A", 1.0, [0, 0], [0, 0]), body("B", 0.1, [1, 0], [0, 1])))
    here = ask(page, "advanceTo", 2.5)["state"]
    with page.context.expect_page() as opened:
        frame.click("#open-full")
    full = opened.value
    assert wait_for_start(full) == "ready"
    full.wait_for_function("perihel.state().time === 2.5")
    assert Pilot(full).state()["bodies"] == here["bodies"]
    assert full.is_visible("#open-tools")
    full.close()


def test_in_a_sandbox_it_turns_to_the_single_file_and_gives_text_to_copy(course, site_url, problems):
    address = f"{site_url}?embed=1&scenario=figure-eight&paused=1&controls=share"
    page = course(f'<iframe sandbox="allow-scripts" width="600" height="600" src="{address}"></iframe>')
    frame = started(page)
    assert "perihel-offline.html" in frame.url
    assert ask(page, "advanceTo", 1)["state"]["backend"] == "compiled"
    frame.click("#open-full")
    assert frame.input_value("#by-hand-text").startswith(f"{site_url}perihel-offline.html?theme=dark&paused=1#setup=")
    frame.click("#by-hand-close")
    frame.click("#open-tools")
    frame.click("#save-file")
    assert len(tomllib.loads(frame.input_value("#by-hand-text"))["body"]) == 3
    frame.click("#by-hand-copy")
    assert frame.text_content("#by-hand-copy") == "Copied"
    problems[:] = [words for words in problems if not re.search("sandbox|\\.woff2|net::ERR_FAILED", words)]


def test_ten_waiting_frames_load_no_python(new_page, site_folder):
    with host(site_folder, sent := []) as url:
        page = new_page(may_ask=(url,))
        frames = iframe(f"{url}?embed=1&wait=1&paused=1&scenario=figure-eight&title=<b>Go", "Guest", 60) * 10
        page.route(f"{url}ten.html", lambda route: route.fulfill(body=course_page(frames), content_type="text/html"))
        page.goto(f"{url}ten.html")
        for frame in page.frames[1:]:
            expect(frame.locator("#poster")).to_have_text("<b>Go")
        assert not [path for path in sent if path.parent.name == "runtime"]
        assert sum(path.stat().st_size for path in set(sent)) < 200e3
        page.frames[1].press("#poster", "Enter")
        assert wait_for_start(page.frames[1]) == "ready"
        assert page.frames[2].is_visible("#poster")


def test_the_example_course_page(new_page, site_url):
    page = new_page()
    page.route("**/*scenario=figure-eight*", lambda route: route.fulfill(body=""))  # one Python is enough
    page.goto(f"{site_url}course.html")
    page.click("text=Go to t = 60")  # this wakes the frame
    expect(page.locator("#reading")).to_contain_text("At t = 60.00 the speeds are", timeout=START_TIMEOUT_MS)


@pytest.mark.works(
    "embed", "embed-controls", "embed-theme", "embed-start", "embed-now", "copy-embed", "embed-code", "address"
)
def test_the_form_and_its_preview(ui, site_url, problems):
    ui.load("three-suns")
    ui.advance_to(1.5)
    ui.section("embed", tab="share")
    ui.pick("#embed-start", "On a click")
    for control in ("#embed-controls [value=speed]", "#embed-theme [value=light]", "#embed-now", "#copy-embed"):
        ui.click(control)
    ui.click("#embed-code")
    [address] = re.fullmatch(r'<iframe [^<>]* src="(.*)"></iframe>', ui.input_value("#embed-code")).groups()
    assert html.unescape(address).startswith(f"{site_url}?embed=1&controls=title,play,clock,readouts,card&theme=light")

    poster = ui.frame_locator("#embed-preview iframe").locator("#poster")
    expect(poster).to_have_css("background-image", re.compile("image/jpeg"))
    ui.locator("#embed-preview").scroll_into_view_if_needed()
    poster.click()
    preview = started(ui, "#embed-preview iframe")
    preview.wait_for_function("perihel.state().time > 1.5")
    preview.click("#play")
    assert (preview.text_content("#title"), preview.is_visible("#speed")) == (ui.text_content("#title"), False)
    assert preview.pixels().mean() > 200

    ui.enter("#address", "example.org/sky/")
    assert 'src="https://example.org/sky/?embed=1' in ui.input_value("#embed-code")
    ui.enter("#address", "")
    ui.click("#embed > summary")
    expect(ui.locator("#embed-preview iframe")).to_have_count(0)
    problems[:] = [words for words in problems if not words.startswith("failed request")]  # of replaced previews
