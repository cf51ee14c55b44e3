"""Runs long work in slices between the page's frames."""

import asyncio
from collections.abc import Callable, Coroutine
from time import perf_counter
from typing import Any

from ..engine.analysis.work import Work

SLICE_SECONDS = 0.02


async def work_through[T](work: Work[T], report: Callable[[float], object]) -> T:
    while True:
        deadline = perf_counter() + SLICE_SECONDS
        try:
            progress = next(work)
            while perf_counter() < deadline:
                progress = next(work)
        except StopIteration as end:
            return end.value
        report(progress)
        await asyncio.sleep(0)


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
