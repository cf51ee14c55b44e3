"""Prints the benchmark tables, as Markdown. Name some to print only those:  python -m bench javascript frames"""

import sys
import tempfile
from pathlib import Path

from perihel.cli.site import build_site

from . import features, files, native, page, planetary, processes, race, stability
from .browser import chromium, host, visit

IN_THE_PAGE = {
    "race": race.equal_accuracy,
    "javascript": page.against_javascript,
    "extras": page.cost_of_extras,
    "journey": page.long_journey,
    "frames": page.frames,
    "dragging": page.dragging,
    "features": features.measurements,
}
IN_PYTHON = {
    "rebound": native.against_rebound,
    "whfast": planetary.against_whfast,
    "process": processes.whole_process,
    "files": files.loading_and_saving,
    "commands": features.commands,
    "stability": stability.against_rebound,
}
PARTS = [*IN_THE_PAGE, *IN_PYTHON]


def show(title: str, rows: list[list[str]]) -> None:
    print(f"\n{title}\n")
    for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
        print("| " + " | ".join(row) + " |", flush=True)


def in_the_page(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        build_site(Path(folder))
        with host(Path(folder)) as url, chromium() as browser:
            for name in names:
                with browser.new_page(viewport={"width": 1280, "height": 800}) as tab:
                    visit(tab, f"{url}?paused=1")
                    show(f"{name}, in Chromium {browser.version}", IN_THE_PAGE[name](tab))


def main(wanted: list[str]) -> None:
    if unknown := [name for name in wanted if name not in PARTS]:
        sys.exit(f"There is no benchmark '{unknown[0]}'. Choose from: {', '.join(PARTS)}")
    if names := [name for name in wanted if name in IN_THE_PAGE]:
        in_the_page(names)
    for name in wanted:
        if name in IN_PYTHON:
            show(f"{name}, in CPython", IN_PYTHON[name]())


main(sys.argv[1:] or PARTS)
