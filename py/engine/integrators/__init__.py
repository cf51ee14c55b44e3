"""The table of integrators. Menus, the command line and the tests all read it."""

from .blanes_moan import BLANES_MOAN4, BLANES_MOAN6
from .euler import EULER, SYMPLECTIC_EULER
from .integrator import Integrator
from .log_h import LOG_H
from .multi_rate import MULTI_RATE
from .optimised import OPTIMISED8
from .runge_kutta import RUNGE_KUTTA4
from .verlet import VERLET, VERLET_DKD
from .wisdom_holman import WISDOM_HOLMAN
from .yoshida import YOSHIDA4, YOSHIDA6, YOSHIDA8

INTEGRATORS: dict[str, Integrator] = {
    "euler": EULER,
    "symplectic-euler": SYMPLECTIC_EULER,
    "verlet": VERLET,
    "verlet-dkd": VERLET_DKD,
    "rk4": RUNGE_KUTTA4,
    "yoshida4": YOSHIDA4,
    "yoshida6": YOSHIDA6,
    "yoshida8": YOSHIDA8,
    "optimised8": OPTIMISED8,
    "blanes-moan4": BLANES_MOAN4,
    "blanes-moan6": BLANES_MOAN6,
    "log-h": LOG_H,
    "wisdom-holman": WISDOM_HOLMAN,
    "multi-rate": MULTI_RATE,
}
GENERAL = [name for name, integrator in INTEGRATORS.items() if integrator.general]  # valid for any bodies and laws
