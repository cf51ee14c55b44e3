"""Each feature at a size that nothing was tuned to. This file also runs in the page, so it imports only the engine."""

import tracemalloc
from time import perf_counter

import numpy as np

from perihel.engine import Simulation, exports, load
from perihel.engine.analysis import chaos, exact, inspiral, poincare, precession, secular
from perihel.engine.analysis import laboratory as lab
from perihel.engine.analysis.own_code import Orbits, Program
from perihel.engine.analysis.stability import binary_sweep, setup_sweep
from perihel.engine.analysis.work import Work, run_to

RACERS = [lab.Entry("verlet", 0.013), lab.Entry("rk4", 0.013), lab.Entry("yoshida4", 0.013)]
MOON = 0.01215


def planets(count: int, units: str = "nbody") -> Simulation:
    """A star and light planets."""
    world = Simulation(units=units)
    world.add_body("Star", mass=1, position=[0, 0, 0], velocity=[0, 0, 0])
    orbits = ({"around": "Star", "a": 1 + 0.3 * k, "e": 0.02, "true_anomaly": 137.5 * k} for k in range(count - 1))
    world.add_bodies([{"name": f"P{k}", "mass": 1e-8, "orbit": orbit} for k, orbit in enumerate(orbits)])
    return world


def force_law(duration: int) -> Work[None]:
    orbits = Orbits(Program("def force(r): return r ** -2.1"), load("force-law"))
    while orbits.time < duration:
        orbits.advance(duration, 0.006)
        yield orbits.time / duration


def trajectory(times: int) -> Work[None]:
    run = load("solar-system", dust=False)
    for time in np.linspace(0, 30, times).tolist():
        yield from run_to(run, time)
        exports.present_csv(run, with_header=not time)


def edits(world: Simulation) -> Work[None]:
    for k in range(5):
        world = world.fork()
        world.change_body(f"P{k}", mass=2e-8)
        world.check()
        yield k / 5


def survival_map(rows: int) -> Work[object]:
    return setup_sweep(load("three-suns"), "Planet.a", f"2.2:7:{rows}", "Planet.e", "0:0.5:4", 130).work({})


# A title with the size in it, the usual size, and the work for any size.
WORKLOADS = [
    ("Race of a pair to t = {}", 130, lambda n: lab.Race(load("eccentric-pair"), RACERS, n).run()),
    ("Race of 7 bodies to t = {}", 30, lambda n: lab.Race(planets(7), RACERS, n).run()),
    ("Race of {} bodies", 23, lambda n: lab.Race(planets(n), RACERS, 7).run()),
    ("Convergence to t = {}", 17, lambda n: lab.converge(load("eccentric-pair"), RACERS, n)),
    ("Out and back, {} steps", 7000, lambda n: lab.run_out_and_back("yoshida4", 0.013, n, planets(5))),
    ("Modified Hamiltonian, {} steps", 1700, lambda n: lab.modified_hamiltonian(planets(5), "verlet", 0.013, n)),
    ("Patch, {} steps", 40, lambda n: lab.carry_patch("yoshida4", 0.3, n)),
    ("Own force law to t = {}", 9, force_law),
    ("Lyapunov exponent to t = {}", 70, lambda n: chaos.lyapunov(load("three-suns"), n)),
    ("Lyapunov exponent of {} bodies", 23, lambda n: chaos.lyapunov(planets(n), 7)),
    ("Lagrange's triangle, {} periods", 30, lambda n: exact.departure(exact.Figure("triangle", (1, 0.01, 0.01)), n)),
    ("Poincaré section, {} points", 170, lambda n: poincare.section(MOON, poincare.start_at(MOON, 3.2, 0.4, 0), n)),
    ("Binary map, {} periods", 270, lambda n: binary_sweep("p", 0.35, "0:0.5:9", n, "2:4.5:17").work({})),
    ("Survival map, {} × 4 cells", 3, survival_map),
    ("Precession among {} bodies", 5, lambda n: precession.measure_precession(planets(n, "astro"), "P0")),
    ("Elements over {} years", 1300, lambda n: secular.ElementHistory(load("solar-system"), "Mars", n).follow()),
    ("Chirp, {} samples a second", 4100, lambda n: inspiral.chirp(load("black-holes"), n)),
    ("Trajectory as CSV, {} times", 700, trajectory),
    ("Five edits among {} bodies", 170, lambda n: edits(planets(n))),
]


def measure(index: int, factor: int) -> list[float]:
    """Seconds, and the longest slice of them, in which the page could not answer. Setting up is left out."""
    _, size, start = WORKLOADS[index]
    work = start(size * factor)
    ticks = [perf_counter(), *(perf_counter() for _ in work), perf_counter()]
    return [ticks[-1] - ticks[0], float(np.diff(ticks).max())]


def peak_bytes(index: int, factor: int) -> int:
    _, size, start = WORKLOADS[index]
    tracemalloc.start()
    lab.finish(start(size * factor))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak
