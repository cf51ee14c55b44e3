"""The transport, the clock and the throttle."""

import re

import numpy as np
import pytest

from perihel.engine import load
from tests.e2e.pilot import body, difference, setup


@pytest.mark.works("play")
def test_play_and_pause(ui):
    ui.load("figure-eight")
    before = ui.picture()
    ui.click("#play")
    ui.wait_for_function("perihel.state().time > 0.2")
    assert ui.get_attribute("#play", "aria-label") == "Pause"
    assert 1 <= int(ui.text_content("#fps")) <= 70
    ui.click("#sky", position={"x": 600, "y": 20})
    ui.keyboard.press("Space")
    assert difference(ui.picture(), before) > 100
    time = ui.state()["time"]
    assert ui.state()["time"] == time > 0.2
    assert ui.get_attribute("#play", "aria-label") == "Play"


def test_a_paused_page_asks_for_no_frames(ui):
    ui.load("solar-system")
    ui.frames(5)
    ui.settle()
    requests = ui.evaluate("""async () => {
      const real = requestAnimationFrame;
      let count = 0;
      window.requestAnimationFrame = (callback) => (count++, real(callback));
      await new Promise((done) => setTimeout(done, 400));
      window.requestAnimationFrame = real;
      return count;
    }""")
    assert requests == 0


@pytest.mark.works("single-step", "reset")
def test_single_step_and_reset(ui):
    ui.load("solar-system")
    start, picture = ui.state(), ui.picture()
    assert ui.text_content("#time") == "9 Aug 2022"
    ui.click("#single-step")
    ui.keyboard.press(".")
    ui.settle()
    assert (ui.state()["steps"], ui.state()["time"]) == (2, 2 * 5.6e-3)
    assert ui.text_content("#time") == "13 Aug 2022"
    ui.frames(30)
    ui.click("#reset")
    assert ui.state()["bodies"] == start["bodies"]
    ui.inside("app.throttle.start_afresh() or app.stage.fit()")  # a busy machine may have dropped the haze
    assert difference(ui.picture(), picture) < 1500  # labels keep the side that they had last


@pytest.mark.works("speed")
def test_speed_takes_more_steps_of_the_same_size(ui):
    ui.load("pythagorean")
    ui.focus("#speed")
    for key in ["ArrowRight", "ArrowRight", "]", "]", "["]:
        ui.keyboard.press(key)
    assert ui.text_content("#speed-text") == "8×"
    ui.frames(1)
    assert ui.state()["time"] == 8 * 0.036
    ui.frames(40)
    reference = load("pythagorean")
    reference.advance_to(ui.state()["time"])
    assert ui.state()["bodies"] == reference.summary()["bodies"]


@pytest.mark.works("time", "until", "run-until", "go-to")
def test_run_to_a_time(ui):
    ui.load("pythagorean")
    ui.click("#time")
    assert ui.is_hidden("#date")
    ui.enter("#until", "70,0")
    assert ui.state()["time"] == 70
    assert ui.state()["bodies"][0]["position"] == pytest.approx([6.93346, 20.26180, 0], abs=0.1)
    ui.fill("#until", "soon")
    ui.click("#run-until")
    assert "must be a number" in ui.text_content("#go-to-fault")
    assert ui.get_attribute("#until", "aria-invalid") == "true"
    ui.enter("#until", "−1.5")
    assert (ui.state()["time"], ui.text_content("#go-to-fault")) == (-1.5, "")


@pytest.mark.works("cancel-journey")
def test_a_long_run_shows_progress_and_can_be_stopped(ui):
    ui.load("solar-system")
    ui.section("go-to")
    ui.fill("#until", "1e5")
    ui.click("#run-until")
    ui.wait_for_function("document.getElementById('journey-progress').value > 0")
    ui.click("#cancel-journey")
    ui.settle()
    assert 0 < ui.state()["time"] < 1e5
    assert ui.is_hidden("#journey")


@pytest.mark.works("journey-without-dust")
def test_a_long_run_can_leave_the_dust_behind(ui):
    ui.load("solar-system")
    ui.section("go-to")
    ui.fill("#until", "2000")
    ui.click("#run-until")
    ui.click("#journey-without-dust")
    ui.settle()
    assert (ui.state()["time"], ui.state()["dust"]) == (2000, 0)


def go_to_date(ui, date):
    ui.click("#date")
    ui.fill("#date", date)
    ui.click("#go-to-date")
    ui.settle()
    return {each["name"]: np.array(each["position"]) for each in ui.state()["bodies"]}


@pytest.mark.works("date", "go-to-date")
def test_halley_returns_in_july_2061(ui):
    ui.load("solar-system-detailed")
    ui.section("view")
    ui.uncheck("#dust")
    ui.section("go-to")
    places = [go_to_date(ui, date) for date in ("2061-07-25", "2061-07-29", "2061-08-02")]
    before, at, after = (np.linalg.norm(place["Halley"] - place["Sun"]) for place in places)
    assert before > at < after
    assert at == pytest.approx(0.593, abs=0.005)
    assert ui.text_content("#time") == "2 Aug 2061"


def test_a_date_before_the_start(ui):
    ui.load("solar-system")
    ui.section("go-to")
    place = go_to_date(ui, "2003-08-27")  # Mars was at its nearest in 60,000 years
    assert np.linalg.norm(place["Mars"] - place["Earth"]) == pytest.approx(0.3727, abs=2e-4)
    time = ui.state()["time"]
    ui.frames(20)
    assert time < ui.state()["time"] < 0


@pytest.mark.works("pacing")
def test_the_throttle_slows_the_clock_or_coarsens_the_step(ui):
    ui.load(setup(body("A", 1, [0, 0], [0, 0]), body("B", 0.1, [1, 0], [0, 1]), step=1e-7, pace=1.0))  # far too much
    ui.frames(30)
    assert ui.state()["throttle"] == 0.15
    assert ui.state()["time"] == pytest.approx(1e-7 * ui.state()["steps"])
    ui.section("method")
    ui.check("#pacing [value=smooth]")
    before = ui.state()
    ui.frames(5)
    after = ui.state()
    assert after["time"] - before["time"] == pytest.approx(2e-7 * (after["steps"] - before["steps"]))
    assert "coarsened" in ui.text_content("#throttle")
    ui.check("#pacing [value=exact]")
    ui.settle()
    assert ui.state()["time"] == after["time"] == pytest.approx(1e-7 * ui.state()["steps"])
    assert re.fullmatch(r"0\.\d\d", ui.text_content("#throttle"))


def test_the_clock_never_jumps_while_an_earlier_time_is_replayed(ui):
    ui.load("solar-system")
    ui.advance_to(-100)
    ui.section("physics")
    ui.uncheck("#relativity")  # the checkpoints go with it
    ui.click("#single-step")
    ui.settle()
    assert -100 < ui.state()["time"] < -99.9
    ui.check("#relativity")
    for _ in range(5):
        ui.frames(2)
        assert -100 < ui.state()["time"] < -99


def test_a_journey_keeps_its_goal_when_the_dust_comes_back_and_space_stops_it(ui):
    ui.load("solar-system")
    ui.section("view")
    ui.uncheck("#dust")
    ui.evaluate("void perihel.advanceTo(1e7).catch(() => {})")
    ui.wait_for_function("perihel.state().time > 0")
    ui.check("#dust")
    time = ui.state()["time"]
    ui.wait_for_function("time => perihel.state().dust && perihel.state().time > time", arg=time)
    assert ui.inside("app.journey.running")
    ui.focus("#sky")
    ui.keyboard.press("Space")
    assert not ui.inside("app.moving")


def test_pause_stops_a_scripts_frames(ui):
    ui.load("figure-eight")
    ui.evaluate("void (window.outcome = perihel.frames(1e6).catch((error) => error.message))")
    ui.click("#play")
    assert ui.evaluate("outcome") == "Another action took over."
