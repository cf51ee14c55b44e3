"""Does a sweep's tasks in this process, on every core, or on a Dask cluster."""

import contextlib
import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from typing import NamedTuple

from ..engine import BadInput
from ..engine.analysis.stability.sweep import Outcome, Progress, Task, deliver

TASKS_PER_WORKER = 2  # one under way and one waiting, so that memory does not grow with the sweep
CONNECT_SECONDS = 10


class Crew(NamedTuple):
    executor: Executor
    size: Callable[[], int]  # a cluster can grow and shrink


class WorkFailed(RuntimeError):
    """A worker or the scheduler has failed."""


@contextlib.contextmanager
def processes(count: int) -> Iterator[Crew]:
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), initializer=_follow_parent)
    try:
        yield Crew(pool, lambda: count)
    finally:
        pool.terminate_workers()  # what they are still doing is no longer wanted


def _follow_parent() -> None:
    """Leave Ctrl+C to it, and end when it does, even if it is killed."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def cluster(address: str, say: Callable[[str], None]) -> Iterator[Crew]:
    try:
        from distributed import Client
    except ImportError:
        raise BadInput("--scheduler needs Dask, the optional extra 'dask': pip install 'dask[distributed]'") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise BadInput(f"--scheduler: there is no Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            say(f"Waiting for a worker. Start one with: dask worker {address}")
            client.wait_for_workers(1)
        yield Crew(client.get_executor(pure=False), lambda: max(1, sum(client.nthreads().values())))


def alone(progress: Progress, report: Callable[[float], None]) -> Iterator[Task]:
    """Yields each task once its outcomes are entered."""
    for task in progress.sweep.tasks(progress.done):
        for share in progress.do(task):
            report(share)
        yield task


def together(crew: Crew, progress: Progress, report: Callable[[float], None]) -> Iterator[Task]:
    """Like `alone`."""
    sweep, done = progress.sweep, progress.done
    tasks = sweep.tasks(done)
    running: dict[Future[list[Outcome]], Task] = {}
    try:
        while True:
            for task in itertools.islice(tasks, max(0, TASKS_PER_WORKER * crew.size() - len(running))):
                running[crew.executor.submit(deliver, *sweep.parcel(task))] = task
            if not running:
                return
            for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
                progress.enter(task := running.pop(future), future.result())
                yield task
            for future in [future for future, task in running.items() if not sweep.needs(task, done)]:
                del running[future]
            report(progress.share())
    except Exception as error:  # each kind of crew has its own kinds
        raise WorkFailed(f"The sweep has stopped, because a worker or the scheduler failed: {error!r}") from error
