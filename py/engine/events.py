"""Entries in a run's log."""

from typing import Any, NamedTuple


class Event(NamedTuple):
    time: float
    kind: str
    text: str
    details: dict[str, Any]

    def as_dict(self) -> dict[str, Any]:
        return {"time": self.time, "kind": self.kind, "text": self.text, **self.details}
