"""Every primitive and numpy operation that a kernel may use: numpy, native code and WebAssembly must agree."""

import numpy as np
import pytest

from perihel.compiler import emitter
from perihel.compiler.native import find
from perihel.engine.kernel import (
    Field,
    Record,
    Size,
    Switch,
    loop,
    mutual_sum,
    only_where,
    ops,
    over_pairs,
    over_sources,
    routine,
    store,
    when,
)
from perihel.engine.kernel.variant import Variant

from .test_compiler_wasm import assert_same_bits, bits, run_in_wasm

AWKWARD = [0.0, -0.0, 1.0, -1.0, 2.5, np.inf, -np.inf, np.nan, 5e-324, 1e308]
# Bodies, how many of them lead, and grains: every remainder of the vector widths, and every tail of followers.
SIZES = [(n, m, (5 * n + m) % 20) for n in range(8) for m in range(n + 1)] + [(71, 70, 131), (72, 72, 64), (72, 3, 1)]


class Sheet(Record):
    dim = Size(short=True)
    n = Size(padded=True)
    m = Size()
    g = Size(long=True)

    on = Switch()
    count = Field()
    s = Field()
    t = Field()
    table = Field(8)
    a = Field(n)
    b = Field(n)
    x = Field(dim, n)
    y = Field(dim, n)
    log = Field(m, dim, n)
    c = Field(g)
    d = Field(g)
    p = Field(dim, g)
    q = Field(dim, g)


def sheet(n, m, g, numbers):
    random = np.random.default_rng([n, m, g])
    record = Sheet(dim=3, n=n, m=m, g=g)
    for name in Sheet.SLOTS:
        setattr(record, name, numbers(random, record.array(name).shape))
    record.on, record.count = (n + m) % 2, m
    return record


def awkward(random, shape):
    return np.where(random.random(shape) < 0.5, random.choice(AWKWARD, shape), random.normal(size=shape))


def whole(random, shape):
    """Their sums and products are exact in any order."""
    return random.integers(-9, 10, shape)


def with_gaps(random, shape):
    return np.where(random.random(shape) < 0.3, np.nan, whole(random, shape))


def smooth(random, shape):
    return random.uniform(1, 2, shape)


CASES = {}


def case(numbers, rtol=0.0):
    def register(kernel):
        CASES[kernel.__name__] = Variant(kernel, (Sheet,), (("dim", 3), ("capacity", 72))), numbers, rtol
        return kernel

    return register


def elementwise(name, operation):
    def kernel(r):
        r.t = operation(r.s, r.t)
        r.x = operation(r.x, r.a)
        r.c = operation(r.c, r.d)
        r.d = operation(r.s, r.d)

    kernel.__name__ = f"elementwise_{name}"
    case(awkward)(kernel)


for ufunc in [*emitter.ARITHMETIC, *emitter.INTRINSICS, *emitter.COMPARISONS, np.not_equal, np.reciprocal]:
    elementwise(ufunc.__name__, lambda u, v, ufunc=ufunc: ufunc(*(u, v)[: ufunc.nin]))
elementwise("square", lambda u, v: u**2 - 3 / v)
elementwise("where", lambda u, v: np.where(u < v, u, 7))
elementwise("logic", lambda u, v: ((u > 0) & ~(v > 0)) | (u == v))
elementwise("truth_as_number", lambda u, v: (u > 0) * v + (v < 1))
elementwise("no_fused_multiply_add", lambda u, v: u * v + u)


@case(whole)
def in_place(r):
    r.x += r.a
    r.y[:, 1:] -= r.x[:, 1:]
    r.p *= r.s
    r.s /= 4


@routine
def scale(r, factor):
    r.x *= factor
    r.s += r.a.sum()


@case(whole)
def routines(r):
    for _ in loop(r.count):
        scale(r, r.table[1] > 0)
        r.y += r.x
    scale(r, 2)
    r.t = r.s


@case(whole)
def indexing(r):
    r.y[0] = r.x[2] + r.table[3]
    r.y[1:, 2:] = r.x[:2, 2:] * r.table[4:6, None]
    r.b[: r.m] = r.x[..., : r.m][1]
    r.q = r.p * np.array([1.0, 2.0, 3.0])[:, None] + r.c[None]
    first, second, third = r.p
    r.d = first - second * third


@case(whole)
def views_are_live_and_elements_are_copies(r):
    view, element, total, chosen = r.table[:2], r.table[0], r.s.sum(), only_where(np.True_, lambda: r.s)
    r.table += 1
    r.s += 1
    r.t = view.sum() + 10 * element + 100 * total + 1000 * chosen


@case(whole)
def reading_ahead_of_a_write(r):
    for _ in when(r.count > 0):
        r.a[: r.n + -1] = r.a[1:]


@case(awkward)
def simultaneous_writes(r):
    store((r.a, r.b), (r.b, r.a), (r.x, r.y + r.a))
    store((r.s, r.t), (r.t, r.s), (r.table[1:], r.table[:7]))


@case(whole)
def sums(r):
    r.a = r.x.sum(axis=0)
    r.table[:3] = r.p.sum(axis=-1)
    r.s = (r.x * r.y).sum()
    r.t = r.c[1:].sum() + (r.d > 0).sum()


@case(smooth, rtol=1e-14)
def rounded_sums(r):
    r.s, r.t = r.c.sum(), r.x.sum()


@case(with_gaps)
def extremes(r):
    r.s = np.fmax.reduce(r.c, initial=0.0)
    r.table[:3] = np.fmin.reduce(r.x, axis=1, initial=np.inf)


@case(whole)
def loops(r):
    for row in loop(r.count):
        r.log[row] = r.x
        for k in loop(3):
            r.x += r.table[k + 1] * k
    for _ in loop(r.n, until=lambda: r.s > 5):
        r.s += 2
    for _ in loop(r.t / 2):  # negative, or not whole
        r.c += 1
    r.t = r.g


@case(whole)
def a_count_beyond_32_bits(r):
    for _ in loop(1e15 + r.t, until=lambda: r.s > 20):
        r.s += 1


@case(with_gaps)
def branches(r):
    for _ in when(r.s > 0):
        r.s = -1.0
        for _ in when(r.on & ~(r.t > 0)):
            r.a += 1
    for _ in when(~r.on):
        r.c += r.s


@case(awkward)
def skipping(r):
    r.q = only_where(r.c > 1, lambda: np.sqrt(r.p))
    r.y = r.x + only_where(r.on, lambda: r.a * r.x)


@case(whole)
def mutual_sums(r):
    mutual_sum(r.y, lambda i, j: (r.a[j] * (r.x[j] - r.x[i]), r.a[i] * r.x[j]), r.m)
    mutual_sum(r.b, lambda i, j: (r.a[i], r.a[j] + 1), r.m)


@case(with_gaps)
def pair_extremes(r):
    r.s, r.t = over_pairs(lambda i, j: (r.a[i] - r.b[j], r.a[j]), r.m, r.n, np.fmax, np.fmin)


@case(whole)
def pair_sums(r):
    r.s, r.t = over_pairs(lambda i, j: ((r.x[i] * r.y[j]).sum(axis=0), r.a[i]), r.m, r.n, np.add, np.add)


@case(whole)
def source_sums(r):
    def terms(target, source):
        return r.p[target] * r.x[source], r.c[target] - r.a[source]

    total, least = over_sources(terms, r.g, r.m, np.add, np.fmin)
    store((r.q, total), (r.d, least))
    r.s = total.sum()
    for _ in when(r.count + r.g > r.m):
        r.t = least[0]


@case(smooth, rtol=1e-14)
def shared_divisions(r):
    """A reciprocal in a table is computed a row ahead, and two at a time."""

    def pair(i, j):
        inverse = np.reciprocal(r.a[i] + 2 * r.b[j])
        return inverse * r.x[j], inverse * r.x[i]

    def field(weight):
        return over_sources(lambda k, j: (np.reciprocal(r.c[k] + weight * r.a[j]),), r.g, r.m, np.add)[0]

    mutual_sum(r.y, pair, r.m)
    (r.s,) = over_pairs(lambda i, j: (pair(i, j)[0][1],), r.m, r.n, np.add)
    r.d = field(1) * field(2)
    r.q[0] = only_where(r.c > 1.8, lambda: field(3))
    r.q[1, 1:] = field(4)[1:]
    r.c = field(5)


@case(smooth, rtol=1e-14)
def kept_on_the_way_to_a_reciprocal(r):
    """More is needed again than the spare rows hold."""

    def terms(first, j):
        offset, shifted = (first + r.x[j]) + r.y[j], (first * r.y[j]) + 1
        return np.reciprocal((offset * shifted).sum(axis=0)) * offset * shifted

    def shares(i, j):
        table = terms(r.x[i], j)
        return table.sum(axis=0), table[1]

    mutual_sum(r.b, shares, r.m)
    (r.q,) = over_sources(lambda k, j: (terms(r.p[k], j),), r.g, r.m, np.add)


@case(smooth, rtol=1e-14)
def a_mask_on_both_sides_of_a_reciprocal(r):
    def terms(i, j):
        gap = r.a[i] - r.a[j]
        apart = (gap > 0.1) & (r.b[j] > 1.2)
        return (np.where(apart, np.reciprocal(np.where(apart, gap, 1.0)), 0.0),)

    (r.s,) = over_pairs(terms, r.m, r.n, np.add)


@case(whole)
def sums_over_sources_inside_a_table(r):
    (field,) = over_sources(lambda k, j: (r.a[k] * r.x[0][j],), r.n, r.m, np.add)
    mutual_sum(r.b, lambda i, j: (field[j], field[i] * r.a[j]), r.m)


@pytest.fixture(scope="module")
def from_wasm():
    results = {name: [sheet(*sizes, numbers) for sizes in SIZES] for name, (_, numbers, _) in CASES.items()}
    run_in_wasm([(CASES[name][0], [record]) for name, records in results.items() for record in records])
    return results


@pytest.mark.parametrize("name", CASES)
def test_all_three_ways_agree(name, from_wasm, monkeypatch):
    monkeypatch.setattr(ops, "BLOCK", 300)  # so that numpy, too, needs several blocks
    variant, numbers, rtol = CASES[name]
    for sizes, wasm in zip(SIZES, from_wasm[name], strict=True):
        plain, native = sheet(*sizes, numbers), sheet(*sizes, numbers)
        with np.errstate(all="ignore"):
            variant.kernel(plain)
        find(variant)(native.address)
        assert_same_bits(wasm, native)
        # All that follows the spare rows, so that a write to the padding shows as well.
        after_spare = np.s_[plain._places["on"][0].start :]
        np.testing.assert_allclose(native._block[after_spare], plain._block[after_spare], rtol, err_msg=str(sizes))
        if numbers is awkward and not name.endswith(("maximum", "minimum")):  # numpy leaves max(0, -0) open
            np.testing.assert_array_equal(bits(native._block[after_spare]), bits(plain._block[after_spare]))
