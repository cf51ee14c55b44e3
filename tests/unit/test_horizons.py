"""Horizons output. The samples follow its layouts, with made-up numbers."""

import json
import math

import numpy as np
import pytest

from perihel.engine import BadInput, load, loads
from perihel.engine.importing import read_any, with_imported

AU, DAY, GM = 149597870.7, 86400.0, 1.3271244004127939e11
EPOCH = 2459810.5
STATE = np.array([1.5e8, -2e7, 3e7, 4.0, 28.0, -5.0])  # km and km/s
IN_ASTRO = STATE / np.repeat([AU, AU / DAY / 365.25], 3)
STARS = "*" * 79


def table(values=STATE, target="Test (C/2099 A1)", centre="Sun (10)", layout="labels", dates=(EPOCH,), **changes):
    names = changes.pop("names", ["X", "Y", "Z", "VX", "VY", "VZ"])
    facts = changes.pop("facts", "   GM= n.a.                RAD= n.a.")
    fields = {
        "Target body name": f"{target:<32}{{source: made up}}",
        "Center body name": f"{centre:<32}{{source: made up}}",
        "Center-site name": "BODY CENTER",
        "Output units": "KM-S",
        "Output type": "GEOMETRIC cartesian states",
        "Reference frame": "Ecliptic of J2000.0",
    } | {key.replace("_", " "): value for key, value in changes.items()}

    def in_threes(cells):
        return "\n".join(" " + " ".join(cells[k : k + 3]) for k in range(0, len(cells), 3))

    rows = []
    for date in dates:
        numbers = [f"{value * (1 + date - EPOCH): .15E}" for value in values]
        if layout == "csv":
            rows.append(f"{date:.9f}, A.D. 2022-Aug-19 00:00:00.0000, {', '.join(numbers)},")
        else:
            cells = [f"{n:<2}={v}" for n, v in zip(names, numbers, strict=True)] if layout == "labels" else numbers
            rows.append(f"{date:.9f} = A.D. 2022-Aug-19 00:00:00.0000 TDB \n{in_threes(cells)}")
    columns = f"  JDTDB, Calendar Date (TDB), {', '.join(names)}," if layout == "csv" else f"JDTDB\n{in_threes(names)}"
    header = [f"{key:<16}: {value}" for key, value in fields.items()]
    return "\n".join([STARS, facts, STARS, *header, STARS, columns, STARS, "$$SOE", *rows, "$$EOE", STARS, ""])


def state_of(body):
    return np.array([*body.position, *body.velocity])


def on_the_equator():
    cos, sin = math.cos(math.radians(23.439291111111)), math.sin(math.radians(23.439291111111))
    return (STATE.reshape(2, 3) @ np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])).ravel()


OLD = {"Reference_frame": "ICRF/J2000.0"}
SAME = {
    "labels": table(),
    "no labels": table(layout="bare"),
    "csv": table(layout="csv"),
    "Windows": "\ufeff" + table().replace("\n", "\r\n"),
    "API": json.dumps({"result": table()}),
    "AU-D": table(STATE / np.repeat([AU, AU / DAY], 3), Output_units="AU-D"),
    "KM-D": table(STATE * np.repeat([1, DAY], 3), Output_units="KM-D"),
    "ICRF": table(on_the_equator(), Reference_frame="ICRF"),
    "old ecliptic": table(**OLD, Coordinate_systm="Ecliptic and Mean Equinox of Reference Epoch"),
    "old equator": table(on_the_equator(), **OLD, Coordinate_systm="Earth Mean Equator and Equinox of Reference Epoch"),
}
BAD = {
    "its axes are FK4/B1950.0": table(Reference_frame="FK4/B1950.0"),
    "Mars Mean Equator": table(**OLD, Coordinate_systm="Mars Mean Equator and Node of Date"),
    "light time": table(Output_type="ASTROMETRIC cartesian states"),
    "Vector Table": table(Output_type=""),
    "its centre is a site": table().replace("BODY CENTER", "Greenwich"),
    "in UT": table().replace("JDTDB", "JDUT"),
    "no VX, VY, VZ": table(STATE[:3], names=["X", "Y", "Z"]),
    "no whole table": table().partition("VX=")[0],
    "copy the header": "$$SOE" + table().partition("$$SOE")[2],
    "shares no time": table() + table(target="Other", dates=[EPOCH + 1]),
    "one centre": table() + table(target="Moon (301)", centre="Earth (399)"),
    "count twice": table(target="Earth-Moon Barycenter (3)") + table(2 * STATE, target="Moon (301)"),
}


@pytest.mark.parametrize("form", SAME)
def test_layouts_units_and_planes_give_one_state(form):
    scenario = read_any(SAME[form])
    sun, comet = scenario.bodies
    assert (sun.name, sun.mass, comet.mass, scenario.epoch) == ("Sun", 1, 0, EPOCH)
    assert state_of(comet) == pytest.approx(IN_ASTRO, rel=1e-12)
    assert "Massless" in scenario.text and comet.name in scenario.text


@pytest.mark.parametrize("message", BAD)
def test_what_cannot_be_honoured_is_refused(message):
    with pytest.raises(BadInput, match=message):
        read_any(BAD[message])


@pytest.mark.parametrize("layout", ["labels", "bare", "csv"])
def test_elements_of_a_hyperbola(layout):
    names = ["EC", "QR", "IN", "OM", "W", "Tp", "N", "MA", "TA", "A", "AD", "PR"]
    values = [3, AU, 90, 90, 0, EPOCH, 1e-5, 0, 0, -AU / 2, 9.9e99, 9.9e99]
    header = {"Output_type": "GEOMETRIC osculating elements", "Keplerian_GM": f"{GM:.16E} km^3/s^2"}
    body = read_any(table(values, layout=layout, names=names, **header), units="compact").bodies[1]
    assert 1000 * state_of(body) == pytest.approx([0, AU, 0, 0, 0, 2 * math.sqrt(GM / AU)], rel=1e-13)


@pytest.mark.parametrize(
    "facts",
    [
        "   GM= 62.5             RAD= 400.",
        "  GM 1-sigma, km^3/s^2  = 0.1   Mean radius (km) = 400+-2\n  GM, km^3/s^2   = 62.5",
        "  Vol. Mean Radius (km) = 400   GM (km^3/s^2)   = 62.5+- 0.004",
        "  GM (10^2 km^3/s^2) = 0.625   Mean radius, km = 400",
    ],
)
def test_the_header_gives_mass_and_radius(facts):
    body = read_any(table(facts=facts)).bodies[1]
    assert (body.mass * GM, body.radius * AU) == pytest.approx((62.5, 400))


def test_delta_t_takes_ut_to_tdb():
    text = table().replace("JDTDB", "JDUT").replace("0000 TDB", "0000 UTC [del_T=     69.120000 s]")
    assert read_any(text).epoch == pytest.approx(EPOCH + 0.0008, abs=1e-9, rel=0)


def test_tables_meet_at_their_first_shared_time_and_through_their_centres():
    moon = table(STATE / 400, "Moon (301)", "Earth (399)", "csv", dates=[EPOCH - 0.5, EPOCH])
    scenario = read_any(moon + table(target="Earth (399)", centre="Solar System Barycenter (0)"))
    assert [body.name for body in scenario.bodies] == ["Moon", "Earth"] and "The Sun is missing" in scenario.text
    assert state_of(scenario.bodies[0]) == pytest.approx(IN_ASTRO * 1.0025, rel=1e-13)
    assert scenario.bodies[1].mass / scenario.bodies[0].mass == pytest.approx(81.30057, rel=1e-7)


@pytest.mark.parametrize("centre", ["Sun (10)", "Jupiter Barycenter (5)", "Solar System Barycenter (0)"])
def test_a_comet_joins_the_solar_system_at_its_epoch(centre):
    simulation = load("solar-system", dust=False)
    with_imported(simulation, table(centre=centre))
    states, name = np.hstack([simulation.positions, simulation.velocities]), centre.split()[0]
    origin = states[simulation.names.index(name)] if name in simulation.names else 0
    assert simulation.time == pytest.approx(10 / 365.25)
    assert states[-1] - origin == pytest.approx(IN_ASTRO, abs=1e-9)


def test_tables_given_one_after_another_make_the_same_world():
    first = table(STATE / 100, "Sun (10)", "Solar System Barycenter (0)")
    second = table(centre="Solar System Barycenter (0)")
    assert with_imported(loads(first), second).summary()["bodies"] == loads(first + second).summary()["bodies"]


@pytest.mark.parametrize(
    ("world", "text", "message"),
    [
        ("figure-eight", table(), "no dates"),
        ("sagittarius-a", table(), "the sky"),
        ("solar-system", table(centre="Titan (606)"), "has no Titan"),
        ("solar-system", table(target="Mars (499)"), "already has Mars"),
        ("solar-system", table(STATE * 1e5), "speed of light"),
    ],
    ids=lambda value: value[:16],
)
def test_a_refused_addition_changes_nothing(world, text, message):
    simulation = load(world, dust=False)
    before = simulation.summary()
    with pytest.raises(BadInput, match=message):
        with_imported(simulation, text)
    assert simulation.summary() == before
