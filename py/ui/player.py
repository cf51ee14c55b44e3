"""Plays a simulation frame by frame, at a speed and with one of the two pacings."""

from ..engine import Simulation
from ..engine.timeline import Watcher
from .throttle import Throttle

BUDGET_SECONDS = 0.012  # of computing in one frame; if that is not enough, the clock lags
CLOSEST = 0.2  # smooth pacing lets no step cross more than this part of a separation


class Player:
    def __init__(self, simulation: Simulation, throttle: Throttle, speed: float) -> None:
        self.simulation, self.throttle, self.speed = simulation, throttle, speed
        self.steps_per_frame = 0.0
        self.lagging = False
        self._stretch = 1.0

    @property
    def frame_time(self) -> float:
        """The simulated time that a frame owes."""
        return float(self.simulation.state.pace) * self.speed

    @property
    def needs_every_step(self) -> bool:
        """A wave's plot would be aliased without them."""
        return self.simulation.scenario.view.plot == "inspiral" and self.simulation.state.massive >= 2

    def play_frame(self, share: float, watcher: Watcher) -> None:
        simulation, before = self.simulation, self.simulation.whole_steps
        self._stretch = self._next_stretch()
        goal = simulation.time + self.frame_time * share * min(1.0, self.throttle.value * self._stretch)
        arrived = simulation.advance_towards(goal, BUDGET_SECONDS, watcher, self._stretch, self.needs_every_step)
        self.lagging = not arrived
        taken = abs(simulation.whole_steps - before)
        self.steps_per_frame += (taken - self.steps_per_frame) * (0.2 if self.steps_per_frame else 1.0)

    def single_step(self, watcher: Watcher) -> bool:
        """Says whether it arrived."""
        self.steps_per_frame = 1.0
        return self.simulation.advance_towards(self.simulation.end_of_step, BUDGET_SECONDS, watcher, self._stretch)

    def _next_stretch(self) -> float:
        """Smooth pacing makes up for the throttle with longer steps, as far as that is safe."""
        state = self.simulation.state
        if self.simulation.settings.pacing == "exact" or self.throttle.value == 1.0:
            return 1.0
        resolution = float(state.resolution) / self._stretch
        closeness_limit = CLOSEST / resolution if resolution > 0 and not state.adaptive else float("inf")
        return max(1.0, min(1 / self.throttle.value, self.simulation.method.stretch, closeness_limit))
