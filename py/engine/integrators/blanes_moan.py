"""Blanes and Moan's Runge-Kutta-Nyström methods (J. Comput. Appl. Math. 142, 313, 2002).

They spend more stages than their order needs on making the error small. They need a kinetic energy quadratic in v.
"""

from math import fsum

from .splitting import Splitting


def _with_midpoint_kicks(title: str, order: int, safe_eta: float, kicks: list[float], drifts: list[float]) -> Splitting:
    return Splitting(title, order, safe_eta, kicks, drifts, leads=[kick / 2 for kick in kicks])


def _fourth_order() -> Splitting:
    b = [0.0829844064174052, 0.396309801498368, -0.0390563049223486]
    a = [0.245298957184271, 0.604872665711080]
    a.append(1 / 2 - fsum(a))
    return _with_midpoint_kicks("Blanes-Moan 4", 4, 0.025, kicks=[*b, 1 - 2 * fsum(b), *b[::-1]], drifts=a + a[::-1])


def _sixth_order() -> Splitting:
    b = [0.0414649985182624, 0.198128671918067, -0.0400061921041533, 0.0752539843015807, -0.0115113874206879]
    a = [0.123229775946271, 0.290553797799558, -0.127049212625417, -0.246331761062075, 0.357208872795928]
    b.append(1 / 2 - fsum(b))
    return _with_midpoint_kicks("Blanes-Moan 6", 6, 0.05, kicks=b + b[::-1], drifts=[*a, 1 - 2 * fsum(a), *a[::-1]])


BLANES_MOAN4 = _fourth_order()
BLANES_MOAN6 = _sixth_order()
