"""The throttle λ, which follows how long frames take, and the quality of the picture, which gives way first."""

import statistics
from collections import deque

LOWEST = 0.15
SLOW_MS, FAST_MS = 11.0, 6.5
FALL, RISE = 0.85, 1.05
FRAME_MS = 1000 / 60
WINDOW = 9  # frames. A median over them ignores a single hiccup, and evens out a coarse clock
LEAST_SAVING_MS = 4.0  # with less computing than this, fewer steps would save nearly nothing
SLOW_PAINT_MS = 14.0
QUALITIES = [(True, 2.0), (False, 2.0), (False, 1.0)]  # whether dust has a haze, and the largest pixel ratio


class Throttle:
    def __init__(self) -> None:
        self._intervals: deque[float] = deque([FRAME_MS] * 3 * WINDOW, maxlen=3 * WINDOW)
        self.start_afresh()

    def start_afresh(self) -> None:
        self.value = 1.0
        self.quality = 0
        self._costs: deque[float] = deque([0.0] * WINDOW, maxlen=WINDOW)
        self._computing: deque[float] = deque([0.0] * WINDOW, maxlen=WINDOW)
        self._painting: deque[float] = deque([0.0] * 3 * WINDOW, maxlen=3 * WINDOW)

    def record(self, computing_ms: float, painting_ms: float) -> None:
        self._costs.append(computing_ms + painting_ms)
        self._computing.append(computing_ms)
        self._painting.append(painting_ms)
        cost = self.cost_ms
        worth_cutting = statistics.median(self._computing) > LEAST_SAVING_MS
        if cost > SLOW_MS and worth_cutting:
            self.value = max(LOWEST, self.value * FALL)
        elif cost < FAST_MS or not worth_cutting:
            self.value = min(1.0, self.value * RISE)
        if statistics.median(self._painting) > SLOW_PAINT_MS and self.quality + 1 < len(QUALITIES):
            self.quality += 1
            self._painting.extend([0.0] * 3 * WINDOW)

    def record_interval(self, milliseconds: float) -> None:
        self._intervals.append(min(milliseconds, 1000.0))

    @property
    def cost_ms(self) -> float:
        return statistics.median(self._costs)

    @property
    def frame_rate(self) -> float:
        return 1000 * len(self._intervals) / max(1.0, sum(self._intervals))

    @property
    def frame_share(self) -> float:
        """A display faster than 60 Hz shows less time in each frame. A slow frame never shows more."""
        share = statistics.median(self._intervals) / FRAME_MS
        return max(0.1, share) if share < 0.85 else 1.0
