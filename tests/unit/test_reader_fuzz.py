"""Damaged input gives a result or a clear refusal, within a cap on time and memory."""

import json
import random
import re
import time
import tomllib
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from perihel.engine import BadInput, loads
from perihel.engine.homework import read_homework
from perihel.engine.importing.class_list import read_class_list
from perihel.engine.scenario.links import to_fragment
from tests.unit.test_horizons import table

ROOT = Path(__file__).parents[2]
TRIALS, MOST_SECONDS, MOST_BYTES = 150, 5, 300e6
WORDS = [
    *("", "0", "-1", "1e308", "-1e308", "1e-320", "1e30", "nan", "inf", "9" * 5000, "0x10", "1,5", "true", "٣", "²"),
    *('"', '""', '"\\u0000"', "[]", "{}", "[[]]", "[" * 3000, "\n", "\r", "\0", "\ud800", ";", "\t", "1979-05-27"),
]
VALUES = [None, True, 0, -1, 10**400, 1e308, 1e-320, 1e30, 0.5, "", "x", "\ud800", [], [[]], [None], {}, {"": {}}]


def sample(name):
    return (ROOT / name).read_text(encoding="utf-8")


def damaged_text(text, draw):
    pieces = re.split(r'([\s,;=\[\]{}"]+)', text)
    for _ in range(draw.choice([1, 1, 2, 4])):
        at, other = draw.randrange(len(pieces)), draw.randrange(len(pieces))
        match draw.randrange(6):
            case 0:
                pieces[at:] = [""]
            case 1:
                pieces[at:at] = pieces[other : other + 12]
            case 2:
                pieces[at] = pieces[other]
            case _:
                pieces[at - at % 2] = draw.choice(WORDS)
    return "".join(pieces)


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


def damaged_link(text, draw):
    """Sound as a link, so that the damage reaches the reader behind it."""
    content = json.loads(json.dumps(tomllib.loads(text)))
    node, key = draw.choice(list(places(content)))
    if draw.random() < 0.2:
        del node[key]
    else:
        node[key] = draw.choice(VALUES)
    return to_fragment(content)


def open_and_save(text, units=None):
    simulation = loads(text, units=units, backend="numpy")
    read_homework(simulation.scenario)
    assert np.isfinite([simulation.positions, simulation.velocities]).all() and np.isfinite(simulation.energy_error)
    assert loads(simulation.to_toml().encode().decode(), backend="numpy").names == simulation.names


def open_table(text):
    open_and_save(text, "astro")


SAVED, HOMEWORK = sample("tests/unit/samples/format-1.toml"), sample("examples/comet/homework.toml")
CASES = {
    "saved file": (SAVED, damaged_text, open_and_save),
    "scenario": (sample("scenarios/three-suns.toml"), damaged_text, open_and_save),
    "link": (SAVED, damaged_link, open_and_save),
    "homework link": (HOMEWORK, damaged_link, open_and_save),
    "vectors": (sample("examples/bodies.csv"), damaged_text, open_table),
    "elements": (sample("examples/elements.csv"), damaged_text, open_table),
    "horizons": (table(), damaged_text, open_table),
    "horizons csv": (table(layout="csv"), damaged_text, open_table),
    "class list": (sample("examples/comet/class.csv"), damaged_text, lambda text: read_class_list(text, "")),
}


@pytest.mark.parametrize("name", CASES)
def test_damage_gives_a_result_or_a_refusal(name):
    text, damage, read = CASES[name]
    refused = 0
    tracemalloc.start()
    try:
        for seed in range(TRIALS):
            damaged, started = damage(text, random.Random(seed)), time.process_time()
            try:
                read(damaged)
            except BadInput as refusal:
                refused += 1
                assert 10 < len(str(refusal)) < 600, seed
            assert time.process_time() - started < MOST_SECONDS, seed
        assert tracemalloc.get_traced_memory()[1] < MOST_BYTES
    finally:
        tracemalloc.stop()
    assert 0 < refused < TRIALS


@pytest.mark.parametrize("text", [SAVED, HOMEWORK, sample("scenarios/kepler-lab.toml")], ids=range(3))
def test_half_a_character_is_refused_wherever_a_link_has_text(text):
    content = tomllib.loads(text)
    content.pop("run", None)  # one that was changed is left unread
    for node, key in list(places(content)):
        if isinstance(whole := node[key], str):
            node[key] += "\ud800"
            with pytest.raises(BadInput):
                open_and_save(to_fragment(content))
            node[key] = whole
