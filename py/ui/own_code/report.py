"""Shows a report card."""

import math

from ...engine.analysis.own_code import Card
from ..formats import Markup, number
from ..plots import Plot, decades, logs


def facts_of(card: Card) -> Markup:
    order, limit = card.order, card.stability_limit
    rows = {
        "Measured order": order is not None and _order(order),
        "Evaluations per step": card.evaluations is not None and (f"{card.evaluations:g}", "Calls of acceleration"),
        "Reversible": card.miss is not None
        and (_yes(card.reversible), f"Out and back, it misses by {number(card.miss, 2)}"),
        "Symplectic": card.defect is not None and (_yes(card.symplectic), f"The defect is {number(card.defect, 2)}"),
        "Stability limit": limit is not None and _limit(limit),
    }
    return Markup("".join(_row(name, *(cells or ("–", ""))) for name, cells in rows.items()))


def _row(name: str, value: str, evidence: str) -> str:
    return f"<div><dt>{name} <small>{evidence}</small></dt><dd>{value}</dd></div>"


def _yes(verdict: bool | None) -> str:
    return "Yes" if verdict else "No"


def _order(order: float) -> tuple[str, str]:
    if math.isnan(order):
        return "None", "The error does not fall with the step"
    return f"{order:.2f}", f"Halving h divides the error by {number(2**order)}"


def _limit(limit: float) -> tuple[str, str]:
    if not limit:
        return "0", "An oscillator grows at every step size"
    if math.isinf(limit):
        return "∞", "An oscillator grows at no step that was tried"
    return f"hω = {limit:.4f}", "Beyond it, an oscillator grows"


def plot_of(card: Card, width: float) -> Plot | None:
    if not card.errors:
        return None
    steps, errors = logs(card.errors).T
    axes = decades(steps, "Step h"), decades(errors, quantity="position error")
    plot = Plot(width, 160, *axes, "The error of your method on an ellipse, against its step")
    plot.line(steps, errors)
    plot.dots(steps, errors)
    return plot
