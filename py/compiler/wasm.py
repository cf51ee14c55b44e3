"""The page's target: a SIMD WebAssembly object that imports Pyodide's memory and works on numpy's own buffers."""

from collections.abc import Iterable

import llvmlite.binding as llvm

from ..engine.kernel.variant import Variant
from .emitter import LANES
from .module import object_code


def compile_wasm(variants: Iterable[Variant]) -> bytes:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple("wasm32-unknown-unknown").create_target_machine("generic", "+simd128", opt=3)
    return object_code(variants, machine, address_bits=32, widest=LANES, processor="wasm")
