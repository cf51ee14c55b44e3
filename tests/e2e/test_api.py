"""The address and `window.perihel`."""

import pytest

from perihel.engine import load
from tests.e2e.pilot import Pilot, body, setup

PAIR = [body("A", 1.0, [-1, 0], [0, 0]), body("B", 1.0, [1, 0], [0, 0])]


def test_it_opens_on_the_moving_solar_system(open_page):
    page = open_page()
    page.wait_for_function("perihel.state().frame > 5")
    state = page.evaluate("perihel.state()")
    assert (len(state["bodies"]), state["dust"], state["backend"]) == (10, 1400, "compiled")
    assert state["time"] > 0


def test_the_address_chooses_scenario_pause_and_back_end(open_page):
    ui = Pilot(open_page("scenario=figure-eight&paused=1&backend=numpy"))
    ui.settle()
    assert [ui.state()[key] for key in ("time", "frame", "backend")] == [0, 0, "numpy"]
    ui.advance_to(1.0)
    reference = load("figure-eight")
    reference.advance_to(1.0)
    assert ui.state()["bodies"][0]["position"] == pytest.approx(reference.positions[0], abs=1e-13)


def test_a_misspelt_scenario_in_the_address_is_explained(open_page):
    page = open_page("scenario=figure-eigth&paused=1")
    assert "did you mean 'figure-eight'" in page.text_content("#notice")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("pythagoran", "did you mean 'pythagorean'"),
        ("format = 1\nunits = nbody", "line 2"),
        (setup(body("A", -1, [0, 0], [0, 0])), "body 'A': 'mass' must not be negative"),
        (setup(*PAIR, step=0), "'step' must be above 0"),
        (setup(*PAIR, relativity=True), "no speed of light"),
        (setup() + "[[body]]\n" * 2001, "over the limit of 2,000"),
        (setup(*PAIR) + "[[dust]]\ncount = 200001\ninner = 3\nouter = 4", "over the limit of 200,000"),
        (7, "must be text"),
    ],
    ids=["name", "toml", "mass", "step", "relativity", "bodies", "grains", "type"],
)
def test_bad_input_keeps_what_was_running(ui, source, words):
    ui.load("figure-eight")
    ui.advance_to(1.0)
    before = ui.state()
    assert words in ui.refusal("load", source)
    assert words in ui.text_content("#notice")
    assert ui.state() == before


def test_bad_arguments_are_refused(ui):
    assert "finite" in ui.refusal("advanceTo", float("nan"))
    assert "negative" in ui.refusal("frames", -1)
    assert ui.refusal("frames", 0) is None


@pytest.mark.works("notice")
@pytest.mark.parametrize(("call", "argument"), [("advanceTo", 10), ("frames", 500)])
def test_a_head_on_fall_stops_and_says_so(ui, call, argument):
    ui.load(setup(*PAIR))
    assert "A and B collide" in ui.refusal(call, argument)
    assert ui.state()["time"] == pytest.approx(2**-0.5 * 3.141592653589793)  # half a period of an orbit with a = 1
    assert "collide" in ui.text_content("#notice")
    ui.click("#notice")
    assert ui.text_content("#notice") == ""


def test_a_later_action_takes_over_from_a_long_run(ui):
    ui.load("solar-system")
    message = ui.evaluate("""async () => {
      const endless = perihel.advanceTo(1e9).catch((error) => error.message);
      await new Promise((done) => setTimeout(done, 50));
      await perihel.load("three-suns");
      return endless;
    }""")
    assert message == "Another action took over."
    assert ui.state()["time"] == 0


def test_names_stay_text(ui):
    name = "<img src=x onerror=alert(1)>"
    ui.load(setup(body(name, 1, [0, 0], [0, 0], radius=1), body("=1+1", 0.5, [1, 0], [0, 0], radius=1), title=name))
    ui.keyboard.press("n")
    ui.section("bodies")
    assert ui.text_content("#title") == ui.text_content("#card-name") == name
    assert f"{name} merged with =1+1 at once" in ui.text_content("#events")
    assert ui.locator("img").count() == 0
    ui.load(setup(body("=1+1", 1, [0, 0], [0, 0])))
    assert "\n'=1+1\t" in ui.input_value("#state-table")
