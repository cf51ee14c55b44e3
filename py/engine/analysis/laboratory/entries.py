"""What takes part in an experiment: a method, and how it steps."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...errors import BadInput
from ...integrators import INTEGRATORS
from ...integrators.integrator import Integrator
from ...kernel import Array
from ...settings import SMALLEST, STEP_RULES, Method
from ...simulation import Simulation
from ...state import State
from ...table import LARGEST, argument
from .world import World

Acceleration = Callable[[Array], Array]
Step = Callable[[Array, Array, float, Acceleration], tuple[Array, Array]]  # step(x, v, h, acceleration) gives x, v


@dataclass(frozen=True)
class Entry:
    """`method` is the name of an integrator, or a plain `step(x, v, h, acceleration)` on (bodies, 3) arrays.

    With an adaptive rule from `STEP_RULES`, `step` is η, the part of the shortest dynamical time that a step lasts.
    """

    method: str | Step
    step: float
    adapt: str = "fixed"

    def __post_init__(self) -> None:
        adapts = argument("adapt", self.adapt).choice("adapt", STEP_RULES) != "fixed"
        key, least, most = ("eta", 1e-9, 1.0) if adapts else ("step", SMALLEST, LARGEST)
        argument(key, self.step).number(key, above=0, least=least, most=most)
        if callable(self.method) and adapts:
            raise BadInput("a plain step function takes a fixed step")
        if not callable(self.method):
            object.__setattr__(self, "method", known_method(self.method))

    @property
    def title(self) -> str:
        return title_of(self.method)

    def start(self, world: World) -> Simulation:
        """On the engine's kernels. The adaptive rules are the textbook's, which ignore fly-bys."""
        assert isinstance(self.method, str)
        step, eta = (self.step, 1.0) if self.adapt == "fixed" else (LARGEST, self.step)
        return world.run_with(Method(self.method, self.adapt, step, eta, flybys=False))


def known_method(name: object) -> str:
    return argument("integrator", name).choice("integrator", INTEGRATORS)


def title_of(method: str | Step) -> str:
    return INTEGRATORS[method].title if isinstance(method, str) else getattr(method, "__name__", "step")


def at_equal_cost(entries: Sequence[Entry], world: World) -> list[Entry]:
    """Each step scaled by its method's force evaluations per step, relative to the first method's."""
    costs = [evaluations_per_step(entry.method, world) for entry in entries]
    return [dataclasses.replace(e, step=e.step * cost / costs[0]) for e, cost in zip(entries, costs, strict=True)]


def evaluations_per_step(method: str | Step, world: World) -> int:
    """Declared by a named method, and counted for a plain function."""
    if isinstance(method, str):
        return INTEGRATORS[method].evaluations
    counted = Counted(world.acceleration)
    checked_step(method, world.positions, world.velocities, world.time_scale / 100, counted)
    return max(1, counted.calls)


class Counted:
    def __init__(self, acceleration: Acceleration) -> None:
        self.acceleration, self.calls = acceleration, 0

    def __call__(self, x: Array) -> Array:
        self.calls += 1
        return self.acceleration(x)


def as_step(method: str | Step) -> Step:
    """A named method as a plain function, for any force. It runs the engine's own code, in numpy."""
    if callable(method):
        return functools.partial(checked_step, method)
    integrator = general_method(method)

    def step(x: Array, v: Array, h: float, acceleration: Acceleration) -> tuple[Array, Array]:
        def accelerate(state: State) -> None:
            state.acceleration = acceleration(state.position.T).T

        state = State(dim=3, bodies=len(x), massive=0, grains=0)
        state.position, state.velocity = x.T, v.T
        integrator.load(state)
        accelerate(state)
        integrator.take_step(state, np.array(h), accelerate)
        return state.position.T.copy(), state.velocity.T.copy()

    return step


def general_method(name: str) -> Integrator:
    integrator = INTEGRATORS[known_method(name)]
    if not integrator.general:
        raise BadInput(f"{integrator.title} is made for gravity alone, and cannot be taken apart in this way")
    return integrator


def checked_step(step: Step, x: Array, v: Array, h: float, acceleration: Acceleration) -> tuple[Array, Array]:
    """The step may change its arguments in place, and may return the same buffers every time."""
    with np.errstate(all="ignore"):  # the callers look for NaN themselves
        result = step(x.copy(), v.copy(), h, acceleration)
    if not isinstance(result, tuple | list) or [np.shape(part) for part in result] != [x.shape] * 2:
        raise BadInput(f"step must return x and v, each of the shape {x.shape}")
    return np.array(result[0], dtype=float), np.array(result[1], dtype=float)
