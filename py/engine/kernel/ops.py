"""Loops, branches and sums over pairs, in plain numpy. While a kernel is being compiled, the tracer stands in for them.

The sums work on blocks of pairs, so that memory grows with the number of bodies and not with its square.
"""

import functools
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .record import Array

# An index that lays the bodies along one axis of a table of pairs: `x[j] - x[i]` holds every separation.
Pick = tuple[Any, ...]
Terms = Callable[[Pick, Pick], tuple[Array, ...]]

BLOCK = 1 << 15
NEUTRAL: dict[np.ufunc, float] = {np.add: 0.0, np.fmax: -np.inf, np.fmin: np.inf}  # where each reducer starts

tracer: ContextVar[object] = ContextVar("tracer", default=None)


def traceable[**Arguments, Result](plain: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    @functools.wraps(plain)
    def dispatch(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        active = tracer.get()
        return (plain if active is None else getattr(active, plain.__name__))(*args, **kwargs)

    return dispatch


def routine[**Arguments](body: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """Compile a function of one record and some single numbers once, and call it, instead of copying it to each use."""

    @functools.wraps(body)
    def dispatch(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        active: Any = tracer.get()
        (body if active is None else functools.partial(active.call, body))(*args, **kwargs)

    return dispatch


@traceable
def loop(count: Array | int, until: Callable[[], Any] = lambda: False) -> Iterator[int]:
    """`range(count)`, ending early once `until()` holds at the start of a round."""
    for index in range(int(count)):
        if until():
            return
        yield index


@traceable
def when(condition: Any) -> Iterator[None]:
    """The kernels' `if`: a loop that runs once or not at all."""
    if condition:
        yield


@traceable
def place(number: Any) -> int:
    """An index that is kept in a field. Compiled code does not check that it lies inside the array."""
    return int(number)


@traceable
def store(*writes: tuple[Array, ArrayLike]) -> None:
    """Write each (target, value) at the same moment, so that all values see the old targets."""
    for target, value in [(target, np.array(value)) for target, value in writes]:
        target[...] = value


@traceable
def only_where(needed: Any, compute: Callable[[], Array]) -> Array:
    """`np.where(needed, compute(), 0)`, which saves the work where it is not needed."""
    return np.where(needed, compute() if np.any(needed) else 0.0, 0.0)


@traceable
def mutual_sum(out: Array, shares: Terms, leaders: int) -> None:
    """Set `out` to each body's total over the pairs i < j, i < leaders. `shares(i, j)` gives the parts of both."""
    out[...] = 0.0
    for rows, columns, counted in _pair_blocks(leaders, out.shape[-1]):
        of_i, of_j = shares(np.s_[..., rows, None], np.s_[..., None, columns])
        out[..., rows] += np.where(counted, of_i, 0.0).sum(axis=-1)
        out[..., columns] += np.where(counted, of_j, 0.0).sum(axis=-2)


@traceable
def listed_sum(out: Array, shares: Terms, pairs: Array, count: Array) -> None:
    """Add to `out` the parts of both bodies in the first `count` of the (2, n) `pairs`, which are places."""
    picks: list[Any] = [np.s_[..., places] for places in pairs[:, : int(count)].astype(np.intp)]
    for bodies, part in zip(picks, shares(*picks), strict=True):
        np.add.at(out, bodies, part)


@traceable
def over_pairs(terms: Terms, leaders: int, count: int, *reducers: np.ufunc) -> tuple[Array, ...]:
    """Reduce each of `terms(i, j)` to one number, over the pairs i < j < count with i < leaders."""
    totals: list[Any] = [np.float64(NEUTRAL[reducer]) for reducer in reducers]
    for rows, columns, counted in _pair_blocks(leaders, count):
        parts = terms(np.s_[..., rows, None], np.s_[..., None, columns])
        for k, (reducer, part) in enumerate(zip(reducers, parts, strict=True)):
            totals[k] = reducer.reduce(np.where(counted, part, NEUTRAL[reducer]), axis=None, initial=totals[k])
    return tuple(totals)


@traceable
def over_sources(terms: Terms, targets: int, sources: int, *reducers: np.ufunc) -> tuple[Array, ...]:
    """For every target, reduce each of `terms(target, source)` over the first `sources` sources."""
    width = BLOCK // max(sources, 1) + 1
    blocks = []
    for first in range(0, max(targets, 1), width):
        parts = terms(np.s_[..., None, first : first + width], np.s_[..., :sources, None])
        blocks.append([r.reduce(part, axis=-2, initial=NEUTRAL[r]) for r, part in zip(reducers, parts, strict=True)])
    return tuple(np.concatenate(pieces, axis=-1) for pieces in zip(*blocks, strict=True))


def _pair_blocks(leaders: int, count: int) -> Iterator[tuple[slice, slice, Any]]:
    height = BLOCK // max(count, 1) + 1
    for first in range(0, min(leaders, count - 1), height):
        last = min(first + height, leaders)
        yield slice(first, last), slice(first + 1, count), np.arange(first, last)[:, None] < np.arange(first + 1, count)
