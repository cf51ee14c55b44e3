"""CPython's target: each kernel is compiled for this processor when it is first needed, with its switches fixed."""

import ctypes
import functools
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm

from ..engine.kernel.variant import Variant
from .cache import cached


@functools.cache
def find(variant: Variant) -> Callable[..., None]:
    processor, features = _host()
    code = cached([variant], processor + features, lambda: _compile(variant))
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    prototype = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(variant.records))
    function: Any = prototype(engine.get_function_address(variant.name))
    function.engine = engine  # it owns the memory that the code lies in
    return function


def _compile(variant: Variant) -> bytes:
    from .module import object_code  # a run that finds its kernels in the cache starts faster without it

    widest = 8 if "+avx512f" in _host()[1] else 4
    return object_code([variant], _machine(), 8 * ctypes.sizeof(ctypes.c_void_p), widest, "".join(_host()))


@functools.cache
def _host() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _machine() -> Any:
    host = _host()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(*host, opt=3, jit=True)
