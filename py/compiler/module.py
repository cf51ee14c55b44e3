"""Traces kernels into an LLVM module and turns that into object code."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir

from ..engine.kernel import Record, ops
from ..engine.kernel.record import SPARE_ROWS
from ..engine.kernel.variant import Variant
from .arrays import Buffer, View, known
from .cache import cached_by_text
from .emitter import F64, POINTER, Emitter, Index
from .tracer import Tracer


def object_code(variants: Iterable[Variant], machine: Any, address_bits: int, widest: int, processor: str) -> bytes:
    """Tracing is the quick part, and most changes to the engine leave its outcome as it was."""
    source = _traced(variants, machine, address_bits, widest)
    return cached_by_text(source, processor, lambda: _optimised(source, machine))


def _traced(variants: Iterable[Variant], machine: Any, address_bits: int, widest: int) -> str:
    """LLVM code with one function for each variant, under its name. It takes the address of each record."""
    module = ir.Module()
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for variant in variants:
        function = _trace(module, variant.name, variant, 0, ir.IntType(address_bits), widest)
        set.add(function.attributes, f'"wasm-export-name"="{variant.name}"')  # llvmlite's `add` does not know it
    return str(module)


def _optimised(source: str, machine: Any) -> bytes:
    llvm.set_option("", "-disable-lsr")  # it would give every row a pointer of its own, and run out of registers
    parsed = llvm.parse_assembly(source)
    parsed.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.loop_unrolling = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(parsed, passes)
    return machine.emit_object(parsed)


def _trace(module: Any, name: str, variant: Variant, numbers: int, integer: Any, widest: int) -> Any:
    """A function of the variant's records, and then of that many single numbers."""

    def find_routine(body: Callable[..., None], kind: type, numbers: int) -> Any:
        routine = Variant(body, (kind,), variant.fixed)
        name = f"{body.__module__}.{routine.name}"
        if name not in module.globals:
            function = _trace(module, name, routine, numbers, integer, widest)
            function.linkage = "internal"
            function.attributes.add("noinline")
        return module.globals[name]

    signature = ir.FunctionType(ir.VoidType(), [POINTER] * len(variant.records) + [F64] * numbers)
    function = ir.Function(module, signature, name)
    tracer = Tracer(Emitter(function, integer), find_routine)
    if dict(variant.fixed).get("wide"):
        tracer.usual_width = min(widest, 4)
    lengths: dict[str, int | Index] = {}  # sizes of the same name are the same in all records of a call
    records = [
        _symbolic(kind, pointer, tracer, dict(variant.fixed), lengths, widest)
        for kind, pointer in zip(variant.records, function.args, strict=False)
    ]
    token = ops.tracer.set(tracer)
    try:
        variant.kernel(*records, *(known(tracer, (), {(): value}) for value in function.args[len(records) :]))
    finally:
        ops.tracer.reset(token)
    tracer.finish()
    return function


def _symbolic(
    kind: type[Record], pointer: Any, tracer: Tracer, fixed: dict[str, int], lengths: dict[str, Any], widest: int
) -> Record:
    emit, code = tracer.emit, tracer.emit.code
    record: Any = object.__new__(kind)
    record.address = pointer
    for place, (name, size) in enumerate(kind.SIZES.items()):
        if name not in lengths:
            stored = code.fptosi(code.load(emit.address(pointer, emit.integer(place)), typ=F64), emit.integer)
            lengths[name] = fixed[name] if size.short else Index(emit.integer(fixed[name]) if name in fixed else stored)
        if size.long:
            tracer.widths[lengths[name]] = widest
    capacity = fixed["capacity"]
    tracer.spare = tracer.spare or (pointer, len(kind.SIZES))
    arrays: dict[str, Any] = {}
    start = len(kind.SIZES) + SPARE_ROWS * capacity
    for name, slot in kind.SLOTS.items():
        room = slot.room(lengths, capacity)
        buffer = Buffer(tracer, f"{kind.__name__}.{name}", room, pointer, start)
        tracer.buffers.append(buffer)
        view = View(buffer, slot.shape(lengths), lambda position: position)
        arrays[name] = np.float64(fixed[name]) if name in fixed else view
        if all(isinstance(length, int) for length in room):
            start += math.prod(room)
        else:
            pointer = emit.address(pointer, emit.product(room))
    record.sizes, record._arrays = lengths, arrays
    return record
