"""Puts a plot on the page, with buttons that save its numbers and its picture."""

import asyncio
from typing import Any

from . import dom
from .downloads import download, download_canvas
from .picture import plot_canvas
from .plots import Plot

BUTTONS = f"""<div class="plot-export" role="group" aria-label="Save this plot">{dom.icon("save")}
  <button name="csv" class="quiet">CSV</button><button name="png" class="quiet">PNG</button></div>"""

_shown: dict[str, Plot] = {}


def show_plot(place: str, plot: Plot | None) -> None:
    """`place` is the id of an empty element."""
    dom.show(place, plot.svg() if plot else "")
    if plot is None:
        return
    if place not in _shown:  # the buttons lie outside what is redrawn, so that they keep the focus
        dom.element(place).insertAdjacentHTML("afterend", BUTTONS)
        dom.listen(dom.element(place).nextElementSibling, "click", lambda event: _save(place, event))
    _shown[place] = plot


def _save(place: str, event: Any) -> None:
    plot, kind = _shown[place], getattr(event.target, "name", "")

    async def save_picture() -> None:
        await download_canvas(await plot_canvas(dom.element(place).firstElementChild, plot), plot.subject)

    if kind == "csv":
        download(plot.csv(), plot.subject, ".csv")
    elif kind == "png":
        asyncio.ensure_future(save_picture())  # noqa: RUF006 (the browser's promises keep it alive)
