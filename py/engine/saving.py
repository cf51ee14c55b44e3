"""A run as a scenario, and the `[run]` table that lets a saved one go on with the same bits."""

import dataclasses
import math

import numpy as np

from .assembly import LAWS
from .integrators import INTEGRATORS
from .scenario.blobs import read_blob, to_blob
from .scenario.editing import with_dust_remade, with_references
from .scenario.model import Body, Scenario
from .scenario.reader import RUN_KEYS, checksum
from .scenario.writer import Content, content_of
from .state import Halt, State
from .table import Table
from .timeline import Timeline
from .vectors import in_space

RUN_SLOTS = [key for key in RUN_KEYS if key in State.SLOTS]


def snapshot(scenario: Scenario, state: State) -> Scenario:
    """The scenario that starts as `state` is."""
    position, velocity = in_space(state.position).T.tolist(), in_space(state.velocity).T.tolist()
    bodies = []
    for k in np.argsort(state.body_id).tolist():
        look = scenario.bodies[int(state.body_id[k])].look
        look = dataclasses.replace(look, kind="black-hole") if state.black_hole[k] else look
        mass, radius, pinned = float(state.mass[k]), float(state.radius[k]), not state.mobile[k]
        bodies.append(Body(state.name(k), mass, tuple(position[k]), tuple(velocity[k]), radius, pinned, look))
    survivors: dict[str, str | None] = {}
    for event in reversed(state.events[len(scenario.events) :]):
        if event.kind == "merger":
            survivor, *absorbed = event.details["names"]
            survivors |= dict.fromkeys(absorbed, survivors.get(survivor, survivor))
    waiting = tuple(law for law in LAWS if getattr(scenario.settings, law) and not getattr(state, law))
    now = dataclasses.replace(
        scenario, bodies=tuple(bodies), time=float(state.time), events=state.events, waiting=waiting, run=None
    )
    now = with_references(_after_fall_back(now, state), survivors)
    if not state.grains:  # dust that is switched off has not been followed
        return now if now.time == scenario.time else with_dust_remade(now)
    edges = np.cumsum([len(cloud.shine) for cloud in now.clouds])[:-1]
    places, motions = (np.hsplit(in_space(vectors), edges) for vectors in (state.dust_position, state.dust_velocity))
    clouds = [
        dataclasses.replace(c, position=r, velocity=v) for c, r, v in zip(now.clouds, places, motions, strict=True)
    ]
    return dataclasses.replace(now, clouds=tuple(clouds))


def _after_fall_back(scenario: Scenario, state: State) -> Scenario:
    if not state.fell_back:
        return scenario
    settings = dataclasses.replace(scenario.settings, tuning=(state.method,))
    return dataclasses.replace(scenario, settings=settings if settings.step else settings.changed({"adapt": None}))


def with_method_pinned(scenario: Scenario, state: State) -> Scenario:
    """What Perihel chose is written down, since its choices depend on the start and may improve between releases."""
    settings = scenario.settings
    tuning = settings.tuning
    if all(method.integrator != state.method.integrator for method in tuning):
        chosen = dataclasses.replace(settings, step=None, adapt=None, eta=None).method()
        if INTEGRATORS[chosen.integrator].fixed_only:
            chosen = state.method
        tuning += (
            chosen if math.isfinite(chosen.step) else dataclasses.replace(chosen, step=float(state.step_for_dust)),
        )
    return dataclasses.replace(scenario, settings=dataclasses.replace(settings, tuning=tuning, pace=float(state.pace)))


def saved_content(scenario: Scenario, timeline: Timeline) -> Content:
    """The bodies as they are now, and the last whole step before that."""
    head, present = timeline.head, timeline.present
    # A merger since the last whole step belongs to the landing copy, and will happen again on opening.
    listed = present if present.bodies == head.bodies else timeline.landed(float(head.time))
    content = content_of(with_method_pinned(snapshot(scenario, listed), head), grains=True)
    if head.direction > 0 and not timeline.coarsened and (head.steps or present.time != head.time):
        content["run"] = {
            "until": float(present.time),
            **{name: to_blob(head.array(name)) for name in _run_slots(head)},
        }
        content["run"]["checksum"] = checksum(content)
    return content


def resumed(origin: State, run: Table) -> State:
    """The head of the saved run. `origin` is its bodies, started afresh."""
    head = origin.copy()
    for name in _run_slots(head):
        if head.grains or not name.startswith("dust_"):
            head.array(name)[...] = read_blob(run, name, head.array(name).shape)
    late = run.number("until") - float(head.time)
    sound = np.isfinite(head.position + head.velocity).all() and float(head.halt) in list(Halt)
    if not (sound and (head.next_step > 0 or head.halt) and -4 * math.ulp(head.time) <= late <= 2 * head.next_step):
        run.refuse("these are not the numbers that Perihel saved; delete the table to start from the listed bodies")
    INTEGRATORS[head.method.integrator].load(head)
    return head


def _run_slots(state: State) -> list[str]:
    return [*RUN_SLOTS, *INTEGRATORS[state.method.integrator].own_slots]
