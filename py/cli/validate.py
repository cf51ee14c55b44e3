"""The `validate` command."""

import textwrap

import typer

from ..engine.analysis.validation import CHECKS, Result
from ..engine.analysis.work import finish

WIDTH = 80


def validate() -> None:
    """Check the engine against theory, papers and JPL. Exits with 1 on a miss."""
    print(_line("", "", "expected", "measured", "tolerance"))
    results: list[Result] = []
    for check in CHECKS:
        print(f"\n{check.title}")
        print(textwrap.fill(f"Source: {check.source}", WIDTH, initial_indent="  ", subsequent_indent="  "), flush=True)
        for result in finish(check.run()):
            verdict = "ok" if result.passed else "MISS"
            print(_line(verdict, result.quantity, result.expected, result.measured, result.tolerance))
            results.append(result)
    passed = sum(result.passed for result in results)
    print(f"\n{passed} of {len(results)} figures are within their tolerance.")
    if passed < len(results):
        raise typer.Exit(1)


def _line(verdict: str, quantity: str, expected: str, measured: str, tolerance: str) -> str:
    return f"{verdict:>4} {quantity:<35} {expected:>13} {measured:>14} {tolerance:>10}"
