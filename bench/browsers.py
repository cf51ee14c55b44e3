"""Perihel's speed over plain JavaScript's, in each of three browsers:  make bench-browsers"""

import tempfile
from pathlib import Path
from typing import Any

from perihel.cli.site import build_site

from . import page
from .browser import chromium, host, visit
from .webdriver import BROWSERS


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, host(Path(folder)) as url:
        build_site(Path(folder))
        print("| Bodies × dust |", " | ".join(f"{bodies} × {grains}" for bodies, grains in page.SIZES), "|")
        print("|---" * (1 + len(page.SIZES)) + "|")
        with chromium() as browser:
            visit(tab := browser.new_page(), f"{url}?paused=1")
            _print_ratios(f"Chromium {browser.version}", tab)
        for name, start in BROWSERS.items():
            with start() as other:
                other.visit(f"{url}?paused=1")
                _print_ratios(f"{name} {other.version}", other)


def _print_ratios(browser: str, tab: Any) -> None:
    print(f"| {browser} |", " | ".join(row[-1] for row in page.against_javascript(tab)[1:]), "|", flush=True)


if __name__ == "__main__":
    main()
