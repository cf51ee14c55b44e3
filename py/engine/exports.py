"""Takes results out: CSV that is safe in a spreadsheet, and a script that repeats a run."""

import csv
import dataclasses
import io
import math
from collections.abc import Iterable, Iterator

import numpy as np

from .kernel import Array
from .scenario.editing import with_dust_remade
from .scenario.writer import content_of, to_toml
from .simulation import Simulation
from .table import Table
from .trajectory import Trajectory
from .units import Units

MOST_TIMES = 2_000_000
SCRIPT = '''\
"""Repeats a run of Perihel. It needs the perihel package."""

from perihel.engine import loads

SETUP = r{quotes}
{setup}{quotes}

{remarks}simulation = loads(SETUP, backend="{backend}")
simulation.advance_to({time!r})

print("time", simulation.time, "energy error", simulation.energy_error)
for name, position, velocity in zip(simulation.names, simulation.positions, simulation.velocities):
    print(name, position.tolist(), velocity.tolist())
'''


def inert(text: str) -> str:
    """A spreadsheet would take the text for a formula."""
    return f"'{text}" if text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@")) else text


def csv_text(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Pass numbers as numbers: they keep every digit, and their minus sign. None and NaN leave a cell empty."""
    return _lines([header]) + _lines(rows)


def _lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        return inert(value).replace("\r", "\n")  # the writer would not put quotes round a bare \r
    return None if value != value else value


def unit_names(units: Units) -> dict[str, str]:
    """Of a time, a mass, a length and a speed."""
    if not units.has_scale:
        return dict.fromkeys(("time", "mass", "length", "speed"), "N-body units")
    length, time = ("au", "yr") if units.name == "astro" else ("1000 km", "s")
    return {"time": time, "mass": "solar masses", "length": length, "speed": f"{length}/{time}"}


def trajectory_csv(trajectory: Trajectory, units: Units) -> Iterator[str]:
    """The header, and then the lines of each time: one for each body that is still there."""
    unit = unit_names(units)
    vectors = [f"{axis} ({unit['length']})" for axis in "xyz"] + [f"v{axis} ({unit['speed']})" for axis in "xyz"]
    yield _lines([[f"time ({unit['time']})", "name", f"mass ({unit['mass']})", *vectors, "relative energy error"]])
    for k in range(len(trajectory.times)):
        time, error = float(trajectory.times[k]), float(trajectory.energy_errors[k])
        numbers = np.column_stack([trajectory.masses[k], trajectory.positions[k], trajectory.velocities[k]]) + 0.0
        bodies = zip(trajectory.names, numbers.tolist(), strict=True)
        yield _lines([time, name, *row, error] for name, row in bodies if not math.isnan(row[0]))


def present_csv(simulation: Simulation, with_header: bool) -> str:
    """The lines of the present time alone, for a trajectory that is written as the run goes."""
    now = Trajectory.blank([simulation.time], list(simulation.state.names))
    now.fill(0, simulation)
    header, lines = trajectory_csv(now, simulation.scenario.units)
    return header * with_header + lines


def sample_times(start: float, until: float, every: float) -> Array:
    """From `start`, forwards or backwards. The last interval may be shorter, to end exactly on `until`."""
    table = Table({"start": start, "until": until, "every": every}, "", ["start", "until", "every"])
    start, until, every = table.number("start"), table.number("until"), table.number("every", above=0)
    if start == until:
        return np.array([until])
    shortest = max(abs(until - start) / MOST_TIMES, 1e-13 * max(abs(start), abs(until)))
    if every < shortest:
        table.refuse(
            f"'every' gives too many times, or times too close to tell apart; use {1.1 * shortest:.2g} or more"
        )
    count, step = math.ceil(abs(until - start) / every - 1e-6), math.copysign(every, until - start)
    between = (float(f"{start + k * step:.15g}") for k in range(1, count))  # 0.3, not 0.30000000000000004
    return np.concatenate([[start], np.fromiter(between, float), [until]])


def script(simulation: Simulation) -> str:
    """Python that takes the bodies to the present time, with the same bits."""
    remarks = []
    if simulation.scenario.run:  # it was opened between two steps, which only the saved numbers can repeat
        setup = Simulation(simulation.scenario, simulation.backend).to_toml()
    else:
        start = dataclasses.replace(simulation.setup(), events=(), homework={})
        setup = to_toml(content_of(with_dust_remade(start), grains=False))
        remarks += ["# The dust is made anew from its recipe. It moves no body.\n"] * bool(start.clouds)
    remarks += ["# Smooth pacing had lengthened some steps. This is the exact run.\n"] * simulation.coarsened
    return SCRIPT.format(
        quotes="'''",
        setup=setup.replace("'''", r"''\u0027"),  # the same to TOML, but it cannot end Python's string
        remarks="".join(remarks),
        backend=simulation.backend,
        time=simulation.time,
    )
