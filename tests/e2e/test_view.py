"""The camera, the layers and the selection."""

import math

import pytest

from tests.e2e.pilot import Pilot, body, difference, setup


def drag(ui, start, end):
    ui.mouse.move(*start)
    ui.mouse.down()
    ui.mouse.move(*end, steps=4)
    ui.mouse.up()


def apart(ui, first, second):
    return math.dist(ui.spot(first)[:2], ui.spot(second)[:2])


@pytest.mark.parametrize(
    ("switch", "adds_ink"),
    [
        pytest.param("trails", False, marks=pytest.mark.works("trails", "view", "open-tools", "tab-settings")),
        pytest.param("labels", False, marks=pytest.mark.works("labels")),
        pytest.param("dust", False, marks=pytest.mark.works("dust")),
        pytest.param("velocity-arrows", True, marks=pytest.mark.works("velocity-arrows")),
        pytest.param("force-arrows", True, marks=pytest.mark.works("force-arrows")),
    ],
)
def test_a_layer_changes_the_picture_and_not_the_bodies(ui, switch, adds_ink):
    ui.load("solar-system")
    ui.section("view")
    ui.frames(30)
    before, bodies = ui.picture(), ui.state()["bodies"]
    ui.click(f"#{switch}")
    after = ui.picture()
    assert difference(before, after) > 150
    assert (after.sum() > before.sum()) == adds_ink
    assert ui.state()["dust"] == (0 if switch == "dust" else 1400)
    ui.click(f"#{switch}")
    ui.settle()
    assert (ui.state()["bodies"], ui.state()["dust"]) == (bodies, 1400)


@pytest.mark.works("theme")
def test_the_projector_theme(ui):
    ui.load("three-suns")
    ui.section("view")
    assert ui.picture().mean() < 40
    ui.check("#theme [value=light]")
    assert ui.picture().mean() > 220


@pytest.mark.works("sky")
def test_the_mouse_turns_pans_and_zooms(ui):
    ui.load("solar-system")
    sun, jupiter = ui.spot("Sun"), ui.spot("Jupiter")
    assert ui.picture()[round(sun[1]), round(sun[0])].min() > 230
    drag(ui, (300, 500), (400, 540))
    assert ui.spot("Sun") == sun
    assert math.dist(ui.spot("Jupiter"), jupiter) > 50
    ui.keyboard.down("Shift")
    drag(ui, (300, 500), (400, 540))
    ui.keyboard.up("Shift")
    assert ui.spot("Sun")[:2] == pytest.approx((sun[0] + 100, sun[1] + 40))
    distance = apart(ui, "Sun", "Jupiter")
    ui.mouse.wheel(0, 400)
    ui.wait_for_function("document.getElementById('scale').textContent != '1 au'")
    assert apart(ui, "Sun", "Jupiter") == pytest.approx(distance / math.e)
    ui.keyboard.press("0")
    assert ui.spot("Jupiter") == pytest.approx(jupiter)


def test_keys_turn_pan_and_zoom(ui):
    ui.load("solar-system")
    sun, jupiter = ui.spot("Sun"), ui.spot("Jupiter")
    ui.keyboard.press("ArrowLeft")
    assert ui.spot("Sun") == sun
    assert ui.spot("Jupiter") != jupiter
    ui.keyboard.press("Shift+ArrowUp")
    assert ui.spot("Sun")[1] < sun[1]
    distance = apart(ui, "Sun", "Jupiter")
    ui.keyboard.press("+")
    assert apart(ui, "Sun", "Jupiter") > distance
    ui.keyboard.press("-")
    assert apart(ui, "Sun", "Jupiter") == pytest.approx(distance)


def test_a_planar_world_pans_but_never_turns(ui):
    ui.load("pythagorean")
    before = [ui.spot(name) for name in ("Mass 3", "Mass 4")]
    drag(ui, (300, 500), (340, 560))
    for name, (x, y, _) in zip(("Mass 3", "Mass 4"), before, strict=True):
        assert ui.spot(name)[:2] == pytest.approx((x + 40, y + 60))


def test_the_scale_bar_is_true(ui):
    ui.load("pythagorean")
    bar = ui.locator("#scale").bounding_box()["width"] / float(ui.text_content("#scale"))
    assert apart(ui, "Mass 3", "Mass 4") / bar == pytest.approx(5, rel=2e-3)


@pytest.mark.works("card-follow", "card-close")
def test_one_zoom_leads_from_neptune_to_io(ui):
    ui.load("solar-system-detailed")
    middle = ui.spot("Sun")[:2]
    ui.mouse.click(*ui.spot("Jupiter")[:2])
    facts = ui.facts("#card-facts")
    assert (ui.text_content("#card-name"), ui.text_content("#card-status")) == ("Jupiter", "Bound to the Sun")
    assert (facts["Mass"], facts["Semi-major axis"], facts["Tilt to the ecliptic"]) == (
        "317.8 Earths",
        "5.20 au",
        "1.30°",
    )
    assert ui.pixels("#portrait").max() > 200
    ui.click("#card-follow")
    assert ui.spot("Jupiter")[:2] == pytest.approx(middle)
    for _ in range(7):
        ui.keyboard.press("-")
    assert 0 < ui.spot("Neptune")[0] < 1280
    assert ui.spot("Io")[2] == 0
    for _ in range(28):
        ui.keyboard.press("+")
    ui.mouse.click(*ui.spot("Io")[:2])
    assert ui.facts("#card-facts")["Period"] == "1.771 days"
    assert ui.text_content("#card-status") == "Bound to Jupiter"
    ui.click("#card-close")
    assert ui.is_hidden("#card")


def test_an_escaping_body_is_not_bound(ui):
    ui.load("pythagorean")
    ui.advance_to(70)
    ui.keyboard.press("n")
    ui.settle()
    assert ui.text_content("#card-status") == "Not bound to Mass 4 and Mass 5"


@pytest.mark.works("follow", "turn-with", "turn-about")
def test_following_and_turning_hold_bodies_still(ui):
    ui.load("lagrange-triangle")
    ui.section("view")
    ui.pick("#follow", "B")
    places = [ui.spot(name) for name in "BC"]
    ui.frames(30)
    assert ui.spot("B") == pytest.approx(places[0])
    assert math.dist(ui.spot("C"), places[1]) > 2
    ui.pick("#turn-with", "B")
    place = ui.spot("C")
    ui.frames(30)
    assert ui.spot("C") == pytest.approx(place, abs=1e-6)
    ui.load("pythagorean")
    ui.pick("#turn-with", "Mass 4")
    ui.pick("#turn-about", "Mass 5")
    ui.frames(30)
    assert ui.spot("Mass 4")[1] == pytest.approx(ui.spot("Mass 5")[1])
    assert ui.inside("app.view().turn_about") == "Mass 5"


@pytest.mark.parametrize(("name", "fewest"), [("solar-system-detailed", 9), ("sagittarius-a", 9), ("tadpole", 7)])
def test_labels_never_collide(ui, name, fewest):
    ui.load(name)
    for _ in range(5):
        ui.frames(12)
        boxes = ui.inside("app.stage.sky.labelBoxes.to_py()")
        assert len(boxes) >= fewest
        for k, a in enumerate(boxes):
            for b in boxes[:k]:
                assert any(a[p] >= b[p] + b[s] or b[p] >= a[p] + a[s] for p, s in [("x", "width"), ("y", "height")])


def test_a_phone(open_page):
    ui = Pilot(open_page("paused=1", viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True))
    session = ui.context.new_cdp_session(ui.page)

    def touch(*paths):
        for kind, share in [("touchStart", 0), *[("touchMove", n / 8) for n in range(1, 9)], ("touchEnd", None)]:
            points = [
                {"x": a + (b - a) * share, "y": 520, "id": k} for k, (a, b) in enumerate(paths) if share is not None
            ]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    sun, distance = ui.spot("Sun"), apart(ui, "Sun", "Jupiter")
    touch((160, 140), (200, 220))
    assert apart(ui, "Sun", "Jupiter") == pytest.approx(2 * distance, rel=0.2)
    assert ui.spot("Sun")[:2] == sun[:2]
    mars = ui.spot("Mars")
    touch((100, 200))
    assert math.dist(ui.spot("Mars"), mars) > 10
    touch((100, 160), (160, 220))
    assert ui.spot("Sun")[0] > sun[0] + 20
    ui.touchscreen.tap(*ui.spot("Mars")[:2])
    ui.settle()
    assert ui.text_content("#card-name") == "Mars"
    for control in ui.locator("#stage button:visible").all():
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert box["x"] >= 0
        assert box["x"] + box["width"] <= 360
    ui.tap("#open-tools")
    assert ui.spot("Sun")[1] < ui.locator("#tools").bounding_box()["y"]


def test_a_setup_that_opens_with_a_body_selected_shows_its_portrait(ui):
    ui.load("empty")
    ui.load(setup(body("Red", 1.0, [0, 0], [0, 0], kind="star", colour="#ff0000")) + '[view]\nselect = "Red"')
    red, _, blue = ui.pixels("#portrait").sum(axis=(0, 1))
    assert red > 2 * blue
