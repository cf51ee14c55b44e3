"""The twin on the sky: a ring for each body, with a dashed tail."""

from collections import deque

import numpy as np

from ...engine import RunStopped
from ...engine.analysis.twins import Run
from ...engine.kernel import Array
from ...engine.vectors import in_space
from ..marks import ACCENT, Dots, Line, Mark
from ..scene import Scene

SECONDS_PER_FRAME = 0.008
TAIL_FRAMES = 45
MOST_TAILS = 12
LONGEST_STRIDE = 4  # paces. Farther apart than this, points would not trace the path


class Ghost:
    def __init__(self, twin: Run) -> None:
        self.twin, self.behind = twin, False
        self._tail: deque[Array] = deque(maxlen=TAIL_FRAMES)
        self._time, self._turning = float(twin.state.time), object()

    def marks(self, scene: Scene) -> list[Mark]:
        """None while it is `behind`: it must be seen at the same time as the bodies."""
        state = scene.simulation.state
        try:
            self.behind = not self.twin.advance_towards(float(state.time), SECONDS_PER_FRAME)
        except RunStopped:
            self.behind = False
            return []
        if self.behind:
            return []
        position = in_space(self.twin.state.position)
        few = position.shape[1] <= MOST_TAILS
        rings = Dots(position, ACCENT, radius=10.0 if few else 6.0, opacity=0.9, hollow=True)
        return [*self._tails(scene, position), rings] if few else [rings]

    def _tails(self, scene: Scene, position: Array) -> list[Mark]:
        """They are kept in the frame of the view, as trails are."""
        state, turning = scene.simulation.state, scene.turning
        frame = turning.frame(state.position, state.velocity) if turning else None
        rest = in_space(scene.cast.rest_point(state.position)[:, None])
        stride = float(state.time) - self._time
        fits = self._turning is turning and self._tail and self._tail[-1].shape == position.shape
        if not (fits and 0 <= stride <= LONGEST_STRIDE * state.pace):
            self._tail.clear()
        if stride or not self._tail:
            self._tail.append(frame.places(position) if frame else position - rest)
        self._time, self._turning = float(state.time), turning
        points = np.stack([*self._tail, np.full_like(position, np.nan)], axis=-1).reshape(3, -1)
        return [Line(frame.positions(points) if frame else points + rest, 2, width=1.2, opacity=0.8)]
