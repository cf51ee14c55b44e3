"""Computes the reciprocal in a table of pairs one row ahead of its use.

A square root and a division take some 70 cycles, and the processor stalls once too many instructions wait for them.
With their result ready in memory, the next ones overlap with the rest of the work. What leads up to the reciprocal
and is needed again is kept as well, as far as the spare rows reach. No bit of the result changes.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from ..engine.kernel.record import SPARE_ROWS
from .arrays import Buffer, Memo, Position, Symbol, positions
from .emitter import ARITHMETIC, INTRINSICS, Both, Index, ways

if TYPE_CHECKING:
    from .tracer import Tracer


class Lookahead:
    """Does nothing unless `parts` hold a reciprocal. Past the last row it reads stray numbers that are never used."""

    def __init__(self, tracer: Tracer, parts: list[Symbol], lanes: int) -> None:
        components = [(table, at) for table in _worth_keeping(parts) for at in positions(table.shape[:-2])]
        self.kept = components[: SPARE_ROWS // lanes]
        self.buffer = Buffer(tracer, "spare", (0, len(self.kept), lanes), *tracer.spare)
        self.lanes = Index(tracer.emit.integer(0), lanes=lanes)

    def compute(self, pair: Position, columns: Index, memo: Memo) -> None:
        for slot, (table, at) in enumerate(self.kept):
            for way, value in enumerate(ways(table.at((*at, *pair), memo))[: columns.lanes]):
                self.buffer.store(self._place(columns, way, slot), value)

    def recall(self, pair: Position, columns: Index, memo: Memo) -> None:
        for slot, (table, at) in enumerate(self.kept):
            values = [self.buffer.load(self._place(columns, way, slot)) for way in range(columns.lanes)]
            memo[table.key((*at, *pair))] = Both(*values) if len(values) == 2 else values[0]

    def _place(self, columns: Index, way: int, slot: int) -> Position:
        return Index(columns.base, columns.offset + way), slot, self.lanes


def _worth_keeping(parts: list[Symbol]) -> list[Symbol]:
    """The first reciprocal, then what was computed on the way to it, is needed again, and took several operations."""
    slow = next((table for table in _tables(parts) if table.operation is np.reciprocal and len(table.shape) == 2), None)
    if slow is None:
        return []
    on_the_way = {id(table) for table in _tables([slow])}
    again = [table for table in _tables(parts, stop_at=on_the_way) if id(table) in on_the_way and table is not slow]
    numbers = [table for table in again if table.operation in ARITHMETIC | INTRINSICS]  # no truth value can be kept
    return [slow, *(table for table in numbers if list(_tables(table.inputs)))]


def _tables(symbols: Iterable[Symbol], stop_at: Collection[int] = ()) -> Iterator[Symbol]:
    """Those among `symbols`, and among what they are made from, that have an entry for each pair."""
    seen, waiting = set(), list(symbols)
    while waiting:
        symbol = waiting.pop()
        if id(symbol) not in seen and len(symbol.shape) > 1 and all(isinstance(n, Index) for n in symbol.shape[-2:]):
            seen.add(id(symbol))
            yield symbol
            if id(symbol) not in stop_at:
                waiting.extend(symbol.inputs)
