"""Stands in for `engine.kernel.ops` while a kernel runs on symbolic arrays, and refuses what would come out wrong."""

import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from . import sums
from .arrays import Buffer, Memo, Position, Symbol, View, broadcast, constant, positions, same_shape
from .emitter import F64, LANES, TRUTH, Emitter, Index, TraceError, Value


class Tracer:
    def __init__(self, emit: Emitter, find_routine: Callable[[Callable[..., None], type, int], Value]) -> None:
        self.emit, self.find_routine = emit, find_routine
        self.buffers: list[Buffer] = []
        self.widths: dict[Any, int] = {}  # lengths whose elements are written more than LANES at a time
        self.usual_width = LANES  # for all other lengths
        self.scope: tuple[object, ...] = ()  # the loops and branches that are open
        self.spare: tuple[Any, ...] = ()  # where the first record's spare rows lie
        self.unbroken: Index | None = None  # the position in a vector loop that has skipped no element so far
        self.loads: set[tuple[Buffer, Position]] = set()

    mutual_sum, over_pairs, over_sources, reduce = sums.mutual_sum, sums.over_pairs, sums.over_sources, sums.reduce

    def operand(self, value: Any) -> Symbol:
        if not isinstance(value, Symbol):
            return constant(self, value)
        if value.scope != self.scope[: len(value.scope)]:
            raise TraceError("a value computed inside a loop or branch is used after it: keep it in a field")
        for buffer, version in value.reads():
            if version != buffer.version:
                raise TraceError(
                    f"this expression reads {buffer.name}, but was built before a write to it or outside the loop: "
                    "build it where it is used, or write both with `store`"
                )
        return value

    def elementwise(self, operation: Any, *inputs: Any) -> Symbol:
        operands = [self.operand(value) for value in inputs]

        def rule(position: Position, memo: Memo) -> Value:
            return self.emit.apply(operation, *(operand.at(position, memo) for operand in operands))

        result = Symbol(self, broadcast(*(operand.shape for operand in operands)), rule, operands)
        result.operation = operation
        return result.settled()

    def store(self, *writes: tuple[Any, Any]) -> None:
        if not all(isinstance(target, View) for target, _ in writes):
            raise TraceError("only a record's fields can be changed in place")
        pairs = [(target, self.operand(value)) for target, value in writes]
        if not all(same_shape(broadcast(self.operand(t).shape, value.shape), t.shape) for t, value in pairs):
            raise TraceError("the value does not fit the field")
        lengths = {target.shape[-1] if target.shape else 1 for target, _ in pairs}
        if all(isinstance(length, int) for length in lengths):
            self._write([(target, at, value) for target, value in pairs for at in positions(target.shape)])
        elif len(lengths) > 1:
            raise TraceError("the targets of one `store` must have the same length")
        else:
            length = lengths.pop()
            for last in self.emit.strides(0, length, self.widths.get(length, self.usual_width)):
                elements = [(t, (*at, last), value) for t, value in pairs for at in positions(t.shape[:-1])]
                self.unbroken = last if last.lanes > 1 else None
                self._write(elements, in_loop=True)
        for target, _ in pairs:
            target.buffer.version += 1

    def claim_unbroken(self, position: Index) -> bool:
        """Whether the code in hand runs at every `position` of its loop. Only one caller gets the spare rows."""
        claimed = position == self.unbroken
        self.unbroken = None
        return claimed

    def _write(self, elements: list[tuple[View, Position, Symbol]], in_loop: bool = False) -> None:
        memo: Memo = {}
        self.loads.clear()
        results = [(target.buffer, target.locate(at), value.at(at, memo)) for target, at, value in elements]
        for buffer, at, result in results:
            if in_loop and any(read is buffer and not _lies_ahead(where[-1], at[-1]) for read, where in self.loads):
                raise TraceError(f"{buffer.name} is written from other elements of itself, which may have changed")
            buffer.store(at, result)

    def only_where(self, needed: Any, compute: Callable[[], Any]) -> Symbol:
        if not isinstance(needed, Symbol):
            return self.elementwise(np.where, needed, compute() if needed else 0.0, 0.0)
        mask, value = self.operand(needed), self.operand(compute())
        shape = broadcast(mask.shape, value.shape)
        if len(mask.shape) > 1 or not shape or isinstance(shape[-1], int):
            raise TraceError("only_where chooses along a last axis whose length is unknown until the kernel runs")
        emit = self.emit

        def evaluate(last: Index, memo: Memo) -> list[dict[Position, Value]]:
            chosen, inner = mask.at((last,), memo), dict(memo)
            self.unbroken = None
            slots = {at: emit.variable(emit.widen(F64(0.0), last.lanes)) for at in positions(shape[:-1])}
            with emit.code.if_then(functools.reduce(emit.code.or_, emit.split(chosen))):
                for at, slot in slots.items():
                    result = emit.apply(np.where, chosen, value.at((*at, last), inner), F64(0.0))
                    emit.code.store(emit.widen(result, last.lanes), slot)
            return [{at: emit.code.load(slot) for at, slot in slots.items()}]

        return sums.joint(self, [shape], evaluate, [mask, value])[0]

    def place(self, number: Any) -> Index:
        return self.emit.small_integer(self._scalar(number))

    def listed_sum(self, out: View, shares: Callable[[Any, Any], Any], pairs: View, count: Any) -> None:
        for k in self.loop(count):
            both = [np.s_[..., self.place(pairs[row, k])] for row in range(2)]
            for body, part in zip(both, shares(*both), strict=True):
                out[body] += part

    def call(self, body: Callable[..., None], record: Any, *numbers: Any) -> None:
        values = [self.emit.as_float(self._scalar(number)) for number in numbers]
        self.emit.code.call(self.find_routine(body, type(record), len(values)), [record.address, *values])
        self._assume_all_written()

    def _assume_all_written(self) -> None:
        for buffer in self.buffers:
            buffer.version += 1

    def loop(self, count: Any, until: Callable[[], Any] | None = None) -> Iterator[Index]:
        emit = self.emit
        stop = count if isinstance(count, int | Index) else emit.truncate(self._scalar(count))
        self._assume_all_written()  # a later round sees the writes of an earlier one
        ended = until and (lambda: self._truth(until()))
        with emit.counting(emit.variable(emit.integer(0)), stop, until=ended) as index:
            yield from self._body(index, sys._getframe(1))
        emit.spent.add(index.base)

    def when(self, condition: Any) -> Iterator[None]:
        if isinstance(condition, Symbol):
            with self.emit.code.if_then(self._truth(condition)):
                yield from self._body(None, sys._getframe(1))
        elif condition:
            yield

    def _body(self, counter: Any, frame: Any) -> Iterator[Any]:
        """Run the body once. It is traced once however often it will run, so no Python name may carry a result."""
        outer, before = self.scope, dict(frame.f_locals)
        self.scope = inner = (*outer, object())
        yield counter
        if self.scope == inner:  # otherwise a loop inside was left early, which `finish` reports
            self.scope = outer
        for name, value in frame.f_locals.items():
            if name != "_" and value is not counter and before.get(name, value) is not value:
                raise TraceError(f"`{name}` is given a new value inside a loop or branch: keep it in a field")

    def _scalar(self, value: Any) -> Value:
        if self.operand(value).shape:
            raise TraceError("a count or a condition must be a single value")
        return self.operand(value).at((), {})

    def _truth(self, condition: Any) -> Value:
        value = self._scalar(condition)
        if value.type != TRUTH:
            raise TraceError("a condition must be a truth value, such as `x != 0`")
        return value

    def finish(self) -> None:
        if self.scope:
            raise TraceError("`break` and `return` cannot leave a compiled loop: use `until`")
        self.emit.code.ret_void()


def _lies_ahead(read: Any, written: Index) -> bool:
    """Whether a loop that is writing at `written` has yet to change the element at `read`."""
    return isinstance(read, Index) and read.base is written.base and read.offset >= written.offset
