"""A stability map on one core: Perihel against REBOUND's leapfrog, which is its fastest method here."""

import itertools
from collections.abc import Callable
from time import process_time

import numpy as np
import rebound

from perihel.engine.analysis.stability import BinarySweep, Results, binary_sweep
from perihel.engine.analysis.stability.ensembles import LONGITUDES, PERIOD, PHASES, Ensemble

ROUNDS = 2
MAPS = [
    ("p", 0.5, 0.0, 10_000, "1.5:4.5:31"),
    ("p", 0.3, 0.5, 5000, "2:5:31"),
    ("s", 0.5, 0.0, 1000, "0.1:0.4:31"),
    ("s", 0.3, 0.5, 500, "0.06:0.3:25"),
]


def against_rebound() -> list[list[str]]:
    """The same planets, limits and number of forces per period. Both drop the planets that have failed."""
    rows = [["map", "periods", "REBOUND, s", "Perihel", "ratio", "critical radius: REBOUND", "Perihel"]]
    for kind, mu, e, periods, radii in MAPS:
        sweep = binary_sweep(kind, mu, e, periods, radii)
        rounds = [(_timed(_by_rebound, sweep), _timed(BinarySweep.run, sweep)) for _ in range(ROUNDS)]
        (peer, theirs), (own, ours) = (min(runs) for runs in zip(*rounds, strict=True))
        times = [f"{peer:.3f}", f"{own:.3f}", f"{peer / own:.1f}"]
        rows.append([f"{kind.upper()}-type, μ = {mu:g}, e = {e:g}", f"{periods:,}", *times, theirs, ours])
    return rows


def _timed(run: Callable[[BinarySweep], Results], sweep: BinarySweep) -> tuple[float, str]:
    start = process_time()
    results = run(sweep)
    return process_time() - start, str(*sweep.critical_radii(results).values())


def _by_rebound(sweep: BinarySweep) -> Results:
    ensemble, results = Ensemble(sweep.kind, *sweep.binaries[0]), {}
    for steps, group in itertools.groupby(sweep.radii, ensemble.steps_per_period):
        radii, forces = list(group), steps * ensemble.method.evaluations
        survivors = sum(_survivors(ensemble, radii, phase, sweep.periods, forces) for phase in PHASES)
        results |= {(*sweep.binaries[0], radius): (count,) for radius, count in zip(radii, survivors, strict=True)}
    return results


def _survivors(ensemble: Ensemble, radii: list[float], phase: str, periods: int, forces: int) -> np.ndarray:
    simulation = rebound.Simulation()
    for mass, (x, y), (vx, vy) in zip((1 - ensemble.mu, ensemble.mu), *ensemble.stars(PHASES[phase]), strict=True):
        simulation.add(m=mass, x=x, y=y, vx=vx, vy=vy)
    for x, y, vx, vy in np.vstack(ensemble.planets(radii, phase)).T.tolist():
        simulation.add(x=x, y=y, vx=vx, vy=vy)
    simulation.N_active, simulation.integrator, simulation.dt = 2, "leapfrog", PERIOD / forces
    (closest, escape), left, done = ensemble.usual_limits, np.repeat(range(len(radii)), len(LONGITUDES)), 0
    while (
        len(left) and done < periods
    ):  # it looks for failures only as often as Perihel drops them, so Python costs little
        simulation.steps(forces * (now := min(max(1, done // 8), periods - done)))
        done += now
        simulation.serialize_particle_data(xyz=(positions := np.empty((simulation.N, 3))))
        distance = np.linalg.norm(positions[2:] - ensemble.centre(positions[:2]), axis=1)
        failed = np.flatnonzero(~((closest <= distance) & (distance <= escape)))
        for place in failed[::-1].tolist():
            simulation.remove(2 + place)
        left = np.delete(left, failed)
    return np.bincount(left, minlength=len(radii))
