"""Homework, against the theory of two bodies."""

import dataclasses
import math
from pathlib import Path

import pytest

from perihel.engine import BadInput, Simulation, load
from perihel.engine.homework import QUESTIONS, personalised, read_homework, right_answer
from perihel.engine.importing import read_any

EXAMPLE = Path(__file__).parents[2] / "examples" / "comet" / "homework.toml"
COMET = read_any(EXAMPLE.read_text())
SPEED = {"body": "Comet", "quantity": "speed", "low": 7, "high": 8}
ASK = {"quantity": "x", "body": "Comet", "time": 1}


def setting(vary=(SPEED,), scenario=COMET, **ask):
    return dataclasses.replace(scenario, homework={"vary": list(vary), "ask": ASK | ask})


def test_a_students_values_never_change():
    homework = read_homework(COMET)
    assert homework.givens("s001") == {"x position of Comet": "0.9641 au", "Speed of Comet": "7.563 au/yr"}
    comet = personalised(COMET, "s001").bodies[1]
    assert (comet.position, comet.velocity) == ((0.9641, 0, 0), (0, 7.563, 0))
    assert homework.question(COMET) == (
        "What is the orbital period of Comet about Sun at t = 1 yr? Answer in yr, to within 1%."
    )


def test_case_spaces_and_spelling_of_the_identifier_do_not_count():
    givens = read_homework(COMET).givens
    assert givens("é01") == givens(" E\u0301 ０\u00a01\u200b") != givens("e01")
    with pytest.raises(BadInput, match="empty"):
        givens(" ")


def test_values_fill_their_range():
    speed = read_homework(COMET).vary[1]
    values = [speed.value(f"s{k}") for k in range(300)]
    assert 7 <= min(values) < 7.05 and 7.95 < max(values) <= 8 and len(set(values)) > 240


@pytest.mark.parametrize("quantity", QUESTIONS)
def test_each_question_at_aphelion(quantity):
    gm, v = COMET.units.G, read_homework(setting()).vary[0].value("s002")
    a = 1 / (2 - v * v / gm)
    period, far = 2 * math.pi * math.sqrt(a**3 / gm), 2 * a - 1
    theory = {"x": -far, "distance": far, "vy": -v / far, "speed": v / far, "a": a, "e": 1 - 1 / a, "period": period}
    scenario = setting(quantity=quantity, other="Sun", time=period / 2)
    assert right_answer(scenario, "s002") == pytest.approx(theory.get(quantity, 0), abs=1e-8)


def test_a_link_carries_the_homework_and_the_step_adapts():
    vary = [{"body": "jupiter", "quantity": "mass", "low": 0.1, "high": 0.2}]
    scenario = setting(vary, load("solar-system").scenario, body="Mars", time=0.1)
    linked = read_any(Simulation(scenario).to_link())
    assert read_homework(dataclasses.replace(linked, homework=read_homework(linked).content())) == read_homework(
        scenario
    )
    assert right_answer(linked, "s1") == right_answer(scenario, "s1") != right_answer(scenario, "s2")
    own = personalised(linked, "s1")
    assert own.settings.method().adapt == "symmetric" and read_homework(own) is None
    with_dust = Simulation(own)
    with_dust.advance_to(0.1)
    assert with_dust.positions[4, 0] == right_answer(linked, "s1")
    fixed = setting(scenario=Simulation(COMET, step=0.01).scenario)
    assert personalised(fixed, "s1").settings.method().adapt == "fixed"


@pytest.mark.parametrize(
    ("message", "scenario"),
    [
        ("vary 1: 'high' must be above 7", setting([SPEED | {"high": 7}])),
        ("unknown body 'Comit'", setting(body="Comit")),
        ("unknown quantity", setting(quantity="__import__('os')")),
        ("varies twice", setting([SPEED, SPEED])),
        ("not both", setting([SPEED, SPEED | {"quantity": "vx"}])),
        ("at rest", setting([SPEED | {"body": "Sun"}])),
        ("second body", setting(quantity="distance")),
        ("for 5% write 0.05", setting(tolerance=5)),
        ("not on a closed orbit", setting([SPEED | {"low": 20, "high": 21}], quantity="period")),
    ],
)
def test_a_fault_is_named(message, scenario):
    with pytest.raises(BadInput, match=message):
        right_answer(scenario, "s001")


@pytest.mark.parametrize("name, method", [("solar-system", "wisdom-holman"), ("solar-system-detailed", "multi-rate")])
def test_homework_can_be_set_on_a_method_that_cannot_adapt(name, method):
    vary, answers = [{"body": "Mars", "quantity": "speed", "low": 5, "high": 5.1}], {}
    for integrator in (None, method):
        scenario = setting(vary, load(name, integrator=integrator, dust=False).scenario, body="Mars", time=0.1)
        assert Simulation(personalised(scenario, "s1")).method.integrator == (integrator or "blanes-moan6")
        answers[integrator] = right_answer(scenario, "s1")
    assert answers[None] == pytest.approx(answers[method], rel=1e-8)
