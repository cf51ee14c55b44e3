"""A body's elements over a long time."""

import pytest

from perihel.engine import BadInput, load
from perihel.engine.analysis.secular import ElementHistory, usual_span
from perihel.engine.analysis.validation.setups import bodies_of, pair, world
from perihel.engine.analysis.work import finish


def test_earths_orbit_is_roundest_in_some_27000_years():
    """The next minimum of the Milankovitch cycle, where e has fallen from 0.0167 to about 0.0023."""
    simulation = load("solar-system", step=0.0112)
    history = finish(ElementHistory(simulation, "Earth", 32_000, samples=33).follow())
    e = history.elements.e
    assert (e[0], e.min()) == pytest.approx((0.0167, 0.0023), abs=3e-4)
    assert history.times[e.argmin()] == pytest.approx(27_000, abs=1500)
    assert (simulation.time, usual_span(simulation, "Earth")) == (0, 100_000)


def test_it_ends_when_the_body_is_gone():
    bodies = [body | {"radius": 0.1} for body in bodies_of(pair((1, 0.5), 0.99, anomaly=180))]
    history = finish(ElementHistory(world(bodies), "B", 10, samples=11).follow())
    assert history.times.tolist() == [0, 1, 2]  # half a period is π/√1.5


@pytest.mark.parametrize("name, span, cause", [("Sun", 1, "orbits nothing"), ("Earth", 0, "above 0"), ("X", 1, "X")])
def test_refusals(name, span, cause):
    with pytest.raises(BadInput, match=cause):
        ElementHistory(load("solar-system"), name, span)
