"""Work through reloads, tabs and frames, and without storage."""

import pytest

from bench.browser import visit, wait_for_start
from perihel.engine import load
from tests.e2e.pilot import Pilot

BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new DOMException("Blocked", "SecurityError"); } });"""


def edit(ui, call):
    ui.inside(f"app.edit(lambda simulation: simulation.{call}, None)")


def reload(ui):
    ui.reload()
    assert wait_for_start(ui.page) == "ready"
    ui.settle()


def my_work(ui):
    ui.click("#open-gallery")
    ui.click("#shelf [value=my-work]")
    return ui.locator("#my-work li")


def names(ui):
    return [each["name"] for each in ui.state()["bodies"]]


def test_an_edited_link_survives_a_reload_and_a_copied_tab_goes_its_own_way(new_page, site_url):
    ui = Pilot(new_page())
    visit(ui.page, load("solar-system").to_link(f"{site_url}?paused=1"))
    edit(ui, "remove_body('Mars')")
    edit(ui, "add_dust(count=198_600, inner=20, outer=30, around='Sun')")
    ui.advance_to(0.02)
    ui.focus("#sky")
    ui.keyboard.press("+")
    ui.settle()
    before, view = ui.state(), ui.inside("repr(app.view())")
    reload(ui)
    assert (ui.state()["time"], ui.state()["bodies"], ui.state()["dust"]) == (0.02, before["bodies"], 200_000)
    assert ui.inside("repr(app.view())") == view
    assert ui.is_visible("#edited") and "#" not in ui.url
    edit(ui, "remove_dust()")
    assert my_work(ui).count() == 1

    with ui.expect_popup() as opening:  # it gets a copy of this tab's storage, as a duplicated tab does
        ui.evaluate("void window.open(location.href)")
    twin = Pilot(opening.value)
    assert wait_for_start(twin.page) == "ready"
    edit(twin, "remove_body('Venus')")
    twin.goto("about:blank")
    ui.keyboard.press("Escape")
    assert "Venus" in names(ui)
    assert my_work(ui).count() == 2
    ui.click("#my-work [name=open]")
    assert {"Venus", "Mars", "Earth"} & set(names(ui)) == {"Earth"}


def test_two_frames_with_one_address_keep_their_own_work(new_page, site_url):
    page = new_page()
    frame = f'<iframe width="600" height="500" src="{site_url}?scenario=figure-eight&embed=1&paused=1"></iframe>'
    course = f'<link rel="icon" href="data:,">{frame}{frame}'
    page.route("**/course.html", lambda route: route.fulfill(body=course, content_type="text/html"))

    def frames():
        page.goto(f"{site_url}course.html")
        assert [wait_for_start(each) for each in page.frames[1:]] == ["ready", "ready"]
        return [Pilot(each.element_handle().content_frame()) for each in page.locator("iframe").all()]

    first, second = frames()
    edit(first, "change_body(simulation.names[0], name='Mine')")
    second.inside("app.configure(integrator='rk4')")
    page.goto("about:blank")
    first, second = frames()
    assert ["Mine" in names(each) for each in (first, second)] == [True, False]
    assert [each.input_value("#integrator") == "rk4" for each in (first, second)] == [False, True]


@pytest.mark.works("shelf", "my-work")
def test_replaced_work_stays_until_it_is_deleted(ui):
    ui.load("empty")
    ui.evaluate("localStorage.clear()")
    ui.load(load("figure-eight").to_toml().replace('title = "', 'title = "<i>'))
    assert ui.is_hidden("#edited")
    edit(ui, "change_body(simulation.names[0], mass=2)")
    ui.advance_to(0.5)
    before = ui.state()["bodies"]
    ui.load("three-suns")
    assert my_work(ui).locator("b").all_text_contents() == ["<i>Figure-eight"]
    ui.click("#my-work [name=open]")
    ui.settle()
    assert ui.state()["bodies"] == before
    ui.click("#reset")
    assert (ui.state()["time"], ui.state()["bodies"][0]["mass"]) == (0, 2)
    ui.load("three-suns")
    rows = my_work(ui)
    ui.click("#my-work [name=delete]")
    assert rows.count() == 1
    ui.click("#my-work [name=delete]")
    assert rows.count() == ui.evaluate("localStorage.length") == 0


def test_blocked_storage_is_reported_once_and_stops_nothing(new_page, site_url):
    ui = Pilot(new_page())
    ui.add_init_script(BLOCK_STORAGE)
    visit(ui.page, f"{site_url}?scenario=figure-eight&paused=1")
    edit(ui, "change_body(simulation.names[0], mass=2)")
    ui.click("#notice:has-text('your work is not kept')")
    edit(ui, "change_body(simulation.names[0], mass=3)")
    assert my_work(ui).count() == 0
    assert ui.text_content("#notice") == ""
    ui.advance_to(0.25)
    assert ui.state()["bodies"][0]["mass"] == 3
