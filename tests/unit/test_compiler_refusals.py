"""What would compile to a different result than numpy gives is refused, with the reason."""

import numpy as np
import pytest

from perihel.compiler.emitter import TraceError
from perihel.compiler.wasm import compile_wasm
from perihel.engine.kernel import loop, mutual_sum, only_where, over_pairs, over_sources, store, when
from perihel.engine.kernel.variant import Variant

from .test_compiler_operations import Sheet


def stale_expression(r):
    doubled = 2 * r.a
    r.a = 0.0
    r.b = doubled


def expression_from_outside_the_loop(r):
    doubled = 2 * r.a
    for _ in loop(3):
        r.a = doubled


def name_carried_round_a_loop(r):
    total = r.s + 0
    for _ in loop(3):
        total = total + 1


def name_set_in_a_branch(r):
    sign = 1
    for _ in when(r.on):
        sign = -1
    r.s = sign


def value_escapes(r):
    for _ in when(r.on):
        inner = r.s + 1
    r.t = inner


def counter_escapes(r):
    for k in loop(3):
        r.s += r.table[k]
    r.t = r.table[k]


def breaks(r):
    for _ in loop(3):
        for _ in when(r.on):
            break


def returns(r):
    for _ in loop(3):
        return


def subtracts_its_own_column(r):
    r.x -= r.x[:, :1]


def changes_a_temporary(r):
    doubled = 2 * r.a
    doubled += 1


def assigns_into_a_temporary(r):
    (2 * r.table)[0] = 1.0


def indexes_a_temporary_by_a_counter(r):
    for k in loop(3):
        r.s = (2 * r.table)[k]


def compares_a_counter(r):
    for k in loop(3):
        r.s += 1 if k == 0 else 2


REFUSALS = [
    (stale_expression, "reads Sheet.a, but was built before a write"),
    (expression_from_outside_the_loop, "outside the loop"),
    (name_carried_round_a_loop, "`total` is given a new value"),
    (name_set_in_a_branch, "`sign` is given a new value"),
    (value_escapes, "used after it"),
    (counter_escapes, "counter is used after"),
    (breaks, "`break`"),
    (returns, "`return`"),
    (subtracts_its_own_column, "from other elements of itself"),
    (lambda r: store((r.a[1:], r.a[: r.n + -1])), "from other elements of itself"),
    (changes_a_temporary, "only a record's fields can be changed"),
    (assigns_into_a_temporary, "only a record's fields can be changed"),
    (indexes_a_temporary_by_a_counter, "indexed by a loop's counter"),
    (compares_a_counter, "instead of `if`"),
    (lambda r: 1 if r.g else 2, "instead of `if`"),
    (lambda r: 1 if r.s > 0 else 2, "instead of `if`"),
    (lambda r: r.a + r.c, "different lengths"),
    (lambda r: store((r.a, r.x)), "does not fit"),
    (lambda r: store((r.a, 0.0), (r.c, 0.0)), "same length"),
    (lambda r: store((r.log, 0.0)), "only the last axis"),
    (lambda r: store((r.log[:, 0, 0], 0.0)), "along the last axis"),
    (lambda r: store((r.table[:2], [r.s, r.t])), "cannot be used as a number"),
    (lambda r: np.sin(r.s), "np.sin cannot be compiled"),
    (lambda r: r.s**3, "np.power cannot be compiled"),
    (lambda r: r.s & r.t, "np.bitwise_and cannot be compiled"),
    (lambda r: np.cumsum(r.a), "np.cumsum cannot be compiled"),
    (lambda r: np.add.outer(r.a, r.b), "called plainly"),
    (lambda r: np.add(r.a, r.b, where=True), "called plainly"),
    (lambda r: r.on + r.on, "not truth values"),
    (lambda r: np.where(r.on, r.s > 0, r.t > 0), "not truth values"),
    (lambda r: r.a[::2], "a slice needs"),
    (lambda r: r.a[:-1], "a slice needs"),
    (lambda r: r.a[r.m :], "a slice needs"),
    (lambda r: r.table[:9], "a slice needs"),
    (lambda r: r.table[5:3], "a slice needs"),
    (lambda r: r.table[8], "an index must"),
    (lambda r: r.a[-1], "an index must"),
    (lambda r: r.a[r.b > 0], "an index must"),
    (lambda r: r.a[0, 0], "too many indices"),
    (lambda r: np.multiply.reduce(r.a), "must use np.add"),
    (lambda r: over_pairs(lambda i, j: (r.a[i],), r.m, r.n, np.maximum), "must use np.add"),
    (lambda r: np.fmax.reduce(r.a), "needs a float as `initial`"),
    (lambda r: np.add.reduce(r.a, initial=1.0), "takes no `initial`"),
    (lambda r: np.add.reduce(r.a, keepdims=True), "takes no options"),
    (lambda r: np.fmax.reduce(r.x, initial=0.0), "short fixed axis"),
    (lambda r: list(when(r.a > 0)), "single value"),
    (lambda r: list(when(r.s)), "must be a truth value"),
    (lambda r: only_where(r.x > 0, lambda: r.x), "only_where chooses"),
    (lambda r: only_where(r.on, lambda: r.s), "only_where chooses"),
    (lambda r: mutual_sum(r.a, lambda i, j: (r.a[j], r.a[i]), r.m), "which it overwrites"),
    (lambda r: mutual_sum(r.c, lambda i, j: (r.d[j], r.d[i]), r.g), "a long axis"),
    (lambda r: over_sources(lambda k, j: (r.a[k] * r.c[j],), r.n, r.g, np.add), "a long axis"),
    (lambda r: over_sources(lambda k, j: (r.c[k],), r.g, r.m, np.add), "both the target and the source"),
    (lambda r: over_pairs(lambda i, j: (r.x[i] * r.x[j],), r.m, r.n, np.add), "one number for each pair"),
]


@pytest.mark.parametrize("kernel, reason", REFUSALS, ids=[reason for _, reason in REFUSALS])
def test_refusal(kernel, reason):
    with pytest.raises(TraceError, match=reason):
        compile_wasm([Variant(kernel, (Sheet,), (("dim", 3), ("capacity", 72)))])


def test_plain_numpy_still_runs_after_a_refusal():
    with pytest.raises(TraceError):
        compile_wasm([Variant(value_escapes, (Sheet,), (("dim", 3), ("capacity", 72)))])
    assert list(loop(2)) == [0, 1]
