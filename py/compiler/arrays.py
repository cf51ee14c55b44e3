"""Symbolic arrays. An array is a shape and a rule that emits the code for one element.

An array of fixed shape is computed at once. Any other waits until a write pulls its elements through, which fuses a
whole expression into one loop. So it must be used before what it reads is changed, and that is checked.
"""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir

from .emitter import F64, TRUTH, UNKNOWN, Both, Index, TraceError, Value, vector, ways

if TYPE_CHECKING:
    from .tracer import Tracer

Shape = tuple[int | Index, ...]
Position = tuple[Any, ...]  # for each axis an int, an `Index` or a `Both`
Memo = dict[Any, Any]  # what has been emitted for the element in hand
Rule = Callable[[Position, Memo], Value]

INDICES = "an index must be a slice, None, a loop's counter or an integer inside the array"


def positions(shape: Shape) -> Iterator[Position]:
    lengths = [length for length in shape if isinstance(length, int)]
    if len(lengths) < len(shape):
        raise TraceError("only the last axis may have a length that is unknown until the kernel runs")
    return itertools.product(*map(range, lengths))


def broadcast(*shapes: Shape) -> Shape:
    result: list[int | Index] = []
    for lengths in itertools.zip_longest(*(shape[::-1] for shape in shapes), fillvalue=1):
        distinct = set(lengths) - {1}
        if len(distinct) > 1:
            raise TraceError("these arrays have different lengths")
        result.append(distinct.pop() if distinct else 1)
    return tuple(result[::-1])


class Buffer:
    """The memory of one field, `start` numbers after `pointer`. `version` counts the writes traced so far."""

    def __init__(self, tracer: Tracer, name: str, room: tuple[Any, ...], pointer: Value, start: int) -> None:
        self.tracer, self.name, self.room, self.pointer, self.start = tracer, name, room, pointer, start
        self.version = 0
        module = tracer.emit.code.module  # a type of its own tells LLVM that no other field overlaps it
        kind = module.add_metadata([name, module.add_metadata(["fields"]), ir.IntType(64)(0)])
        self.tag = module.add_metadata([kind, kind, ir.IntType(64)(0)])

    def _address(self, position: Position) -> tuple[Value, int]:
        *leading, lanes = [1, *(getattr(index, "lanes", 1) for index in position)]
        if any(count > 1 for count in leading):
            raise TraceError(f"{self.name}: vectors must run along the last axis")
        emit = self.tracer.emit
        pointer, constant = self.pointer, self.start  # the constant goes last, where a load takes it for free
        for axis, index in enumerate(position):
            later = self.room[axis + 1 :]
            if all(isinstance(length, int) for length in later):
                constant += math.prod(later) * (index if isinstance(index, int) else index.offset)
                index = 0 if isinstance(index, int) else Index(index.base)
            if isinstance(index, Index) or index:
                pointer = emit.address(pointer, emit.product([index, *later]))
        return emit.address(pointer, emit.integer(constant)), lanes

    def load(self, position: Position) -> Value:
        if any(isinstance(index, Both) for index in position):
            return Both(*map(self.load, zip(*map(ways, position), strict=True)))
        self.tracer.loads.add((self, position))
        address, lanes = self._address(position)
        value = self.tracer.emit.code.load(address, align=8, typ=vector(F64, lanes))
        value.set_metadata("tbaa", self.tag)
        return self.tracer.emit.swap(value) if any(getattr(index, "swapped", False) for index in position) else value

    def store(self, position: Position, value: Value) -> None:
        emit, (address, lanes) = self.tracer.emit, self._address(position)
        emit.code.store(emit.widen(emit.as_float(value), lanes), address, align=8).set_metadata("tbaa", self.tag)


class Symbol(np.lib.mixins.NDArrayOperatorsMixin):
    def __init__(self, tracer: Tracer, shape: Shape, rule: Rule, inputs: Iterable[Symbol] = ()) -> None:
        self.tracer, self.shape, self.rule, self.scope = tracer, shape, rule, tracer.scope
        self.inputs = list(inputs)
        self.operation: Any = None  # the one that made it, if it was made element by element
        self._reads = frozenset(read for source in self.inputs for read in source.reads())

    def reads(self) -> frozenset[tuple[Buffer, int]]:
        return self._reads

    def key(self, position: Position) -> tuple[int, Position]:
        """Where a memo keeps the element that is broadcast to `position`."""
        trailing = position[len(position) - len(self.shape) :]
        stretched = (isinstance(length, int) and length == 1 for length in self.shape)
        return id(self), tuple(0 if single else index for single, index in zip(stretched, trailing, strict=True))

    def at(self, position: Position, memo: Memo) -> Value:
        key = self.key(position)
        if key not in memo:
            memo[key] = self.rule(key[1], memo)
        return memo[key]

    def settled(self) -> Symbol:
        """This array, computed now if its shape is fixed."""
        if not all(isinstance(length, int) for length in self.shape):
            return self
        memo: Memo = {}
        return known(self.tracer, self.shape, {position: self.at(position, memo) for position in positions(self.shape)})

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, out: Any = None, **options: Any) -> Any:
        if method == "reduce":
            return self.tracer.reduce(ufunc, *inputs, **options)
        if method != "__call__" or options:
            raise TraceError(f"np.{ufunc.__name__} can only be called plainly in a kernel")
        if ufunc is np.power and isinstance(inputs[1], int) and inputs[1] == 2:
            ufunc, inputs = np.multiply, (inputs[0], inputs[0])
        result = self.tracer.elementwise(ufunc, *inputs)
        if out is None:
            return result
        self.tracer.store((out[0], result))
        return out[0]

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Symbol:
        if function is not np.where:
            raise TraceError(f"np.{function.__name__} cannot be compiled")
        return self.tracer.elementwise(np.where, *args)

    def __bool__(self) -> bool:
        raise TraceError(UNKNOWN)

    def __iter__(self) -> Iterator[Symbol]:
        return (self[k] for (k,) in positions(self.shape[:1]))

    def sum(self, axis: int | None = None) -> Symbol:
        return self.tracer.reduce(np.add, self, axis)

    def __getitem__(self, key: Any) -> Symbol:
        shape, source = _select(self.tracer.operand(self).shape, key)
        return Symbol(self.tracer, shape, lambda position, memo: self.at(source(position), memo), [self])

    def __setitem__(self, key: Any, value: Any) -> None:
        raise TraceError("only a record's fields can be changed in place")


class View(Symbol):
    """A window on a field. Like a numpy view it can be written to, and always shows the present values."""

    def __init__(self, buffer: Buffer, shape: Shape, locate: Callable[[Position], Position]) -> None:
        super().__init__(buffer.tracer, shape, lambda position, _: buffer.load(locate(position)))
        self.buffer, self.locate = buffer, locate

    def reads(self) -> frozenset[tuple[Buffer, int]]:
        return frozenset([(self.buffer, self.buffer.version)])

    def _window(self, key: Any) -> View:
        shape, source = _select(self.tracer.operand(self).shape, key)
        return View(self.buffer, shape, lambda position: self.locate(source(position)))

    def __getitem__(self, key: Any) -> Symbol:
        window = self._window(key)
        is_copy = not window.shape and ... not in np.index_exp[key]  # as in numpy, x[0] is a number, not a view
        return window.settled() if is_copy else window

    def __setitem__(self, key: Any, value: Any) -> None:
        self.tracer.store((self._window(key), value))


def same_shape(first: Shape, second: Shape) -> bool:
    return second in {first}  # by hash, since an `Index` refuses to be compared with a number


def known(tracer: Tracer, shape: Shape, values: dict[Position, Value]) -> Symbol:
    def look_up(position: Position, _: Memo) -> Value:
        if position not in values:
            raise TraceError("only a record's fields can be indexed by a loop's counter")
        return values[position]

    return Symbol(tracer, shape, look_up)


def constant(tracer: Tracer, value: Any) -> Symbol:
    if isinstance(value, Index):  # a size or a counter
        return known(tracer, (), {(): tracer.emit.code.sitofp(tracer.emit.number(value), F64)})
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TraceError(f"this {type(value).__name__} cannot be used as a number")
    values = {at: TRUTH(int(x)) if array.dtype == bool else F64(float(x)) for at, x in np.ndenumerate(array)}
    return known(tracer, array.shape, values)


def _select(shape: Shape, key: Any) -> tuple[Shape, Callable[[Position], Position]]:
    """The shape of `array[key]`, and the map from its positions to those of the array."""
    parts = list(np.index_exp[key])
    if not all(part is None or part is ... or isinstance(part, slice | int | Index) for part in parts):
        raise TraceError(INDICES)
    if sum(part is not None and part is not ... for part in parts) > len(shape):
        raise TraceError("too many indices for this array")
    if ... not in parts:
        parts.append(...)
    gap = parts.index(...)
    parts[gap : gap + 1] = [slice(None)] * (len(shape) + 1 - sum(part is not None for part in parts))
    lengths = iter(shape)
    result: list[int | Index] = []
    sources: list[Callable[[Position], Any]] = []
    for part in parts:
        if part is None:
            result.append(1)
            continue
        length = next(lengths)
        if isinstance(part, slice):
            start, stop = 0 if part.start is None else part.start, length if part.stop is None else part.stop
            if part.step or not isinstance(start, int) or _is_outside(start, stop) or _is_outside(stop, length):
                raise TraceError("a slice needs a fixed start, no step, and no bound below 0 or past the end")
            sources.append(functools.partial(_shifted, len(result), start))
            result.append(stop + -start)
        elif isinstance(part, Index) or (isinstance(part, int) and part >= 0 and not _is_outside(part + 1, length)):
            sources.append(functools.partial(_fixed, part))
        else:
            raise TraceError(INDICES)
    return tuple(result), lambda position: tuple(source(position) for source in sources)


def _is_outside(stop: Any, length: int | Index) -> bool:
    return isinstance(stop, int) and (stop < 0 or (isinstance(length, int) and stop > length))


def _fixed(index: int | Index, position: Position) -> int | Index:
    return index


def _shifted(axis: int, start: int, position: Position) -> Any:
    index = position[axis]
    return Both(*(way + start for way in index)) if isinstance(index, Both) else index + start
