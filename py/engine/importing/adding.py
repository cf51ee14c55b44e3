"""Adds the bodies of a table, or of Horizons output, to a simulation."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import BadInput, RunStopped
from ..kernel import Array
from ..scenario.model import View
from ..table import Table
from ..units import DAY_S
from ..vectors import weighted_mean
from .formats import kind_of
from .horizons import State, read_ephemerides
from .horizons_bodies import Known, members
from .horizons_world import PLANE, origin_sentence, placed
from .tables import BodyTable

if TYPE_CHECKING:
    from ..simulation import Simulation


def with_imported(simulation: Simulation, text: str, place: str = "") -> Simulation:
    """Changes `simulation`, and returns it. After a refusal it is as it was.

    A table's plain numbers are in the simulation's units. For Horizons output the run first goes to the table's epoch.
    """
    kind, file = kind_of(text), Table({}, place, [])
    if kind == "setup":
        file.refuse("only a table of bodies or Horizons output can be added; open a whole setup instead")
    if kind == "table":
        _add(simulation, BodyTable(text, place).bodies(simulation.scenario.units, not simulation.names))
        return simulation
    states, before = read_ephemerides(text, place), simulation.time
    time = _time_of(simulation, states, file)
    _bodies_from(simulation, states, file)  # refuses what it can before a long run
    try:
        simulation.advance_to(time)
        _add(simulation, _bodies_from(simulation, states, file))
    except (BadInput, RunStopped) as error:
        simulation.advance_to(before)
        file.refuse(f"the bodies cannot be added at JD {states[0].epoch}: {error}")
    return simulation


def time_of_import(simulation: Simulation, text: str, place: str = "") -> float:
    """Where `with_imported` will go. A caller that must not block can go there first, a little at a time."""
    if kind_of(text) != "horizons":
        return simulation.time
    states, file = read_ephemerides(text, place), Table({}, place, [])
    time = _time_of(simulation, states, file)
    _bodies_from(simulation, states, file)
    return time


def _add(simulation: Simulation, bodies: list[dict[str, Any]]) -> None:
    trial = simulation.fork()
    trial.add_bodies(bodies)
    trial.check()
    simulation.add_bodies(bodies)


def _time_of(simulation: Simulation, states: list[State], file: Table) -> float:
    scenario = simulation.scenario
    if scenario.epoch is None:
        file.refuse("this world has no dates; add Horizons data to the solar system, or open it as a world of its own")
    if scenario.view.plane not in (PLANE, View.plane):
        file.refuse(f"this world's axes follow {scenario.view.plane}, so Horizons data cannot be placed in it")
    return (states[0].epoch - scenario.epoch) * DAY_S / scenario.units.time_s


def _bodies_from(simulation: Simulation, states: list[State], file: Table) -> list[dict[str, Any]]:
    for state in states:
        if state.target.name in simulation.names:
            file.refuse(f"this world already has {state.target.name}; remove or rename it first")
    targets = {state.target.key for state in states}
    outside = {state.centre for state in states if state.centre.key not in targets}
    centres = {centre.key: _vectors_of(simulation, centre, file) for centre in outside}
    return placed(states, centres, simulation.scenario.units, file)


def _vectors_of(simulation: Simulation, centre: Known, file: Table) -> Array:
    if centre.is_barycentre and origin_sentence(centre) in simulation.scenario.text:
        return np.zeros((2, 3))
    names = [name.casefold() for name in simulation.names]
    needed, counted = members(centre) if centre.is_barycentre else ([centre.name], [centre.name])
    if missing := [name for name in needed if name.casefold() not in names]:
        file.refuse(f"the table's centre cannot be found, because this world has no {', '.join(missing)}")
    chosen = [names.index(name.casefold()) for name in counted if name.casefold() in names]
    weights = simulation.masses[chosen] if len(chosen) > 1 else np.ones(1)
    return np.array([weighted_mean(weights, v[chosen].T)[:, 0] for v in (simulation.positions, simulation.velocities)])
