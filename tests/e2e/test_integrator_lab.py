"""The integrator laboratory, worked as a student would."""

import csv
import dataclasses
import math
import re
import tomllib
from pathlib import Path

import pytest
from PIL import Image

from perihel.engine import load
from tests.e2e.pilot import LABORATORIES

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = "".join((DOCS / page).read_text(encoding="utf-8") for page in ("integrators.md", "exercises.md"))
LINKS = {words: rest for words, *rest in re.findall(r"\[([^]]+)\]\(\.\./scenarios/([\w-]+)\.toml '(.*?)'\)", MANUAL)}
ROWS = "rows => rows.map((row) => [...row.cells].map((cell) => cell.innerHTML.replace(/<svg.*svg> |<.?span.*?>/g, '')))"


def experiment(name, keys):
    simulation = load(name)
    return simulation.to_toml(dataclasses.replace(simulation.scenario.view, lab=tomllib.loads(f"x = {{{keys}}}")["x"]))


def wait(ui, instrument):
    ui.settle()
    ui.wait_for_selector(f"#{instrument}-progress", state="hidden")
    ui.settle()


def choose(ui, instrument):
    ui.click(f"#integrators-instruments [value={instrument}]")
    ui.settle()


def unfold(ui, section):
    ui.click(f"#{section} > summary")


def value(cell):
    return float(re.sub(r" × 10<sup>(.*)</sup>", r"e\1", cell).replace("−", "-").replace(",", "").replace("–", "nan"))


def rows(ui, table):
    found = ui.eval_on_selector_all(f"{table} tr:has(td)", ROWS)
    return {name: [value(cell) for cell in cells] for name, *cells in found}


def standings(ui):
    """For each racer: forces, the worst of each half, and the last reading."""
    wait(ui, "race")
    return rows(ui, "#race-table")


def run_race(ui):
    ui.click("#race-run")
    return standings(ui)


@pytest.mark.works("race-run", "race-plot", "race-step", "real-size", "scale-mass", "scale-length")
def test_the_kepler_lab(ui, tmp_path):
    ui.load("kepler-lab")
    assert [row[3] for row in run_race(ui).values()] == [0.0618719, 0.0155147, 0.00388153]
    for kind in ("csv", "png"):
        with ui.expect_download() as download:
            ui.click(f"#race-whole + .plot-export [name={kind}]")
        download.value.save_as(tmp_path / kind)
    heading, *points = csv.reader((tmp_path / "csv").read_text(encoding="utf-8-sig").splitlines())
    assert heading[2].startswith("Position error")
    assert float(points[-1][2]) == pytest.approx(0.00388153, rel=0.01)
    with Image.open(tmp_path / "png") as picture:
        assert picture.width > 1000

    ui.enter("#race-step", "0.05")
    assert standings(ui)["Verlet h"][3] == 0.0155147
    assert ui.state()["steps"] == 400  # the body on the sky is the first racer
    ui.pick("#race-plot", "Angular momentum error")
    assert max(standings(ui)["Verlet h"][1:]) < 1e-14

    unfold(ui, "real-size")
    assert ui.facts("#real-size-facts")["Period of this orbit"] == "365.26 days"
    ui.enter("#scale-mass", "16")
    ui.enter("#scale-length", "4")
    assert ui.facts("#real-size-facts")["Period of this orbit"] == "730.51 days"


@pytest.mark.works("pair", "pair-e", "pair-central", "pair-orbiting", "race-duration", "race-compare")
def test_a_pair_is_reshaped_and_raced_at_equal_cost(ui):
    ui.load("eccentric-pair")
    unfold(ui, "pair")
    ui.enter("#pair-e", "1.5")
    assert "must be at most" in ui.text_content("#pair-fault")
    ui.enter("#pair-e", "0.7")
    ui.enter("#race-step", "0.03")
    ui.enter("#race-duration", "62.52")
    found = run_race(ui)
    assert found["Verlet"][1:3] == pytest.approx([2.21e-2] * 2, rel=0.02)
    assert found["Yoshida 4"][1:3] == pytest.approx([6.23e-4] * 2, rel=0.02)
    assert ui.text_content("#race-verdict") == "The error grows for Runge-Kutta 4"
    ui.pick("#race-compare", "Equal cost")
    assert [row[0] for row in standings(ui).values()] == pytest.approx([2084] * 3, abs=5)
    ui.enter("#pair-central", "3")
    ui.enter("#pair-orbiting", "1")
    assert ui.text_content("#pair-state") == f"e = 0.7, period {math.pi:.4g}"


@pytest.mark.works("race-lineup", "race-racers", "race-add", "race-eta")
def test_the_line_up_changes_and_travels_in_a_link(ui):
    ui.load("adaptive-steps")
    ui.enter("#race-duration", "12.5")
    coarse = run_race(ui)["Verlet symmetric"][1]
    ui.enter("#race-eta", "0.0125")
    assert coarse / standings(ui)["Verlet symmetric"][1] == pytest.approx(4, rel=0.02)
    unfold(ui, "race-lineup")
    ui.click("#race-racers [data-lane='1'] [name=remove]")
    ui.click("#race-add")
    ui.pick("#race-racers [data-lane='3'] [name=method]", "Yoshida 6")
    ui.pick("#race-racers [data-lane='3'] [name=rule]", "Naive")
    found = standings(ui)
    assert list(found) == ["Verlet naive", "Verlet symmetric", "Log-H 8 symmetric", "Yoshida 6 naive"]
    ui.click("#tab-share")
    ui.click("#copy-link")
    link = ui.input_value("#link")
    ui.load("empty")
    ui.load(link)
    assert standings(ui) == found


def test_a_racer_that_blows_up_is_marked_and_bad_input_changes_nothing(ui):
    ui.load("oscillator")
    ui.enter("#race-step", "2.1")
    found = run_race(ui)
    assert list(found) == ["Verlet ▲", "Euler ▲", "Symplectic Euler ▲", "Runge-Kutta 4"]
    assert "Verlet blew up" in ui.text_content("#race-warnings")
    ui.enter("#race-step", "-1")
    assert "must be above 0" in ui.text_content("#race-fault")
    assert str(standings(ui)) == str(found)
    ui.load(experiment("oscillator", 'instrument = "race", racers = ["leapfrog"]'))
    assert ui.text_content("#notice").startswith("view, lab: unknown method")


@pytest.mark.works("tab-integrators", "race-clear")
def test_any_setup_can_be_raced_and_the_clock_stops_at_the_end(ui):
    ui.load("figure-eight")
    ui.click("#open-tools")
    ui.click("#tab-integrators")
    choose(ui, "race")
    assert ui.inside("app.scene.marks['race']") == []
    ui.enter("#race-duration", "0.2")
    ui.pick("#race-compare", "Equal step")
    ui.click("#race-run")
    ui.wait_for_selector("#race-run:text('Run again')")
    assert standings(ui)["Verlet"][2] > 0
    assert ui.state()["time"] == 0.2
    assert "converged run" in ui.text_content("#race-about")
    ui.click("#reset")
    assert standings(ui)["Verlet"][0] == 0
    ui.click("#race-clear")
    ui.settle()
    assert ui.inside("app.scene.marks['race']") == []


def test_an_edit_leaves_the_step_of_a_lesson_alone(ui):
    ui.load("kepler-lab")
    ui.inside("app.edit(lambda sky: sky.add_body(mass=0.1, position=[3, 0], velocity=[0, 0.5]), None)")
    ui.advance_to(1)
    assert [row[0] for row in standings(ui).values()] == [11, 21, 41]


@pytest.mark.works("race-dismiss")
def test_a_guest_joins_the_race(ui):
    ui.load("kepler-lab")
    ui.inside(f"""(lab := __import__('perihel.engine.analysis.laboratory', fromlist=['*'])) and
        {LABORATORIES}.open('race').invite(
            lambda world, h, end: lab.racers.PlainRacer(world, lab.Entry(lab.as_step('verlet'), h), end))""")
    ui.advance_to(20)
    assert standings(ui)["step"][3] == 0.0618719
    unfold(ui, "race-lineup")
    ui.click("#race-dismiss")
    assert len(standings(ui)) == 3


@pytest.mark.works("integrators-instruments", "convergence-run", "convergence-plot", "convergence-step")
@pytest.mark.works("convergence-eta", "convergence-duration", "convergence-halvings")
@pytest.mark.works("convergence-lineup", "convergence-racers", "convergence-add")
def test_convergence(ui):
    ui.load("kepler-lab")
    choose(ui, "convergence")
    ui.enter("#convergence-halvings", "2")
    ui.click("#convergence-run")
    wait(ui, "convergence")
    assert [row[1] for row in rows(ui, "#convergence-tables").values()] == [0.0618719, 0.0155147, 0.00388153]
    ui.enter("#convergence-step", "0.04")
    ui.enter("#convergence-duration", "7")
    unfold(ui, "convergence-lineup")
    ui.click("#convergence-add")
    ui.pick("#convergence-racers [data-lane='1'] [name=rule]", "Symmetric")
    ui.enter("#convergence-eta", "0.1")
    wait(ui, "convergence")
    orders = re.findall(r"Order (\S+) measured", ui.text_content("#convergence-tables"))
    assert list(map(float, orders)) == pytest.approx([2, 4], rel=0.15)
    ui.pick("#convergence-plot", "Return time against step")
    assert "starts at 6.29" in ui.text_content("#convergence-figure desc")

    ui.enter("#convergence-duration", "1e9")
    assert ui.is_visible("#convergence-progress")
    ui.click("#convergence-run")
    wait(ui, "convergence")
    assert ui.text_content("#convergence-run") == "Halve the step"


@pytest.mark.works("structure-measure", "structure-method", "structure-step", "structure-steps", "structure-run")
def test_structure(ui):
    def verdict():
        wait(ui, "structure")
        return ui.text_content("#structure-verdict")

    ui.load("eccentric-pair")
    choose(ui, "structure")
    assert verdict() == "It returns to its start"
    ui.pick("#structure-method", "Runge-Kutta 4")
    assert verdict() == "It misses its start"
    ui.enter("#structure-steps", "1e8")
    ui.click("#structure-run")
    wait(ui, "structure")
    ui.pick("#structure-measure", "Modified Hamiltonian")
    wait(ui, "structure")
    assert "needs a symplectic method" in ui.text_content("#structure-fault")
    ui.pick("#structure-method", "Verlet")
    assert "times less" in verdict()
    ui.pick("#structure-measure", "Area in phase space")
    assert verdict() == "The patch keeps its area"
    ui.pick("#structure-method", "Euler")
    ui.enter("#structure-step", "0.1")
    assert verdict() == "The patch grows"
    assert [float(text) for text in ui.facts("#structure-facts").values()] == pytest.approx([1.01**11, 1.01])


@pytest.mark.works("walk-next", "walk-back", "step-by-step-method", "step-by-step-step")
def test_step_by_step(ui):
    ui.load("kepler-lab")
    choose(ui, "step-by-step")
    ui.enter("#step-by-step-step", "0.1")
    ui.click("#walk-back")
    ui.settle()
    assert rows(ui, "#walk-table")["kick 0.5 h"] == pytest.approx([0.995, 0.1, -0.099748134, 0.995000187], abs=1e-8)
    ui.pick("#step-by-step-method", "Yoshida 4")
    for _ in range(4):
        ui.click("#walk-next")
    ui.settle()
    assert ui.text_content("#walk-title") == "4 of 7: drift backwards"
    source = Path(__file__).parents[2] / "py/engine/integrators/splitting.py"
    assert ui.text_content("#walk-source b").strip() in source.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("link", "answer"),
    [
        ("Measure the defect", "It is symplectic"),
        ("Check it at h = 0.5", f"{1 - 0.5**6 / 72 + 0.5**8 / 576:.12g}"),
        ("Check both", f"p² + {1 - 0.5**2 / 4} q²"),
        ("Yoshida's backward drift", "drift backwards"),
    ],
)
def test_an_exercise_s_link_shows_its_answer(ui, link, answer):
    ui.load(experiment(*LINKS[link]))
    ui.locator("#integrators").get_by_text(answer).wait_for()
