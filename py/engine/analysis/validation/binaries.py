"""How far from the stars of a binary a planet can last."""

from ..stability import binary_sweep, holman_wiegert
from ..work import in_turn
from .results import Check, Results, near

CASES = {("s", 0.0): 0.26, ("s", 0.5): 0.12, ("p", 0.0): 2.3, ("p", 0.5): 3.5}  # by kind and eccentricity


def critical_radii() -> Results:
    sweeps = [binary_sweep(kind, 0.5, e, periods=300) for kind, e in CASES]
    results = yield from in_turn([sweep.work({}) for sweep in sweeps])
    rows = []
    for ((kind, e), expected), sweep, done in zip(CASES.items(), sweeps, results, strict=True):
        radius, name = sweep.critical_radii(done)[0.5, e] or 0.0, f"{kind.upper()}-type, e = {e:g}"
        rows.append(near(name, radius, expected, percent=10))
        rows.append(near(f"{name}, against the fit", radius, holman_wiegert(kind, 0.5, e) or 0.0, percent=10))
    return rows


CHECKS = [
    Check(
        "Critical radius between equal stars, over 300 periods",
        "a separate reference computation, and the fits of Holman & Wiegert, AJ 117, 621 (1999), for 10,000 periods",
        critical_radii,
    )
]
