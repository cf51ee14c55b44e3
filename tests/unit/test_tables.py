"""Tables of bodies, as people and spreadsheets write them."""

import math

import numpy as np
import pytest

from perihel.engine import BadInput, load, loads
from perihel.engine.importing import NeedsUnits, read_any, with_imported
from perihel.ui.describe import state_table

CLEAN = "name,mass,x,y,z,vx,vy,vz\nStar,1,0,0,0,0,0,0\nInner,3e-6,1.125,0,0.5,0,-6.28,0\n"
SAME = {
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "capitals": CLEAN.replace("name,mass,x,y,z,vx", "Name, MASS, X, Y, Z, V_x"),
    "quotes": "\n".join(",".join(f'"{c.replace(".", ",")}"' for c in line.split(",")) for line in CLEAN.split()),
    "title": "Mass, x and y of my system,,\n\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "fence": f"```csv\n{CLEAN}```",
    "order": "\n".join(",".join(reversed(line.split(","))) for line in CLEAN.split()),
    "typography": CLEAN.replace("-6", "−6").replace("3e-6", "3×10^-6"),
    "row numbers": "\n".join(f"{k or ''},{line}" for k, line in enumerate(CLEAN.split())),
}
BAD = {
    "line 3, column 3 (x): 'one' is not a number": CLEAN.replace("1.125", "one"),
    "line 3, column 3 (x): the cell is empty": CLEAN.replace("1.125", ""),
    "line 3, column 3 (x): '1,125' could mean 1125": CLEAN.replace("1.125", '"1,125"'),
    "line 3, column 3 (x): '1.125' could mean 1125": SAME["semicolons"].replace("1,125", "1.125"),
    "line 3, column 9: '0' has no heading": CLEAN.replace("0.5", "0,5"),
    "column 3 (x (miles)): unknown unit 'miles'": CLEAN.replace(",x,", ",x (miles),"),
    "column 3 (x [km/s]): unknown unit": CLEAN.replace(",x,", ",x [km/s],"),
    "did you mean 'radius'": CLEAN.replace("vz", "vz,radios"),
    "an earlier column already gives 'x'": CLEAN.replace("vz", "vz,X"),
    "no column gives vz": CLEAN.replace(",vz", ""),
    "no row names the columns": CLEAN.partition("\n")[2],
    "line 4: this looks like a row of totals": CLEAN + "Total,1,1,0,0,0,-6,0",
    "no bodies": CLEAN.partition("\n")[0],
    "'mass' must not be negative": CLEAN.replace("3e-6", "-3"),
    "'nan' is not a number": CLEAN.replace("3e-6", "nan"),
    "line 3: this body has no orbital elements": "name,mass,a,e\nA,1,,\nB,1,,",
}


def test_a_clean_table_gives_its_numbers():
    inner = read_any(CLEAN, units="astro").bodies[1]
    assert (inner.name, inner.mass, inner.position, inner.velocity) == ("Inner", 3e-6, (1.125, 0, 0.5), (0, -6.28, 0))


@pytest.mark.parametrize("form", SAME)
def test_other_forms_give_the_same(form):
    assert read_any(SAME[form], units="astro").bodies == read_any(CLEAN, units="astro").bodies


@pytest.mark.parametrize("message", BAD)
def test_a_fault_is_named(message):
    with pytest.raises(BadInput) as error:
        read_any(BAD[message], "b.csv", "astro")
    assert message in str(error.value) and str(error.value).startswith("b.csv")


def test_units_are_asked_for_and_must_agree():
    with pytest.raises(NeedsUnits):
        loads(CLEAN)
    with pytest.raises(BadInput, match='cannot be read as "astro"'):
        load("figure-eight", units="astro")
    with pytest.raises(BadInput, match="have no km"):
        loads(CLEAN.replace(",x,", ",x (km),"), units="nbody")


def test_units_in_headings_are_honoured():
    text = "name,mass_kg,x (km),y [au],vx / m/s,vy_km_s\nA,1.98841e30,149597870.7,2,4740.47,4.74047"
    scenario = read_any(text)
    (body,) = scenario.bodies
    assert (scenario.units.name, scenario.dim) == ("astro", 2)
    assert [body.mass, *body.position, *body.velocity] == pytest.approx([1, 1, 2, 0, 1, 1, 0], rel=1e-6)


def test_elements_put_a_body_on_its_orbit():
    simulation = loads("name,mass,around,a,e,i (rad)\nA,3,,,,\nB,1,A,2,0.5,0.25", units="nbody")
    assert simulation.positions.tolist() == [[0, 0, 0], [1, 0, 0]]
    assert simulation.velocities[1] == pytest.approx(math.sqrt(6) * np.array([0, math.cos(0.25), math.sin(0.25)]))


@pytest.mark.parametrize("name", ["figure-eight", "three-suns"])
def test_the_table_of_the_page_pastes_back(name):
    simulation = load(name)
    simulation.change_body(simulation.names[0], name="=time")
    simulation.change_body(simulation.names[1], name="time")
    simulation.advance_to(0.25)
    again = loads(state_table(simulation))
    assert (again.time, again.scenario.units.name) == (0.25, simulation.scenario.units.name)
    assert again.summary()["bodies"] == simulation.summary()["bodies"]


def test_a_table_is_added_whole_or_not_at_all():
    simulation = loads(CLEAN, units="astro")
    with pytest.raises(BadInput, match="two bodies have the name 'Inner'"):
        with_imported(simulation, "name,mass,around,a\nNew,0,Star,3\nInner,0,Star,4")
    assert simulation.names == ["Star", "Inner"]
    with_imported(simulation, "name,mass,around,a\nNew,0,Star,3")
    assert simulation.orbit("New", "Star").elements.a == pytest.approx(3)
