"""Reads checked values out of a table that a person wrote, and names the place of any fault."""

import math
import numbers
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NoReturn, cast

from .errors import BadInput, unknown

LARGEST = 1e30  # the kernels form d⁶, which must stay a float
REQUIRED: Any = object()


class Table:
    """Keys and choices may be in any letter case. A key that is not in `keys` is refused."""

    def __init__(self, content: Any, place: str, keys: Iterable[str], outer: Table | None = None) -> None:
        self.place, self.keys = place, list(keys)
        if not isinstance(content, Mapping):
            raise BadInput(f"{place}: expected a table of keys and values, not {_shown(content)}")
        self.content: dict[str, Any] = {}
        for written, value in content.items():
            key = written.casefold()
            if key not in self.keys and outer and key in outer.keys:
                self.refuse(f"'{key}' belongs at the top of the file, above the first line that starts with [")
            if key not in self.keys:
                self.refuse(unknown("key", written, self.keys))
            if key in self.content:
                self.refuse(f"'{key}' is given twice")
            self.content[key] = value

    def __contains__(self, key: str) -> bool:
        return self.content.get(key) is not None

    def refuse(self, cause: str) -> NoReturn:
        raise BadInput(f"{self.place}: {cause}" if self.place else cause)

    def inside(self, name: str) -> str:
        return f"{self.place}, {name}" if self.place else name

    def _default(self, key: str, default: Any) -> Any:
        if default is REQUIRED:
            self.refuse(f"'{key}' is missing")
        return default

    def _typed(self, key: str, kind: type, wanted: str, default: Any) -> Any:
        if key not in self:
            return self._default(key, default)
        if not isinstance(self.content[key], kind):
            self.refuse(f"'{key}' must be {wanted}, not {_shown(self.content[key])}")
        return self.content[key]

    def text(self, key: str, default: Any = REQUIRED) -> str:
        text = self._typed(key, str, "text in quotes", default)
        return self._whole_characters(key, text) if key in self else text

    def _whole_characters(self, key: str, text: str) -> str:
        if re.search(r"[\ud800-\udfff]", text):  # a link's JSON can spell half a character, which no file could hold
            self.refuse(f"'{key}' holds a broken character")
        return text

    def flag(self, key: str, default: Any = False) -> bool:
        return self._typed(key, bool, "true or false", default)

    def items(self, key: str, wanted: str = "a list in [ ]") -> list[Any]:
        return self._typed(key, list, wanted, [])

    def mapping(self, key: str) -> dict[str, Any]:
        """A table that someone else will check. Until then it must be fit to be saved again."""
        content = self._typed(key, dict, f"a table, written as [{key}]", {})
        self._check_plain(key, content, depth=4)
        return content

    def _check_plain(self, key: str, value: Any, depth: int, may_be_table: bool = True) -> None:
        if isinstance(value, dict) and depth and may_be_table:
            for name, inner in value.items():
                if not re.fullmatch(r"\w+", name, re.ASCII):
                    self.refuse(f"'{key}' has the key {_shown(name)}, which is not a plain word")
                self._check_plain(name, inner, depth - 1)
        elif isinstance(value, list) and depth:
            all_tables = may_be_table and all(isinstance(inner, dict) for inner in value)
            for inner in value:
                self._check_plain(key, inner, depth - 1, all_tables)
        elif isinstance(value, str):
            self._whole_characters(key, value)
        elif not isinstance(value, bool):
            self._finite(key, value)

    def words(self, key: str) -> list[str]:
        """One text, or a list of them."""
        value = self.content.get(key)
        words = [value] if isinstance(value, str) else self.items(key, "a name in quotes, or a list of names")
        if not all(isinstance(word, str) for word in words):
            self.refuse(f"'{key}' must hold names in quotes")
        return [self._whole_characters(key, word) for word in words]

    def choice(self, key: str, choices: Collection[str], default: Any = REQUIRED) -> str:
        if key not in self:
            return self._default(key, default)
        return self.one_of(key, self.text(key), choices)

    def one_of(self, key: str, given: str, choices: Collection[str]) -> str:
        if given.strip().casefold() not in choices:
            self.refuse(unknown(key, given, choices))
        return given.strip().casefold()

    def number(
        self,
        key: str,
        default: Any = REQUIRED,
        least: float = -LARGEST,
        most: float = LARGEST,
        above: float = -math.inf,
    ) -> float:
        if key not in self:
            return self._default(key, default)
        value = self._finite(key, self.content[key])
        if value <= above:
            self.refuse(f"'{key}' must be above {above:g}, not {value:g}")
        if value < least:
            self.refuse(f"'{key}' must {f'be at least {least:g}' if least else 'not be negative'}, but is {value:g}")
        if value > most:
            self.refuse(f"'{key}' must be at most {most:,.10g}, but is {value:,.10g}")
        return value

    def whole(self, key: str, default: Any = REQUIRED, least: float = 0, most: float = LARGEST) -> int:
        value = self.number(key, default, least, most)
        if value != int(value):
            self.refuse(f"'{key}' must be a whole number, not {value:g}")
        return int(value)

    def vector(self, key: str, lengths: Collection[int], default: Any = REQUIRED) -> tuple[float, ...]:
        if key not in self:
            return self._default(key, default)
        return self.numbers_in(key, self.content[key], lengths)

    def numbers_in(self, key: str, values: Any, lengths: Collection[int]) -> tuple[float, ...]:
        wanted = " or ".join(map(str, lengths))
        if not isinstance(values, list | tuple):
            self.refuse(f"'{key}' must be a list of {wanted} numbers in [ ], not {_shown(values)}")
        if len(values) not in lengths:
            self.refuse(f"'{key}' must have {wanted} components, but has {len(values)}")
        return tuple(self._finite(key, value) for value in values)

    def _finite(self, key: str, value: Any) -> float:
        if isinstance(value, bool) or not isinstance(value, numbers.Real):
            unquoted = " without quotes" if isinstance(value, str) else ""
            self.refuse(f"'{key}' must be a number{unquoted}, not {_shown(value)}")
        if not abs(cast(float, value)) <= LARGEST:
            cause = "NaN is not a number" if value != value else f"its size must be at most {LARGEST:g}"
            self.refuse(f"'{key}' must be finite: {cause}")
        return float(value)

    def table(self, key: str, keys: Iterable[str]) -> Table:
        return Table(self.content.get(key, {}), self.inside(key), keys)


def argument(name: str, value: Any) -> Table:
    """One value that a caller has passed, to be checked as a file's would be."""
    return Table({name: value}, "", [name])


def _shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 40 else text[:37] + "..."
