"""Computes the reciprocal in a table of pairs one row ahead of its use.

A square root and a division take some 70 cycles, and the processor stalls once too many instructions wait for them.
With their result ready in memory, the next ones overlap with the rest of the work. No bit of the result changes.
"""

from typing import TYPE_CHECKING

from ..engine.kernel.record import SPARE_ROWS
from .arrays import Buffer, Memo, Position, Symbol
from .emitter import Both, Index, ways

if TYPE_CHECKING:
    from .tracer import Tracer


class Lookahead:
    """Does nothing unless `parts` hold a reciprocal. Past the last row it reads stray numbers that are never used."""

    def __init__(self, tracer: "Tracer", parts: list[Symbol], lanes: int) -> None:
        assert lanes <= SPARE_ROWS
        self.slow = _first_reciprocal(parts)
        self.buffer = Buffer(tracer, "spare", (0, lanes), *tracer.spare)
        self.lanes = Index(tracer.emit.integer(0), lanes=lanes)

    def compute(self, pair: Position, columns: Index, memo: Memo) -> None:
        if self.slow is not None:
            for way, value in enumerate(ways(self.slow.at(pair, memo))[: columns.lanes]):
                self.buffer.store(self._place(columns, way), value)

    def recall(self, pair: Position, columns: Index, memo: Memo) -> None:
        if self.slow is not None:
            values = [self.buffer.load(self._place(columns, way)) for way in range(columns.lanes)]
            memo[self.slow.key(pair)] = Both(*values) if len(values) == 2 else values[0]

    def _place(self, columns: Index, way: int) -> Position:
        return Index(columns.base, columns.offset + way), self.lanes


def _first_reciprocal(parts: list[Symbol]) -> Symbol | None:
    """Among the entries of the table: those are the symbols whose last two axes are both long."""
    seen, waiting = set(), list(parts)
    while waiting:
        symbol = waiting.pop()
        if id(symbol) not in seen and len(symbol.shape) > 1 and all(isinstance(n, Index) for n in symbol.shape[-2:]):
            if symbol.is_reciprocal and len(symbol.shape) == 2:
                return symbol
            seen.add(id(symbol))
            waiting.extend(symbol.inputs)
    return None
