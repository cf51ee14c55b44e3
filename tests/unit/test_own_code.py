"""Report cards for right and wrong submissions, force laws, the command that checks a folder, and the kept texts."""

import csv
import io
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from perihel.engine import RunStopped, Simulation, load
from perihel.engine.analysis.own_code import CodeError, Orbits, Program, report_card
from perihel.engine.scenario.reader import build_scenario
from perihel.ui.own_code.drafts import FORCE, STEP, Drafts

EXAMPLES = Path(__file__).parents[2] / "examples/submissions"


def example(name):
    return (EXAMPLES / f"{name}.py").read_text(encoding="utf-8")


def step(*lines):
    """The first of the lines is line 3."""
    return "import numpy as np\ndef step(x, v, h, acceleration):\n" + "".join(f"    {line}\n" for line in lines)


EULER = step("return x + h * v, v + h * acceleration(x)")
IN_PLACE = step("v += h * acceleration(x)", "x += h * v", "return [x, v]")
RK4 = step(
    "f = lambda y: np.array([y[1], acceleration(y[0])])",
    "y = np.array([x, v])",
    "a = f(y); b = f(y + h / 2 * a); c = f(y + h / 2 * b); d = f(y + h * c)",
    "return y + h / 6 * (a + 2 * b + 2 * c + d)",
)
CACHING = "a = None\n" + step(
    "global a",
    "v = v + h / 2 * (acceleration(x) if a is None else a)",
    "x = x + h * v",
    "a = acceleration(x)",
    "return x, v + h / 2 * a",
)


@pytest.mark.parametrize(
    ("source", "order", "evaluations", "reversible", "symplectic", "limit"),
    [
        (STEP, 2, 1, True, True, 2),
        (EULER, 1, 1, False, False, 0),
        (IN_PLACE, 1, 1, False, True, 2),
        (RK4, 4, 4, False, False, math.sqrt(8)),
        (example("yoshida"), 4, 3, True, True, 1.5734),
        (CACHING, 2, 1, True, True, 2),
    ],
    ids=["template", "euler", "in place", "rk4", "yoshida", "keeps its last force"],
)
def test_right_methods_get_the_textbook_card(source, order, evaluations, reversible, symplectic, limit):
    card = report_card(source)
    assert (card.fault, card.evaluations, card.reversible, card.symplectic) == ("", evaluations, reversible, symplectic)
    assert card.order == pytest.approx(order, abs=0.1)
    assert card.stability_limit == pytest.approx(limit, abs=1e-4)
    assert len(card.notes) == (source is CACHING)


def test_a_stale_force_costs_the_fourth_order():
    card = report_card(example("stale_force"))
    assert card.order == pytest.approx(1, abs=0.1)
    assert (card.evaluations, card.reversible, card.symplectic) == (4, False, False)


@pytest.mark.parametrize(
    ("source", "note"),
    [
        (example("flipped_sign"), "v changes by -1 h·a, not h·a. Is a sign flipped?"),
        (step("return x + h * v, v + h / 2 * acceleration(x)"), "v changes by 0.5 h·a"),
        (step("return v + h * acceleration(x), x + h * v"), "a name swapped"),
        (step("return x, v"), "x changes by 0 h·v"),
        (step("return 1e3 * x, v"), "x does not change by h·v"),
    ],
    ids=["flipped sign", "half a kick", "swapped", "idle", "explodes"],
)
def test_a_method_for_another_equation_has_no_order_and_is_told_why(source, note):
    card = report_card(source)
    assert math.isnan(card.order)
    assert note in " ".join(card.notes)


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        (example("wrong_shape"), 8, "shape (2, 3), but is an array of shape (3,)"),
        (step("if h > 0:", "    return x.T, v", "return x, v"), 4, "shape (3, 2)"),
        (step("x = x + h * v", "v = v + h * acceleration(x)"), 4, "it returns None"),
        (step("return x + h * v"), 3, "must end with “return x, v”"),
        (step("return x * 1j, v"), 3, "complex"),
        (step("y = x + h * v", "a = acceleration(y[0])", "return y, v"), 4, "acceleration takes all the positions"),
        (step("y = x + h * v", "s = np.sqrt(-y * y - 1)", "w = v + s", "return y, w"), 4, "makes NaN"),
        (step("f = lambda: 0 * x / 0", "y = x + f()", "return y, v"), 3, "makes NaN"),
        (step("a = acceleration(0 * x)", "return x, v + a"), 3, "makes NaN"),
        (step("y = x", "return y, v + np.inf"), 4, "NaN or infinity"),
        (step("y = x", "return y, acceleraton(x)"), 4, "Did you mean: 'acceleration'?"),
        (step("y = np.linalg.inv(x)", "return x, v"), 3, "LinAlgError"),
        (step("y = x", "return (x, v"), 4, "SyntaxError"),
        (step("return step(x, v, h, acceleration)"), 3, "RecursionError"),
        (step("raise SystemExit"), 3, "exit()"),
        ("\nimport not_a_module", 2, "not_a_module"),
        ("\ndef step(x, v, h):\n    return x, v", 2, "step(x, v, h, acceleration)"),
        ("def step(x, v, h, a):\n    return np.array(x), v", 2, "import numpy as np"),
        ("", 0, "no function step"),
        ("#" * 100_001, 0, "over the limit"),
    ],
    ids=lambda value: value[-25:] if isinstance(value, str) else None,
)
def test_a_fault_names_the_students_line(source, line, words):
    card = report_card(source)
    assert words in card.fault
    assert (card.line, card.order) == (line, None)


def test_a_late_fault_keeps_the_marks_before_it():
    card = report_card(step("assert len(x) == 2", "return x + h * v, v + h * acceleration(x)"))
    assert (round(card.order), card.symplectic, card.stability_limit, card.line) == (1, False, None, 3)


# Force laws


def planet(speed):
    star = {"name": "Star", "mass": 1, "position": [0, 0], "pinned": True}
    body = {"name": "Planet", "mass": 0, "position": [1, 0], "velocity": [0, speed]}
    return Simulation(build_scenario({"format": 1, "units": "nbody", "body": [star, body]}))


@pytest.mark.parametrize(("epsilon", "speed"), [(0.05, 0.999), (-0.5, 0.999), (0, 0.5), (-3, 0.5)])
def test_a_power_law_turns_the_pericentre_as_newton_found(epsilon, speed):
    """By 360°/√(1 − ε) from one to the next: near a circle, and on any orbit for ε = 0 and −3."""
    orbits = Orbits(Program(FORCE.replace("0.05", str(epsilon))), planet(speed))
    errors = [orbits.energy_errors(orbits.advance(until)).max() for until in (15, 30)]
    assert orbits.turn_degrees == pytest.approx(360 / math.sqrt(1 - epsilon) - 360, abs=2e-3)
    assert max(errors) < 1e-7
    assert not orbits.notes


@pytest.mark.parametrize("name", ["figure-eight", "star-cluster"])
def test_newtons_law_gives_the_engines_orbits(name):
    simulation = load(name)
    samples = Orbits(Program("def force(r): return r**-2"), simulation).advance(2.0)
    simulation.advance_to(samples.times[-1])
    assert samples.positions[-1] == pytest.approx(simulation.positions, abs=1e-6)


def test_a_circle_has_no_pericentre_and_a_wrong_potential_is_pointed_out():
    orbits = Orbits(Program("def force(r): return r**-2\ndef potential(r): return 1 / r"), planet(1))
    orbits.advance(30)
    assert math.isnan(orbits.turn_degrees)
    assert "slope is -1, but the force is 1" in orbits.notes[0]


def test_a_fall_into_the_centre_stops_with_its_time():
    orbits = Orbits(Program("def force(r): return r**-3"), planet(0))  # r² = 1 − t²
    assert np.isfinite(orbits.advance(2).positions).all()
    with pytest.raises(RunStopped, match=r"Star and Planet collide at t = 1\.$"):
        orbits.advance(2)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return math.exp(-r)", "np.exp for math.exp"),
        ("return 1 if r < 2 else 0", "np.where for if"),
        ("return r[:, None]", "shape (3, 1)"),
        ("return (-r) ** 0.5", "NaN or infinity at r = "),
    ],
)
def test_a_faulty_law_names_the_line(body, words):
    with pytest.raises(CodeError, match="Line 3") as caught:
        Orbits(Program(f"import math\ndef force(r):\n    {body}"), load("figure-eight"))
    assert words in caught.value.cause


# The command line


def check(*arguments):
    command = [Path(sys.executable).with_name("perihel"), "check", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_a_folder_becomes_one_table_whatever_its_files_do(tmp_path):
    files = {
        "=right.py": "\ufeff" + example("yoshida").replace("\n", "\r\n") + "print('noise'); open('litter', 'w')",
        "a student/endless.py": step("while len(x) > 2: pass", "return x + h * v, v + h * acceleration(x)"),
        "crash.py": "import os; os._exit(0)",
        "deaf.py": "sum(range(10**15))",
        "input.py": "\ninput()",
        ".hidden/other.py": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    (tmp_path / "old.py").write_bytes(b"# caf\xe9")
    done = check(tmp_path, "--seconds", 4)
    assert (done.returncode, done.stderr.strip()) == (0, "Checked 6: 1 measured in full, 5 with a fault.")
    right, endless, crash, deaf, asks, old = csv.DictReader(io.StringIO(done.stdout))
    assert list(right.values()) == ["'=right.py", "4.0", "3.0", "yes", "yes", "1.5734", "", "", ""]
    assert (endless["symplectic"], endless["stability limit"], endless["line"]) == ("no", "", "3")
    assert endless["fault"] == deaf["fault"] == "Stopped at the time limit of 4 s."
    assert "ended its process" in crash["fault"]
    assert (asks["line"], asks["fault"][:8]) == ("2", "EOFError")
    assert "not UTF-8" in old["fault"]
    assert not Path("litter").exists()


def test_the_table_never_replaces_a_submission(tmp_path):
    (tmp_path / "a.py").write_text(STEP)
    done = check(tmp_path, "--output", tmp_path / "a.py")
    assert (done.returncode, (tmp_path / "a.py").read_text()) == (2, STEP)


# The kept texts


class Store(dict):
    full = False

    def put(self, key, text):
        self.update({} if self.full else {key: text})
        return not self.full

    def remove(self, key):
        self.pop(key, None)

    def names(self):
        return list(self)


def edit(drafts, key, text):
    return drafts.write(key, drafts.all()[key]._replace(text=text))


def test_code_from_a_link_replaces_nothing_and_comes_back_with_its_edits():
    drafts = Drafts(store := Store())
    edit(drafts, "step", "mine")
    key = drafts.receive("Week 1", "theirs\r\n")
    assert len(store) == 1
    edit(drafts, key, "theirs, edited")
    later = Drafts(store)
    assert later.receive("", "theirs\n") == later.receive("", "theirs, edited") == key
    assert [draft.text for draft in later.all().values()] == ["mine", FORCE, "theirs, edited"]
    edit(later, key, "theirs\n")
    assert list(Drafts(store).all()) == ["step", "force"]


def test_a_full_store_is_reported_and_the_text_stays():
    drafts = Drafts(store := Store({"perihel code step": "{"}))
    store.full = True
    assert not edit(drafts, "step", "mine")
    assert drafts.all()["step"].text == "mine"
