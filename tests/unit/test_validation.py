"""The table of `perihel validate`, and the comparisons that it is made of."""

import math

import pytest

from perihel.engine.analysis.validation import CHECKS
from perihel.engine.analysis.validation.results import about, below, near


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.run.__name__)
def test_every_figure_is_within_its_tolerance(check):
    work, progress = check.run(), []
    with pytest.raises(StopIteration) as end:
        while True:
            progress.append(next(work))
    assert end.value.value
    assert [result for result in end.value.value if not result.passed] == []
    assert progress == sorted(progress)
    assert 0 <= progress[0] <= progress[-1] <= 1


@pytest.mark.parametrize("value, passed", [(2.0, True), (2.09, True), (2.11, False), (1.89, False), (math.nan, False)])
def test_comparisons_can_miss(value, passed):
    assert near("", value, 2, 0.1).passed is passed
    assert near("", -value, -2, percent=5).passed is passed
    assert below("", value - 2, 0.1).passed is passed
    assert about("", value, 2, 1.05).passed is passed


def test_a_miss_shows_in_the_digits():
    result = near("", -1.28714201, -1.28714199, 1e-8)
    assert (result.expected, result.measured, result.tolerance) == ("-1.28714199", "-1.28714201", "± 1e-08")
