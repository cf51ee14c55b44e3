"""The page's plots."""

import math
from xml.etree import ElementTree

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from perihel.ui.plots import Axis, Plot, decades, logs, spread


def test_a_logarithmic_plot_exports_and_speaks_the_true_values():
    y = logs([1e-3, -1e-1, 0, 1e-2])
    plot = Plot(300, 100, Axis(0, 3, "t"), decades(y, quantity="error"), "Errors", names=["<A>"])
    plot.line([0, 1, 2, 3], y, 2, "<A>")
    assert plot.y[:2] == (-3, -1)
    assert plot.csv().splitlines()[2:4] == ["<A>,1,0.1", "<A>,2,0.0"]
    picture = ElementTree.fromstring(plot.svg())
    assert "<A> starts at 0.001 (at 0), ends at 0.01 (at 3), lowest 0 (at 2), highest 0.1" in picture.find("desc").text
    assert float(picture.find("g/text").get("x")) > plot.right


def test_a_zoomed_plot_keeps_its_width_and_its_proportions(monkeypatch):
    monkeypatch.setattr(Plot, "zoom", 2.0)
    picture = ElementTree.fromstring(Plot(600, 100, Axis(0, 4), Axis(0, 1), "").svg())
    assert (picture.get("height"), picture.get("viewBox")) == ("200", "0 0 300 100")


def test_nan_leaves_a_gap():
    plot = Plot(300, 100, Axis(0, 4), Axis(0, 1), "")
    plot.line(range(5), [0, 1, math.nan, 1, 0])
    plot.line([], [])
    assert plot.svg().count("<polyline") == 2
    assert "nan" not in plot.svg()


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.floats(0, 100), min_size=1, max_size=6))
def test_names_never_overlap(places):
    heights = spread(sorted(places), 13, 100)
    assert (np.diff(heights) > 12.99).all()
    assert heights[-1] <= 100
