"""The rows in which methods are chosen."""

import functools
from typing import Any

from ...engine.analysis.laboratory.race import MOST_RACERS
from .. import dom, formats
from ..comparing.lineup import METHODS, RULES, USUAL, adapts, swatch
from .bench import Bench


def lineup_markup(name: str) -> str:
    rows = "".join(
        f"""<div class="row" data-lane="{lane}">{swatch(lane + 1)}
          <div class="fields grow">
          <select name="method" aria-label="Method {lane + 1}">{formats.options(METHODS)}</select>
          <select name="rule" aria-label="Step of method {lane + 1}">{formats.options(RULES)}</select></div>
          <button name="remove" class="quiet" aria-label="Remove method {lane + 1}">{dom.icon("close")}</button>
        </div>"""
        for lane in range(MOST_RACERS)
    )
    add = f'<button id="{name}-add" class="soft">{dom.icon("plus")}Add a method</button>'
    return f'<fieldset id="{name}-racers" class="plain stack" aria-label="Methods">{rows}{add}</fieldset>'


class LineupForm:
    def __init__(self, bench: Bench) -> None:
        self.bench, self._place = bench, f"{bench.name}-racers"
        self._rows = list(dom.element(self._place).querySelectorAll("[data-lane]"))
        for lane, row in enumerate(self._rows):
            dom.listen(row, "change", functools.partial(self._pick, lane))
            dom.listen(row.lastElementChild, "click", functools.partial(self._remove, lane))
        dom.on_click(f"{bench.name}-add", self._add)

    @property
    def _racers(self) -> list[str]:
        return list(self.bench.values.get("racers", USUAL))

    def _set(self, racers: list[str]) -> None:
        self.bench.attempt(self._place, lambda: self.bench.change("racers", racers))
        self.show()

    def _pick(self, lane: int, _: Any) -> None:
        racers = self._racers
        racers[lane] = " ".join(menu.value for menu in self._rows[lane].querySelectorAll("select"))
        self._set(racers)

    def _remove(self, lane: int, _: Any) -> None:
        self._set([racer for place, racer in enumerate(self._racers) if place != lane])
        dom.element(f"{self.bench.name}-add").focus()

    def _add(self) -> None:
        racers = self._racers
        self._set([*racers, next(racer for racer in (*USUAL, "euler h") if racer not in racers)])
        self._rows[len(racers)].querySelector("select").focus()

    def show(self) -> None:
        racers, name = self._racers, self.bench.name
        for lane, row in enumerate(self._rows):
            row.hidden, row.lastElementChild.disabled = lane >= len(racers), len(racers) == 1
        for row, racer in zip(self._rows, racers, strict=False):
            for menu, value in zip(row.querySelectorAll("select"), racer.split(), strict=True):
                menu.value = value
        dom.put(f"{name}-add", hidden=len(racers) == MOST_RACERS)
        dom.element(f"{name}-step").parentElement.hidden = all(map(adapts, racers))
        dom.element(f"{name}-eta").parentElement.hidden = not any(map(adapts, racers))
