"""The texts in the editor: two templates, and code that came from elsewhere. Editing one never touches another."""

import hashlib
import json
from typing import NamedTuple

from ..kept import Store

PREFIX = "perihel code "

STEP = '''import numpy as np


def step(x, v, h, acceleration):
    """x and v are (bodies, 3) arrays."""
    x = x + h / 2 * v  # drift
    v = v + h * acceleration(x)  # kick
    x = x + h / 2 * v  # drift
    return x, v
'''
FORCE = '''import numpy as np

EPSILON = 0.05  # 0 is Newton's law


def force(r):
    """The pull at distances r, per G m1 m2."""
    return 1 / r ** (2 + EPSILON)


def potential(r):
    """Optional. Its slope is the force."""
    return -1 / ((1 + EPSILON) * r ** (1 + EPSILON))
'''


class Draft(NamedTuple):
    title: str
    original: str
    text: str


TEMPLATES = {"step": Draft("My integrator", STEP, STEP), "force": Draft("My force law", FORCE, FORCE)}


class Drafts:
    """Those that have been edited are kept in the store, which other tabs share."""

    def __init__(self, store: Store) -> None:
        self._store, self._originals = store, dict(TEMPLATES)
        self._unkept: dict[str, Draft] = {}  # edits that the store has refused

    def all(self) -> dict[str, Draft]:
        keys = sorted(name.removeprefix(PREFIX) for name in self._store.names() if name.startswith(PREFIX))
        return self._originals | {key: draft for key in keys if (draft := self._read(key))} | self._unkept

    def receive(self, title: str, text: str) -> str:
        """The key for code from a link or file. Code that was here before comes back with its edits."""
        text = "\n".join(text.replace("\r\n", "\n").split("\r"))  # as the editor and Python both read it
        key, drafts = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16], self.all()
        if same := [known for known, draft in drafts.items() if draft.text == text]:
            return same[0]
        if key not in drafts:
            self._originals[key] = Draft(title, text, text)
        return key

    def write(self, key: str, draft: Draft) -> bool:
        """Says whether nothing would be lost on closing the page."""
        self._originals[key] = draft._replace(text=draft.original)
        self._unkept.pop(key, None)
        if draft.text == draft.original:
            self._store.remove(PREFIX + key)
        elif not self._store.put(PREFIX + key, json.dumps(draft)):
            self._unkept[key] = draft
        return key not in self._unkept

    def _read(self, key: str) -> Draft | None:
        try:
            return Draft(*map(str, json.loads(self._store.get(PREFIX + key) or "")))
        except ValueError, TypeError:
            return None
