"""CPython against REBOUND, through each one's Python interface."""

from collections.abc import Callable
from time import process_time

import rebound

from perihel.engine import Simulation
from perihel.engine.scenario.reader import read_scenario

from .systems import STEP, planets

ROUNDS = 5


def against_rebound() -> list[list[str]]:
    """Leapfrog at equal step."""
    rows = [["bodies", "REBOUND, µs per step", "Perihel", "ratio"]]
    for bodies in (3, 10, 44, 200, 1000):
        ours, theirs = Simulation(read_scenario(planets(bodies, integrator="verlet", step=STEP))), rebound.Simulation()
        for mass, (x, y, z), (vx, vy, vz) in zip(ours.masses, ours.positions, ours.velocities, strict=True):
            theirs.add(m=mass, x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)
        theirs.integrator, theirs.dt = "leapfrog", STEP
        steps = int(1e8 / (bodies * bodies + 40))
        ends = [(k + 1) * steps * STEP for k in range(ROUNDS)]
        rounds = [(_seconds(theirs.integrate, end), _seconds(ours.advance_to, end)) for end in ends]
        peer, own = (1e6 * min(times) / steps for times in zip(*rounds, strict=True))
        rows.append([str(bodies), f"{peer:.4g}", f"{own:.4g}", f"{peer / own:.2f}"])
    return rows


def _seconds(advance: Callable[[float], object], time: float) -> float:
    start = process_time()
    advance(time)
    return process_time() - start
