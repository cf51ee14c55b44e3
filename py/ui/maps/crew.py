"""Fills a sweep in: between the page's frames at first, and on workers as soon as they have started."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator

import js

from ...engine.analysis.stability.sweep import Progress, Task, deliver
from ..jobs import work_through
from ..workers import Worker, WorkerError

MOST_WORKERS = 8  # each holds a whole Python
WORTH_WORKERS = 3.0  # seconds. They take about as long to start


def workers_for(seconds: float) -> int:
    cores = js.navigator.hardwareConcurrency or 1
    return min(cores, MOST_WORKERS) if cores > 1 and seconds > WORTH_WORKERS else 0


class Crew:
    def __init__(self, progress: Progress, report: Callable[[float], None]) -> None:
        self._progress, self._report = progress, report
        self.working: list[asyncio.Task[None] | None] = []  # one for each worker that has started

    async def fill(self, workers: int) -> None:
        sweep, done = self._progress.sweep, self._progress.done
        tasks = sweep.tasks(done)
        helpers = [asyncio.ensure_future(self._away(tasks, asyncio.current_task())) for _ in range(workers)]
        try:
            for task in tasks:
                await self._here(task)
                if self.working:
                    break
            while busy := [each for each in self.working if each and not each.done()]:
                await asyncio.gather(*busy)
        finally:
            for helper in helpers:
                helper.cancel()
        self.working.clear()
        for task in sweep.tasks(done):  # what a worker left undone, if the browser refused it or ran out of memory
            await self._here(task)

    async def _here(self, task: Task) -> None:
        await work_through(self._progress.do(task), self._report)
        self._report(self._progress.share())
        await asyncio.sleep(0)

    async def _away(self, tasks: Iterator[Task], job: asyncio.Task[None] | None) -> None:
        worker, progress, target = Worker(), self._progress, f"{deliver.__module__}:{deliver.__name__}"
        try:
            with contextlib.suppress(WorkerError):
                await worker.ready()
                self.working.append(asyncio.current_task())
                for task in tasks:
                    outcomes = await worker.call(target, progress.sweep.parcel(task))
                    if job and job.cancelling():  # the cancellation has yet to reach this task
                        return
                    progress.enter(task, outcomes)
                    self._report(progress.share())
        finally:
            worker.terminate()
