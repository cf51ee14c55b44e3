"""The scenarios' live plots."""

import numpy as np

from ..engine import Simulation
from ..engine.analysis import inspiral
from ..engine.analysis.belt import semi_major_axes
from ..engine.exports import unit_names
from ..engine.kernel import Array
from ..engine.state import State
from .formats import length_unit
from .plots import Axis, History, Plot, time_heading

RESONANCES = {"3:1": 3, "5:2": 5 / 2, "2:1": 2}  # an asteroid's orbits in one of Jupiter's
JUPITER_AU = 5.2026
BELT_EDGES = np.linspace(2.0, 3.6, 65)
CHIRP_FRAMES = 240  # how much of the recent signal is shown
MOST_SAMPLES = 4000


def belt_chart(simulation: Simulation, width: float) -> Plot:
    counts, edges = np.histogram(semi_major_axes(simulation.state), BELT_EDGES)
    x = Axis(edges[0], edges[-1], "Asteroids by semi-major axis, au", quantity="semi-major axis (au)")
    y = Axis(0, 1.15 * max(1, int(counts.max())), quantity="asteroids (count)")
    plot = Plot(width, 140, x, y, "A histogram with gaps where an asteroid's period is a simple fraction of Jupiter's")
    for name, ratio in RESONANCES.items():
        plot.mark(JUPITER_AU / ratio ** (2 / 3), name)
    plot.bars(edges, counts)
    return plot


class InspiralChart:
    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self._peters = inspiral.peters_curve(simulation.state, 60)
        self._first = inspiral.separation(simulation.state)
        self._separations = History()
        self._signal = np.zeros((2, 0))  # times and strains

    def watch(self, state: State, times: Array, position: Array, velocity: Array) -> None:
        if state.massive >= 2 and len(times):
            strains = inspiral.strains_at(state, position.transpose(1, 2, 0), velocity.transpose(1, 2, 0))
            earlier = self._signal[:, self._signal[0] < times[0]]
            self._signal = np.hstack([earlier[:, -MOST_SAMPLES:], [times, strains]])
            self._separations.add(float(state.time), inspiral.separation(state))

    def catch_up(self) -> None:
        state = self.simulation.state
        self._signal = self._signal[:, self._signal[0] <= state.time]
        if state.massive >= 2:
            self._separations.add(float(state.time), inspiral.separation(state))

    def separation(self, width: float) -> Plot:
        units, (times, separations) = self.simulation.scenario.units, self._separations.columns()
        size, name = length_unit(self._first, units)
        end = 1.04 * max([*self._peters[0][-1:], *np.ravel(times)[-1:], float(self.simulation.state.pace)])
        x = Axis(0, end, f"Separation{name and ' in '}{name} against time{units.time_name and ' in '}{units.time_name}")
        top = 1.05 * np.max(separations, initial=self._first) / size
        y = Axis(0, top, quantity=f"separation ({name or 'N-body units'})")
        plot = Plot(width, 128, x._replace(quantity=time_heading(units)), y, x.label)
        plot.line(times, np.divide(separations, size), 1, "This run", at=(0.04, 0.66))
        plot.line(self._peters[0], self._peters[1] / size, 2, "Peters’ formula", at=(0.04, 0.9))
        return plot

    def strain(self, width: float) -> Plot:
        window = CHIRP_FRAMES * float(self.simulation.state.pace)
        end = max(window, min(self.simulation.time, self._signal[0].max(initial=0.0) + window / 10))
        times, strains = self._signal[:, self._signal[0] >= end - window]
        peak = 1.05 * abs(strains).max(initial=1e-300)
        units = self.simulation.scenario.units
        x = Axis(end - window, end, quantity=time_heading(units))
        y = Axis(-peak, peak, ticks=False, quantity=f"strain times distance ({unit_names(units)['length']})")
        plot = Plot(width, 76, x, y, "The strain of the waves")
        thinned = np.arange(0, len(times), len(times) // 1200 + 1)
        plot.line(times[thinned], strains[thinned], 4)
        return plot
