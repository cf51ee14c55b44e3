"""What a method keeps exactly: the way back, the symplectic form, and a Hamiltonian close to the true one.

`method` is the name of a general integrator or, except for the modified Hamiltonian, a plain
`step(x, v, h, acceleration)`. Whatever such a step raises reaches the caller.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import BadInput
from ...kernel import Array
from ...simulation import Simulation
from ...state import FEW_BODIES
from ...table import argument
from ..work import Work, part
from .entries import Entry, Step, as_step, general_method
from .gauges import Pairs, energies
from .lessons import trial_pair
from .racers import racer_for
from .world import Samples, World, inner, joined, length, world_of

MOST_STEPS = 10**8
MOST_KEPT, MOST_KEPT_NUMBERS = 2000, 600_000  # of the steps of a run out and back
MOST_PLOTTED_STEPS, BATCH = 20_000, 500
REVERSIBLE = 1e-11  # a miss of the trial pair's start that round-off can explain
SYMPLECTIC = 1e-10  # a defect that the finite differences can explain
NUDGE = 2e-4
STENCIL = {-2: 1 / 12, -1: -8 / 12, 1: 8 / 12, 2: -1 / 12}  # a derivative, to fourth order

# H̃ = H + h c₀ C + h² (c₁ A + c₂ B) up to the next order (Hairer, Lubich & Wanner, Geometric Numerical Integration, IX)
CORRECTIONS = {
    "verlet": (0, 1 / 12, -1 / 24),
    "verlet-dkd": (0, -1 / 24, 1 / 12),
    "symplectic-euler": (1 / 2, 1 / 12, 1 / 12),
}


class Reversal(NamedTuple):
    miss: float  # of the start, by the worst body
    times: Array  # from the start to the turn
    out: Array  # (times, bodies, 3)
    back: Array  # at the same times, on the way back

    @property
    def gaps(self) -> Array:
        return length(self.back - self.out).max(axis=1)


class Hamiltonians(NamedTuple):
    """Changes since the start, relative to the true energy."""

    times: Array
    true: Array
    modified: Array


def _step_count(steps: int, most: int) -> int:
    return argument("steps", steps).whole("steps", least=1, most=most)


def _record(world: World, entry: Entry, steps: int, kept: NDArray[np.intp]) -> Work[Samples]:
    """The steps whose numbers are `kept`, which must include 0. Raises `BadInput` if the run cannot take them all."""
    end, batches = world.time + steps * entry.step, [world.start]

    def keep(samples: Samples, _: object) -> None:
        numbers = np.rint((samples.times - world.time) / entry.step)
        rows = kept[np.minimum(np.searchsorted(kept, numbers), len(kept) - 1)] == numbers
        if rows.any():
            batches.append(samples.part(rows))

    racer = racer_for(world, entry, end)
    racer.listener = keep
    for _ in racer.run_to(end):
        yield racer.progress(end)
    if racer.stopped:
        raise BadInput(racer.stopped)
    samples = joined(batches)
    if len(samples.times) != len(kept) or np.isnan(samples.positions).any():
        raise BadInput("Bodies touch during this run. Take fewer steps.")
    return samples


def run_out_and_back(
    method: str | Step, step: float = 0.05, steps: int = 40, setup: Simulation | World | None = None
) -> Work[Reversal]:
    """Take the steps, turn every velocity round, and take them again.

    With the defaults, which use `trial_pair`, a method is reversible if it misses by less than `REVERSIBLE`. Raises
    `BadInput` if the run stops, as it does on NaN.
    """
    if isinstance(method, str):
        general_method(method)
    world, entry, steps = world_of(setup or trial_pair()), Entry(method, step), _step_count(steps, MOST_STEPS)
    count = min(steps + 1, MOST_KEPT, MOST_KEPT_NUMBERS // world.positions.size)
    kept = np.rint(np.linspace(0, steps, count)).astype(np.intp)
    out = yield from part(_record(world, entry, steps, kept), 0, 2)
    turned = world.moved(out.positions[-1], -out.velocities[-1])
    back = yield from part(_record(turned, entry, steps, steps - kept[::-1]), 1, 2)
    miss = float(length(back.positions[-1] - world.positions).max())
    return Reversal(miss, out.times, out.positions, back.positions[::-1])


def symplectic_defect(method: str | Step, step: float = 0.1) -> Work[float]:
    """The largest entry of MᵀJM − J, where M is the Jacobian of one step of `trial_pair` in positions and momenta.

    M comes from finite differences. Below `SYMPLECTIC` the defect is their error, and the method is symplectic.
    """
    world, advance, h = trial_pair(), as_step(method), Entry(method, step).step
    masses = world.masses[:, None]
    start = np.array([world.positions, masses * world.velocities])
    jacobian = np.zeros((start.size, start.size))
    for column, direction in enumerate(np.eye(start.size)):
        for nudges, weight in STENCIL.items():
            q, p = start + nudges * NUDGE * direction.reshape(start.shape)
            x, v = advance(q, p / masses, h, world.acceleration)
            jacobian[:, column] += weight / NUDGE * np.ravel([x, masses * v])
        yield (column + 1) / start.size
    form = np.kron([[0, 1], [-1, 0]], np.eye(start.size // 2))
    return float(abs(jacobian.T @ form @ jacobian - form).max())


def modified_hamiltonian(setup: Simulation | World, method: str, step: float, steps: int) -> Work[Hamiltonians]:
    """After every step. With C = Σ m v·a, A = Σ G m m (v²/d³ − 3 (r·v)²/d⁵) over pairs, and B = Σ m a²."""
    world, entry = world_of(setup), Entry(method, step)
    if entry.method not in CORRECTIONS:
        known = ", ".join(general_method(name).title for name in CORRECTIONS)
        cause = "is known here only for" if general_method(method).symplectic else "needs a symplectic method, such as"
        raise BadInput(f"The modified Hamiltonian {cause} {known}.")
    if not (world.is_small and world.is_newtonian):
        raise BadInput(f"The modified Hamiltonian needs Newton's law alone, and at most {FEW_BODIES} bodies.")
    steps, pairs = _step_count(steps, MOST_PLOTTED_STEPS), Pairs(world)
    samples = yield from _record(world, entry, steps, np.arange(steps + 1))
    parts = []
    for first in range(0, steps + 1, BATCH):
        parts.append(_both(world, pairs, samples.part(slice(first, first + BATCH)), entry))
        yield 1.0
    true, modified = np.concatenate(parts, axis=1)
    scale = world.state.energy_scale[: pairs.holdings.shape[1]].sum()
    return Hamiltonians(samples.times, (true - true[0]) / scale, (modified - modified[0]) / scale)


def _both(world: World, pairs: Pairs, samples: Samples, entry: Entry) -> tuple[Array, Array]:
    assert isinstance(entry.method, str)
    r, v = pairs.between(samples.positions), pairs.between(samples.velocities)
    distance2, a = inner(r, r) + world.softening2, world.acceleration(samples.positions)
    masses, strengths = pairs.holdings.sum(axis=1), pairs.strengths.sum(axis=1)
    power = inner(world.centred(samples.velocities), a) @ masses
    curvature = ((inner(v, v) - 3 * inner(r, v) ** 2 / distance2) / distance2**1.5) @ strengths
    (c0, c1, c2), h, true = CORRECTIONS[entry.method], entry.step, energies(world, pairs, samples).sum(axis=1)
    return true, true + h * c0 * power + h * h * (c1 * curvature + c2 * inner(a, a) @ masses)
