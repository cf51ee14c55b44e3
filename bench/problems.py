"""The three problems of the race, as point masses under Newton's law, and how an answer to each is judged."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import rebound

from perihel.engine import Simulation, load, loads
from perihel.engine.kernel import Array
from perihel.engine.moons import find_hosts
from perihel.engine.units import AU_KM

BURRAU_A = 0.552496  # from a run in 128-bit arithmetic


class Problem(NamedTuple):
    title: str
    scenario: str
    until: float
    allowed: float
    unit: str
    error: Callable[[Problem, Array, Array], float]  # from positions and velocities, (bodies, 3)
    only: tuple[str, ...] = ()  # the bodies that take part, if not all

    def text(self, settings: str = "") -> str:
        start = _start(self.scenario)
        lines = ["format = 1", f'units = "{start.scenario.units.name}"', settings]
        for body in start.summary()["bodies"]:
            if not self.only or body["name"] in self.only:
                lines += ["[[body]]", f"name = {body['name']!r}", f"mass = {body['mass']!r}"]
                lines += [f"{key} = {body[key][: start.state.dim]}" for key in ("position", "velocity")]
        return "\n".join(lines)

    def in_rebound(self) -> rebound.Simulation:
        start, peer = _points(self), rebound.Simulation()
        peer.G = start.scenario.units.G
        for mass, (x, y, z), (vx, vy, vz) in zip(start.masses, start.positions, start.velocities, strict=True):
            peer.add(m=mass, x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)
        return peer


@functools.cache
def _start(scenario: str) -> Simulation:
    return load(scenario, dust=False)


@functools.cache
def _points(problem: Problem) -> Simulation:
    return loads(problem.text())


@functools.cache
def converged(problem: Problem) -> Array:
    """By REBOUND's IAS15, ten times stricter than its default."""
    peer = problem.in_rebound()
    peer.integrator.epsilon = 1e-10
    peer.integrate(problem.until)
    return np.array([particle.xyz for particle in peer.particles])


def _binary(problem: Problem, r: Array, v: Array) -> float:
    a = 1 / (2 / math.dist(r[1], r[2]) - math.dist(v[1], v[2]) ** 2 / 9)
    return 100 * abs(a / BURRAU_A - 1)


def _innermost_planet(problem: Problem, r: Array, v: Array) -> float:
    miss = r - converged(problem)
    return AU_KM * math.dist(miss[1], miss[0])


def _worst_moon(problem: Problem, r: Array, v: Array) -> float:
    state = _points(problem).state
    miss, hosts = (r - converged(problem))[state.body_id.astype(int)], find_hosts(state)
    return AU_KM * float(np.linalg.norm(miss - miss[hosts], axis=1)[hosts > 0].max())


PYTHAGOREAN = Problem("Pythagorean to t = 70", "pythagorean", 70, 0.1, "% in the binary's a", _binary)
PLANETS = Problem("ten bodies, 100 years", "solar-system", 100, 100, "km for Mercury", _innermost_planet)
MOONS = Problem("44 bodies, 0.6 years", "solar-system-detailed", 0.6, 50, "km for any moon", _worst_moon)
