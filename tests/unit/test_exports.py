"""What leaves Perihel: CSV, scripts, and the files of `perihel run` and `perihel grade`."""

import csv
import math
import sys
from pathlib import Path

import pytest
from PIL import Image

from perihel.engine import BadInput, load, loads
from perihel.engine.exports import csv_text, sample_times, script, trajectory_csv

EXAMPLES = Path(__file__).parents[2] / "examples"
HOMEWORK = EXAMPLES / "comet" / "homework.toml"
FALL = "name,mass,x,y,vx,vy,radius\n=A,1,-1,0,0,0,{0}\n$_$,1,1,0,0,0,{0}"


@pytest.fixture
def perihel(perihel, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return perihel


def rows_of(text):
    return list(csv.reader(text.splitlines()))[1:]


def test_text_is_no_formula_and_numbers_stay_numbers():
    assert csv_text(["=a"], [["-x", -0.1, " @b", None, math.nan]]) == "'=a\n'-x,-0.1,' @b,,\n"


def test_sample_times():
    assert sample_times(0, 0.45, 0.1).tolist() == [0, 0.1, 0.2, 0.3, 0.4, 0.45]
    assert sample_times(0, 2.1, 0.7).tolist() == [0, 0.7, 1.4, 2.1]
    assert sample_times(1, -1, 1.5).tolist() == [1, -0.5, -1]
    for every in (0, -1, math.nan, 1e-9):
        with pytest.raises(BadInput, match="every"):
            sample_times(0, 1, every)


def test_a_merged_body_leaves_the_trajectory():
    simulation = loads(FALL.format(0.1), units="nbody")
    rows = rows_of("".join(trajectory_csv(simulation.sample([0, 5]), simulation.scenario.units)))
    assert [row[:3] for row in rows] == [["0.0", "'=A", "1.0"], ["0.0", "$_$", "1.0"], ["5.0", "'=A", "2.0"]]


@pytest.mark.parametrize("history", ["plain", "edited", "configured", "reopened", "backwards"])
def test_the_script_gives_the_same_bits(history, capsys):
    simulation = load("three-suns")
    simulation.advance_to(0.123)
    if history == "edited":
        simulation.change_body(simulation.names[0], name="''''' \"\"\" {x} \\'''); raise SystemExit #\\")
    if history == "configured":
        simulation.configure(integrator="verlet", step=1e-3)
    if history == "reopened":
        simulation = loads(simulation.to_toml())
    simulation.advance_to(-0.5 if history == "backwards" else 0.789)
    scope = {}
    exec(script(simulation), scope)
    assert scope["simulation"].summary()["bodies"] == simulation.summary()["bodies"]
    assert simulation.names[0] in capsys.readouterr().out


def test_run_writes_its_files(perihel):
    options = "--units", "astro", "--output", "t.csv", "--every", 0.4, "--save", "s.toml", "--plot", "p.png"
    assert perihel("run", EXAMPLES / "bodies.csv", "--until", 1, *options)[0] == 0
    simulation = load(EXAMPLES / "bodies.csv", units="astro")
    expected = "".join(trajectory_csv(simulation.sample([0, 0.4, 0.8, 1]), simulation.scenario.units))
    assert Path("t.csv").read_text() == expected and "vx (au/yr)" in expected
    assert [float(cell) for cell in rows_of(expected)[-1][3:6]] == simulation.positions[-1].tolist()
    assert load("s.toml").summary() == simulation.summary()
    with Image.open("p.png") as picture:
        assert len(picture.getcolors(10**6)) > 100


def test_a_run_that_stops_keeps_its_rows(perihel):
    link = loads(FALL.format(0), units="nbody").to_link("https://example.org/")
    assert perihel("run", link, "--until", 5, "--every", 1, "--output", "t.csv", "--plot", "p.svg")[0] == 1
    assert [row[0] for row in rows_of(Path("t.csv").read_text())] == ["0.0", "0.0", "1.0", "1.0", "2.0", "2.0"]
    assert Path("p.svg").exists()


@pytest.mark.parametrize(
    ("message", "options"),
    [
        ("--units astro", []),
        ("cannot be written", ["--save", "nowhere/s.toml"]),
        ("directory", ["--output", "."]),
        ("would overwrite the input", ["--output", "b.csv"]),
        ("--every needs", ["--every", 1]),
        ("pip install matplotlib", ["--plot", "p.png"]),
    ],
)
def test_run_refuses_before_it_starts(perihel, monkeypatch, message, options):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    Path("b.csv").write_text(FALL.format(0))
    code, out, err = perihel("run", "b.csv", "--until", 1, *options)
    assert (code, out) == (2, "") and message in err
    assert [path.name for path in Path().iterdir()] == ["b.csv"]


def test_the_worked_assignment_agrees_with_kepler(perihel):
    assert perihel("grade", HOMEWORK, HOMEWORK.with_name("class.csv"), "--output", "m.csv")[0] == 0
    rows, shipped = rows_of(Path("m.csv").read_text()), rows_of(HOMEWORK.with_name("marks.csv").read_text())
    assert [row[4] for row in rows] == ["right", "right", "right", "wrong", "blank", "unreadable"]
    gm = (0.01720209895 * 365.25) ** 2  # from Gauss's constant
    for row, kept in zip(rows, shipped, strict=True):
        a = 1 / (2 / float(row[6]) - float(row[7]) ** 2 / gm)
        assert [float(row[2]), float(kept[2])] == pytest.approx([2 * math.pi * math.sqrt(a**3 / gm)] * 2, rel=1e-9)
        assert row[:2] + row[3:] == kept[:2] + kept[3:]


def test_an_untidy_class_list_is_marked_row_by_row(perihel):
    text = "Week 3\n\nName;Student ID;Answer (years)\n;s001;2,021\n;s002;1\n;S002;1,97\n;;3\n;=1+1;=2\n;s003;6;58"
    Path("c.csv").write_text(text, encoding="utf-8-sig")
    code, out, _ = perihel("grade", load(HOMEWORK).to_link(), "c.csv")
    assert code == 0
    assert [(row[0], row[1], row[3], row[4]) for row in rows_of(out)] == [
        ("s001", "2.021", "1", "right"),
        ("s002", "1.0", "", "duplicate"),
        ("S002", "1.97", "", "duplicate"),
        ("", "3", "", "no identifier"),
        ("'=1+1", "'=2", "", "unreadable"),
        ("s003", "6", "", "unreadable"),
    ]
    Path("c.csv").write_text(text.replace("years", "days"))
    assert "asked for in yr" in perihel("grade", HOMEWORK, "c.csv")[2]
