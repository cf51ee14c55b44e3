"""The critical radius as a polynomial in the binary's μ and e: Holman and Wiegert's, and one fitted to a sweep."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...kernel import Array

Powers = tuple[int, int]  # of μ and of e

# Holman & Wiegert, AJ 117, 621 (1999), for 10,000 periods, with the ranges of μ and e that they fitted.
PUBLISHED: dict[str, dict[Powers, float]] = {
    "s": {(0, 0): 0.464, (1, 0): -0.380, (0, 1): -0.631, (1, 1): 0.586, (0, 2): 0.150, (1, 2): -0.198},
    "p": {(0, 0): 1.60, (0, 1): 5.10, (0, 2): -2.22, (1, 0): 4.12, (1, 1): -4.27, (2, 0): -5.09, (2, 2): 4.61},
}
FITTED_RANGES = {"s": ((0.1, 0.9), (0.0, 0.8)), "p": ((0.1, 0.5), (0.0, 0.7))}


def holman_wiegert(kind: str, mu: float, eccentricity: float) -> float | None:
    """None outside the range that they fitted."""
    (least_mu, most_mu), (least_e, most_e) = FITTED_RANGES[kind]
    if not (least_mu <= mu <= most_mu and least_e <= eccentricity <= most_e):
        return None
    return round(sum(factor * mu**i * eccentricity**j for (i, j), factor in PUBLISHED[kind].items()), 12)


@functools.lru_cache(maxsize=1)
def likely_radius(kind: str, mu: float, eccentricity: float) -> float:
    """Theirs, at the nearest binary that they fitted. It is only good for planning."""
    mus, eccentricities = FITTED_RANGES[kind]
    return holman_wiegert(kind, sorted([mu, *mus])[1], sorted([eccentricity, *eccentricities])[1]) or 0.0


class Term(NamedTuple):
    name: str
    value: float
    error: float  # one standard deviation
    published: float


class Fit(NamedTuple):
    powers: list[Powers]
    coefficients: Array
    covariance: Array
    scatter: float  # of the measured radii about the fit
    published: list[float]

    @property
    def terms(self) -> list[Term]:
        names = [(["", "μ", "μ²"][i] + ["", "e", "e²"][j]) or "1" for i, j in self.powers]
        errors = np.sqrt(np.diag(self.covariance)).tolist()
        return list(map(Term, names, self.coefficients.tolist(), errors, self.published, strict=True))

    def at(self, mu: Array | float, eccentricity: Array | float) -> tuple[Array, Array]:
        """The fitted radius and its standard error."""
        design = _design(self.powers, mu, eccentricity)
        return design @ self.coefficients, np.sqrt(((design @ self.covariance) * design).sum(axis=-1))


def fit_critical_radius(kind: str, radii: Mapping[tuple[float, float], float | None]) -> Fit | None:
    """Least squares on Holman and Wiegert's monomials, to radii by (μ, e). None if there are too few.

    If all binaries share μ or e, the monomials that differ only in that are merged, and so are the published ones.
    """
    mu, e, radius = np.array([(*binary, r) for binary, r in radii.items() if r is not None]).reshape(-1, 3).T
    if not len(radius):
        return None
    published: dict[Powers, float] = {}
    for (i, j), factor in PUBLISHED[kind].items():
        powers = (i if np.ptp(mu) else 0, j if np.ptp(e) else 0)
        published[powers] = published.get(powers, 0.0) + float(
            factor * mu[0] ** (i - powers[0]) * e[0] ** (j - powers[1])
        )
    design = _design(list(published), mu, e)
    coefficients, _, rank, _ = np.linalg.lstsq(design, radius)
    if rank < len(published) or len(radius) == rank:
        return None
    variance = float(np.square(radius - design @ coefficients).sum() / (len(radius) - rank))
    inverse = np.linalg.pinv(design)
    return Fit(list(published), coefficients, variance * inverse @ inverse.T, variance**0.5, list(published.values()))


def _design(powers: list[Powers], mu: Array | float, e: Array | float) -> Array:
    return np.stack([np.asarray(mu) ** i * np.asarray(e) ** j for i, j in powers], axis=-1)
