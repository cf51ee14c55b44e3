"""Traces kernels into an LLVM module and turns that into object code."""

import math
from collections.abc import Iterable
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir

from ..engine.kernel import Record, ops
from ..engine.kernel.record import SPARE_ROWS
from ..engine.kernel.variant import Variant
from .arrays import Buffer, View
from .emitter import F64, Emitter, Index
from .tracer import Tracer


def object_code(variants: Iterable[Variant], machine: Any, address_bits: int, widest: int) -> bytes:
    """One function for each variant, under its name. It takes the address of each record."""
    llvm.set_option("", "-disable-lsr")  # it would give every row a pointer of its own, and run out of registers
    module = ir.Module()
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for variant in variants:
        _trace(module, variant, ir.IntType(address_bits), widest)
    parsed = llvm.parse_assembly(str(module))
    parsed.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.loop_unrolling = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(parsed, passes)
    return machine.emit_object(parsed)


def _trace(module: Any, variant: Variant, integer: Any, widest: int) -> None:
    signature = ir.FunctionType(ir.VoidType(), [F64.as_pointer()] * len(variant.records))
    function = ir.Function(module, signature, variant.name)
    set.add(function.attributes, f'"wasm-export-name"="{variant.name}"')  # llvmlite's own `add` knows no such attribute
    tracer = Tracer(Emitter(function, integer))
    lengths: dict[str, int | Index] = {}  # sizes of the same name are the same in all records of a call
    records = [
        _symbolic(kind, pointer, tracer, dict(variant.fixed), lengths, widest)
        for kind, pointer in zip(variant.records, function.args, strict=True)
    ]
    token = ops.tracer.set(tracer)
    try:
        variant.kernel(*records)
    finally:
        ops.tracer.reset(token)
    tracer.finish()


def _symbolic(
    kind: type[Record], pointer: Any, tracer: Tracer, fixed: dict[str, int], lengths: dict[str, Any], widest: int
) -> Record:
    emit, code = tracer.emit, tracer.emit.code
    for place, (name, size) in enumerate(kind.SIZES.items()):
        if name not in lengths:
            stored = code.fptosi(code.load(code.gep(pointer, [emit.integer(place)])), emit.integer)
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
            pointer = code.gep(pointer, [emit.product(room)], inbounds=True)
    record = object.__new__(kind)
    record.sizes, record._arrays = lengths, arrays
    return record
