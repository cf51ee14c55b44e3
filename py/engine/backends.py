"""The ways to run a kernel: compiled, for this machine or for the page, or as the plain numpy that it is."""

import functools
import sys
from collections.abc import Callable

import numpy as np

from .contact import count_contacts
from .dust import move_dust
from .ensemble import Binary, Planets, advance_planets
from .forces.gravity import find_potential
from .kernel import Record, Switch
from .kernel.record import CAPACITIES
from .kernel.variant import Variant
from .state import FEW_BODIES, Leg, State
from .stepping import OWN_LOOPS, advance, advance_untabled, advance_wisdom_holman, prepare

Kernel = Callable[..., None]
Fixed = tuple[tuple[str, int], ...]

BACKENDS = {"compiled": "Compiled", "numpy": "numpy"}
IN_PAGE = sys.platform.startswith("emscripten")

KERNELS: dict[Kernel, tuple[type[Record], ...]] = {
    advance: (State, Leg),
    prepare: (State,),
    move_dust: (State,),
    find_potential: (State,),
    count_contacts: (State,),
    advance_planets: (Planets, Binary),
}
MAIN_LOOPS: list[Kernel] = [advance, advance_untabled, *OWN_LOOPS.values()]
SWITCHES = [name for name, slot in State.SLOTS.items() if isinstance(slot, Switch)]
THREE_BODIES: Fixed = (("bodies", 3), ("massive", 3))  # so few that the loops' own cost is a sixth of a step


def run(backend: str, kernel: Kernel, state: State | Planets, *others: Record) -> None:
    if backend == "numpy":
        with np.errstate(all="ignore"):  # the kernels look for NaN themselves
            kernel(state, *others)
        return
    if tuple(map(type, (state, *others))) != KERNELS.get(kernel, (State, Leg)):  # it would write all over them
        raise TypeError(f"{kernel.__name__} takes other records")
    if any((other.capacity, other.sizes["dim"]) != (state.capacity, state.dim) for other in others):
        raise ValueError("these records were not made for each other")
    fixed = _main_loop_for(kernel, state) if isinstance(state, State) and kernel in MAIN_LOOPS else ()
    _compiled(kernel, state.dim, state.capacity, fixed)(state.address, *[other.address for other in others])


def page_variants() -> list[Variant]:
    """The kernels that are compiled when the site is built."""
    any_size = [*KERNELS, advance_untabled, advance_wisdom_holman]
    general = [_variant(kernel, dim, capacity) for kernel in any_size for dim in (2, 3) for capacity in CAPACITIES[:2]]
    special = [
        _variant(kernel, dim, CAPACITIES[0]) for kernel in MAIN_LOOPS if kernel not in any_size for dim in (2, 3)
    ]
    return general + special + [_variant(advance, dim, CAPACITIES[0], THREE_BODIES) for dim in (2, 3)]


def _main_loop_for(kernel: Kernel, state: State) -> Fixed:
    """Only a machine with a compiler can afford one main loop for each setting of the switches."""
    if IN_PAGE:
        return THREE_BODIES if kernel is advance and state.bodies == state.massive == 3 else ()
    return *((name, int(state.array(name))) for name in SWITCHES), ("wide", int(state.bodies > FEW_BODIES))


def _variant(kernel: Kernel, dim: int, capacity: int, fixed: Fixed = ()) -> Variant:
    return Variant(kernel, KERNELS.get(kernel, (State, Leg)), (("dim", dim), ("capacity", capacity), *fixed))


@functools.cache
def _compiled(kernel: Kernel, dim: int, capacity: int, fixed: Fixed) -> Kernel:
    variant = _variant(kernel, dim, capacity, fixed)
    if IN_PAGE:
        from perihel_page import kernels

        return getattr(kernels, variant.name)
    from ..compiler.native import find

    return find(variant)
