"""Ensembles of planets in binaries, sweeps of any setup, and their tables."""

import math
import tracemalloc

import numpy as np
import pytest
import rebound
from hypothesis import given, settings
from hypothesis import strategies as st

from perihel.engine import BadInput, Simulation, load, loads
from perihel.engine.analysis.chaos import lyapunov
from perihel.engine.analysis.stability import (
    SetupSweep,
    binary_sweep,
    critical_radius,
    ensembles,
    fit_critical_radius,
    holman_wiegert,
    setup_sweep,
)
from perihel.engine.analysis.stability import sweep as sweeps
from perihel.engine.analysis.stability.charts import BREAKS_UP, LASTS, SHADES, binary_charts, setup_chart
from perihel.engine.analysis.stability.ensembles import PERIOD, STARTS, Ensemble, lifetimes
from perihel.engine.analysis.stability.sheet import Sheet
from perihel.engine.analysis.work import finish

COMET = """format = 1
units = "nbody"
body = [
    { name = "Star", mass = 1, position = [0, 0], velocity = [0, 0], radius = 0.1 },
    { name = "Comet", mass = 1e-12, position = [1, 0], velocity = [0, 0], radius = 1e-9 },
]
"""


def lives(ensemble, radii, periods, backend="compiled", refine=1):
    steps = refine * ensemble.steps_per_period(min(radii))
    return finish(lifetimes(ensemble, radii, periods, ensemble.usual_limits, ensemble.method, steps, backend))


@pytest.mark.parametrize(
    "kind, mu, e, published",
    [("s", 0.5, 0.0, 0.274), ("s", 0.2, 0.1, 0.3377), ("p", 0.5, 0.0, 2.3875), ("p", 0.2, 0.6, 4.035)],
)
def test_the_critical_radius_is_within_a_tenth_of_the_published_fit(kind, mu, e, published):
    assert holman_wiegert(kind, mu, e) == pytest.approx(published, rel=1e-3)
    assert critical_radius(kind, mu, e, 10_000) == pytest.approx(published, rel=0.1)


@pytest.mark.parametrize("kind, radius, limits", [("s", 0.12, (0.0, 0.124)), ("p", 3.0, (2.93, 10.0))])
def test_each_planet_leaves_its_limits_when_rebound_says(kind, radius, limits):
    """REBOUND makes its own binary and planets from their elements, and moves the stars too."""
    mu, e, periods, ensemble = 0.3, 0.4, 4, Ensemble(kind, 0.3, 0.4)
    steps, expected = 2 * ensemble.steps_per_period(radius), []
    for phase, longitude in STARTS:
        peer = rebound.Simulation()
        peer.add(m=1 - mu)
        peer.add(m=mu, a=1, e=e, M=math.pi * (phase == "apocentre"))
        peer.move_to_com()
        peer.add(primary=peer.particles[0] if kind == "s" else peer.com(), a=radius, f=math.radians(longitude))
        expected.append(math.inf)
        for step in range(1, periods * steps + 1):
            peer.integrate(step * PERIOD / steps)
            if (
                not limits[0]
                <= math.dist(peer.particles[2].xyz, peer.particles[0].xyz if kind == "s" else [0] * 3)
                <= limits[1]
            ):
                expected[-1] = step / steps
                break
    assert len(set(expected)) > 3
    assert finish(lifetimes(ensemble, [radius], periods, limits, ensemble.method, steps))[0].tolist() == expected


@settings(max_examples=10, deadline=None, derandomize=True, database=None)
@given(st.floats(0.05, 0.5), st.floats(0, 0.6), st.lists(st.floats(1.8, 3.5), min_size=2, max_size=5))
def test_a_planet_does_not_notice_which_others_travel_with_it(mu, e, radii):
    ensemble = Ensemble("p", mu, e)
    assert lives(ensemble, radii, 200).tolist() == [lives(ensemble, [radius], 200)[0].tolist() for radius in radii]


def test_numpy_gives_the_same_lifetimes():
    ensemble = Ensemble("p", 0.3, 0.2)
    assert lives(ensemble, [2.0, 2.4], 20, "numpy").tolist() == lives(ensemble, [2.0, 2.4], 20).tolist()


def test_lost_planets_stop_costing_time(monkeypatch):
    moved, run = [], ensembles.run

    def counting(backend, kernel, planets, binary):
        moved.append(planets.members * float(binary.steps_wanted))
        run(backend, kernel, planets, binary)

    monkeypatch.setattr(ensembles, "run", counting)
    found = lives(Ensemble("p", 0.5, 0.0), [1.2, 1.3, 1.4, 1.5, 1.6, 4.0], 5000)
    assert np.isinf(found).sum() == 16
    assert sum(moved) < 1.1 * 16 * 5000 * 8


def test_memory_does_not_grow_with_the_duration():
    def peak(periods):
        tracemalloc.start()
        binary_sweep("p", 0.5, 0.0, periods, 4.0).run()
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(10)
    assert peak(100_000) < 1.2 * peak(1000)


def test_an_estimate_leaves_out_the_time_before_the_first_step(monkeypatch):
    clock = [0.0]

    def compute(self, task):
        for share, seconds in [(0, 0), (0, 0), (1e-6, 5), *((k / 1e6, 0.01) for k in range(2, 1000))]:
            clock[0] += seconds
            yield share

    monkeypatch.setattr(sweeps, "perf_counter", lambda: clock[0])
    monkeypatch.setattr(SetupSweep, "compute", compute)
    sweep = setup_sweep(load("three-suns"), "Planet.a", "3:4:4", "Planet.e", "0:0.1:3", 1)
    assert finish(sweeps.Progress(sweep, {}).estimate()) == pytest.approx((3e4, 1e4))


def test_the_limits_can_be_set():
    def survivors(**limits):
        (outcome,) = binary_sweep("p", 0.5, 0.0, 50, 3.0, **limits).run().values()
        return outcome[0]

    assert (survivors(), survivors(closest=2.99), survivors(escape=2.99)) == (16, 0, 0)


def test_a_cell_played_in_the_whole_engine_loses_its_planet_at_the_same_time():
    """The limit is tight, so that it comes before any pass of a star too close for the ensemble's fixed step."""
    sweep = binary_sweep("s", 0.4, 0.3, 10, 0.25, escape=0.35, refine=4)
    ((cell, outcome),) = sweep.run().items()
    simulation, step = (
        Simulation(sweep.scenario(cell, outcome)),
        1 / (4 * Ensemble("s", 0.4, 0.3).steps_per_period(0.25)),
    )
    before, after = simulation.sample(PERIOD * np.array([outcome[1] - step, outcome[1]])).positions
    assert math.dist(before[0], before[2]) < 0.35 < math.dist(after[0], after[2])


def test_the_fit_has_the_coefficients_and_errors_of_numpy_s_own():
    e = np.linspace(0, 0.5, 9)
    radii = 0.27 - 0.3 * e + np.random.default_rng(1).normal(0, 0.004, 9)
    fit = fit_critical_radius("s", {(0.5, x): y for x, y in zip(e, radii, strict=True)} | {(0.5, 0.6): None})
    coefficients, covariance = np.polyfit(e, radii, 2, cov=True)
    assert [term.value for term in fit.terms] == pytest.approx(coefficients[::-1])
    assert [term.error for term in fit.terms] == pytest.approx(np.sqrt(np.diag(covariance))[::-1])
    assert [term.published for term in fit.terms] == pytest.approx([0.274, -0.338, 0.051])
    assert fit.at(0.5, 0.0) == pytest.approx((coefficients[2], covariance[2, 2] ** 0.5))
    assert fit_critical_radius("s", {(0.5, x): 0.2 for x in e[:3]}) is None


@pytest.mark.parametrize("kind", "sp")
def test_the_fit_recovers_the_published_polynomial(kind):
    radii = {(mu, e): holman_wiegert(kind, mu, e) for mu in (0.1, 0.2, 0.4, 0.5) for e in (0.0, 0.2, 0.5, 0.7)}
    terms = fit_critical_radius(kind, radii).terms
    assert [term.value for term in terms] == pytest.approx([term.published for term in terms])


def test_a_map_that_misses_the_boundary_has_no_critical_radius():
    for radii in ("4:5:3", "1.2:1.4:3"):
        sweep = binary_sweep("p", 0.5, 0.0, 100, radii)
        assert sweep.critical_radii(sweep.run()) == {(0.5, 0.0): None}


def test_a_chart_over_the_mass_ratio():
    sweep = binary_sweep("p", "0.02:0.5:5", 0.2, 100, "1.5:4:11")
    done, (chart,) = sweep.run(), binary_charts(sweep)
    looks, boundary = chart.looks(done), chart.boundary(done)
    assert (looks[:, 0] < SHADES).all()
    assert boundary.measured.tolist() == [chart.ys[column.tolist().index(LASTS)] for column in looks]
    assert np.isnan(boundary.published).tolist() == (boundary.x < 0.1).tolist()


@pytest.mark.parametrize(
    "changes, words",
    [
        ({"kind": "q"}, "choose from s, p"),
        ({"mu": 0.7}, "mu of P-type must be from 0.001 to 0.5, not 0.7"),
        ({"mu": "nan"}, "from 0.001 to 0.5"),
        ({"eccentricity": "0:1:5"}, "eccentricity must be from 0 to 0.9, not 1"),
        ({"eccentricity": "0,3"}, "FIRST:LAST:COUNT"),
        ({"eccentricity": "0:0.5:0.1"}, "COUNT .* from 2 to 2,000"),
        ({"periods": 0}, "periods must be from 1 to 1,000,000,000"),
        ({"periods": 2.5}, "whole number"),
        ({"radius": 0.5}, "radius of P-type must be from 1 to 10"),
        ({"closest": 12}, "escape .10. must be above closest .12."),
        ({"mu": "0.1:0.5:2000", "eccentricity": "0:0.5:2000"}, "at most 10,000 binaries"),
    ],
)
def test_parameters_out_of_range_name_the_range(changes, words):
    with pytest.raises(BadInput, match=words):
        binary_sweep(**{"kind": "p", "mu": 0.5, "eccentricity": 0.0} | changes)


def test_a_table_cut_anywhere_gives_back_its_whole_rows():
    sweep = binary_sweep("p", 0.5, "0:0.2:2", 30, "1.5:3.5:3")
    sheet, done = Sheet(sweep), sweep.run()
    text = sheet.whole(done)
    for length in range(text.index("\n"), len(text)):
        rows = text[: length + 1].count("\n") - 1
        assert sheet.read(text[:length], "map.csv") == dict(list(done.items())[:rows])
    assert sheet.read(text.replace("\n", "\r\n"), "map.csv") == done
    with pytest.raises(BadInput, match=r"map\.csv, line 4: .* changed since"):
        sheet.read(text.replace(",3.5,16,", ",3.5,15,"), "map.csv")


def test_a_table_that_a_spreadsheet_saved_is_read_unless_something_added_would_be_lost():
    sweep = binary_sweep("p", 0.5, "0:0.2:2", 30, "1.5:3.5:3")
    sheet, done = Sheet(sweep), sweep.run()
    header, *rows = (line.split(",")[::-1] for line in sheet.whole(done).splitlines())
    cells = [map(str.upper, header), *([cell.removesuffix(".0").replace(".", ",") for cell in row] for row in rows)]
    text = "".join(";".join(row) + ";\r\n" for row in cells) + ";;;\r\n"
    assert sheet.read(text, "map.csv") == done
    with pytest.raises(BadInput, match=r"map\.csv has text above its header"):
        sheet.read("My map\n" + text, "map.csv")
    with pytest.raises(BadInput, match=r"map\.csv, line 7: 'odd' is in an added column"):
        sheet.read(text.replace(";\r\n;", ";odd\r\n;"), "map.csv")


def test_survival_times_of_a_radial_orbit_are_those_of_theory():
    """From rest at r it falls to the surface. At the speed of escape, r^(3/2) grows by (3/√2) t."""
    found = setup_sweep(loads(COMET), "comet.X", [1, 2], "Comet.vx", [0, math.sqrt(2)], 50, escape=9).run()
    for r in (1, 2):
        x = 0.1 / r
        fall = math.sqrt(r**3 / 2) * (math.sqrt(x * (1 - x)) + math.acos(math.sqrt(x)))
        assert found[r, 0][:2] == (pytest.approx(fall, rel=2e-3), "merger of Star and Comet")
    assert found[1, math.sqrt(2)][:2] == (pytest.approx(26 * math.sqrt(2) / 3, rel=0.05), "escape of Comet")


def test_a_cell_has_the_elements_that_it_names_and_leaves_the_rest():
    start = load("three-suns")
    sweep = setup_sweep(start, "Planet.a", "3:5:3", "Planet.e", "0:0.4:2", 10)
    cell = sweep.simulation((4.0, 0.4))
    planet, pair = cell.orbit("Planet").elements, cell.orbit("Beta", "Alpha").elements
    assert (planet.a, planet.e, pair.a, pair.e) == pytest.approx((4.0, 0.4, 1.0, 0.1))
    assert cell.momentum == pytest.approx(start.momentum, abs=1e-14)
    assert setup_sweep(start, "Gamma.mass", 2, "softening", 0.01, 10).simulation((2, 0.01)).masses[3] == 2


def test_the_planet_of_the_three_suns_lasts_only_at_a_distance_from_the_pair():
    sweep = setup_sweep(load("three-suns"), "Planet.a", [1.5, 3.5], "Planet.e", 0, 300, "lyapunov")
    done = sweep.run()
    assert [outcome[1] for outcome in done.values()] == ["escape of Planet", "no chaos seen"]
    assert setup_chart(sweep).looks(done).tolist() == [[BREAKS_UP], [LASTS]]


def test_a_sweep_of_exponents_agrees_with_the_single_measurement():
    sweep = setup_sweep(load("pythagorean"), "Mass 3.mass", 3, "Mass 4.mass", 4, 60, "lyapunov")
    ((exponent, verdict, _),) = sweep.run().values()
    assert (verdict, exponent) == ("chaotic", finish(lyapunov(sweep.simulation((3, 4)), 60)).exponent)
    assert 0.28 / 1.5 < exponent < 0.31 * 1.5


def test_an_unresolved_run_gives_no_time():
    sweep = setup_sweep(load("pythagorean", integrator="verlet", step=0.01), "Mass 3.mass", 3, "step", 0.01, 20)
    assert [outcome[:2] for outcome in sweep.run().values()] == [(None, "unresolved")]


@pytest.mark.parametrize(
    "x, xs, words",
    [
        ("Planit.a", 3, "did you mean 'Planet'"),
        ("Planet.colour", 3, "Planet: unknown number"),
        ("a", 3, "write BODY.KEY"),
        ("planet.E", 0.1, "both axes are Planet.e"),
        ("Planet.x", 1, "either its orbit or its position"),
        ("Alpha.mass", "-1:1:3", "with Alpha.mass = -1 .* not be negative"),
    ],
)
def test_numbers_that_cannot_be_swept_are_refused(x, xs, words):
    with pytest.raises(BadInput, match=words):
        setup_sweep(load("three-suns"), x, xs, "Planet.e", 0, 10)
