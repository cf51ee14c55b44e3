"""Draws the map of a sweep. Importing this needs matplotlib."""

import math
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ..engine.analysis.stability import BinarySweep, Results, SetupSweep
from ..engine.analysis.stability.charts import SHADES, WAITING, Boundary, Chart, binary_charts, setup_chart
from ..engine.analysis.stability.ranges import edges
from .plotting import save_figure

MOST_CHARTS, COLUMNS = 9, 3
RAMP = colormaps["Oranges"](np.linspace(0.1, 0.7, SHADES))
COLOURS = ListedColormap([*RAMP, "#5b93d6", "0.8", "0.3", "white"])  # in the order of a chart's looks


def save_binary_map(path: Path, sweep: BinarySweep, done: Results) -> None:
    charts = binary_charts(sweep)
    picks = np.unique(np.linspace(0, len(charts) - 1, MOST_CHARTS).round().astype(int))
    _save(path, [charts[pick] for pick in picks], done, with_cells=not sweep.searches)


def save_setup_map(path: Path, sweep: SetupSweep, done: Results) -> None:
    _save(path, [setup_chart(sweep)], done, with_cells=True)


def _save(path: Path, charts: list[Chart], done: Results, with_cells: bool) -> None:
    columns, rows = min(len(charts), COLUMNS), math.ceil(len(charts) / COLUMNS)
    figure = Figure(figsize=(4 + 3.5 * columns, 2.2 + 3.2 * rows), dpi=150, layout="constrained")
    for place, chart in enumerate(charts):
        axes = figure.add_subplot(rows, columns, place + 1, sharey=figure.axes[0] if place else None)
        if chart.boundary:
            _draw_boundary(axes, chart.xs, chart.boundary(done))
        if with_cells:
            x, y = edges(chart.xs), edges(chart.ys)
            axes.pcolormesh(x, y, chart.looks(done).T, cmap=COLOURS, vmin=-0.5, vmax=WAITING + 0.5, zorder=0)
            axes.set(xlim=(x[0], x[-1]), ylim=(y[0], y[-1]))
        axes.set_title(chart.title, parse_math=False)
        axes.set_xlabel(chart.x_label, parse_math=False)
        axes.set_ylabel("" if place % columns else chart.y_label, parse_math=False)
    key = figure.axes[0].get_legend_handles_labels()[0]
    if with_cells:
        ramp = charts[0].ramp
        key += [Patch(color=COLOURS(look), label=words) for look, words in charts[0].key.items()]
        shades = ListedColormap(RAMP if ramp.mildest < ramp.worst else RAMP[::-1])
        scale = ScalarMappable(LogNorm(min(ramp.mildest, ramp.worst), max(ramp.mildest, ramp.worst)), shades)
        figure.colorbar(scale, ax=figure.axes, label=ramp.label)
    figure.legend(handles=key, loc="outside lower center", ncols=len(key), frameon=False, fontsize="small")
    save_figure(path, figure)


def _draw_boundary(axes: Axes, xs: list[float], boundary: Boundary) -> None:
    measured, x, fitted, error, published = boundary
    axes.plot(xs, measured, "o", color="black", markersize=4, label="Critical radius")
    axes.plot(x, fitted, color="black", linewidth=1.2, label="Fit ± standard error")
    axes.fill_between(x, fitted - error, fitted + error, color="black", alpha=0.18, linewidth=0)
    axes.plot(x, published, "--", color="black", linewidth=1.2, label="Holman and Wiegert, 10,000 periods")
