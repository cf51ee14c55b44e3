"""The five measurements of structure, each as words, figures and a plot."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...engine import INTEGRATORS
from ...engine.analysis import laboratory as lab
from ...engine.analysis.laboratory import World
from ...engine.analysis.laboratory.oscillator import MOST_PATCH_STEPS
from ...engine.analysis.laboratory.structure import MOST_PLOTTED_STEPS, MOST_STEPS
from ...engine.analysis.work import Work, in_turn
from ...engine.kernel import Array
from ..formats import Markup, number
from ..marks import Line, Mark, polyline
from ..plots import Axis, Plot, covering, decades, logs, time_axis
from .standings import with_length_unit
from .tracks import tracked

HEIGHT = 220
MOST_OUTLINES, MOST_POINTS = 14, 1200
DEFECT_STEPS = 4


class Finding(NamedTuple):
    verdict: str
    facts: dict[str, str]
    plot: Callable[[float], Plot]  # for a width
    marks: tuple[Mark, ...] = ()


class Measurement(NamedTuple):
    title: str
    about: str
    run: Callable[[World, str, float, int], Work[Finding]]  # with a method, a step and a number of steps
    step: float | None  # None takes the setup's
    steps: int = 1
    most_steps: int = 1  # 1 if their number plays no part


def reversal(world: World, method: str, step: float, steps: int) -> Work[Finding]:
    found = yield from lab.run_out_and_back(method, step, steps, world)
    returned = found.miss < lab.REVERSIBLE * world.size * max(1, steps / 100)
    excuse = "It is reversible, but this run magnifies round-off" * INTEGRATORS[method].reversible
    if not world.is_newtonian:
        excuse = "It misses its start: these forces depend on velocity"

    def plot(width: float) -> Plot:
        gaps, x = logs(found.gaps), time_axis(found.times, world.scenario.units)
        y = decades(gaps, quantity=with_length_unit("distance between the two ways", world))
        y = y._replace(high=y.high + 1)  # room for the name
        drawn = Plot(width, HEIGHT, x, y, "How far the way back lies from the way out")
        drawn.line(found.times, gaps, 1, "Distance between the way out and the way back")
        return drawn

    ways = (Line(polyline(way[:, tracked(world)]), series) for series, way in enumerate((found.out, found.back), 1))
    verdict = "It returns to its start" if returned else excuse or "It misses its start"
    return Finding(verdict, {"Miss of the start": number(found.miss)}, plot, tuple(ways))


def defect(_: World, method: str, step: float, __: int) -> Work[Finding]:
    steps = step / 2.0 ** np.arange(DEFECT_STEPS)
    defects = yield from in_turn([lab.symplectic_defect(method, h) for h in steps.tolist()])

    def plot(width: float) -> Plot:
        x, floor = decades(logs(steps), "Step h"), math.log10(lab.SYMPLECTIC)
        y, names = decades([*logs(defects), floor + 1], quantity="symplectic defect"), ["Defect", "Noise limit"]
        drawn = Plot(width, HEIGHT, x, y, "The symplectic defect against the step", names)
        drawn.line(logs(steps), logs(defects), 1, names[0])
        drawn.dots(logs(steps), logs(defects))
        drawn.line([x.low, x.high], [floor, floor], 3, names[1])
        return drawn

    verdict = "It is symplectic, as far as can be measured"
    if not defects[0] < lab.SYMPLECTIC:
        verdict = "This step is too long to measure" if INTEGRATORS[method].symplectic else "It is not symplectic"
    return Finding(verdict, {Markup("Largest entry of M<sup>T</sup>JM − J"): number(defects[0])}, plot)


def hamiltonians(world: World, method: str, step: float, steps: int) -> Work[Finding]:
    found = yield from lab.modified_hamiltonian(world, method, step, steps)
    curves = {"True H": found.true, "Modified H": found.modified}
    true, modified = (float(np.ptp(curve)) for curve in curves.values())

    def plot(width: float) -> Plot:
        x = time_axis(found.times, world.scenario.units)
        y = covering([*curves.values()], quantity="relative change")
        drawn = Plot(width, HEIGHT, x, y, "The true and the modified Hamiltonian against time", curves)
        for series, (name, curve) in enumerate(curves.items(), 1):
            kept = _with_peaks(curve)
            drawn.line(found.times[kept], curve[kept], series, name)
        return drawn

    verdict = "The step is too long for the modified Hamiltonian"
    if modified < true:
        verdict = f"The modified Hamiltonian varies {true / max(modified, 1e-16):,.0f} times less"
    return Finding(verdict, {"Range of the true H": number(true), "Range of the modified H": number(modified)}, plot)


def _with_peaks(curve: Array) -> list[int]:
    """The places of the least and the greatest value in each of a bounded number of parts."""
    parts = np.array_split(np.arange(len(curve)), min(len(curve), MOST_POINTS // 2))
    return sorted({int(part[pick(curve[part])]) for part in parts for pick in (np.argmin, np.argmax)})


def patch(_: World, method: str, step: float, steps: int) -> Work[Finding]:
    found = yield from lab.carry_patch(method, step, steps)
    taken, area = len(found.areas) - 1, float(found.areas[-1])
    shown = found.outlines[np.linspace(0, taken, min(taken + 1, MOST_OUTLINES)).round().astype(int)]
    groups = {"Start": shown[:1], "On the way": shown[1:-1], "End": shown[-1:]}

    def plot(width: float) -> Plot:
        reach = 1.05 * float(abs(shown).max())
        y = Axis(-reach, reach, quantity="momentum p")
        frame = Plot(width, HEIGHT + 40, Axis(0, 1, "q"), y, "", groups)
        wide = reach * (frame.right - frame.left) / (frame.bottom - frame.top)  # so that a circle is round
        x = Axis(-wide, wide, "Position q, with the momentum p upwards", quantity="position q")
        drawn = Plot(width, frame.height, x, y, "A patch of phase space, carried round the oscillator", groups)
        for series, (name, outlines) in zip((1, 3, 2), groups.items(), strict=True):
            q, p = np.pad(outlines, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2).T
            drawn.line(q, p, series, name)
        return drawn

    factor = _determinant(lab.step_matrices(method, np.array([step]))[0])
    verdict = (
        "The patch keeps its area" if abs(factor - 1) < 1e-13 else f"The patch {'grows' if factor > 1 else 'shrinks'}"
    )
    facts = {f"Area after {taken:,} steps, over the first": f"{area:.12g}", "Factor in one step": f"{factor:.12g}"}
    return Finding(verdict + ", but is flung far away" * (taken < steps), facts, plot)


def _determinant(matrix: Array) -> float:
    return float(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0])


def stability(_: World, method: str, step: float, __: int) -> Work[Finding]:
    limit = yield from lab.stability_limit(method)
    steps = np.linspace(0, 1.2 * limit if 0 < limit < math.inf else 2, 601)[1:]
    factors, matrix = lab.growth(method, steps), lab.step_matrices(method, np.array([step]))[0]

    def plot(width: float) -> Plot:
        x = Axis(0, steps[-1], "Step h, in radians of the swing")
        y = Axis(0, max(1.5, 1.1 * factors.max()), quantity="growth of the amplitude in a step")
        drawn = Plot(width, HEIGHT, x, y, "The factor by which a step multiplies the amplitude")
        drawn.line(steps, factors, 1, "Growth in one step", at=(0.02, 0.08))
        if 0 < limit < math.inf:
            drawn.mark(limit, "Limit")
        return drawn

    (a, b), (c, d) = matrix.tolist()
    alpha, beta = (round(value, 12) for value in lab.invariant(matrix))
    facts = {
        "q after one step": _sum({"q": a, "p": b}),
        "p after one step": _sum({"q": c, "p": d}),
        "A step multiplies": _sum({"p²": 1, "q²": alpha, "pq": beta}) if b else "every area",
        "by the factor": f"{_determinant(matrix):.12g}",
    }
    return Finding(f"It is stable for h < {limit:.5g}" if limit else "It is unstable at every step", facts, plot)


def _sum(factors: dict[str, float]) -> str:
    terms = [symbol if factor == 1 else f"{factor:.9g} {symbol}" for symbol, factor in factors.items() if factor]
    return " + ".join(terms).replace("+ -", "- ").replace("-", "−") or "0"


MEASUREMENTS = {
    "reversal": Measurement(
        "Out and back",
        "It runs this setup, turns every velocity round, and takes as many steps again.",
        reversal,
        *(None, 1000, MOST_STEPS),
    ),
    "defect": Measurement(
        "Symplectic defect",
        "M is the Jacobian of one step of a pair on a tilted ellipse, in positions and momenta, by finite differences.",
        defect,
        0.1,
    ),
    "hamiltonian": Measurement(
        "Modified Hamiltonian",
        "A symplectic method follows a slightly different Hamiltonian almost exactly, so its energy cannot drift.",
        hamiltonians,
        *(None, 1000, MOST_PLOTTED_STEPS),
    ),
    "patch": Measurement(
        "Area in phase space",
        "A patch of starting points goes round the oscillator q″ = −q. The true motion keeps its area.",
        patch,
        *(0.5, 11, MOST_PATCH_STEPS),
    ),
    "stability": Measurement(
        "Stability limit",
        "On the oscillator q″ = −q, one step is a 2 × 2 matrix. Past the limit, it makes every swing larger.",
        stability,
        0.5,
    ),
}
