"""Velocity Verlet, or leapfrog (Verlet 1967): half a kick, a whole drift, half a kick."""

from .splitting import compose

VERLET = compose("Verlet", order=2, safe_eta=1e-4, outer_weights=[])
