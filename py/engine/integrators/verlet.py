"""Leapfrog (Verlet 1967), in its two forms: kick-drift-kick, or velocity Verlet, and drift-kick-drift."""

from dataclasses import dataclass

from ..forces import Force
from ..kernel import Array, when
from ..state import Scheme, State
from .integrator import Integrator
from .splitting import compose, drift, kick


@dataclass(frozen=True)
class DriftKickDrift(Integrator):
    """It leaves `acceleration` as it was in the middle of the step."""

    scheme = Scheme.DRIFT_KICK_DRIFT

    def take_step(self, state: State, h: Array, accelerate: Force) -> None:
        drift(state, h / 2)
        accelerate(state)
        kick(state, h, h / 2)
        drift(state, h / 2)
        state.force_evaluations += 1
        for _ in when(state.symmetric & (state.flybys != 0)):  # that step rule needs the force between steps
            accelerate(state)
            state.force_evaluations += 1


VERLET = compose("Verlet", order=2, safe_eta=1e-4, outer_weights=[])
VERLET_DKD = DriftKickDrift("Verlet DKD", order=2, safe_eta=1e-4)
