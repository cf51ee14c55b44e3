"""How fast neighbouring starts part: the Lyapunov exponent λ, and whether it can be believed.

`lyapunov` is the measurement to quote. `benettin` is one half of it, without the check at half the step.
None of these functions changes the simulation, and all start from its present.
"""

import dataclasses
import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from .. import ledger
from ..errors import BadInput, RunStopped
from ..kernel import Array, Mask
from ..portable import rounded
from ..simulation import Simulation
from ..table import Table
from .twins import Run, gap, phase, separation
from .work import Work, in_turn, part

OFFSET = 1e-8  # for a system whose largest coordinate is near 1
TOLERANCE = 1e-2  # the usual one for a prediction
SAMPLES = 120
MOST_INTERVALS = 100_000
USUAL_DURATION = 60.0  # where G = 1
USUAL_FRAMES = 3000  # elsewhere
RISE = 3.0  # in ln δ. Regular motion parts in proportion to t, which rises by ln(7/3) = 0.85
AGREEMENT = 0.2
FEWEST_SAMPLES = 16
# As parts of the size of the system in phase space:
FINEST_OFFSET, COARSEST_OFFSET = 1e-13, 1e-5
LINEAR = 1e-2  # a twin farther off than this no longer measures the flow near the orbit


class Verdict(StrEnum):
    CHAOTIC = "chaotic"
    REGULAR = "no chaos seen"
    UNRESOLVED = "unresolved"


@dataclass(frozen=True)
class Plan:
    duration: float
    offset: float
    interval: float  # between renormalisations
    seed: int  # chooses the direction of the offset


def plan_for(simulation: Simulation, **given: Any) -> Plan:
    """Check the fields of `Plan`, and choose those that are missing or None."""
    state, table = simulation.state, Table(given, "", ["duration", "offset", "interval", "seed"])
    if not state.mobile.any():
        raise BadInput("there is no body that can move, so there is nothing to perturb")
    usual = rounded(USUAL_FRAMES * float(state.pace)) if simulation.scenario.units.has_scale else USUAL_DURATION
    duration = table.number("duration", usual, above=0)
    interval = table.number("interval", duration / SAMPLES, least=duration / MOST_INTERVALS, most=duration)
    size = 10.0 ** round(math.log10(float(abs(phase(state)).max()) or 1.0))
    finest, coarsest = (float(f"{share * size:.0e}") for share in (FINEST_OFFSET, COARSEST_OFFSET))
    offset = table.number("offset", float(f"{OFFSET * size:.0e}"), above=0)
    if not finest <= offset <= coarsest:
        cause = "rounding would swamp it" if offset < finest else "the twin would be no close neighbour"
        raise BadInput(f"'offset' must be from {finest:g} to {coarsest:g} here; at {offset:g}, {cause}")
    return Plan(duration, offset, interval, table.whole("seed", 0, most=2**32))


@dataclass(frozen=True)
class Growth:
    """Of the separation of a twin, at up to `SAMPLES` equal times."""

    times: Array  # since the start
    logs: Array  # ln(δ/δ₀); with renormalisation, Benettin's sum
    energy_error: float  # the largest
    strayed: Mask  # at each time, whether the twin has yet been too far off to be a neighbour
    crossed_encounter: bool  # whether a step was too long for a close approach
    ended: str  # why it fell short of the duration, if it did

    @property
    def duration(self) -> float:
        return float(self.times[-1]) if len(self.times) else 0.0

    @property
    def exponent(self) -> float:
        return float(self.logs[-1] / self.times[-1]) if len(self.times) else math.nan

    @property
    def rise(self) -> float:
        """The median of the last quarter less that of the second. Medians ignore the spikes of close approaches."""
        _, second, _, last = np.array_split(self.logs, 4)
        return float(np.median(last) - np.median(second))

    @property
    def trusted(self) -> bool:
        return not self.doubt

    @property
    def doubt(self) -> str:
        """Why this run alone shows that its exponent means nothing."""
        if not self.energy_error <= ledger.WARNING:
            error = f"the energy error reaches {self.energy_error:.2g}, above {ledger.WARNING:g}"
            return f"The encounters are unresolved: {error}. Use a shorter or an adaptive step."
        if self.crossed_encounter:
            return "The encounters are unresolved: a step was too long for one. Use a shorter or an adaptive step."
        if len(self.times) < FEWEST_SAMPLES:
            return f"Too little of the run could be measured. {self.ended} Choose a shorter duration."
        if self.strayed.any():
            return "The twin strayed too far between renormalisations. Use a shorter interval or a smaller offset."
        return ""

    def first(self, count: int) -> Growth:
        return dataclasses.replace(self, times=self.times[:count], logs=self.logs[:count], strayed=self.strayed[:count])


@dataclass(frozen=True)
class Lyapunov:
    plan: Plan
    verdict: Verdict
    reason: str
    at_step: Growth
    at_half_step: Growth

    @property
    def duration(self) -> float:
        """Always quote it with the exponent: regular motion gives about ln t / t, not 0."""
        return self.at_step.duration

    @property
    def exponent(self) -> float | None:
        return None if self.verdict == Verdict.UNRESOLVED else self.at_step.exponent

    @property
    def lyapunov_time(self) -> float | None:
        return 1 / self.at_step.exponent if self.verdict == Verdict.CHAOTIC else None


def horizon(exponent: float, offset: float, tolerance: float = TOLERANCE) -> float:
    """When an error of `offset` has grown to `tolerance`."""
    return math.log(tolerance / offset) / exponent


def twin_run(simulation: Simulation, duration: float | None = None, **plan: Any) -> Work[Growth]:
    """A twin that is left alone. The keywords are those of `Plan`."""
    return _follow(Run.of(simulation), plan_for(simulation, duration=duration, **plan), renormalise=False)


def plain_estimate(growth: Growth) -> Growth:
    """The part of a `twin_run` in which ln(δ/δ₀)/t estimates λ, because δ is still small."""
    return growth.first(int(np.count_nonzero(~growth.strayed)))


def benettin(simulation: Simulation, duration: float | None = None, **plan: Any) -> Work[Growth]:
    """After each interval, add ln(δ/δ₀) to a sum and pull the twin back to δ₀ (Benettin et al., Meccanica 15, 9)."""
    return _follow(Run.of(simulation), plan_for(simulation, duration=duration, **plan))


def lyapunov(simulation: Simulation, duration: float | None = None, **plan: Any) -> Work[Lyapunov]:
    """Benettin's exponent, checked at half the step. If it shows chaos, it is also checked with other offsets.

    Rounding and the curvature of a path can both keep a twin drifting, even beside an eccentric Kepler orbit. That
    false rate changes with the offset, and a true one does not.
    """
    checked = plan_for(simulation, duration=duration, **plan)
    runs = yield from part(in_turn([_follow(Run.of(simulation, factor), checked) for factor in (1.0, 0.5)]), 0, 2)
    whole, half = (run.first(min(len(run.times) for run in runs)) for run in runs)
    verdict, reason = judge(whole, half)
    if verdict == Verdict.CHAOTIC:
        plans = [dataclasses.replace(checked, offset=checked.offset * factor) for factor in (0.1, 10)]
        others = yield from part(in_turn([_follow(Run.of(simulation), other) for other in plans]), 1, 2)
        exponents = [other.first(len(whole.times)).exponent for other in others]
        if not np.allclose(exponents, whole.exponent, rtol=AGREEMENT / 2, atol=0):
            advice = f"Use a {'larger' if exponents[0] > exponents[1] else 'smaller'} one, or a shorter duration."
            verdict, reason = Verdict.UNRESOLVED, f"The rate is unresolved: it changes with the offset. {advice}"
    ended = "" if verdict == Verdict.UNRESOLVED else whole.ended or half.ended
    return Lyapunov(checked, verdict, f"{reason} {ended}".strip(), whole, half)


def neighbours(
    simulation: Simulation, duration: float | None = None, count: int = 5, **plan: Any
) -> Work[list[Growth]]:
    """Benettin's measurement from `count` other starts, each one offset away and with a twin of its own."""
    checked, run = plan_for(simulation, duration=duration, **plan), Run.of(simulation)
    seeds = range(checked.seed + 1, checked.seed + 1 + count)
    return in_turn(
        [_follow(run.twin(checked.offset, seed + count), dataclasses.replace(checked, seed=seed)) for seed in seeds]
    )


def judge(whole: Growth, half: Growth) -> tuple[Verdict, str]:
    """From the measurements at the step and at half of it."""
    if doubt := whole.doubt or half.doubt:
        return Verdict.UNRESOLVED, doubt
    rises, exponents = (whole.rise, half.rise), (whole.exponent, half.exponent)
    if max(rises) < RISE:
        return Verdict.REGULAR, f"Up to t = {whole.duration:.4g}, the twin does not part exponentially."
    if min(rises) >= RISE and max(exponents) - min(exponents) <= AGREEMENT * max(exponents):
        return Verdict.CHAOTIC, "The twin parts exponentially, and half the step gives the same rate."
    advice = "Use a shorter step or a shorter duration."
    return Verdict.UNRESOLVED, f"The encounters are unresolved: half the step gives another result. {advice}"


def _follow(run: Run, plan: Plan, renormalise: bool = True) -> Work[Growth]:
    start, bodies = float(run.state.time), run.state.bodies
    near = LINEAR * max(float(abs(phase(run.state)).max()), plan.offset / COARSEST_OFFSET)
    twin = run.twin(plan.offset, plan.seed)
    rows: list[tuple[float, float, bool]] = []
    total, worst, strayed, ended = 0.0, 0.0, False, ""
    for time, is_sample, is_renormalisation in _stops(plan, renormalise):
        try:
            for each in (run, twin):
                yield from each.run_to(start + time, time / plan.duration)
        except RunStopped as reason:
            ended = str(reason)
            break
        if merged := [each.state for each in (run, twin) if each.state.bodies < bodies]:
            ended = f"The measurement ends at a merger near t = {merged[0].events[-1].time:.4g}."
            break
        apart = separation(run.state, twin.state) or math.ulp(plan.offset)
        log, strayed = total + math.log(apart / plan.offset), strayed or apart > near
        if is_sample:
            rows.append((time, log, strayed))
            worst = max(worst, ledger.error(run.state, run.backend))
        if is_renormalisation:  # both start afresh, so that they go on taking like steps
            run, twin, total = run.moved(), run.moved(gap(run.state, twin.state) * (plan.offset / apart)), log
        yield time / plan.duration
    times, logs, far = np.array(rows).reshape(-1, 3).T
    return Growth(times, logs, worst, far > 0, bool(run.state.unresolved), ended)


def _stops(plan: Plan, renormalise: bool) -> list[tuple[float, bool, bool]]:
    """Each time to stop at, and whether it is for a sample and for a renormalisation."""
    counts = SAMPLES, int(plan.duration / plan.interval * (1 + 1e-12)) * renormalise
    samples, renormalisations = (
        {float(f"{k * length:.12g}") for k in range(1, count + 1)}
        for length, count in zip((plan.duration / SAMPLES, plan.interval), counts, strict=True)
    )
    return [(time, time in samples, time in renormalisations) for time in sorted(samples | renormalisations)]
