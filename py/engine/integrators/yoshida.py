"""Yoshida's compositions (Phys. Lett. A 150, 262, 1990): leapfrog steps whose leading errors cancel.

Some of the steps run backwards. They are valid for any bodies and laws.
"""

from .splitting import compose

SOLUTION_A = [0.78451361047755726, 0.23557321335935813, -1.17767998417887101]
SOLUTION_D = [
    *(0.914844246229740, 0.253693336566229, -1.44485223686048, -0.158240635368243),
    *(1.93813913762276, -1.96061023297549, 0.102799849391985),
]

YOSHIDA4 = compose("Yoshida 4", order=4, safe_eta=0.005, outer_weights=[1.3512071919596578])  # 1 / (2 − ∛2)
YOSHIDA6 = compose("Yoshida 6", order=6, safe_eta=0.015, outer_weights=SOLUTION_A)
YOSHIDA8 = compose("Yoshida 8", order=8, safe_eta=0.025, outer_weights=SOLUTION_D)
