"""Draws the paths of a run. Importing this needs matplotlib."""

import warnings
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from ..engine import Simulation
from ..engine.exports import unit_names
from ..engine.kernel import Array
from ..engine.scenario.files import replacing
from ..engine.trajectory import Trajectory

NAMED = 12  # the heaviest bodies; the rest are grey
COLOURS = [*colormaps["tab10"](range(7)), *colormaps["tab10"]([8, 9]), *colormaps["Dark2"]([0, 3, 6])]
SHARPEST_TURN = 0.8  # the cosine between two chords, below which a line would not show the path


def save_plot(path: Path, paths: Trajectory, simulation: Simulation) -> None:
    figure = Figure(figsize=(9, 9.5), dpi=150, layout="constrained")
    sky, health = figure.subplots(2, height_ratios=[4.5, 1])
    unit, scenario = unit_names(simulation.scenario.units), simulation.scenario
    _draw_paths(sky, paths, [body.look.colour for body in scenario.bodies])
    span = f"t = {paths.times[0]:g} to {simulation.time:g} ({unit['time']}), by {simulation.method.integrator}"
    sky.set_title(f"{scenario.title[:80]}\n{span}".strip(), parse_math=False)
    sky.set(xlabel=f"x ({unit['length']})", ylabel=f"y ({unit['length']})")
    sky.set_aspect("equal", adjustable="datalim")
    errors = np.where(paths.energy_errors > 0, paths.energy_errors, np.nan)
    health.plot(paths.times, errors, color="0.25", linewidth=0.7)
    health.set(xlabel=f"time ({unit['time']})", ylabel="energy error")
    health.set_yscale("log" if np.isfinite(errors).any() else "linear")
    for axes in (sky, health):
        axes.grid(color="0.92")
        axes.set_axisbelow(True)
    save_figure(path, figure)


def save_figure(path: Path, figure: Figure) -> None:
    with replacing(path) as draft, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a name in a script that the font lacks
        figure.savefig(draft, format=path.suffix[1:].casefold())


def _draw_paths(sky: Axes, paths: Trajectory, own_colours: list[str | None]) -> None:
    there = np.isfinite(paths.masses)
    bodies = np.flatnonzero(there.any(axis=0))
    heaviest = np.sort(bodies[np.argsort(-paths.masses[0, bodies], kind="stable")[:NAMED]])
    rest = paths.positions[:, np.setdiff1d(bodies, heaviest)]
    if rest.size:
        gaps = np.full_like(rest[:1], np.nan)  # one line for all is much faster
        sky.plot(*np.vstack([rest, gaps]).T.reshape(3, -1)[:2], color="0.75", linewidth=0.4)
        sky.plot(*rest[there.any(axis=1)][-1].T[:2], ".", color="0.55", markersize=4)
    own = list(dict.fromkeys(filter(None, (own_colours[body] for body in heaviest))))
    # The page's colours are made for a black sky, and serve only if they tell the bodies apart.
    colours = [0.8 * np.array(to_rgb(colour)) for colour in own] if len(own) == len(heaviest) else COLOURS
    marks = []
    for body, colour in zip(heaviest, colours, strict=False):
        path = paths.positions[there[:, body], body, :2]
        sky.plot(*path.T, "-" if _is_smooth(path) else ".", color=colour, linewidth=1, markersize=1)
        sky.plot(*path[0], "o", color=colour, markerfacecolor="white", markersize=5, zorder=3)
        marks += sky.plot(*path[-1], "o", color=colour, markeredgecolor="white", markersize=7, zorder=4)
    labels = [paths.names[body][:30] for body in heaviest]
    if rest.size:
        marks, labels = [*marks, sky.lines[1]], [*labels, f"{rest.shape[1]:,} more"]
    legend = sky.legend(marks, labels, title="○ start   ● end", loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)


def _is_smooth(path: Array) -> bool:
    chords = np.diff(path, axis=0)
    lengths = np.linalg.norm(chords, axis=1)
    sharp = (chords[1:] * chords[:-1]).sum(axis=1) < SHARPEST_TURN * lengths[1:] * lengths[:-1]
    return bool(sharp.sum() <= 0.1 * len(path))
