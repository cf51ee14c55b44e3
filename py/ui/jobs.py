"""Runs long work in slices between the page's frames."""

import asyncio
import math
from collections.abc import Callable, Coroutine
from time import perf_counter
from typing import Any

from ..engine.analysis.work import Work

SLICE_SECONDS = 0.02
GIVE_WAY_SECONDS = 0.008  # without a real pause, the browser runs slice after slice and draws ten frames a second
_sky_moved = -math.inf


def give_way_to_the_sky() -> None:
    """Call in each moving frame."""
    global _sky_moved
    _sky_moved = perf_counter()


async def work_through[T](work: Work[T], report: Callable[[float], object]) -> T:
    while True:
        sharing = perf_counter() - _sky_moved < 0.25
        deadline = perf_counter() + (0 if sharing else SLICE_SECONDS)
        try:
            progress = next(work)
            while perf_counter() < deadline:
                progress = next(work)
        except StopIteration as end:
            return end.value
        report(progress)
        await asyncio.sleep(GIVE_WAY_SECONDS * sharing)


class Job:
    """At most one task at a time. Starting another cancels it."""

    def __init__(self) -> None:
        self._task: asyncio.Task[Any] | None = None

    @property
    def running(self) -> bool:
        return self._task is not None and not self._task.done()

    def start[T](self, work: Callable[[], Coroutine[Any, Any, T]]) -> asyncio.Task[T]:
        async def run() -> T:  # a task that is cancelled before it begins must leave no coroutine behind
            return await work()

        self.cancel()
        self._task = asyncio.ensure_future(run())
        return self._task

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None
