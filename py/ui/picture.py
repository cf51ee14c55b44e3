"""The sky or a plot as a picture that explains itself."""

from typing import Any
from urllib.parse import quote

import js

from . import dom
from .plots import Plot

BAND, MARGIN = 48, 16  # pixels. The words have bands of their own, so that they cover nothing
PLOT_RATIO = 3
SVG_STYLES = ("fill", "stroke", "stroke-width", "stroke-dasharray", "opacity", "font-size", "font-weight")


def _sheet(width: float, height: float, ratio: float, paper: str) -> Any:
    """The pen of a blank canvas, in the theme's colours."""
    canvas, style = js.document.createElement("canvas"), js.getComputedStyle(dom.element("sky"))
    canvas.width, canvas.height = round(width * ratio), round(height * ratio)
    pen = canvas.getContext("2d")
    pen.fillStyle = style.getPropertyValue(paper)
    pen.fillRect(0, 0, canvas.width, canvas.height)
    pen.scale(ratio, ratio)
    pen.fillStyle = style.getPropertyValue("--text")
    return pen


def _write(pen: Any, words: str, size: int, x: float, y: float, widest: float) -> None:
    pen.font = f"400 {size}px Inter, sans-serif"
    pen.fillText(words, x, y, widest)


def sky_canvas(box: tuple[float, float, float, float], title: str, time: str, bar: float, length: str) -> Any:
    """`box` is the part of the sky to show, and `bar` the width of `length` in it."""
    sky, (_, _, width, height) = dom.element("sky"), box
    ratio = sky.width / sky.clientWidth
    pen = _sheet(width, height + 2 * BAND, ratio, "--sky")
    pen.drawImage(sky, *(edge * ratio for edge in box), 0, BAND, width, height)
    base, right = height + 2 * BAND - MARGIN, width - MARGIN
    _write(pen, title, 20, MARGIN, 31, width - 2 * MARGIN)
    _write(pen, time, 15, MARGIN, base, width - bar - 3 * MARGIN)
    pen.textAlign = "center"
    _write(pen, length, 12, right - bar / 2, base - 6, bar + 2 * MARGIN)
    pen.fillRect(right - bar, base, bar, 1)
    for end in (right - bar, right - 1):
        pen.fillRect(end, base - 4, 1, 4)
    return pen.canvas


async def plot_canvas(svg: Any, plot: Plot) -> Any:
    copy = svg.cloneNode(True)
    for shown, copied in zip(svg.querySelectorAll("*"), copy.querySelectorAll("*"), strict=True):
        style = js.getComputedStyle(shown)  # an image does not see the page's stylesheet
        copied.setAttribute("style", ";".join(f"{name}:{style.getPropertyValue(name)}" for name in SVG_STYLES))
    width, height = plot.width + 2 * MARGIN, plot.height + 2 * MARGIN
    frame = {"width": width, "height": height, "viewBox": f"{-MARGIN} {-MARGIN} {width} {height}"}
    for name, value in (frame | {"font-family": "Inter, sans-serif"}).items():
        copy.setAttribute(name, value)
    image = js.Image.new()
    image.src = "data:image/svg+xml," + quote(js.XMLSerializer.new().serializeToString(copy))
    await image.decode()
    pen = _sheet(width, height + BAND, PLOT_RATIO, "--panel")
    _write(pen, plot.title or dom.element("title").textContent, 15, MARGIN, 26, plot.width)
    _write(pen, f"{plot.y.heading} against {plot.x.heading}", 11, MARGIN, 44, plot.width)
    pen.drawImage(image, 0, BAND, width, height)
    return pen.canvas
