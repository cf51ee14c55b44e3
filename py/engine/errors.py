"""The two ways in which Perihel says no."""

import difflib
import re
from collections.abc import Iterable


class BadInput(ValueError):
    """A file or a setting cannot be used. Nothing has changed."""

    def __init__(self, message: str) -> None:
        # It may quote input of any length.
        super().__init__(re.sub(r"(?<!\S)(\S{150})\S{20,}(\S{50})", r"\1…\2", message))


class RunStopped(RuntimeError):
    """The run cannot go on. The simulation stays at its last good state."""


def unknown(what: str, given: str, known: Iterable[str]) -> str:
    """Words for a name that is not among `known`, with the nearest that is."""
    known = list(known)
    nearest = difflib.get_close_matches(given.casefold(), known, n=1)
    listed = ", ".join(known[:30]) + (", ..." if len(known) > 30 else "")
    advice = f"did you mean '{nearest[0]}'?" if nearest else f"choose from {listed}"
    return f"unknown {what} '{given[:60]}'; {advice}"
