"""One step of a method, taken apart by watching the engine's own code at work."""

import inspect
import itertools
import textwrap
from typing import NamedTuple

import numpy as np

from ...backends import run
from ...errors import BadInput
from ...integrators.splitting import drift, kick
from ...kernel import Array
from ...simulation import Simulation
from ...state import State
from ...stepping import prepare
from ...vectors import in_space
from .entries import Entry, general_method
from .world import World, inner, world_of


class Move(NamedTuple):
    """The bodies after it, as (bodies, 3).

    start  nothing has happened yet
    kick   v += s a
    drift  x += s v
    trial  from the start of the step to a place where the force is wanted
    leap   from the start of the step to its end, in x and v at once
    """

    kind: str
    length: float  # s, in units of the step
    positions: Array
    velocities: Array
    accelerations: Array  # as last evaluated


def walk_through(setup: Simulation | World, method: str, step: float) -> list[Move]:
    """The first step from the start."""
    world, integrator = world_of(setup), general_method(method)
    state = Entry(method, step).start(world).state.copy()
    order = np.argsort(state.body_id)

    def now(kind: str) -> Move:
        x, v, a = (in_space(vectors).T[order] for vectors in (state.position, state.velocity, state.acceleration))
        return Move(kind, 0.0, x, v, a)

    def accelerate(state: State) -> None:
        run(world.backend, prepare, state)
        seen.append(now("trial"))

    seen = [now("start")]
    with np.errstate(all="ignore"):
        integrator.take_step(state, np.array(step), accelerate)
    if not np.isfinite(state.position + state.velocity).all():
        raise BadInput("This step gives numbers that are not finite. Take a shorter one.")
    if integrator.symplectic:
        return _kicks_and_drifts([*seen, now("end")], step)
    trials = [
        move._replace(length=_multiple(move.velocities - seen[0].velocities, step * before.accelerations))
        for before, move in itertools.pairwise(seen[:-1])
    ]
    return [seen[0], *trials, seen[-1]._replace(kind="leap", length=1.0)]


def _kicks_and_drifts(seen: list[Move], step: float) -> list[Move]:
    """Between two evaluations of the force, there is at most one kick and then one drift."""
    moves = seen[:1]
    for before, after in itertools.pairwise(seen):
        if (push := after.velocities - before.velocities).any():
            length = _multiple(push, step * before.accelerations)
            moves.append(Move("kick", length, before.positions, after.velocities, before.accelerations))
        if (shift := after.positions - before.positions).any():
            moves.append(after._replace(kind="drift", length=_multiple(shift, step * after.velocities)))
    return moves


def _multiple(change: Array, of: Array) -> float:
    return float(inner(change, of).sum() / (inner(of, of).sum() or 1.0))


def source_of(method: str) -> str:
    """The step that the engine compiles and runs for a method, with the table of lengths that it reads."""
    integrator, state = general_method(method), State(dim=2, bodies=1, massive=0, grains=0)
    integrator.load(state)
    step = textwrap.dedent(inspect.getsource(type(integrator).take_step))
    lengths = {name: [f"{value:.6g}" for value in state.array(name) if value] for name in ("kicks", "drifts")}
    tables = [f"# state.{name}: {', '.join(values)}\n" for name, values in lengths.items() if values]
    helpers = [inspect.getsource(helper) for helper in (drift, kick) if f" {helper.__name__}(" in step]
    return "\n".join(["".join([*tables, step]), *helpers])
