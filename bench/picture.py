"""Error against time for every entrant of the race."""

import math
from pathlib import Path

from matplotlib.figure import Figure

from .entrants import Outcome
from .problems import Problem

STYLES = {"CPython": "-", "page": "--", "JavaScript": ":", "REBOUND": "-."}
MARKERS = "osD^v<>PX*hpd"


def draw(curves: dict[Problem, dict[str, list[Outcome]]], path: Path) -> None:
    figure = Figure(figsize=(10, 3.8 * len(curves)), layout="constrained")
    for row, (problem, entrants) in enumerate(curves.items(), start=1):
        axes = figure.add_subplot(len(curves), 1, row)
        for k, (name, outcomes) in enumerate(entrants.items()):
            spots = [(1e3 * seconds, error) for seconds, error in outcomes if 0 < error < math.inf]
            style = {"linestyle": STYLES[name.partition(":")[0]], "marker": MARKERS[k % len(MARKERS)], "markersize": 4}
            axes.loglog([ms for ms, _ in spots], [error for _, error in spots], label=name, linewidth=1, **style)
        axes.axhline(problem.allowed, color="black", linewidth=1)
        axes.set(title=problem.title, xlabel="time, ms", ylabel=f"error, {problem.unit}")
        axes.set_ylim(problem.allowed / 1e3, problem.allowed * 1e3)
        axes.tick_params(which="minor", labelbottom=False)
        axes.grid(color="0.92")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=8)
    figure.savefig(path, dpi=100)
