"""The ways to run a kernel: compiled, for this machine or for the page, or as the plain numpy that it is."""

import functools
import sys
from collections.abc import Callable

import numpy as np

from .contact import count_contacts
from .dust import move_dust
from .forces.gravity import find_potential
from .kernel import Record, Switch
from .kernel.record import CAPACITIES
from .kernel.variant import Variant
from .state import Leg, State
from .stepping import advance, prepare

Kernel = Callable[..., None]

BACKENDS = {"compiled": "Compiled", "numpy": "numpy"}
IN_PAGE = sys.platform.startswith("emscripten")

KERNELS: dict[Kernel, tuple[type[Record], ...]] = {
    advance: (State, Leg),
    prepare: (State,),
    move_dust: (State,),
    find_potential: (State,),
    count_contacts: (State,),
}
SWITCHES = [name for name, slot in State.SLOTS.items() if isinstance(slot, Switch)]


def run(backend: str, kernel: Kernel, state: State, *others: Record) -> None:
    if backend == "numpy":
        with np.errstate(all="ignore"):  # the kernels look for NaN themselves
            kernel(state, *others)
        return
    if any((other.capacity, other.sizes["dim"]) != (state.capacity, state.dim) for other in others):
        raise ValueError("these records were not made for each other")
    # Only a machine with a compiler can afford one main loop for each setting of the switches.
    switches = () if IN_PAGE or kernel is not advance else tuple((name, int(state.array(name))) for name in SWITCHES)
    _compiled(kernel, state.dim, state.capacity, switches)(state.address, *[other.address for other in others])


def page_variants() -> list[Variant]:
    """The kernels that are compiled when the site is built."""
    return [_variant(kernel, dim, capacity) for kernel in KERNELS for dim in (2, 3) for capacity in CAPACITIES[:2]]


def _variant(kernel: Kernel, dim: int, capacity: int, switches: tuple[tuple[str, int], ...] = ()) -> Variant:
    return Variant(kernel, KERNELS[kernel], (("dim", dim), ("capacity", capacity), *switches))


@functools.cache
def _compiled(kernel: Kernel, dim: int, capacity: int, switches: tuple[tuple[str, int], ...]) -> Kernel:
    variant = _variant(kernel, dim, capacity, switches)
    if IN_PAGE:
        from perihel_page import kernels

        return getattr(kernels, variant.name)
    from ..compiler.native import find

    return find(variant)
