"""Merges bodies that touch, keeping mass and momentum."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import ledger
from .backends import run
from .contact import count_contacts, gap
from .dust import move_dust
from .events import Event
from .laws import apply_laws
from .methods import start_steps
from .portable import cube_root
from .state import State, rearranged
from .vectors import dot, weighted_mean

Group = NDArray[np.intp]  # the heaviest first


def merge_touching(state: State, backend: str) -> State:
    """A new state if any touch. A merged body is larger than its parts, so it may touch more."""
    while state.has_radii and (groups := touching_groups(state, backend)):
        if state.dust_lag:
            run(backend, move_dust, state)
        before = ledger.energies(state, backend).total
        reports = [_report(state, group) for group in groups]
        own_changes = [-_internal_energy(state, group) for group in groups]
        for group in groups:
            _merge_into_first(state, group)
        absorbed = np.concatenate([group[1:] for group in groups])
        state = rearranged(state, np.delete(np.arange(state.bodies), absorbed))
        state.position_at_dust_step = state.position
        # The rest of the change is in the pull between each group and the other bodies.
        rest = (ledger.energies(state, backend).total - before - sum(own_changes)) / len(groups)
        state.events += tuple(_event(state, r, own + rest) for r, own in zip(reports, own_changes, strict=True))
        apply_laws(state, after_merger=True)
        ledger.restart(state, backend)
        state.longest_step = 0.0
        start_steps(state, backend)
        run(backend, move_dust, state)
    return state


def touching_groups(state: State, backend: str) -> list[Group]:
    """Bodies that touch one another, directly or through others."""
    run(backend, count_contacts, state)
    touching = np.flatnonzero(state.contacts)
    label = touching.copy()
    for body in touching[touching < state.massive]:
        joined = label[gap(state, np.s_[..., [body]], np.s_[..., touching]) <= 0]  # the body itself is among them
        label[np.isin(label, joined)] = joined.min()
    return [touching[label == first] for first in sorted(set(label.tolist()))]


def _merge_into_first(state: State, group: Group) -> None:
    first, mass, radius = group[0], state.mass[group], state.radius[group]
    pinned, holes = group[state.mobile[group] == 0], state.black_hole[group] > 0
    total = math.fsum(mass.tolist())
    if len(pinned):
        state.position[:, first], state.velocity[:, first], state.mobile[first] = state.position[:, pinned[0]], 0.0, 0.0
    else:
        state.position[:, first] = weighted_mean(mass, state.position[:, group])[:, 0]
        state.velocity[:, first] = weighted_mean(mass, state.velocity[:, group])[:, 0]
    state.position_carry[:, first] = state.velocity_carry[:, first] = 0.0
    state.mass[first], state.gm[first], state.black_hole[first] = total, state.G * total, holes.any()
    if not holes.any():
        state.radius[first] = cube_root(math.fsum((radius * radius * radius).tolist()))
    elif math.isinf(state.light_speed):
        state.radius[first] = math.fsum(radius[holes].tolist())
    else:
        state.radius[first] = 2 * state.gm[first] / (state.light_speed * state.light_speed)


def _internal_energy(state: State, group: Group) -> float:
    """The motion of a group about its barycentre, and the pull between its members."""
    mass, position, velocity = state.mass[group], state.position[:, group], state.velocity[:, group]
    v = velocity - weighted_mean(mass, velocity)
    energy = float((mass * dot(v, v)).sum() / 2)
    for k in range(1, len(group)):
        r = position[:, :k] - position[:, k : k + 1]
        with np.errstate(divide="ignore", invalid="ignore"):
            energy -= float(state.G * mass[k] * (mass[:k] / np.sqrt(dot(r, r) + state.softening2)).sum())
    return energy


def _report(state: State, group: Group) -> dict[str, Any]:
    v = state.velocity[:, group] - state.velocity[:, group[:1]]
    return {
        "names": [state.name(body) for body in group],
        "masses": state.mass[group].tolist(),
        "relative_speed": math.sqrt(dot(v, v).max()),
    }


def _event(state: State, report: dict[str, Any], energy_change: float) -> Event:
    survivor, *others = report["names"]
    listed = ", ".join(others[:5]) + (f" and {len(others) - 5} more" if len(others) > 5 else "")
    at_start = state.steps == 0
    text = f"{survivor} merged with {listed}" + (" at once, as they overlapped at the start." if at_start else ".")
    change = energy_change if math.isfinite(energy_change) else None  # bodies in one place have no finite energy
    return Event(float(state.time), "merger", text, {**report, "energy_change": change})
