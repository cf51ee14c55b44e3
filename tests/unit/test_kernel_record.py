"""A record's address always belongs to its own numbers."""

import copy
import pickle

import pytest

from perihel.engine.backends import run
from perihel.engine.forces.gravity import find_potential
from perihel.engine.state import State


@pytest.mark.parametrize("duplicate", [State.copy, copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))])
def test_a_kernel_works_on_the_duplicate_alone(duplicate):
    state = State(dim=3, bodies=2, massive=2, grains=0)
    state.gm, state.position[0], state.events = 1.0, [0, 2], ("kept",)
    assert state.potential.tolist() == [0, 0]
    twin = duplicate(state)
    run("compiled", find_potential, twin)
    assert (twin.potential.tolist(), state.potential.tolist(), twin.events) == ([-0.5, -0.5], [0, 0], ("kept",))


def test_fields_do_not_overlap():
    state = State(dim=2, bodies=72, massive=1, grains=5)
    for number, name in enumerate(State.SLOTS):
        setattr(state, name, number)
    assert all((state.array(name) == number).all() for number, name in enumerate(State.SLOTS))
