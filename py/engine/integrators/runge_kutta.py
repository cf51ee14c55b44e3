"""The classical Runge-Kutta method (Kutta 1901), for y = (x, v) with the slope f = (v, a).

    k₁ = f(y)    k₂ = f(y + h k₁/2)    k₃ = f(y + h k₂/2)    k₄ = f(y + h k₃)    y += h (k₁ + 2k₂ + 2k₃ + k₄)/6

It is neither symplectic nor reversible, so its energy error grows with time.
"""

from dataclasses import dataclass

from ..forces import Force, find_extra
from ..kernel import Array, loop, store
from ..state import Scheme, State
from ..vectors import add_compensated
from .integrator import Integrator
from .lookahead import keep

WEIGHTS = [1 / 6, 1 / 3, 1 / 3, 1 / 6]
REACHES = [1 / 2, 1 / 2, 1.0]  # how far each slope leads from y to the place of the next


@dataclass(frozen=True)
class RungeKutta(Integrator):
    scheme = Scheme.RUNGE_KUTTA

    @property
    def evaluations(self) -> int:
        return len(WEIGHTS)

    def load(self, state: State) -> None:
        super().load(state)
        state.kicks[: len(WEIGHTS)], state.drifts[: len(REACHES)] = WEIGHTS, REACHES

    def take_step(self, state: State, h: Array, accelerate: Force) -> None:
        weights, reaches = state.kicks, state.drifts

        def count_slope(weight: Array) -> None:
            find_extra(state)
            state.mean_velocity += weight * state.velocity
            state.mean_acceleration += weight * (state.acceleration + state.extra_acceleration)
            state.radiated_work += h * weight * state.radiation_power

        def move_from_start(length: Array, velocity: Array, acceleration: Array) -> None:
            store((state.position, state.kept_position), (state.position_carry, state.kept_position_carry))
            add_compensated(state.position, state.position_carry, length * velocity)
            store((state.velocity, state.kept_velocity), (state.velocity_carry, state.kept_velocity_carry))
            add_compensated(state.velocity, state.velocity_carry, length * acceleration)
            accelerate(state)

        keep(state)
        state.mean_velocity = state.mean_acceleration = 0.0
        count_slope(weights[0])
        for k in loop(len(REACHES)):
            move_from_start(h * reaches[k], state.velocity, state.acceleration + state.extra_acceleration)
            count_slope(weights[k + 1])
        move_from_start(h, state.mean_velocity, state.mean_acceleration)
        state.force_evaluations += self.evaluations


RUNGE_KUTTA4 = RungeKutta("Runge-Kutta 4", order=4, safe_eta=0.003, symplectic=False, reversible=False)
