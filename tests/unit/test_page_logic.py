"""The parts of the page that need no browser."""

import datetime
import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perihel.engine import BadInput, load
from perihel.ui import formats
from perihel.ui.camera import Camera
from perihel.ui.plots import History
from perihel.ui.scene import Scene
from perihel.ui.throttle import Throttle

seeded = settings(derandomize=True, deadline=None, max_examples=60)


def after(throttle, frames, computing, painting):
    for _ in range(frames):
        throttle.record(computing, painting)
    return throttle.value


def test_the_throttle_falls_above_11_ms_holds_between_and_rises_below_6_5():
    throttle = Throttle()
    assert after(throttle, 50, 8, 2.5) == 1
    assert after(throttle, 50, 9, 2.5) == 0.15
    held = after(throttle, 10, 6, 2)
    assert after(throttle, 50, 6, 2) == held
    assert after(throttle, 60, 4, 2) == 1


def test_one_slow_frame_changes_nothing():
    throttle = Throttle()
    after(throttle, 20, 1, 2)
    assert after(throttle, 1, 300, 2) == 1


@pytest.mark.parametrize("painting", [18, 60])
def test_slow_painting_costs_quality_rather_than_pace(painting):
    throttle = Throttle()
    assert after(throttle, 60, 1, painting) == 1
    assert throttle.quality == 2


@pytest.mark.parametrize(("hertz", "share"), [(20, 1), (60, 1), (120, 0.5), (144, 60 / 144)])
def test_a_fast_display_keeps_the_pace(hertz, share):
    throttle = Throttle()
    for _ in range(40):
        throttle.record_interval(1000 / hertz)
    assert (throttle.frame_share, throttle.frame_rate) == pytest.approx((share, hertz))


@seeded
@given(st.floats(-500, 500), st.floats(-500, 500), st.floats(0, 360), st.floats(0, 180))
def test_a_pan_moves_the_picture_with_the_pointer(across, down, turn, tilt):
    camera, point = Camera(3.0, turn, tilt, planar=False), np.array([[1.0], [2.0], [-0.5]])
    camera.box = 0, 0, 800, 600
    before = camera.project(point)
    camera.pan(across, down)
    assert (camera.project(point) - before).ravel() == pytest.approx([across, down, 0], abs=1e-9)


@seeded
@given(st.dates())
def test_dates_agree_with_the_calendar(date):
    scenario = load("solar-system").scenario
    time = formats.time_of_date(date.isoformat(), scenario)
    assert time * 365.25 == pytest.approx((date - datetime.date(2022, 8, 9)).days, abs=1e-6)
    assert formats.clock(time, scenario, 1.0) == f"{date.day} {date:%b} {date.year}"


@pytest.mark.parametrize(
    ("text", "value"), [("1e-3", 1e-3), ("−2,5", -2.5), (" .5 ", 0.5), ("0,001", 1e-3), ("1 000", 1e3)]
)
def test_typed_numbers(text, value):
    assert formats.typed_number(text, "It") == value


@pytest.mark.parametrize("text", ["", "nan", "inf", "1,000", "1.2.3", "1_0"])
def test_what_is_no_number_or_could_be_two(text):
    with pytest.raises(BadInput):
        formats.typed_number(text, "It")


@seeded
@given(st.lists(st.floats(-20, 0), min_size=1, max_size=300))
def test_a_history_stays_small_and_keeps_its_peak(values):
    history = History(capacity=16)
    for time, value in enumerate(values):
        history.add(time, value)
    assert len(history.points) <= 16
    assert max(value for _, value in history.points) == max(values)


def played(name, frames):
    simulation = load(name)
    scene = Scene(simulation, simulation.scenario.view)
    scene.camera.box = 0, 0, 1280, 800
    for frame in range(frames + 1):
        simulation.advance_towards(frame * float(simulation.state.pace), math.inf, scene.watch)
        scene.catch_up()
    return simulation, scene


def test_a_moons_trail_circles_its_planet():
    _, scene = played("solar-system-detailed", 70)
    knots = scene.trails.knots[scene.cast.places["Io"]]
    kilometres = np.linalg.norm(knots[~np.isnan(knots[:, 0]), 2:5], axis=1) * 149597870.7
    assert len(kilometres) > 60
    assert kilometres == pytest.approx(421_800, rel=0.01)


def test_a_drawn_orbit_is_the_path_that_the_body_then_takes():
    simulation, scene = played("solar-system", 0)
    frame, place = json.loads(scene.frame(0.0, haze=True)), scene.cast.places["Mercury"]
    lent = {array.ctypes.data: array for array in scene._lent}
    centre, u, w = lent[frame["orbits"]["array"][0]][place].reshape(3, 2)
    for time in (0.03, 0.1, 0.2):
        simulation.advance_to(time)
        scene.frame(0.0, haze=True)
        assert np.hypot(*np.linalg.solve(np.array([u, w]).T, scene.spots[place, :2] - centre)) == pytest.approx(
            1, abs=1e-4
        )


@pytest.mark.parametrize("words", ["η must be a number", "x′ must be a number", "a must be a number", "'e' is", ""])
def test_a_symbol_that_opens_a_message_keeps_its_case(words):
    assert formats.capitalised(words) == words


def test_a_word_that_opens_a_message_gets_a_capital():
    assert [formats.capitalised(words) for words in ("no orbit", "a sweep needs")] == ["No orbit", "A sweep needs"]


def test_text_stays_text_in_a_table():
    table = formats.table(["<h>"], [["<c>", formats.number(1e9)]], "<t>", "<n>")
    assert all(f"&lt;{tag}&gt;" in table for tag in "hctn") and "10<sup>9</sup>" in table
