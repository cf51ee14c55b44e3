"""The drawer: method, measurements, the table and the manual."""

import re
from collections import Counter
from pathlib import Path

import pytest

from perihel.engine import INTEGRATORS, load
from perihel.engine.integrators import GENERAL
from tests.e2e.pilot import LABORATORIES, body, setup

CONTROLS = """() => [...document.querySelectorAll("button, input, select, textarea, summary")].map((control) =>
  control.id || control.closest("#tiles, fieldset")?.id || control.closest(".plot-export")?.className
  || (control.matches("summary") && control.parentElement.id) || control.outerHTML)"""


def build_every_instrument(ui):
    for name in ui.eval_on_selector_all(".instrument", "all => all.map((each) => each.id)"):
        ui.inside(f"{LABORATORIES}.instrument({name!r}).name")


def test_no_two_elements_share_an_id(ui):
    build_every_instrument(ui)
    ids = Counter(ui.eval_on_selector_all("[id]", "all => all.map((each) => each.id)"))
    assert [name for name, count in ids.items() if count > 1] == []


def test_every_control_is_worked_by_some_test(ui):
    build_every_instrument(ui)
    sources = "".join(path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    claimed = {
        name
        for marks in re.findall(r"mark\.works\((.*?)\)\n[@d]", sources, re.S)
        for name in re.findall(r'"(.*?)"', marks)
    }
    assert set(ui.evaluate(CONTROLS)) - claimed == set()


@pytest.mark.works("method", "integrator", "step")
@pytest.mark.parametrize("name", GENERAL)
def test_integrator_and_step(ui, name):
    ui.load("three-suns")
    ui.section("method")
    ui.pick("#integrator", INTEGRATORS[name].title)
    ui.enter("#step", "2e-3")
    assert ui.input_value("#adapt") == "fixed"
    ui.advance_to(1.0)
    reference = load("three-suns", integrator=name, step=2e-3)
    reference.advance_to(1.0)
    assert ui.state()["bodies"] == reference.summary()["bodies"]
    assert ui.state()["force_evaluations"] == 1 + 500 * INTEGRATORS[name].evaluations


@pytest.mark.works("adapt", "eta")
def test_step_control(ui):
    ui.load("figure-eight")
    ui.section("method")
    assert ui.is_hidden("#eta")
    ui.pick("#adapt", "Time-symmetric")
    ui.enter("#eta", "0,004")
    ui.advance_to(2.0)
    reference = load("figure-eight", adapt="symmetric", eta=0.004)
    reference.advance_to(2.0)
    assert ui.state()["steps"] == reference.steps > 250


def test_a_bad_step_is_marked_and_changes_nothing(ui):
    ui.load("figure-eight")
    ui.section("method")
    ui.enter("#step", "0")
    assert "above 0" in ui.text_content("#method-fault")
    assert ui.get_attribute("#step", "aria-invalid") == "true"
    ui.advance_to(0.8)
    assert ui.state()["steps"] == 100
    ui.enter("#step", "")
    assert ui.text_content("#method-fault") == ""


@pytest.mark.works("backend")
def test_the_numpy_back_end(ui):
    ui.load("three-suns")
    ui.section("method")
    ui.pick("#backend", "numpy")
    ui.frames(10)
    state, reference = ui.state(), load("three-suns")
    reference.advance_to(state["time"])
    assert state["backend"] == "numpy"
    assert state["bodies"][2]["position"] == pytest.approx(reference.positions[2], abs=1e-12)


@pytest.mark.works("health", "close-tools")
def test_a_large_energy_error_warns(ui):
    ui.load(setup(body("A", 1, [0, 0], [0, 0]), body("B", 0.01, [1, 0], [0, 0.7]), integrator="verlet", step=0.1))
    assert ui.get_attribute("#energy", "class") in (None, "")
    for time in (0.5, 1.0, 1.4):
        ui.advance_to(time)
    assert ui.state()["energy_error"] > 1e-3
    assert ui.get_attribute("#energy", "class") == "warn"
    ui.click("#health")
    assert "energy error" in ui.text_content("#warnings")
    assert len(ui.get_attribute("#energy-plot polyline", "points").split()) == 2 * 3
    assert ui.facts("#readouts")["Steps so far"] == "14"
    ui.click("#close-tools")
    assert ui.is_hidden("#tools")


@pytest.mark.works("bodies", "selected", "copy-state", "state-table")
def test_the_table_has_full_precision_and_can_be_copied(ui):
    ui.context.grant_permissions(["clipboard-read"])
    ui.load("three-suns")
    ui.advance_to(1.0)
    ui.section("bodies")
    ui.pick("#selected", "Planet")
    assert ui.facts("#selected-facts")["State"] == "Bound to Alpha and Beta"
    ui.click("#state-table")
    ui.click("#copy-state")
    lines = ui.evaluate("navigator.clipboard.readText()").splitlines()
    rows = {name: cells for name, *cells in (line.split("\t") for line in lines)}
    reference = load("three-suns")
    reference.advance_to(1.0)
    assert [float(cell) for cell in rows["Planet"]] == [3e-6, *reference.positions[2], *reference.velocities[2]]
    assert float(rows["total energy"][0]) == pytest.approx(reference.energies.total, rel=1e-15)
    assert [float(cell) for cell in rows["angular momentum"]] == pytest.approx(reference.angular_momentum, rel=1e-15)


@pytest.mark.works("tab-manual", "keys", "credits")
def test_the_manual(ui):
    ui.load("pythagorean")
    ui.section("keys", tab="manual")
    ui.section("credits", tab="manual")
    assert "3-4-5 triangle" in ui.inner_text("#manual")
    assert "DE440" in ui.inner_text("#credits")
    ui.keyboard.press("Escape")
    assert ui.is_hidden("#tools")


@pytest.mark.works("validation", "validate")
def test_the_validation_table_passes_in_the_browser(ui):
    ui.section("validation", tab="manual")
    ui.click("#validate")
    ui.wait_for_function("/pass$/.test(document.getElementById('validation-state').textContent)", timeout=240_000)
    results = ui.locator("#validation-table .status").all_text_contents()
    assert len(results) > 60
    assert set(results) == {"Pass"}
