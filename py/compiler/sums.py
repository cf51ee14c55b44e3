"""The loops behind sums and extremes: along an axis, over pairs, and over sources.

Their order of summation is the same on every target. A table of pairs is walked with neighbouring rows in the vector
lanes and two columns side by side, so that `np.reciprocal` can share one division between the two. The product of the
two must therefore be finite and not 0: if one of them is 0, infinite or NaN, the reciprocal of the other is NaN.
"""

import functools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..engine.kernel.ops import NEUTRAL, Terms
from .arrays import Memo, Position, Shape, Symbol, View, known, positions, same_shape
from .emitter import F64, LANES, Both, Emitter, Index, TraceError, Value, facing, members, side_by_side, ways
from .lookahead import Lookahead

if TYPE_CHECKING:
    from .tracer import Tracer

ROWS, COLUMNS = np.s_[..., :, None], np.s_[..., None, :]
TOO_LONG = "pairs and sources cannot lie along a long axis: a row of their table must fit the record's capacity"


class Total:
    """A running sum or extreme in each of `lanes` lanes."""

    def __init__(self, emit: Emitter, reducer: np.ufunc, lanes: int, initial: float | None = None) -> None:
        if reducer not in NEUTRAL:
            raise TraceError("a reduction must use np.add, np.fmax or np.fmin")
        self.emit, self.reducer, self.lanes = emit, reducer, lanes
        self.neutral = F64(-0.0 if reducer is np.add else NEUTRAL[reducer])  # LLVM can drop + -0.0, but not + 0.0
        self.slot = emit.variable(emit.widen(self.neutral if initial is None else F64(initial), lanes))

    def take(self, terms: Value, lanes: int, count: int = 1) -> None:
        """`count` terms side by side, which fill `lanes` lanes: all, or only the first."""
        for term in ways(terms)[:count]:
            if lanes < self.lanes:
                term = self.emit.join([self.emit.as_float(term), *[self.neutral] * (self.lanes - 1)])
            self.emit.code.store(self.emit.combine(self.reducer, self.by_lane(), term), self.slot)

    def by_lane(self) -> Value:
        return self.emit.code.load(self.slot)

    def result(self) -> Value:
        return functools.reduce(functools.partial(self.emit.combine, self.reducer), self.emit.split(self.by_lane()))


def reduce(tracer: Tracer, reducer: np.ufunc, array: Any, axis: int | None = 0, **options: Any) -> Symbol:
    emit, array = tracer.emit, tracer.operand(array)
    initial = options.pop("initial", None)
    if options:
        raise TraceError("a reduction takes no options but `axis` and `initial`")
    if reducer in (np.fmax, np.fmin) and (not isinstance(initial, float) or np.isnan(initial)):
        raise TraceError("an extreme needs a float as `initial`, which is the result if all else is NaN")
    if reducer is np.add and initial is not None:
        raise TraceError("a sum takes no `initial`: add it afterwards")
    if not array.shape:
        return array.settled()
    if axis is None and len(array.shape) > 1:
        return reduce(tracer, reducer, reduce(tracer, reducer, array, initial=initial), None, initial=initial)
    axis = (axis or 0) % len(array.shape)
    length, shape = array.shape[axis], array.shape[:axis] + array.shape[axis + 1 :]

    def term(position: Position, memo: Memo, index: Any) -> Value:
        return array.at((*position[:axis], index, *position[axis:]), memo)

    if isinstance(length, int):
        if reducer is not np.add:
            raise TraceError("along a short fixed axis, write np.maximum(x[0], x[1])")

        def unrolled(position: Position, memo: Memo) -> Value:
            return emit.add_up([term(position, memo, k) for k in range(length)])

        return Symbol(tracer, shape, unrolled, [array]).settled()
    totals = {at: Total(emit, reducer, LANES, initial) for at in positions(shape)}
    for index in emit.strides(0, length, LANES):
        memo: Memo = {}
        for at, total in totals.items():
            total.take(term(at, memo, index), index.lanes)
    return known(tracer, shape, {at: total.result() for at, total in totals.items()})


def _row_groups(tracer: Tracer, parts: list[Symbol], leaders: Index, count: Any) -> Iterator[tuple[Index, Any]]:
    """The pairs i < j < count, i < leaders: each group of rows, with an iterator over its (rows, columns, memo)."""
    if count in tracer.widths:
        raise TraceError(TOO_LONG)
    emit, lookahead = tracer.emit, Lookahead(tracer, parts, LANES)

    def blocks(group: Index) -> Iterator[tuple[Index, Index, Memo]]:
        if group.lanes == 2:
            first, second = members(group)
            yield first, second, {}
        for columns in emit.strides(replace(group, lanes=1) + group.lanes, count, 2):
            memo: Memo = {}
            if group.lanes == 2:
                pair = (group, facing(group, columns))
                lookahead.recall(pair, columns, memo)
                with emit.code.if_then(emit.code.icmp_signed(">", emit.number(columns), emit.number(group + 2))):
                    lookahead.compute((group + 2, pair[1]), columns, {})
            yield group, columns, memo

    with emit.code.if_then(emit.code.icmp_signed(">=", emit.number(leaders), emit.integer(2))):
        for columns in emit.strides(2, count, 2):
            top = Index(emit.integer(0), lanes=2)
            lookahead.compute((top, facing(top, columns)), columns, {})
    for group in emit.strides(0, leaders, 2):
        yield group, blocks(group)


def mutual_sum(tracer: Tracer, out: View, shares: Terms, leaders: Index) -> None:
    emit = tracer.emit
    tracer.store((out, 0.0))
    of_i, of_j = map(tracer.operand, shares(ROWS, COLUMNS))
    if any(buffer is out.buffer for buffer, _ in of_i.reads() | of_j.reads()):
        raise TraceError(f"the shares of a mutual sum read {out.buffer.name}, which it overwrites")

    for group, blocks in _row_groups(tracer, [of_i, of_j], leaders, out.shape[-1]):
        totals = {at: out.at((*at, group), {}) for at in positions(out.shape[:-1])}
        totals = {at: emit.variable(start) for at, start in totals.items()}
        for rows, columns, memo in blocks:
            for at, total in totals.items():
                pair = (*at, rows, facing(rows, columns))
                own, others = (ways(part.at(pair, memo))[: columns.lanes] for part in (of_i, of_j))
                if rows.lanes < group.lanes:  # the pair inside the group
                    own = (emit.join([*own, *others]),)
                else:
                    place, reaction = (*at, columns), _by_column(emit, others, rows)
                    out.buffer.store(out.locate(place), emit.add_up([out.at(place, {}), reaction]))
                emit.code.store(emit.add_up([emit.code.load(total), *own]), total)
        for at, total in totals.items():
            out.buffer.store(out.locate((*at, group)), emit.code.load(total))
    out.buffer.version += 1


def _by_column(emit: Emitter, shares: tuple[Value, ...], rows: Index) -> Value:
    """The sum over the rows of a block, with one column in each lane."""
    if rows.lanes == 1:
        return emit.join(list(shares))
    if len(shares) == 1:
        return emit.add_up(emit.split(emit.widen(shares[0], 2)))
    return emit.add_up([shares[0], emit.swap(shares[1])])


def over_pairs(tracer: Tracer, terms: Terms, leaders: Index, count: Index, *reducers: np.ufunc) -> tuple[Symbol, ...]:
    parts = [tracer.operand(part) for part in terms(ROWS, COLUMNS)]
    if any(len(part.shape) > 2 for part in parts):
        raise TraceError("a term must be one number for each pair")
    totals = [Total(tracer.emit, reducer, LANES) for reducer in reducers]
    for _, blocks in _row_groups(tracer, parts, leaders, count):
        for rows, columns, memo in blocks:
            for total, part in zip(totals, parts, strict=True):
                total.take(part.at((rows, facing(rows, columns)), memo), rows.lanes, columns.lanes)
    return tuple(known(tracer, (), {(): total.result()}) for total in totals)


def over_sources(
    tracer: Tracer, terms: Terms, targets: Index, sources: Index, *reducers: np.ufunc
) -> tuple[Symbol, ...]:
    emit, parts = tracer.emit, [tracer.operand(part) for part in terms(COLUMNS, np.s_[..., :sources, None])]
    if not all(same_shape(part.shape[-2:], (sources, targets)) for part in parts):
        raise TraceError("a term must depend on both the target and the source")
    if sources in tracer.widths:
        raise TraceError(TOO_LONG)

    def evaluate(target: Index, memo: Memo) -> list[dict[Position, Value]]:
        totals = [
            {at: Total(emit, reducer, target.lanes) for at in positions(part.shape[:-2])}
            for reducer, part in zip(reducers, parts, strict=True)
        ]
        lookahead = Lookahead(tracer, parts if tracer.claim_unbroken(target) else [], target.lanes)
        with emit.code.if_then(emit.code.icmp_signed("==", emit.number(target), emit.integer(0))):
            for group in emit.strides(0, sources, 2):
                lookahead.compute((side_by_side(group), target), group, {})
        for group in emit.strides(0, sources, 2):
            inner = dict(memo)
            lookahead.recall((side_by_side(group), target), group, inner)
            lookahead.compute((side_by_side(group), target + target.lanes), group, inner)
            for part, components in zip(parts, totals, strict=True):
                for at, total in components.items():
                    total.take(part.at((*at, side_by_side(group), target), inner), target.lanes, group.lanes)
        return [{at: total.by_lane() for at, total in components.items()} for components in totals]

    return joint(tracer, [(*part.shape[:-2], targets) for part in parts], evaluate, parts)


def joint(
    tracer: Tracer,
    shapes: list[Shape],
    evaluate: Callable[[Index, Memo], list[dict[Position, Value]]],
    inputs: list[Symbol],
) -> tuple[Symbol, ...]:
    """Arrays that are computed together: `evaluate` gives all their components at one place on the last axis."""

    def rule(which: int, position: Position, memo: Memo) -> Value:
        last = position[-1]
        if isinstance(last, Both):
            return Both(*(rule(which, (*position[:-1], way), memo) for way in last))
        key = (evaluate, last)
        if key not in memo:
            memo[key] = evaluate(last if isinstance(last, Index) else Index(tracer.emit.integer(last)), memo)
        return memo[key][which][position[:-1]]

    return tuple(Symbol(tracer, shape, functools.partial(rule, k), inputs) for k, shape in enumerate(shapes))
