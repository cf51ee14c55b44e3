"""Yoshida's composition (Phys. Lett. A 150, 262, 1990): three leapfrog steps whose third-order errors cancel.

The middle one runs backwards.
"""

from .splitting import compose

YOSHIDA4 = compose("Yoshida 4", order=4, safe_eta=0.005, outer_weights=[1.3512071919596578])  # 1 / (2 − ∛2)
