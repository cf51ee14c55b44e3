"""Thousands of years: the plot of a body's elements, the top speed, and a far date."""

import re

import pytest


@pytest.mark.works("cycles-body", "cycles-element", "cycles-span", "cycles-start")
def test_an_orbit_over_time(ui):
    ui.load("solar-system")
    ui.section("measurements")
    assert (ui.input_value("#cycles-body"), ui.get_attribute("#cycles-span", "placeholder")) == ("Earth", "100000")
    ui.click("#cycles-start")
    ui.wait_for_function("document.getElementById('cycles-progress').value > 0")
    ui.click("#cycles-start")
    assert ui.is_hidden("#cycles-progress")

    ui.pick("#cycles-body", "Mars")
    ui.enter("#cycles-span", "soon")
    ui.wait_for_selector("#cycles-fault:has-text('must be a number')")
    ui.enter("#cycles-span", "20")
    ui.wait_for_selector("#cycles-plot desc:has-text('(at 20)')", state="attached")
    assert "starts at 0.093" in ui.text_content("#cycles-plot desc")
    ui.pick("#cycles-element", "Semi-major axis")
    assert "starts at 1.52" in ui.text_content("#cycles-plot desc")
    assert ui.state()["time"] == 0


def test_the_top_speed_keeps_the_method_and_the_step(ui):
    ui.load("solar-system")
    ui.focus("#speed")
    ui.keyboard.press("End")
    ui.frames(3)
    state = ui.state()
    assert re.sub(r"\D", "", ui.text_content("#speed-text")) == "65536"
    assert state["steps"] == pytest.approx(state["time"] / 5.6e-3, abs=1)
    assert state["steps"] > 3
