"""An eighth-order composition of 15 leapfrog steps, with weights chosen to make the error small.

See Hairer, Lubich & Wanner, Geometric Numerical Integration (2006), section V.3. It costs as much as Yoshida's and errs
some 400 times less. It is valid for any bodies and laws.
"""

from .splitting import compose

WEIGHTS = [
    *(0.74167036435061295, -0.40910082580003159, 0.19075471029623838, -0.57386247111608227),
    *(0.29906418130365592, 0.33462491824529818, 0.31529309239676660),
]

OPTIMISED8 = compose("Optimised 8", order=8, safe_eta=0.06, outer_weights=WEIGHTS)
