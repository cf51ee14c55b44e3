"""Writes LLVM instructions for single numbers and short vectors of them."""

import functools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

Value = Any  # an LLVM double or truth value, a vector of either, or a `Both` of those

F64, I32, TRUTH = ir.DoubleType(), ir.IntType(32), ir.IntType(1)
POINTER = ir.PointerType()
LANES = 2  # the width of WebAssembly's vectors. It fixes the order of sums, so every target must use it for them

ARITHMETIC = {np.add: "fadd", np.subtract: "fsub", np.multiply: "fmul", np.true_divide: "fdiv", np.negative: "fneg"}
INTRINSICS = {np.sqrt: "sqrt", np.absolute: "fabs", np.floor: "floor", np.maximum: "maximum", np.minimum: "minimum"}
COMPARISONS = {np.less: "<", np.less_equal: "<=", np.greater: ">", np.greater_equal: ">=", np.equal: "=="}
LOGIC = {np.bitwise_and: "and_", np.bitwise_or: "or_", np.invert: "not_"}


class TraceError(TypeError):
    """The kernel does something that would compile to a different result than numpy gives."""


UNKNOWN = "this value is unknown until the kernel runs: use `when` or np.where instead of `if`"


@dataclass(frozen=True)
class Index:
    """An integer known only at run time, `base + offset`. As a position it stands for `lanes` neighbours."""

    base: Any
    offset: int = 0
    lanes: int = 1
    swapped: bool = False  # two lanes in the opposite order

    def __add__(self, offset: int) -> Index:
        return replace(self, offset=self.offset + offset) if isinstance(offset, int) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int | float):
            raise TraceError(UNKNOWN)
        return isinstance(other, Index) and vars(self) == vars(other)

    def __bool__(self) -> bool:
        raise TraceError(UNKNOWN)


class Both(NamedTuple):
    """Two rounds of a loop worked side by side: their positions, or their values."""

    first: Any
    second: Any


def ways(value: Any) -> tuple[Any, Any]:
    return value if isinstance(value, Both) else (value, value)


def members(group: Index) -> list[Index]:
    return [Index(group.base, group.offset + lane) for lane in range(group.lanes)]


def side_by_side(group: Index) -> Index | Both:
    """One or two neighbours as separate rounds of a loop, not as lanes."""
    return Both(*members(group)) if group.lanes == 2 else group


def facing(rows: Index, columns: Index) -> Index | Both:
    """Two rows meet two columns along the diagonal and then across it, which takes one load of the columns."""
    return Both(columns, replace(columns, swapped=True)) if rows.lanes == columns.lanes == 2 else side_by_side(columns)


def lanes_of(value: Value) -> int:
    return value.type.count if isinstance(value.type, ir.VectorType) else 1


def vector(element: Any, lanes: int) -> Any:
    return element if lanes == 1 else ir.VectorType(element, lanes)


class Emitter:
    def __init__(self, function: Any, integer: Any) -> None:
        self.integer = integer
        self.spent: set[Value] = set()  # the counters of the kernel's loops that have ended
        self.code = ir.IRBuilder(function.append_basic_block())
        body = function.append_basic_block()
        self.code.branch(body)
        self.code.position_at_end(body)

    def number(self, index: Index | int) -> Value:
        if isinstance(index, int):
            return self.integer(index)
        if index.base in self.spent:
            raise TraceError("a loop's counter is used after the loop: keep it in a field")
        return self.code.add(index.base, self.integer(index.offset), flags=["nsw"]) if index.offset else index.base

    def truncate(self, value: Value) -> Index:
        """A float too large for an integer gives the largest there is. A plain conversion would give anything."""
        return Index(self._intrinsic(f"llvm.fptosi.sat.{self.integer}.f64", self.integer, value))

    def small_integer(self, value: Value) -> Index:
        """Adding 2⁵² leaves a whole number in the lowest bits, which costs far less than WebAssembly's conversion."""
        bits = self.code.bitcast(self.code.fadd(value, F64(2.0**52)), ir.IntType(64))
        return Index(self.code.zext(self.code.trunc(bits, I32), self.integer))

    def product(self, factors: Iterable[Index | int]) -> Value:
        return functools.reduce(self.code.mul, map(self.number, factors))

    def address(self, pointer: Value, numbers: Value) -> Value:
        """That many numbers after `pointer`."""
        return self.code.gep(pointer, [numbers], inbounds=True, source_etype=F64)

    def widen(self, value: Value, lanes: int) -> Value:
        if lanes_of(value) == lanes:
            return value
        one = self.code.insert_element(ir.Constant(vector(value.type, lanes), ir.Undefined), value, I32(0))
        return self.code.shuffle_vector(one, one, ir.Constant(vector(I32, lanes), None))

    def swap(self, value: Value) -> Value:
        both = self.widen(value, 2)
        return self.code.shuffle_vector(both, both, ir.Constant(vector(I32, 2), [1, 0]))

    def as_float(self, value: Value) -> Value:
        kind = vector(F64, lanes_of(value))
        return value if value.type == kind else self.code.uitofp(value, kind)

    def apply(self, operation: Any, *values: Value) -> Value:
        if any(isinstance(value, Both) for value in values):
            if operation is np.reciprocal:  # division is the scarce unit: 1/a and 1/b both follow from 1/(ab)
                a, b = values[0]
                shared = self.apply(np.reciprocal, self.apply(np.multiply, a, b))
                return Both(self.apply(np.multiply, shared, b), self.apply(np.multiply, shared, a))
            return Both(*(self.apply(operation, *way) for way in zip(*map(ways, values), strict=True)))
        lanes = max(map(lanes_of, values))
        operands = [self.widen(value, lanes) for value in values]
        truths = all(value.type == vector(TRUTH, lanes) for value in operands)
        if operation in LOGIC and truths:
            return getattr(self.code, LOGIC[operation])(*operands)
        if operation is np.where and operands[0].type == vector(TRUTH, lanes) and not truths:
            return self.code.select(operands[0], *map(self.as_float, operands[1:]))
        if truths:
            raise TraceError(f"{operation.__name__} needs numbers, not truth values: use & | ~")
        return self._calculate(operation, lanes, *map(self.as_float, operands))

    def _calculate(self, operation: Any, lanes: int, *operands: Value) -> Value:
        if operation in ARITHMETIC:
            return getattr(self.code, ARITHMETIC[operation])(*operands)
        if operation in COMPARISONS:
            return self.code.fcmp_ordered(COMPARISONS[operation], *operands)
        if operation is np.not_equal:
            return self.code.fcmp_unordered("!=", *operands)
        if operation is np.reciprocal:
            return self.apply(np.true_divide, F64(1.0), *operands)
        if operation not in INTRINSICS:
            raise TraceError(f"np.{operation.__name__} cannot be compiled for these operands")
        name = f"llvm.{INTRINSICS[operation]}." + ("f64" if lanes == 1 else f"v{lanes}f64")
        return self._intrinsic(name, operands[0].type, *operands)

    def _intrinsic(self, name: str, result: Any, *operands: Value) -> Value:
        signature = ir.FunctionType(result, [value.type for value in operands])
        module = self.code.module
        return self.code.call(module.globals.get(name) or ir.Function(module, signature, name), operands)

    def add_up(self, values: list[Value]) -> Value:
        return functools.reduce(functools.partial(self.apply, np.add), values)

    def combine(self, reducer: np.ufunc, total: Value, term: Value) -> Value:
        """One round of a reduction. The running extreme is never NaN, so one comparison does for fmax and fmin."""
        if reducer is np.add:
            return self.apply(np.add, total, term)
        better = self.apply(np.less, total, term) if reducer is np.fmax else self.apply(np.less, term, total)
        return self.apply(np.where, better, term, total)

    def split(self, value: Value) -> list[Value]:
        lanes = lanes_of(value)
        return [value] if lanes == 1 else [self.code.extract_element(value, I32(k)) for k in range(lanes)]

    def join(self, values: list[Value]) -> Value:
        joined = self.widen(values[0], len(values))
        for lane, value in enumerate(values[1:], start=1):
            joined = self.code.insert_element(joined, value, I32(lane))
        return joined

    def variable(self, start: Value) -> Value:
        with self.code.goto_entry_block():
            slot = self.code.alloca(start.type)
        self.code.store(start, slot)
        return slot

    @contextmanager
    def counting(
        self, counter: Value, stop: Index | int, stride: int = 1, until: Callable[[], Value] | None = None
    ) -> Iterator[Index]:
        """A loop that runs while a whole `stride` fits between the variable `counter` and `stop`."""
        code = self.code
        head, body, done = (code.append_basic_block() for _ in range(3))
        code.branch(head)
        code.position_at_end(head)
        index = Index(code.load(counter))
        following = self.number(index + stride)
        go_on = code.icmp_signed("<=", following, self.number(stop))
        code.cbranch(code.and_(go_on, code.not_(until())) if until else go_on, body, done)
        code.position_at_end(body)
        yield index
        code.store(following, counter)
        code.branch(head)
        code.position_at_end(done)

    def strides(self, start: Index | int, stop: Index | int, width: int) -> Iterator[Index]:
        """Yield the position in a loop that takes `width` elements at a time, then that in the one for the rest."""
        counter = self.variable(self.number(start))
        with self.counting(counter, stop, width) as index:
            yield replace(index, lanes=width)
        if width > 2:
            with self.counting(counter, stop) as index:
                yield index
        else:
            last = self.code.load(counter)
            with self.code.if_then(self.code.icmp_signed("<", last, self.number(stop))):
                yield Index(last)
