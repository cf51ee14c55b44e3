"""Building and changing a system in the page."""

import math

import numpy as np
import pytest

from perihel.engine import loads
from tests.e2e import pilot
from tests.e2e.pilot import Pilot, difference

KM_S = 149597870.7 / (365.25 * 86400)  # in one au a year


def editing(ui, scenario, body=None):
    ui.load(scenario)
    ui.click("#open-tools")
    ui.click("#tab-edit")
    if body:
        ui.pick("#edited-body", body)


def add(ui, preset):
    if ui.is_hidden("#presets"):
        ui.click("#add")
    ui.click(f"#add-{preset}")
    ui.settle()


def body(ui, name):
    return next(each for each in ui.state()["bodies"] if each["name"] == name)


def relative(ui, name, host):
    return (np.subtract(body(ui, name)[key], body(ui, host)[key]) for key in ("position", "velocity"))


def handle(ui):
    ui.settle()
    box = ui.locator("#handle").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.works("tab-edit", "add", "add-star", "add-planet", "add-comet", "add-neutron-star", "add-black-hole")
@pytest.mark.parametrize("stage", ["empty", "empty-compact", "empty-nbody"])
def test_every_preset_on_every_stage(ui, stage):
    editing(ui, stage)
    blank = ui.picture()
    for preset in ("star", "planet", "comet", "neutron-star", "black-hole"):
        add(ui, preset)
    assert [each["name"] for each in ui.state()["bodies"]] == ["Star", "Planet", "Comet", "Neutron star", "Black hole"]
    assert difference(ui.picture(), blank) > 1000
    assert all(0 < ui.spot(each["name"])[0] < 832 for each in ui.state()["bodies"])
    ui.frames(20)
    assert ui.state()["time"] > 0


@pytest.mark.works("edited-body", "entry", "edit-x", "edit-y", "edit-z", "edit-vx", "edit-vy", "edit-vz")
@pytest.mark.works("length-unit", "speed-unit")
def test_typed_vectors_stay_as_typed(ui):
    editing(ui, "solar-system", "Mars")
    sun = body(ui, "Sun")
    ui.check("#entry [value=position]")
    ui.enter("#edit-x", "−1,5")
    ui.enter("#edit-y", "1e-3")
    ui.pick("#length-unit", "km")
    ui.enter("#edit-z", "149597870.7")
    ui.check("#entry [value=velocity]")
    ui.enter("#edit-vx", "12.3456789")
    ui.pick("#speed-unit", "au/year")
    ui.enter("#edit-vy", "-4")
    ui.enter("#edit-vz", "0")
    ui.pick("#speed-unit", "km/s")
    assert body(ui, "Mars")["position"] == [-1.5, 1e-3, pytest.approx(1, rel=1e-15)]
    assert body(ui, "Mars")["velocity"] == [pytest.approx(12.3456789 / KM_S, rel=1e-15), -4, 0]
    assert ui.input_value("#edit-vx") == "12.3456789"
    assert body(ui, "Sun") == sun


@pytest.mark.works("edit-a", "edit-e", "edit-q", "edit-period", "edit-i", "edit-node", "edit-argperi")
@pytest.mark.works("edit-true_anomaly", "around", "plane", "orbit-unit", "circular")
def test_orbital_elements_about_a_named_body_and_plane(ui):
    editing(ui, "solar-system")
    add(ui, "comet")
    ui.check("#entry [value=orbit]")
    for field, text in [("e", "0"), ("node", "90"), ("argperi", "90"), ("true_anomaly", "0"), ("i", "90"), ("a", "2")]:
        ui.enter(f"#edit-{field}", text)
    assert next(relative(ui, "Comet", "Sun")) == pytest.approx([0, 0, 2], abs=1e-12)
    ui.enter("#edit-e", "1.5")
    ui.enter("#edit-q", "3")
    assert (ui.input_value("#edit-a"), ui.input_value("#edit-period")) == ("-6", "")
    assert "Not bound" in ui.text_content("#outcome")
    ui.click("#circular")
    r, v = relative(ui, "Comet", "Sun")
    assert (r @ v, v @ v) == pytest.approx((0, 39.476926421 / 3), abs=1e-8)
    ui.pick("#around", "Earth")
    ui.click("#circular")
    ui.pick("#plane", "the Earth’s equator")
    ui.pick("#orbit-unit", "km")
    ui.enter("#edit-period", "0.99727")
    ui.enter("#edit-i", "0")
    with_the_moon = (1 + 1 / 81.3) ** (1 / 3)
    assert float(ui.input_value("#edit-a")) == pytest.approx(42164 * with_the_moon, rel=1e-4)
    spin = np.cross(*relative(ui, "Comet", "Earth"))
    assert spin / np.linalg.norm(spin) == pytest.approx([0, 0.397777, 0.917482], abs=1e-6)  # the celestial pole


@pytest.mark.works("edit-mass", "mass-unit", "edit-radius", "edit-name", "pinned", "duplicate", "remove", "card-edit")
def test_a_bodys_nature(ui):
    ui.load("three-suns")
    ui.mouse.click(*ui.spot("Planet")[:2])
    ui.click("#card-edit")
    ui.check("#entry [value=nature]")
    ui.pick("#mass-unit", "Jupiters")
    ui.enter("#edit-mass", "2")
    ui.enter("#edit-radius", "70000")
    ui.enter("#edit-name", "<b>Tatooine</b>")
    assert body(ui, "<b>Tatooine</b>")["mass"] == pytest.approx(2 / 1047.57, rel=1e-4)
    assert ui.inside("app.simulation.radii[2]") == pytest.approx(70000 / 149597870.7)
    ui.click("#duplicate")
    assert ui.input_value("#edit-name") == "<b>Tatooine</b> 2"
    ui.check("#pinned")
    place = body(ui, "<b>Tatooine</b> 2")["position"]
    ui.frames(5)
    assert body(ui, "<b>Tatooine</b> 2")["position"] == place
    ui.click("#remove")
    assert len(ui.state()["bodies"]) == 4


@pytest.mark.parametrize(
    ("part", "field", "text", "words"),
    [
        ("nature", "edit-mass", "-1", "must not be negative"),
        ("nature", "edit-name", "Venus", "two bodies have the name"),
        ("velocity", "edit-vx", "3e5", "speed of light"),
        ("position", "edit-x", "far", "must be a number"),
        ("orbit", "edit-a", "-1", "must be above 0"),
    ],
)
def test_a_bad_field_is_marked_where_it_was_typed(ui, part, field, text, words):
    editing(ui, "solar-system", "Earth")
    before = ui.state()
    ui.check(f"#entry [value={part}]")
    ui.enter(f"#{field}", text)
    assert words in ui.text_content("#edit-fault")
    assert (ui.get_attribute(f"#{field}", "aria-invalid"), ui.input_value(f"#{field}")) == ("true", text)
    assert ui.state() == before


@pytest.mark.works("undo", "redo", "system", "restore", "softening")
def test_undo_redo_reset_and_restore(ui):
    editing(ui, "solar-system")
    original = ui.state()["bodies"]
    ui.advance_to(0.5)
    before = ui.state()
    add(ui, "black-hole")
    assert "Relativity is off" in ui.text_content("#notice")
    edited = ui.state()["bodies"]
    assert (ui.state()["energy_error"], edited[:10]) == (0, before["bodies"])
    ui.click("#undo")
    assert ui.state() == before
    ui.click("#redo")
    ui.advance_to(1.5)
    assert ui.state()["energy_error"] < 1e-7
    ui.click("#reset")
    assert (ui.state()["time"], ui.state()["bodies"]) == (0.5, edited)
    ui.section("system", tab="edit")
    ui.enter("#softening", "0,01")
    assert ui.inside("app.simulation.settings.softening") == 0.01
    ui.click("#restore")
    assert ui.state()["bodies"] == original
    ui.keyboard.press("Control+z")
    assert ui.state()["bodies"] == edited


def test_undo_leads_back_to_edits_that_another_scenario_replaced(ui):
    editing(ui, "figure-eight")
    add(ui, "comet")
    edited = ui.state()["bodies"]
    ui.load("pythagorean")
    ui.click("#undo")
    assert ui.state()["bodies"] == edited


@pytest.mark.works("ring", "ring-inner", "ring-outer", "ring-count", "ring-i", "add-ring", "remove-ring")
def test_a_ring_round_a_planet_stays_with_it(ui):
    editing(ui, "solar-system", "Jupiter")
    ui.section("ring", tab="edit")
    for field, text in [("inner", "0.05"), ("outer", "0.04"), ("count", "200"), ("i", "2")]:
        ui.enter(f"#ring-{field}", text)
    ui.click("#add-ring")
    assert ui.get_attribute("#ring-outer", "aria-invalid") == "true"
    ui.enter("#ring-outer", "0.06")
    ui.click("#add-ring")
    ui.check("#entry [value=position]")
    ui.enter("#edit-y", "1")
    ui.advance_to(0.3)
    grains = np.array(ui.inside("app.simulation.dust_positions[-200:].tolist()"))
    assert np.linalg.norm(grains - body(ui, "Jupiter")["position"], axis=1) == pytest.approx(0.055, abs=0.012)
    ui.click("#remove-ring")
    assert ui.state()["dust"] == 1400


def test_dragging_a_planet_takes_its_moons_along(ui):
    editing(ui, "solar-system-detailed")
    (x, y, _), io, z = ui.spot("Jupiter"), next(relative(ui, "Io", "Jupiter")), body(ui, "Jupiter")["position"][2]
    ui.mouse.move(x, y)
    ui.mouse.down()
    ui.mouse.move(x - 80, y + 30, steps=4)
    assert ui.spot("Jupiter")[:2] == pytest.approx((x - 80, y + 30), abs=0.01)
    ui.mouse.up()
    assert ui.spot("Jupiter")[:2] == pytest.approx((x - 80, y + 30), abs=0.01)
    assert body(ui, "Jupiter")["position"][2] == z
    assert next(relative(ui, "Io", "Jupiter")) == pytest.approx(io, abs=1e-14)


@pytest.mark.works("handle")
def test_the_arrow_sets_the_velocity_and_the_dashes_show_the_real_path(ui):
    editing(ui, "empty")
    add(ui, "star")
    add(ui, "planet")
    (x, y), before, circle = handle(ui), ui.picture(), body(ui, "Planet")["velocity"]
    ui.mouse.move(x, y)
    ui.mouse.down()
    ui.mouse.move(x + 15, y + 8, steps=3)
    assert difference(ui.picture(), before) > 300
    ui.mouse.up()
    assert handle(ui) == pytest.approx((x + 15, y + 8), abs=0.2)
    assert body(ui, "Planet")["velocity"] != circle
    ui.focus("#handle")
    ui.keyboard.press("ArrowLeft")
    assert handle(ui) == pytest.approx((x + 11, y + 8), abs=0.3)
    path, run = np.array(ui.inside("app.scene.overlay.path.tolist()")), loads(ui.inside("app.simulation.to_toml()"))
    assert len(path) > 15
    assert run.sample(path[:, 0]).positions[:, 1] == pytest.approx(path[:, 2:5], abs=1e-4)


def test_editing_while_it_runs(ui):
    editing(ui, "figure-eight", "A")
    ui.click("#play")
    ui.check("#entry [value=nature]")
    ui.enter("#edit-mass", "1.1")
    time = ui.state()["time"]
    ui.wait_for_function("time => perihel.state().time > time + 0.1", arg=time)
    assert body(ui, "A")["mass"] == 1.1


def test_throwing_a_black_hole_on_a_phone(open_page):
    ui = Pilot(open_page("paused=1", viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True))
    session = ui.context.new_cdp_session(ui.page)
    for control in ("#open-tools", "#tab-edit", "#add-black-hole"):
        ui.tap(control)

    def swipe(x, y, across, down):
        for kind, share in [("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1), ("touchEnd", None)]:
            points = [] if share is None else [{"x": x + share * across, "y": y + share * down}]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    x, y, _ = ui.spot("Black hole")
    assert y < ui.locator("#tools").bounding_box()["y"]
    swipe(x, y, 30, -30)
    assert ui.spot("Black hole")[:2] == pytest.approx((x + 30, y - 30), abs=1)
    velocity = body(ui, "Black hole")["velocity"]
    swipe(*handle(ui), 25, 25)
    assert math.dist(body(ui, "Black hole")["velocity"], velocity) > 1
    assert ui.get_attribute("#edit-x", "inputmode") is None  # a number pad would lack the minus sign
    assert ui.evaluate("document.getElementById('edit').scrollWidth") <= 360


def test_a_path_and_a_clock_that_would_pass_the_largest_time_stop_there(ui):
    editing(ui, pilot.setup(pilot.body("Alone", 0.0, [0, 0], [0, 0]), pace=1e30) + '[view]\nselect = "Alone"')
    ui.click("#play")
    ui.wait_for_selector("#notice:has-text('at most 1e+30')")
    assert not ui.inside("app.playing")


def test_a_planet_of_two_stars_is_put_on_a_circle_round_both(ui):
    ui.load("three-suns")
    ui.inside("app.select('Planet')")
    ui.click("#open-tools")
    ui.click("#tab-edit")
    ui.check("#entry [value=position]")
    ui.click("#circular:text('round Alpha and Beta')")
    ui.check("#entry [value=nature]")
    ui.click("#duplicate")
    for name in ("Planet", "Planet 2"):
        around, e = ui.inside(f"[(orbit := app.simulation.orbit({name!r})).around, float(orbit.elements.e)]")
        assert around == ["Alpha", "Beta"] and e < 1e-12
