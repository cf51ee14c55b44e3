"""Perihel's speed over plain JavaScript's, in each of three browsers:  make bench-browsers"""

import tempfile
from pathlib import Path
from typing import Any

from perihel.cli.site import build_site

from . import page
from .browser import chromium, host, visit
from .systems import STEP, planets
from .webdriver import BROWSERS

ROUNDS = 5
STEPS = {(3, 0): 1_500_000, (44, 0): 25_000, (200, 0): 1_200, (10, 1400): 6_000}  # by bodies and grains of dust


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, host(Path(folder)) as url:
        build_site(Path(folder))
        print("| Bodies × dust |", " | ".join(f"{bodies} × {grains}" for bodies, grains in STEPS), "|")
        print("|---" * (1 + len(STEPS)) + "|")
        with chromium() as browser:
            visit(tab := browser.new_page(), f"{url}?paused=1")
            _print_ratios(f"Chromium {browser.version}", tab)
        for name, start in BROWSERS.items():
            with start() as other:
                other.visit(f"{url}?paused=1")
                _print_ratios(f"{name} {other.version}", other)


def _print_ratios(browser: str, tab: Any) -> None:
    tab.add_script_tag(content=Path(__file__).with_name("baseline.js").read_text(encoding="utf-8"))
    print(f"| {browser} |", " | ".join(f"{_ratio(tab, *size):.1f}" for size in STEPS), "|", flush=True)


def _ratio(tab: Any, bodies: int, grains: int) -> float:
    """Yoshida 4 at equal step: by turns, the best of each."""
    setup = planets(bodies, grains, radius=0.005 if grains else 0.0, integrator="yoshida4", step=STEP)
    steps, theirs, ours = STEPS[bodies, grains], [], []
    for _ in range(ROUNDS):
        theirs.append(tab.evaluate(page.TIME_BASELINE, [setup, grains, STEP, steps]) / steps)
        milliseconds, taken = tab.evaluate(page.TIME_PERIHEL, [setup, steps * STEP])
        ours.append(milliseconds / taken)
    return min(theirs) / min(ours)


if __name__ == "__main__":
    main()
