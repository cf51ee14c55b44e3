"""A race as plots, a table and a few words."""

import math

import numpy as np

from ...engine.analysis.laboratory import QUANTITIES, Race, World
from ...engine.analysis.laboratory.race import OPENING_ORBITS, Lane
from ...engine.analysis.laboratory.references import Converged
from ...engine.exports import unit_names
from ..formats import Markup, markup, number, table
from ..plots import Axis, Plot, covering, decades, logs, time_axis
from .lineup import swatch

GROWN = 1.3  # times the worst of the first half
ROUND_OFF = 1e-11
TOO_FAR = 0.2  # of a separation, crossed in one step
DEPTH = 4  # decades that are shown below the best racer's peak
HEIGHT = 210
PLOTS = {"energy": QUANTITIES["energy"], "drift": "Energy change ΔE/E, with its sign", **QUANTITIES}


def quantity_in(plot: str) -> str:
    return "energy" if plot == "drift" else plot


def with_length_unit(words: str, world: World) -> str:
    return f"{words} ({unit_names(world.scenario.units)['length']})"


def is_by_orbit(race: Race) -> bool:
    return "orbits" in race.lanes[0].records


def plot_of(race: Race, names: list[str], kind: str, record: str, width: float, named: bool = True) -> Plot:
    """All the records of a race share one vertical axis."""
    world, quantity = race.world, quantity_in(kind)
    y, x, period = _value_axis(race, kind), time_axis([world.time, race.end], world.scenario.units), 1.0
    if record != "whole":
        period, label = world.period, "First orbits" if record == "opening" else "Worst of each orbit"
        orbits = OPENING_ORBITS if record == "opening" else round((race.end - world.time) / period, 1)
        x = Axis(0, orbits, label, quantity="time (orbits)")
    plot = Plot(width, HEIGHT, x, y, f"{PLOTS[kind]} against time", names if named else ())
    for series, (lane, name) in enumerate(zip(race.lanes, names, strict=True), 1):
        times, values = lane.curve(quantity, record)
        if record == "orbits" and race.time < race.end:  # the worst of this orbit may be yet to come
            times, values = times[:-1], values[:-1]
        across = times if record == "whole" else (times - world.time) / period
        plot.line(across, logs(values) if y.powers else values, series, name, at=None)
    return plot


def _value_axis(race: Race, kind: str) -> Axis:
    words = PLOTS[kind].replace(", degrees", " (degrees)").removesuffix(", with its sign")
    words = with_length_unit(words, race.world) if kind == "position" else words
    curves = [lane.curve(quantity_in(kind))[1] for lane in race.lanes]
    if kind in ("pericentre", "drift"):
        return covering(np.concatenate([[0.0], *curves]), quantity=words)
    peaks = logs([abs(curve).max() for curve in curves if 0 < abs(curve).max(initial=0.0) < math.inf] or [0.1])
    axis = decades(np.append(peaks, peaks.min() - DEPTH), quantity=words, most=24)
    return axis._replace(low=max(axis.low + 1, min(-17, axis.high - 1)))


def table_of(race: Race, names: list[str], quantity: str) -> Markup:
    digits, now = 6 if quantity == "position" else 3, "At the end" if race.time == race.end else "Now"
    rows = (
        (
            Markup(f"{swatch(series)} {markup(name)}{' ▲' * _has_failed(lane)}"),
            f"{lane.evaluations:,}",
            *map(_unbroken, (*map(number, lane.halves(quantity)), number(lane.last(quantity), digits))),
        )
        for series, (lane, name) in enumerate(zip(race.lanes, names, strict=True), 1)
    )
    return table(("Method", "Forces", "Worst, 1st half", "Worst, 2nd half", now), rows)


def _unbroken(figure: Markup) -> Markup:
    return Markup(f'<span style="white-space:nowrap">{figure}</span>')


def _has_failed(lane: Lane) -> bool:
    return lane.blew_up is not None or lane.racer.stopped is not None


def verdict(race: Race, names: list[str], quantity: str) -> str:
    if race.time < race.end:
        return "Which method keeps to the true path?"
    lanes = list(zip(race.lanes, names, strict=True))
    failed = [name for lane, name in lanes if _has_failed(lane)]
    if failed or quantity == "resolution" or all(math.isnan(lane.halves(quantity)[1]) for lane in race.lanes):
        return f"{_listed(failed)} broke down" if failed else "The race is over"
    grown = [name for lane, name in lanes if lane.halves(quantity)[1] > GROWN * lane.halves(quantity)[0] + ROUND_OFF]
    whom = "no racer" if not grown else "every racer" if len(grown) == len(names) > 1 else _listed(grown)
    return f"The {'angle' if quantity == 'pericentre' else 'error'} grows for {whom}"


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def warnings_of(race: Race, names: list[str], quantity: str) -> list[str]:
    said = [race.lanes[0].gauges.why_not(quantity) or ""]
    coarse = {}
    for lane, name in zip(race.lanes, names, strict=True):
        resolution = np.fmax(*lane.halves("resolution"))
        if lane.blew_up is not None:
            said.append(f"{name} blew up at t = {lane.blew_up:.4g}. {lane.racer.stopped or ''}")
        elif lane.racer.stopped:
            said.append(f"{name} is out: {lane.racer.stopped}")
        elif resolution > TOO_FAR:
            coarse[name] = resolution
    if coarse:
        worst = max(coarse.values())
        said.append(f"Resolution indicator above {TOO_FAR}, up to {worst:.3g}: {', '.join(coarse)}.")
    if quantity == "position" and isinstance(reference := race.reference, Converged) and reference.ended:
        said.append(f"The true positions are known only until t = {reference.trusted_until:.4g}: {reference.ended}.")
    return [words for words in said if words]
