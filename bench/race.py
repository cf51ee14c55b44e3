"""The race to equal accuracy. Each entrant gets its coarsest setting that passes with nine in ten neighbours."""

import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
from playwright.sync_api import Page

from .entrants import Entrant, Outcome, javascript, perihel, rebound
from .picture import draw
from .problems import MOONS, PLANETS, PYTHAGOREAN, Problem

RUNG, MOST_RUNGS = 1.06, 24
NEIGHBOURS = np.linspace(0.95, 1.05, 10).tolist()
ROUNDS = 9
HOPELESS = 2  # an entrant that is this many times slower than its program's best is not searched further
PICTURE = Path("docs/race.png")


class Finish(NamedTuple):
    entrant: Entrant
    setting: float
    seconds: float


def field(page: Page) -> dict[Problem, list[Entrant]]:
    """Each program's likeliest winner comes first."""
    three, ten, all_44 = PYTHAGOREAN, PLANETS, MOONS
    return {
        three: [
            *(perihel(three, "blanes-moan6", 0.078, adapts=True, page=where) for where in (None, page)),
            perihel(three, "optimised8", 0.11, adapts=True),
            perihel(three, "yoshida8", 0.05, adapts=True),
            perihel(three, "yoshida6", 0.03, adapts=True),
            perihel(three, "blanes-moan4", 0.03, adapts=True),
            perihel(three, "log-h", 0.014),
            *(javascript(three, page, 0.0017, longest) for longest in (1000, 1)),
            rebound(three, "ias15", 0.25),
            rebound(three, "bs", 0.02),
        ],
        ten: [
            *(perihel(ten, "wisdom-holman", 0.023, page=where) for where in (None, page)),
            *(perihel(ten, *each) for each in [("blanes-moan6", 7e-3), ("blanes-moan4", 3e-3), ("optimised8", 7e-3)]),
            *(perihel(ten, *each) for each in [("yoshida8", 3e-3), ("yoshida6", 2e-3), ("yoshida4", 4e-4)]),
            javascript(ten, page, 1.75e-4),
            *(rebound(ten, "whfast", 0.03, corrector=order) for order in (5, 17)),
            rebound(ten, "whfast", 0.03, corrector=17, kernel="lazy"),
            *(rebound(ten, "saba", 0.12, type=kind) for kind in ("10_6_4", "8_6_4", "4")),
            rebound(ten, "ias15", 0.5),
        ],
        all_44: [
            *(perihel(all_44, "multi-rate", 2.4e-3, page=where) for where in (None, page)),
            *(
                perihel(all_44, *each)
                for each in [("blanes-moan6", 4e-4), ("blanes-moan4", 2e-4), ("optimised8", 4e-4)]
            ),
            javascript(all_44, page, 1.7e-5),
            rebound(all_44, "leapfrog", 5e-4, order=8),
            rebound(all_44, "leapfrog", 2e-4, order=6),
            rebound(all_44, "ias15", 0.7),
            rebound(all_44, "bs", 0.03),
        ],
    }


def search(problem: Problem, entrant: Entrant, to_beat: float, seen: list[Outcome]) -> Finish | None:
    top = entrant.coarsest
    while entrant.run(top).error <= problem.allowed and top < 2 * entrant.coarsest:  # this also warms it up
        top *= RUNG**3
    for rung in range(MOST_RUNGS):
        setting = top / RUNG**rung
        outcome = entrant.run(setting)
        seen.append(outcome)
        if outcome.seconds > HOPELESS * to_beat and rung >= 3:
            return None
        if outcome.error <= problem.allowed and _neighbours_pass(problem, entrant, setting):
            return Finish(entrant, setting, min(outcome.seconds, entrant.run(setting).seconds))
    return None


def _neighbours_pass(problem: Problem, entrant: Entrant, setting: float) -> bool:
    failures = 0
    for factor in reversed(NEIGHBOURS):
        failures += entrant.run(setting * factor).error > problem.allowed
        if failures > 1:
            return False
    return True


def equal_accuracy(page: Page) -> list[list[str]]:
    page.add_script_tag(content=(Path(__file__).parent / "baseline.js").read_text(encoding="utf-8"))
    warnings.filterwarnings("ignore", module="rebound")  # about the coarse settings, which the search rejects
    rows = [["problem", "program", "best method", "setting", "error", "ms", "peer's time over this"]]
    curves: dict[Problem, dict[str, list[Outcome]]] = {}
    for problem, entrants in field(page).items():
        best: dict[str, Finish] = {}
        for entrant in entrants:
            to_beat = best[entrant.program].seconds if entrant.program in best else np.inf
            seen = curves.setdefault(problem, {}).setdefault(f"{entrant.program}: {entrant.method}", [])
            if (finish := search(problem, entrant, to_beat, seen)) and finish.seconds < to_beat:
                best[entrant.program] = finish
        rounds = [{name: each.entrant.run(each.setting) for name, each in best.items()} for _ in range(ROUNDS)]
        fastest = {name: min(outcomes[name] for outcomes in rounds) for name in best}
        for name, peer in [("page", "JavaScript"), ("JavaScript", ""), ("CPython", "REBOUND"), ("REBOUND", "")]:
            if name not in best:
                rows.append([problem.title, name, "none passed", "", "", "", ""])
                continue
            (seconds, error), (entrant, setting, _) = fastest[name], best[name]
            ratio = f"{fastest[peer].seconds / seconds:.1f}" if peer in fastest else ""
            rows.append(
                [problem.title, name, entrant.method, f"{setting:.3g}", f"{error:.3g}", f"{1e3 * seconds:.1f}", ratio]
            )
    draw(curves, PICTURE)
    print(f"\nError against time is drawn in {PICTURE}")
    return rows
