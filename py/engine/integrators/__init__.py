"""The table of integrators. Menus, the command line and the tests all read it."""

from .blanes_moan import BLANES_MOAN4, BLANES_MOAN6
from .verlet import VERLET
from .yoshida import YOSHIDA4

INTEGRATORS = {
    "verlet": VERLET,
    "yoshida4": YOSHIDA4,
    "blanes-moan4": BLANES_MOAN4,
    "blanes-moan6": BLANES_MOAN6,
}
