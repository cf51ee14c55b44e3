"""What the page stores, and the names of the files that it hands out."""

import json

import numpy as np
import pytest

from perihel.engine import Simulation, load
from perihel.ui.file_names import file_name
from perihel.ui.kept import MOST_EXACT_GRAINS, PREFIX, Shelf, at_this_moment, packed, unpacked


class Store(dict):
    full = False

    def put(self, key, text):
        if not self.full:
            self[key] = text
        return not self.full

    def remove(self, key):
        self.pop(key, None)

    def names(self):
        return list(self)


def ringed(count):
    simulation = Simulation(units="astro")
    simulation.add_body("Sun", mass=1, position=[0, 0, 0], velocity=[0, 0, 0])
    simulation.add_body("Giant", mass=1e-3, orbit={"around": "Sun", "a": 2})
    simulation.add_dust(count=count, inner=1, outer=3, around="Sun")
    return simulation


def stored(simulation, most_grains=MOST_EXACT_GRAINS):
    content, whole = packed(at_this_moment(simulation, simulation.scenario.view), most_grains)
    return json.dumps(content), whole


def test_stored_work_comes_back_with_its_start_and_its_dust():
    simulation = ringed(50)
    simulation.advance_to(0.5)
    simulation.change_body("Giant", mass=0.1)
    simulation.advance_to(1.25)
    again = Simulation(unpacked(json.loads(stored(simulation)[0])))
    assert (again.time, again.scenario.view.until) == (0.5, 1.25)
    again.advance_to(1.25)
    assert again.summary() == simulation.summary()
    assert np.array_equal(again.dust_positions, simulation.dust_positions)


def test_much_dust_is_stored_as_its_recipe():
    text, whole = stored(ringed(MOST_EXACT_GRAINS + 1))
    assert whole and len(text) < 2000
    assert Simulation(unpacked(json.loads(text))).dust_count == MOST_EXACT_GRAINS + 1


@pytest.mark.parametrize(("count", "kept"), [(50, 50), (MOST_EXACT_GRAINS + 1, 0)])
def test_dust_without_a_recipe_is_kept_or_reported(count, kept):
    simulation = ringed(count)
    simulation.remove_body("Sun")
    text, whole = stored(simulation, most_grains=0)
    assert (Simulation(unpacked(json.loads(text))).dust_count, whole) == (kept, bool(kept))


def record(name):
    return {"setup": json.loads(stored(load(name))[0])}


def test_two_tabs_that_go_on_from_one_entry_both_keep_their_work():
    shelf = Shelf(Store({"other": "x", PREFIX + "damaged": "{"}))
    first = shelf.add(record("empty"), None)
    shelf.add(record("figure-eight"), replacing=first)
    shelf.add(record("three-suns"), replacing=first)
    assert sorted(entry.bodies for entry in shelf.entries()) == [3, 4]


def test_a_full_store_keeps_the_older_version():
    shelf = Shelf(Store())
    first = shelf.add(record("figure-eight"), None)
    shelf.store.full = True
    assert shelf.add(record("three-suns"), replacing=first) is None
    assert [entry.key for entry in shelf.entries()] == [first]


@pytest.mark.parametrize(
    ("title", "stem"),
    [
        ("../Sgr A*: <b>", "sgr-a-b"),
        ("", "perihel"),
        ("NUL", "perihel-nul"),
        ("Süd\u202e\n", "süd"),
        ("x" * 99, "x" * 60),
    ],
)
def test_file_names_are_safe(title, stem):
    assert file_name(title, ".csv") == f"{stem}.csv"
