"""Each program and method in the race, as a function from one setting to the seconds that it took and its error."""

import math
from collections.abc import Callable
from time import process_time
from typing import NamedTuple

import numpy as np
from playwright.sync_api import Page

from perihel.engine import INTEGRATORS, BadInput, RunStopped, loads

from .clock import time_run, timed
from .problems import Problem

IN_JAVASCRIPT = """([positions, velocities, masses, time, h, eta]) => {
  const [x, v, gm] = [positions, velocities, masses].map((list) => Float64Array.from(list));
  const a = new Float64Array(x.length), start = performance.now();
  if (eta) baseline.advanceAdaptively(x, v, a, gm, h, eta, time);
  else baseline.accelerate(x, a, gm), baseline.advance(x, v, a, gm, h, Math.round(time / h));
  baseline.end = [x, v];
  return performance.now() - start;
}"""


class Outcome(NamedTuple):
    seconds: float
    error: float


class Entrant(NamedTuple):
    program: str
    method: str
    coarsest: float  # the search starts here, or higher if this passes
    run: Callable[[float], Outcome]


def _whole(problem: Problem, step: float) -> float:
    """A step that ends on the goal, so that no peer is hurt by a short last one."""
    return problem.until / round(problem.until / step)


def _judged(problem: Problem, seconds: float, r: object, v: object) -> Outcome:
    error = problem.error(problem, np.reshape(r, (-1, 3)), np.reshape(v, (-1, 3)))
    return Outcome(seconds, error if math.isfinite(error) else math.inf)


def perihel(problem: Problem, name: str, coarsest: float, adapts: bool = False, page: Page | None = None) -> Entrant:
    def run(setting: float) -> Outcome:
        rule = f'adapt = "symmetric"\neta = {setting}\nstep = 1.0' if adapts else f"step = {_whole(problem, setting)}"
        text = problem.text(f"[tuning.{name}]\n{rule}").replace("[tuning", f'integrator = "{name}"\n[tuning')
        try:
            simulation, start = loads(text), process_time()
            simulation.advance_to(problem.until)
        except BadInput, RunStopped:
            return Outcome(math.nan, math.inf)
        if page:
            seconds, bodies = time_run(page, text, problem.until), page.evaluate("perihel.state().bodies")
            return _judged(problem, seconds, *([body[key] for body in bodies] for key in ("position", "velocity")))
        return _judged(problem, process_time() - start, simulation.positions, simulation.velocities)

    return Entrant("page" if page else "CPython", INTEGRATORS[name].title, coarsest, run)


def javascript(problem: Problem, page: Page, coarsest: float, longest: float | None = None) -> Entrant:
    """With `longest` the setting is η, and no step is longer than that many times it."""
    start = loads(problem.text())
    masses = start.scenario.units.G * start.masses
    bodies = [array.ravel().tolist() for array in (start.positions, start.velocities, masses)]

    def run(setting: float) -> Outcome:
        rule = [longest * setting, setting] if longest else [_whole(problem, setting), 0]
        seconds = timed(page, IN_JAVASCRIPT, [*bodies, problem.until, *rule])
        return _judged(problem, seconds, *page.evaluate("baseline.end.map((numbers) => [...numbers])"))

    return Entrant("JavaScript", f"Yoshida 4, h ≤ {longest:g} η" if longest else "Yoshida 4", coarsest, run)


def rebound(problem: Problem, name: str, coarsest: float, **options: float | str) -> Entrant:
    """The setting is the step, or for IAS15 and Bulirsch-Stoer a root of the tolerance that acts like one."""

    def run(setting: float) -> Outcome:
        peer = problem.in_rebound()
        peer.integrator = name
        tolerances = {"ias15": {"epsilon": setting**7}, "bs": {"eps_abs": setting**7, "eps_rel": setting**7}}
        unsynchronised = {"safe_mode": 0} if name in ("whfast", "saba") else {}
        for key, value in (options | unsynchronised | tolerances.get(name, {})).items():
            setattr(peer.integrator, key, value)
        peer.dt = 1e-4 if name in tolerances else _whole(problem, setting)
        start = process_time()
        peer.integrate(problem.until) if name in tolerances else peer.steps(round(problem.until / peer.dt))
        peer.synchronize()
        took = process_time() - start
        return _judged(problem, took, [p.xyz for p in peer.particles], [p.vxyz for p in peer.particles])

    return Entrant("REBOUND", " ".join([name, *(f"{key} {value}" for key, value in options.items())]), coarsest, run)
