"""Euler's line and Lagrange's triangle: three masses that keep their shape while each follows a Kepler ellipse."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import BadInput, RunStopped
from ..kernel import Array
from ..portable import rounded
from ..scenario.model import Scenario
from ..scenario.reader import build_scenario
from ..simulation import Simulation
from ..table import Table, argument
from .fitting import slope
from .roots import root_between
from .work import Work, part, run_to

SHAPES = {"triangle": "Lagrange’s triangle", "line": "Euler’s line"}
LARGEST_E = 0.99
FRAMES_PER_PERIOD = 360
SAMPLES_PER_PERIOD = 24
BROKEN = 0.1  # a change of shape that is plain to see
LINEAR = 3e-3
FLOQUET_STEPS = 2048


def euler_ratio(masses: Sequence[float]) -> float:
    """d₂₃/d₁₂ for masses in this order along the line: the positive root of Euler's quintic."""
    m1, m2, m3 = masses
    terms = m1 + m2, 3 * m1 + 2 * m2, 3 * m1 + m2, -(m2 + 3 * m3), -(2 * m2 + 3 * m3), -(m2 + m3)
    return root_between(lambda x: float(np.polyval(terms, x)), 0.0, 1e12)


def routh_ratio(masses: Sequence[float]) -> float:
    """27(m₁m₂ + m₂m₃ + m₃m₁)/M². The circular triangle is linearly stable if this is below 1 (Routh 1875)."""
    m1, m2, m3 = masses
    total = m1 + m2 + m3
    return 27 * (m1 * m2 + m2 * m3 + m3 * m1) / (total * total)


@dataclass(frozen=True)
class Figure:
    """With G = 1. It starts at its largest, with the first two bodies 1 apart."""

    shape: str = "triangle"
    masses: Sequence[float] = (1.0, 1.0, 1.0)
    eccentricity: float = 0.0
    nudge: float = 1e-9  # moves the third body, so that an instability does not have to grow from rounding

    def __post_init__(self) -> None:
        table = Table(vars(self), "", vars(self))
        object.__setattr__(self, "shape", table.choice("shape", SHAPES))
        object.__setattr__(self, "masses", table.vector("masses", [3]))
        table.number("eccentricity", least=0, most=LARGEST_E)
        table.number("nudge", least=0, most=BROKEN / 10)
        _, middle, heaviest = sorted(self.masses)
        if not middle or not all(mass == 0 or 1e-12 <= mass <= 1e12 for mass in self.masses):
            raise BadInput("each mass must be from 1e-12 to 1e12, though one of them may be 0")
        if middle < 1e-12 * heaviest:
            raise BadInput("the second heaviest mass must be at least 1e-12 of the heaviest")

    @property
    def corners(self) -> Array:
        """As complex numbers, about the barycentre."""
        third = complex(0.5, math.sqrt(0.75)) if self.shape == "triangle" else 1 + euler_ratio(self.masses)
        points = np.array([0, 1, third], dtype=complex)
        return points - (self.masses[1] + self.masses[2] * third) / math.fsum(self.masses)

    @property
    def spin_squared(self) -> float:
        """ω² of the circular solution."""
        (_, m2, m3), total = self.masses, math.fsum(self.masses)
        if self.shape == "triangle":
            return total
        far = 1 + euler_ratio(self.masses)
        return (m2 + m3 / (far * far)) * total / (m2 + m3 * far)

    @property
    def period(self) -> float:
        widening = 1 + self.eccentricity  # the start is an apocentre
        return 2 * math.pi / math.sqrt(self.spin_squared * widening * widening * widening)

    def scenario(self, **view: Any) -> Scenario:
        """The keywords are those of a file's [view]."""
        corners = self.corners
        velocities = 1j * math.sqrt(self.spin_squared * (1 - self.eccentricity)) * corners
        positions = corners + np.array([0, 0, complex(0.6, 0.8) * self.nudge])
        bodies = [
            {"name": name, "mass": mass, "position": [r.real, r.imag], "velocity": [v.real, v.imag]}
            for name, mass, r, v in zip("ABC", self.masses, positions.tolist(), velocities.tolist(), strict=True)
        ]
        paths = f"an ellipse with e = {self.eccentricity:g}" if self.eccentricity else "a circle"
        masses = "{:g}, {:g} and {:g}".format(*self.masses)
        content = {
            "format": 1,
            "units": "nbody",
            "title": SHAPES[self.shape],
            "text": f"Masses {masses} keep their {self.shape}, each on {paths}, unless an instability breaks it.",
            "pace": rounded(self.period / FRAMES_PER_PERIOD),
            "view": {"span": rounded(3.6 * float(abs(corners).max())), "trail": rounded(self.period), **view},
            "body": bodies,
        }
        return build_scenario(content)

    def predicted_growth(self) -> float:
        """By how much ln(a small change of shape) rises in a period, from the linearised equations.

        With the true anomaly f as time, in the frame that turns and pulsates with the figure, a change z of shape obeys
        z″ + 2iz′ = (c₁ Re z + i c₂ Im z)/(1 + e cos f). Floquet's multipliers follow from one period of that.
        """
        if self.shape == "triangle":
            split = math.sqrt(max(0.0, 9 - routh_ratio(self.masses))) / 2
            stiffness = 1.5 + split, 1.5 - split
        else:
            masses, corners = np.array(self.masses), self.corners
            tides = (masses + np.roll(masses, 1)) / abs(corners - np.roll(corners, 1)) ** 3
            tide = float(tides.sum()) / self.spin_squared - 1  # less the mode that keeps the shape
            stiffness = 1 + 2 * tide, 1 - tide
        growth = math.log(abs(np.linalg.eigvals(_monodromy(stiffness, self.eccentricity))).max())
        return growth if growth > 1e-5 else 0.0


def _monodromy(stiffness: tuple[float, float], e: float) -> Array:
    """The product of Runge-Kutta steps for (x, y, x′, y′)."""
    h, one = 2 * math.pi / FLOQUET_STEPS, np.eye(4)
    slope = np.tile([[0.0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 0, 2], [0, 0, -2, 0]], (2 * FLOQUET_STEPS + 1, 1, 1))
    slope[:, 2, 0], slope[:, 3, 1] = np.outer(stiffness, 1 / (1 + e * np.cos(h / 2 * np.arange(len(slope)))))
    k1, middle, end = slope[:-1:2], slope[1::2], slope[2::2]
    k2 = middle @ (one + h / 2 * k1)
    k3 = middle @ (one + h / 2 * k2)
    steps = one + h / 6 * (k1 + 2 * k2 + 2 * k3 + end @ (one + h * k3))
    while len(steps) > 1:
        steps = steps[1::2] @ steps[::2]
    return steps[0]


class Departure(NamedTuple):
    periods: Array
    change: Array  # how far the third body is from its place in the figure, in units of the first side

    @property
    def broke_after(self) -> float | None:
        """In periods."""
        return float(self.periods[-1]) if self.change[-1] >= BROKEN else None

    @property
    def growth(self) -> float | None:
        """Of ln(change) per period, while that is small. None if it never grows a thousandfold.

        The fit takes samples whole periods apart, since on ellipses the change also swells and shrinks within each.
        """
        largest = np.maximum.accumulate(self.change)
        start, small = max(largest[0], 1e-14), largest[largest < LINEAR]
        backwards = small[::-SAMPLES_PER_PERIOD]
        rising = backwards[: max(2, np.count_nonzero(backwards > 30 * start))]
        if len(rising) < 2 or rising[0] < 1000 * start or not rising[-1]:
            return None
        return -slope(np.arange(float(len(rising))), np.log(rising))


def departure(figure: Figure, periods: float = 50.0) -> Work[Departure]:
    """Runs the figure until it breaks, and measures how its shape changes."""

    def shape(points: Array) -> complex:
        return complex((points[2] - points[0]) / (points[1] - points[0]))

    periods = argument("periods", periods).number("periods", least=1, most=1000)
    simulation, exact, period = Simulation(figure.scenario()), shape(figure.corners), figure.period
    count, changes = int(periods * SAMPLES_PER_PERIOD) + 1, []
    for index in range(count):
        try:
            yield from part(run_to(simulation, index * period / SAMPLES_PER_PERIOD), index, count)
        except RunStopped:
            break
        changes.append(abs(shape(simulation.positions[:, :2] @ [1, 1j]) - exact))
        if changes[-1] >= BROKEN:
            break
    return Departure(np.arange(len(changes)) / SAMPLES_PER_PERIOD, np.array(changes))
