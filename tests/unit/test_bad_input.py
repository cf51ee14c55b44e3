"""Bad input gets one message that names the place, the key and the cause, from `load` and from the command."""

import json
import math
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perihel.cli.main import main
from perihel.engine import BadInput, RunStopped, load
from perihel.engine.analysis.validation.setups import world
from perihel.engine.scenario import reader
from perihel.engine.scenario.model import MOST_BODIES, MOST_GRAINS

GOOD = """format = 1
units = "nbody"

[[body]]
name = "A"
mass = 1.0
position = [0.0, 0.0, 0.0]
velocity = [0.0, 0.0, 0.0]

[[body]]
name = "B"
mass = 0.5
position = [1.0, 0.0, 0.0]
velocity = [0.0, 1.2, 0.0]
"""
ASTRO = GOOD.replace("nbody", "astro")
ORBITING = GOOD[: GOOD.index("position = [1.0")] + "orbit = "
BAD = {
    "broken TOML": (GOOD.replace("0.5", "0.5 kg"), ["line 12", "0.5 kg"]),
    "cut short": (GOOD[:-5], ["line 14"]),
    "decimal comma": (GOOD.replace("0.5", "0,5"), ["line 12", "with a point"]),
    "curly quotes": (GOOD.replace('"B"', "“B”"), ["line 11", "quotation mark"]),
    "no-break space": (GOOD.replace("= 0.5", "=\xa00.5"), ["line 12", "no-break space"]),
    "old Mac line ends": (GOOD.replace("\n", "\r"), ["line ends"]),
    "empty": ("", ["'format' is missing"]),
    "newer format": ("novelty = 1\n" + GOOD.replace("format = 1", "format = 2"), ["newer Perihel"]),
    "no units": (GOOD.replace('units = "nbody"', ""), ["'units' is missing"]),
    "unknown key": ("softning = 1\n" + GOOD, ["'softning'", "did you mean 'softening'"]),
    "unknown key of a body": (GOOD + "raduis = 1", ["body 'B'", "did you mean 'radius'"]),
    "setting at the end": (GOOD + "step = 0.1", ["'step'", "top of the file"]),
    "unknown integrator": ('integrator = "yoshda4"\n' + GOOD, ["integrator", "did you mean 'yoshida4'"]),
    "negative mass": (GOOD.replace("0.5", "-0.5"), ["body 'B'", "'mass'", "negative"]),
    "vanishing mass": (GOOD.replace("0.5", "1e-200"), ["body 'B'", "'mass'", "0 or at least"]),
    "mass in quotes": (GOOD.replace("0.5", '"0.5"'), ["body 'B'", "'mass'", "without quotes"]),
    "no mass": (GOOD.replace("mass = 0.5", ""), ["body 'B'", "'mass' is missing"]),
    "NaN": (GOOD.replace("1.2", "nan"), ["body 'B'", "'velocity'", "NaN"]),
    "infinity": (GOOD.replace("1.2", "inf"), ["body 'B'", "'velocity'", "finite"]),
    "long vector": (GOOD.replace("1.2", "1.2, 0"), ["body 'B'", "'velocity'", "has 4"]),
    "mixed vectors": (GOOD.replace("1.2, 0.0", "1.2"), ["body 'B'", "'velocity'", "has 2"]),
    "step of 0": ("step = 0\n" + GOOD, ["'step'", "above 0"]),
    "negative radius": (GOOD + "radius = -1", ["body 'B'", "'radius'", "negative"]),
    "moving pin": (GOOD + "pinned = true", ["body 'B'", "'velocity'", "pinned"]),
    "one name": (GOOD.replace('"B"', '"A"'), ["two bodies", "'A'"]),
    "one place": (GOOD.replace("[1.0,", "[0.0,"), ["body 'B'", "'position'", "'A'"]),
    "all but one place": (GOOD.replace("[1.0,", "[1e-200,"), ["'B'", "'position'", "'A'"]),
    "relativity without light": ("relativity = true\n" + GOOD, ["'relativity'", "no speed of light"]),
    "radiation without light": ("radiation = true\n" + GOOD, ["'radiation'", "no speed of light"]),
    "no dominant mass": ("relativity = true\n" + ASTRO, ["'relativity'", "dominant mass", "2 times"]),
    "inside the horizon": (
        "relativity = true\n" + ASTRO.replace("0.5", "0").replace("[1.0,", "[1e-12,"),
        ["'relativity'", "B is inside the horizon of A"],
    ),
    "speed of light": (ASTRO.replace("1.2", "63241.08"), ["body 'B'", "'velocity'", "speed of light"]),
    "relative speed of light": (
        "radiation = true\n" + ASTRO.replace("1.2", "4e4").replace("velocity = [0.0, 0.0", "velocity = [0.0, -4e4"),
        ["'B'", "'velocity'", "speed of light"],
    ),
    "open orbit with a above 0": (ORBITING + "{ a = 1, e = 2 }", ["body 'B'", "'a'", "below 0"]),
    "beyond the asymptote": (ORBITING + "{ q = 1, e = 2, true_anomaly = 130 }", ["'true_anomaly'", "±120"]),
    "out of range": (ORBITING + "{ q = 1e-20, e = 9, time_after_pericentre = 1e30 }", ["body 'B'", "beyond"]),
    "unknown host": (ORBITING + '{ a = 1, around = "Z" }', ["body 'B'", "'around'", "'Z'"]),
    "too many bodies": (GOOD + "[[body]]\n" * MOST_BODIES, ["20,002 bodies", "limit of 20,000"]),
    "too much dust": (GOOD + f"[[dust]]\ncount = {MOST_GRAINS + 1}", ["grains", "limit of 2,000,000"]),
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "setup.toml"


@pytest.mark.parametrize("text, words", BAD.values(), ids=BAD)
def test_a_bad_file_is_refused(text, words, file, monkeypatch, capsys):
    file.write_bytes(text.encode())
    with pytest.raises(BadInput) as refusal:
        load(file)
    message = str(refusal.value)
    assert [word for word in words if word not in message] == [], message
    assert message.isprintable()
    monkeypatch.setattr(sys, "argv", ["perihel", "run", str(file), "--until", "1", "--json"])
    with pytest.raises(SystemExit) as end:
        main()
    assert (end.value.code, *capsys.readouterr()) == (2, "", message + "\n")


def test_too_many_bodies_are_refused_before_parsing(monkeypatch):
    monkeypatch.delattr(reader.tomllib, "loads")
    with pytest.raises(BadInput, match="over the limit"):
        reader.read_scenario(BAD["too many bodies"][0])


@pytest.mark.parametrize(
    "content",
    [b"\xef\xbb\xbf" + GOOD.encode(), GOOD.replace("\n", "\r\n").encode(), GOOD.upper().encode()],
    ids=["byte order mark", "Windows line ends", "capitals"],
)
def test_files_as_people_save_them(content, file):
    file.write_bytes(content)
    assert load(file).velocities.tolist() == [[0, 0, 0], [0, 1.2, 0]]


def test_what_is_no_text_file_is_refused(file):
    file.write_bytes(GOOD.encode("utf-16"))
    for source, cause in [(file, "UTF-8"), (file.parent, "cannot be read"), ("figure-8", "mean 'figure-eight'")]:
        with pytest.raises(BadInput, match=cause):
            load(source)


@pytest.mark.parametrize("time", [math.nan, math.inf, "1", None])
def test_a_bad_time_is_refused(time):
    with pytest.raises(BadInput, match="'time'"):
        load("figure-eight").advance_to(time)


sizes = st.sampled_from([0, 1e-300, 1e-60, 1e-30, 1e-9, 0.5, 1, 3, 1e9, 1e30])
vectors = st.lists(sizes | sizes.map(lambda size: -size), min_size=2, max_size=2)
points = st.fixed_dictionaries({"mass": sizes, "position": vectors, "velocity": vectors}, optional={"radius": sizes})
choices = {"step": sizes, "softening": sizes, "light_speed": sizes, "relativity": st.booleans()}


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(points, max_size=3), st.fixed_dictionaries({}, optional=choices), sizes)
def test_extreme_numbers_are_refused_or_stopped_or_give_finite_results(bodies, keys, until):
    try:
        simulation = world(bodies, **keys)
        simulation.configure(backend="numpy")
    except BadInput:
        return
    try:
        for _ in range(5):
            simulation.advance_towards(until, 0)
    except RunStopped as stop:
        assert "Body" in str(stop)
    json.dumps(simulation.summary(), allow_nan=False)
