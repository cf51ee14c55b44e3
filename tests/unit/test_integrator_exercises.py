"""The races that the manual's exercises link to give the manual's answers."""

import re
import tomllib
from pathlib import Path

import numpy as np
import pytest

from perihel.engine import load
from perihel.engine.analysis.laboratory import Race, World, finish
from perihel.engine.table import Table
from perihel.ui.comparing.lineup import entries, read_lineup, usual_step
from perihel.ui.comparing.tracks import MOST_POINTS, Tracks

MANUAL = (Path(__file__).parents[2] / "docs/exercises.md").read_text(encoding="utf-8")


def lanes(link):
    name, keys = re.search(rf"\[{link}\]\(\.\./scenarios/([\w-]+)\.toml '(.*?)'\)", MANUAL).groups()
    world, lab = World(load(name)), tomllib.loads(f"x = {{{keys}}}")["x"]
    return finish(Race(world, entries(read_lineup(Table(lab, "", lab), world), world), lab["duration"]).run()).lanes


def test_leapfrog_keeps_angular_momentum_at_a_long_step():
    verlet, runge_kutta = lanes("Try a long one")
    assert max(verlet.halves("angular-momentum")) < 1e-14 < 1e-3 < runge_kutta.last("angular-momentum")


def test_verlet_keeps_the_figure_eight_longer():
    verlet, runge_kutta = lanes("Race them")
    assert runge_kutta.curve("energy")[1][0] ** 2 < verlet.curve("energy")[1][0] ** 2
    assert verlet.blew_up is None
    assert runge_kutta.blew_up is not None


def test_no_fixed_step_resolves_the_pythagorean_problem():
    assert all(np.nanmax(lane.halves("resolution")) > 0.5 for lane in lanes("Race three fixed steps"))


def test_the_indicator_peaks_at_pericentre():
    (verlet,) = lanes("Plot the resolution indicator")
    times, resolution = verlet.curve("resolution")
    assert times[resolution.argmax()] / verlet.racer.world.period % 1 == pytest.approx(0.5, abs=0.02)


def test_tracks_stay_bounded_and_survive_a_merger():
    for name, duration, step in ("kepler-lab", 2000, 0.1), ("black-holes", 5, 2e-4):
        world = World(load(name))
        tracks = Tracks(world, 1)
        race = Race(world, entries({"racers": ["yoshida4 h"], "step": step}, world), duration, tracks.take)
        marks = tracks.marks(finish(race.run()), ["Racer"])
        history, head = marks[0], next(mark for mark in marks if getattr(mark, "name", "") == "Racer")
        assert 1000 < history.points.shape[1] <= MOST_POINTS
        assert np.isfinite(head.points).all(axis=0).sum() == 1


def test_the_usual_step_resolves_the_fastest_moon():
    io_radian = 1.769 / 365.25 / (2 * np.pi)  # years
    assert io_radian / 50 < usual_step(World(load("solar-system-detailed"))) < io_radian / 10
