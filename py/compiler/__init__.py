"""Compiles numpy kernels into fused vector loops, for this machine and for WebAssembly. It knows no physics.

A kernel is run once on symbolic arrays (`arrays`), with the tracer (`tracer`, `sums`) standing in for the loops of
`engine.kernel`. That leaves LLVM code (`emitter`), which `native` and `wasm` finish. Both use the same operations in
the same order, with no fused multiply-add and no maths library, so both give the same bits.
"""
