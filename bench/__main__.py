"""Prints the benchmark tables, as Markdown. Name some to print only those:  python -m bench javascript frames"""

import sys
import tempfile
from pathlib import Path

from perihel.cli.site import build_site

from . import files, native, page, stability
from .browser import chromium, host, visit

IN_THE_PAGE = {"javascript": page.against_javascript, "extras": page.cost_of_extras, "frames": page.frames}
IN_PYTHON = {
    "rebound": native.against_rebound,
    "files": files.loading_and_saving,
    "stability": stability.against_rebound,
}


def show(title: str, rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print(f"\n{title}\n")
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |", flush=True)


def main(wanted: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        build_site(Path(folder))
        with host(Path(folder)) as url, chromium() as browser:
            tab = browser.new_page(viewport={"width": 1280, "height": 800})
            visit(tab, f"{url}?paused=1")
            for name, measure in IN_THE_PAGE.items():
                if name in wanted:
                    show(f"{name}, in Chromium {browser.version}", measure(tab))
    for name, measure in IN_PYTHON.items():
        if name in wanted:
            show(f"{name}, in CPython", measure())


main(sys.argv[1:] or [*IN_THE_PAGE, *IN_PYTHON])
