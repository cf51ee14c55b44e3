"""The small worlds that the checks run, and what they measure in them."""

from typing import Any

import numpy as np

from ...kernel import Array
from ...scenario.reader import build_scenario
from ...simulation import Simulation
from ...vectors import dot, in_space
from ..work import Work, record


def world(bodies: list[dict[str, Any]], units: str = "nbody", **keys: Any) -> Simulation:
    """The keys are those of a scenario file."""
    return Simulation(build_scenario({"format": 1, "units": units, "body": bodies, **keys}))


def pair(masses: tuple[float, float], e: float, a: float = 1.0, anomaly: float = 0.0, **keys: Any) -> Simulation:
    """Two bodies about their barycentre. The anomaly is 0 at pericentre and 180 at apocentre."""
    first = {"name": "A", "mass": masses[0], "position": [0, 0], "velocity": [0, 0]}
    second = {"name": "B", "mass": masses[1], "orbit": {"a": a, "e": e, "true_anomaly": anomaly}}
    return world([first, second], recentre=True, **keys)


def bodies_of(simulation: Simulation, velocity_sign: float = 1.0) -> list[dict[str, Any]]:
    """The present bodies, as points in space."""
    return [
        body | {"velocity": [velocity_sign * component for component in body["velocity"]]}
        for body in simulation.summary()["bodies"]
    ]


def relative_motion(simulation: Simulation, until: float) -> Work[tuple[Array, Array, Array]]:
    """The time of every step, and the second body's position and velocity from the first, as (3, steps)."""
    times, (r, v) = yield from record(simulation, until, lambda r, v: np.array([r[:, 1] - r[:, 0], v[:, 1] - v[:, 0]]))
    return times, in_space(r), in_space(v)


def energy_changes(simulation: Simulation, until: float) -> Work[Array]:
    """(E − E₀)/|E₀| of a pair after every step, worked out here and not by the ledger."""
    gm = simulation.state.gm.sum()

    def energy(positions: Array, velocities: Array) -> Array:
        r, v = positions[:, 1] - positions[:, 0], velocities[:, 1] - velocities[:, 0]
        return dot(v, v) / 2 - gm / length(r)

    _, energies = yield from record(simulation, until, energy)
    return (energies - energies[0]) / abs(energies[0])


def length(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))
