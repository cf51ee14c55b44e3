"""A view that turns with a pair of bodies."""

from typing import NamedTuple

import numpy as np

from ..engine.analysis.frames import Frame, frame_of, pair_weights
from ..engine.kernel import Array
from ..engine.state import State
from .cast import Cast


class Turning(NamedTuple):
    centre: Array  # weights, as for `frame_of`
    arm: Array
    held_length: float | None  # in a view that pulsates, the pair always seems this far apart

    @classmethod
    def of(cls, state: State, cast: Cast, body: str | None, about: str | None, pulsates: bool) -> Turning | None:
        """Without a partner to turn `about`, a moon takes its planet and any other body the point of rest."""
        place, partner = cast.place(body), cast.place(about)
        if place is None:
            return None
        if partner is None or partner == place:
            bodies, host = np.arange(state.bodies), cast.hosts[place]
            centre = 1.0 * (bodies == host) if host else cast.rest_weights
            return cls(centre, (bodies == place) - centre, None)
        centre, arm = pair_weights(state.mass, partner, place)
        if not pulsates:
            return cls(centre, arm, None)
        distance, speed = (float(np.linalg.norm(vectors @ arm)) for vectors in (state.position, state.velocity))
        gm = float(state.gm @ abs(arm))
        binding = 2 * gm - distance * speed * speed
        return cls(centre, arm, (gm * distance / binding if binding > 0.01 * gm else distance) or None)  # a, if bound

    def frame(self, position: Array, velocity: Array) -> Frame:
        """Its unit of length is the scenario's, or stretches with the pair's separation if the view pulsates."""
        frame = frame_of(position, velocity, self.centre, self.arm).upright()
        if self.held_length:
            return frame._replace(length=frame.length / self.held_length)
        return frame._replace(length=np.ones_like(frame.length), swelling=np.zeros_like(frame.length))

    def seen(self, position: Array, velocity: Array) -> tuple[Array, Array]:
        """Positions and velocities as they appear in the view."""
        frame = self.frame(position, velocity)
        return frame.places(position), frame.rates(position, velocity)
