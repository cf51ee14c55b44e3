"""Everything that a run needs in order to go on with the same bits."""

from enum import IntEnum
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .events import Event
from .kernel import Field, Record, Size, Switch
from .kernel.record import CAPACITIES

if TYPE_CHECKING:
    from .settings import Method

MOST_KICKS = 16
MOST_FAMILY_PAIRS = 256
MOST_FOR_SPECIAL = CAPACITIES[0]  # bodies, for the methods that suit only small systems
FEW_BODIES = 16
NOT_NUMBERS = ("names", "events", "method", "fallback", "fell_back")


class Halt(IntEnum):
    """Why a kernel cannot take the next step."""

    NONE = 0
    CONTACT = 1
    COLLISION_OF_POINTS = 2
    FASTER_THAN_LIGHT = 3
    NOT_FINITE = 4
    UNSUITED = 5  # the method's assumptions are about to break


class Scheme(IntEnum):
    """The kinds of step that the general methods take."""

    SPLITTING = 0
    DRIFT_KICK_DRIFT = 1
    EULER = 2
    RUNGE_KUTTA = 3


class State(Record):
    """Vectors are stored component first, (dim, bodies), and the bodies in order of falling mass."""

    names: tuple[str, ...] = ()  # by `body_id`
    events: tuple[Event, ...] = ()
    method: Method  # the one in force
    fallback: Method | None = None  # takes over where that is not valid
    fell_back: bool = False

    dim = Size(short=True)
    bodies = Size(padded=True)
    massive = Size()  # the bodies after these have no mass
    grains = Size(long=True)

    # The clock. A carry is the part of a compensated sum that did not fit into its float.
    time = Field()
    time_carry = Field()
    direction = Field()  # +1 or -1
    steps = Field()
    force_evaluations = Field()
    halt = Field()

    # The laws
    G = Field()
    softening2 = Field()
    light_speed = Field()
    has_pins = Switch()
    has_radii = Switch()
    has_dust = Switch()
    relativity = Switch()
    radiation = Switch()
    relativity_wanted = Field()  # each acts only while the bodies allow it
    radiation_wanted = Field()
    peters_drag = Switch()  # the model of radiation, if not the 2.5PN reaction

    # The integrator's table
    scheme = Field()
    stages = Field()
    kicks = Field(MOST_KICKS)
    leads = Field(MOST_KICKS)
    drifts = Field(MOST_KICKS)
    return_drifts = Field(MOST_KICKS)
    planned_step = Field()  # the signed step that a method's own variables were worked out for; 0 if they were not

    # Step control
    adaptive = Switch()
    symmetric = Switch()
    step = Field()  # the fixed step, or the longest that an adaptive rule may take
    eta = Field()
    crowded = Field()  # 1 with more than FEW_BODIES, else 0
    flybys = Field()  # 1 if passing speeds shorten an adaptive step, else 0
    step_for_dust = Field()  # stands in for `step` where none is given
    pace = Field()  # the time that one frame shows at speed 1
    next_step = Field()
    longest_step = Field()
    step_density = Field()
    calm_time = Field()  # for how long no pair needs looking at
    resolution = Field()
    unresolved = Field()

    # The dust's own clock
    dust_lag = Field()
    dust_countdown = Field()
    dust_longest_step = Field()
    dust_time_scale = Field()

    radiation_power = Field()
    radiated_work = Field()

    body_id = Field(bodies)  # the body's place in its file
    mass = Field(bodies)
    gm = Field(bodies)
    radius = Field(bodies)
    black_hole = Field(bodies)
    mobile = Field(bodies)  # 0 if pinned, else 1
    position = Field(dim, bodies)
    velocity = Field(dim, bodies)
    acceleration = Field(dim, bodies)  # Newton's, at the present positions
    position_carry = Field(dim, bodies)
    velocity_carry = Field(dim, bodies)

    # The ledger has one account for the whole system, or one for each massless body
    reference_energy = Field(bodies)
    energy_scale = Field(bodies)

    # Working space
    potential = Field(bodies)
    contacts = Field(bodies)
    central_strength = Field(bodies)
    central_depth = Field(bodies)
    trial_velocity = Field(dim, bodies)
    extra_acceleration = Field(dim, bodies)

    # Runge-Kutta
    mean_velocity = Field(dim, bodies)
    mean_acceleration = Field(dim, bodies)

    # Log-H
    fictitious_step = Field()
    binding_energy = Field()
    trial_part = Field()
    bracket = Field(2)

    # Wisdom-Holman
    outwards = Field(bodies)  # the places of the bodies, from the centre outwards
    inner_gm = Field(bodies)  # of a body and all inside it
    inverse_inner_gm = Field(bodies)  # in the order of `outwards`
    hill_factor = Field(bodies)
    jacobi_position = Field(dim, bodies)
    jacobi_velocity = Field(dim, bodies)
    running_sum = Field(dim)
    conic = Field(8, bodies)
    extremes = Field(4, bodies)

    # Multi-rate
    substeps = Field()
    family = Field(bodies)  # the place of the body's planet
    family_pair_count = Field()
    family_pairs = Field(2, MOST_FAMILY_PAIRS)
    fast_acceleration = Field(dim, bodies)

    # A second copy of what moves
    kept_position = Field(dim, bodies)
    kept_velocity = Field(dim, bodies)
    kept_acceleration = Field(dim, bodies)
    kept_position_carry = Field(dim, bodies)
    kept_velocity_carry = Field(dim, bodies)

    position_at_dust_step = Field(dim, bodies)
    dust_position = Field(dim, grains)  # NaN once absorbed, so that every grain keeps its place
    dust_velocity = Field(dim, grains)
    dust_acceleration = Field(dim, grains)
    dust_strongest_pull = Field(grains)

    def name(self, body: int | np.integer) -> str:
        return self.names[int(self.body_id[body])]


def rearranged(state: State, kept: NDArray[np.intp], keep_dust: bool = True) -> State:
    """A new state with the `kept` bodies, put in order of falling mass."""
    order = kept[np.lexsort((state.body_id[kept], -state.mass[kept]))]
    grains = state.grains if keep_dust else 0
    new = State(dim=state.dim, bodies=len(order), massive=int(np.count_nonzero(state.mass[order])), grains=grains)
    vars(new).update({name: value for name, value in vars(state).items() if name in NOT_NUMBERS})
    chosen: dict[str, NDArray[np.intp] | slice] = {"bodies": order, "grains": slice(grains), "dim": slice(None)}
    for name, slot in State.SLOTS.items():
        last_axis = slot.axes[-1].name if slot.axes and isinstance(slot.axes[-1], Size) else ""
        new.array(name)[...] = state.array(name)[..., chosen[last_axis]] if last_axis else state.array(name)
    new.has_pins, new.has_dust = not new.mobile.all(), grains > 0
    new.crowded = new.bodies > FEW_BODIES
    new.has_radii = np.count_nonzero(new.radius) > 1
    return new


class Leg(Record):
    """The orders for one kernel call, and the waypoints that it passed."""

    dim = Size(short=True)
    bodies = Size(padded=True)
    rows = Size()

    goal = Field()
    slack = Field()  # a step may pass the goal by this much, which is round-off
    waypoints_wanted = Field()
    steps_per_waypoint = Field()

    waypoints = Field()
    time = Field(rows)
    position = Field(rows, dim, bodies)
    velocity = Field(rows, dim, bodies)
