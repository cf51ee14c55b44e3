"""The `validate` command."""

import textwrap
from typing import Annotated

import typer

from ..engine.analysis.work import finish
lazy from ..engine.analysis.validation import CHECKS, Check, Result

WIDTH, QUANTITY_WIDTH = 80, 35


def validate(markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown tables.")] = False) -> None:
    """Check the engine against theory, papers and JPL. Exits with 1 on a miss."""
    if not markdown:
        print(_line("", "", "expected", "measured", "tolerance"))
    results: list[Result] = []
    for check in CHECKS:
        found = finish(check.run())
        print((_as_markdown if markdown else _as_text)(check, found), flush=True)
        results += found
    passed = sum(result.passed for result in results)
    print(f"\n{passed} of {len(results)} figures are within their tolerance.")
    if passed < len(results):
        raise typer.Exit(1)


def _as_text(check: Check, results: list[Result]) -> str:
    source = textwrap.fill(f"Source: {check.source}", WIDTH, initial_indent="  ", subsequent_indent="  ")
    return "\n".join(
        ["", textwrap.fill(check.title, WIDTH), source, *(_line("ok" if r.passed else "MISS", *r[:4]) for r in results)]
    )


def _as_markdown(check: Check, results: list[Result]) -> str:
    rows = [("Quantity", "Expected", "Measured", "Tolerance"), ("---",) * 4]
    rows += [(r.quantity, r.expected, r.measured + " MISS" * (not r.passed), r.tolerance) for r in results]
    table = "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows)
    return f"\n## {check.title}\n\nSource: {check.source}\n\n{table}"


def _line(verdict: str, quantity: str, expected: str, measured: str, tolerance: str) -> str:
    *above, last = textwrap.wrap(quantity, QUANTITY_WIDTH) or [""]
    figures = f"{verdict:>4} {last:<{QUANTITY_WIDTH}} {expected:>13} {measured:>14} {tolerance:>10}"
    return "\n".join([*(f"     {words}" for words in above), figures])
