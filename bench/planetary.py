"""Wisdom-Holman against REBOUND's WHFast, at equal step."""

from .entrants import perihel, rebound
from .problems import PLANETS

ROUNDS = 9
SYSTEMS = [
    (PLANETS._replace(title="Sun, Jupiter, Saturn", until=2e4, only=("Sun", "Jupiter", "Saturn")), 0.4),
    (PLANETS._replace(title="Sun and giants", until=2e4, only=("Sun", "Jupiter", "Saturn", "Uranus", "Neptune")), 0.4),
    (PLANETS._replace(title="ten bodies"), 5.6e-3),
]


def against_whfast() -> list[list[str]]:
    """Both with the fifth-order corrector. The error is the innermost planet's."""
    rows = [["system", "step, yr", "WHFast, km", "Perihel, km", "WHFast, µs per step", "Perihel", "ratio"]]
    for problem, step in SYSTEMS:
        entrants = rebound(problem, "whfast", step, corrector=5), perihel(problem, "wisdom-holman", step)
        peer, own = map(min, zip(*[[entrant.run(step) for entrant in entrants] for _ in range(ROUNDS)], strict=True))
        figures = step, peer.error, own.error, *(1e6 * each.seconds * step / problem.until for each in (peer, own))
        rows.append([problem.title, *(f"{figure:.3g}" for figure in figures), f"{peer.seconds / own.seconds:.2f}"])
    return rows
