"""Reads what was typed into a field, and shows what is wrong with it."""

from collections.abc import Callable

from ..engine import BadInput
from . import dom, formats


def typed(field: str) -> float:
    """A refusal marks the field, and calls it by its label."""
    entry = dom.element(field)
    try:
        value = formats.typed_number(entry.value, entry.ariaLabel or entry.previousElementSibling.textContent)
    except BadInput:
        entry.ariaInvalid = "true"
        raise
    entry.ariaInvalid = "false"
    return value


def typed_or_none(field: str) -> float | None:
    return typed(field) if dom.element(field).value.strip() else None


class Fault:
    """At most one at a time, marked on the `control` that caused it."""

    def __init__(self) -> None:
        self.control = self._place = ""

    def attempt(self, control: str, place: str, action: Callable[[], object], unsaid: str = "") -> None:
        """A refusal is shown in `place`, without its opening words `unsaid`."""
        self.clear()
        try:
            action()
        except BadInput as error:
            self.show(control, place, str(error).removeprefix(unsaid))
            dom.reveal(place)

    def show(self, control: str, place: str, words: str) -> None:
        self.clear()
        self.control, self._place = control, place
        dom.mark_fault(control, place, words)

    def clear(self) -> None:
        if self.control:
            dom.mark_fault(self.control, self._place)
        self.control = ""
