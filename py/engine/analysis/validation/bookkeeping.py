"""Dust, orbital elements, and what must not change in a planar world, a merger or a switch of the laws."""

import math

import numpy as np

from ...elements import time_after_pericentre, to_elements, to_state, to_state_after
from ...simulation import load
from ...units import UNITS
from ..work import in_turn, part, run_to, sample
from .results import Check, Results, below, near
from .setups import bodies_of, length, world


def dust_circle() -> Results:
    """The radius swings by (ωH)²/2, which gives away the dust's step H."""
    results, h, sun = [], 4e-4, {"mass": 1, "position": [0, 0], "pinned": True}
    for k, (radius, steps, expected) in enumerate([(2, 11, 4.78e-5), (3, 14, 2.29e-5)]):
        ring = {"count": 1, "inner": radius, "outer": radius}
        simulation = world([sun], "astro", dust=[ring], integrator="yoshida4", step=h, pace=14 * h)
        times = 11 * 14 * h * np.arange(228.0)  # for 14 years, at the ends of the dust's steps
        radii = yield from part(sample(simulation, times, lambda run: length(run.dust_positions[0])), k, 2)
        swing = abs(radii / radius - 1).max()
        dust_step = math.sqrt(2 * swing * radius**3 / UNITS["astro"].G)
        results += [
            near(f"relative swing at {radius} au", swing, expected, percent=5),
            near(f"steps in a dust step at {radius} au", round(dust_step / h), steps),
        ]
    return results


def elements() -> Results:
    """Kepler's equation is explicit from the eccentric anomaly to the time, so this way needs no solver."""
    results, angles, anomaly = [], (130.0, 70.0, 250.0), np.linspace(-3, 3, 25)
    for k, e in enumerate([0.3, 0.9867, 1.092]):
        yield k / 3
        if e < 1:
            mean, half_tangent = anomaly - e * np.sin(anomaly), np.tan(anomaly / 2)
        else:
            mean, half_tangent = e * np.sinh(anomaly) - anomaly, np.tanh(anomaly / 2)
        true = np.degrees(2 * np.arctan(math.sqrt((1 + e) / abs(1 - e)) * half_tangent))
        r, v = to_state(1, 1, e, *angles, true)
        drifted, _ = to_state_after(1, 1, e, *angles, time_after_pericentre(1, 1 / (1 - e), np.degrees(mean)))
        found = to_elements(1, r, v)
        turned = np.array([found.i, found.node, found.argperi]) - np.array(angles)[:, None]
        results += [
            below(f"miss of the drift, e = {e}", (length(drifted - r) / length(r)).max(), 1e-11),
            below(f"miss of the angles, e = {e}", np.radians(abs(turned).max()), 1e-11),
        ]
    return results


def planar() -> Results:
    in_space = bodies_of(load("pythagorean"))
    in_plane = [body | {"position": body["position"][:2], "velocity": body["velocity"][:2]} for body in in_space]
    flat, full = yield from in_turn([run_to(world(bodies), 70) for bodies in (in_plane, in_space)])
    different = np.count_nonzero([flat.positions != full.positions, flat.velocities != full.velocities])
    return [near("numbers that differ at t = 70", different, 0)]


def merger() -> Results:
    simulation = world(
        [
            {"mass": 3, "radius": 0.2, "position": [0, 0, 0], "velocity": [0.3, 0.1, -0.2]},
            {"mass": 1, "radius": 0.1, "position": [1, 0.1, 0], "velocity": [-0.5, 0.2, 0.1]},
        ]
    )
    momentum = simulation.momentum
    yield from run_to(simulation, 2)
    return [
        near("bodies left", len(simulation.names), 1),
        near("mass", simulation.masses.sum(), 4),
        below("change of momentum", length(simulation.momentum - momentum) / length(momentum), 1e-14),
    ]


def toggle() -> Results:
    results = []
    for k, name in enumerate(["solar-system", "sagittarius-a"]):
        simulation, jumps = load(name, dust=False), []
        for turn, relativity in enumerate([False, True]):
            yield from part(run_to(simulation, turn + 1), 2 * k + turn, 4)
            before = simulation.energy_error
            simulation.configure(relativity=relativity)
            jumps.append(abs(simulation.energy_error - before))
        results.append(below(f"jump in {name}", max(jumps), 1e-14))
    return results


CHECKS = [
    Check("Dust on a circle", "theory: Verlet's radius swings by (ωH)²/2 with a step H", dust_circle),
    Check("Orbital elements", "Kepler's equation, for ellipses and hyperbolas", elements),
    Check("A planar world equals one in space with z = 0", "required by construction, bit for bit", planar),
    Check("A merger", "conservation of mass and momentum", merger),
    Check("Switching relativity leaves the energy error as it was", "required by construction", toggle),
]
