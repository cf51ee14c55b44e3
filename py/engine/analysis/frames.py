"""A frame that turns with a pair of bodies, and whose unit of length is their present separation.

Vectors are (2 or 3, n). Every array may have leading axes as well, one frame for each of many times.
"""

from typing import NamedTuple

import numpy as np

from ..kernel import Array

NEARLY_RADIAL = 1e-9  # the sine of the angle between r and v below which a pair has no plane of its own
QUARTER_TURN = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 0]])  # ẑ × r


class Frame(NamedTuple):
    origin: Array  # (3, 1)
    drift: Array  # the origin's velocity
    axes: Array  # rows: from the first body to the second, across that, and the normal of their plane
    length: Array  # (1, 1), as are the two rates
    turning: Array  # about the normal, in radians per unit of time
    swelling: Array  # d ln(length)/dt

    def places(self, position: Array) -> Array:
        return self.axes @ (spatial(position) - self.origin) / self.length

    def rates(self, position: Array, velocity: Array) -> Array:
        """Of the `places`, per unit of the simulation's time."""
        return self.axes @ (spatial(velocity) - self.drift) / self.length - self._carried(self.places(position))

    def positions(self, places: Array) -> Array:
        return self.origin + self.length * self.axes.mT @ spatial(places)

    def velocities(self, places: Array, rates: Array) -> Array:
        return self.drift + self.length * self.axes.mT @ (spatial(rates) + self._carried(spatial(places)))

    def upright(self) -> Frame:
        """With its normal towards +z, so that a view from above is not turned over for a pair that runs clockwise."""
        sign = np.where(self.axes[..., 2:, 2:] < 0, -1.0, 1.0)
        return self._replace(axes=self.axes * sign ** np.array([[0], [1], [1]]), turning=self.turning * sign)

    def _carried(self, places: Array) -> Array:
        return self.turning * (QUARTER_TURN @ places) + self.swelling * places


def frame_of(position: Array, velocity: Array, centre: Array, arm: Array) -> Frame:
    """`centre` and `arm` weigh the bodies to give the origin, and the vector from the first body to the second."""
    origin, drift, r, v = (_weighed(vectors, weights) for weights in (centre, arm) for vectors in (position, velocity))
    length = _length(r)
    along = np.where(length > 0, r, [1.0, 0, 0]) / (length := np.where(length > 0, length, 1.0))
    outwards = (v * along).sum(axis=-1, keepdims=True)
    sideways = v - outwards * along
    speed = _length(sideways)
    level = np.where(_length(along[..., :2]) > 0, along @ QUARTER_TURN.T, [1.0, 0, 0])
    across = np.where(speed > NEARLY_RADIAL * abs(outwards), sideways, level)
    across /= _length(across)
    normal = along[..., [1, 2, 0]] * across[..., [2, 0, 1]] - along[..., [2, 0, 1]] * across[..., [1, 2, 0]]
    scalars = (value[..., None] for value in (length, speed / length, outwards / length))
    return Frame(origin[..., None], drift[..., None], np.stack([along, across, normal], axis=-2), *scalars)


def pair_weights(mass: Array, first: int, second: int) -> tuple[Array, Array]:
    """The `centre` and `arm` of two bodies. Without mass, their centre is halfway."""
    arm = np.zeros_like(mass)
    arm[first], arm[second] = -1.0, 1.0
    centre = abs(arm) * (mass if mass[first] + mass[second] else 1.0)
    return centre / centre.sum(), arm


def spatial(vectors: Array) -> Array:
    """(..., 2 or 3, n) as (..., 3, n)."""
    return vectors if vectors.shape[-2] == 3 else np.concatenate([vectors, np.zeros_like(vectors[..., :1, :])], axis=-2)


def _weighed(vectors: Array, weights: Array) -> Array:
    return spatial(vectors) @ weights


def _length(vectors: Array) -> Array:
    return np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
