"""The page's end of the worker in which a student's code runs."""

import asyncio
import re
from collections.abc import Callable
from typing import Any

from ..workers import Worker, WorkerError

GRACE_SECONDS = 0.5  # for a call that nobody waits for any more. If it ends by then, the worker need not start again


class Runner:
    def __init__(self, on_print: Callable[[str], object]) -> None:
        self._worker, self._on_print = Worker(), on_print

    async def ready(self) -> None:
        """Runs none of the student's code. Cancelling it leaves the start under way."""
        await asyncio.shield(_unheeded(self._worker.call("perihel.ui.own_code.in_worker:__dir__")))

    async def call(self, name: str, *arguments: Any, on_message: Callable[[Any], object] = lambda _: None) -> Any:
        """A function of `in_worker`. Raises `WorkerError`. Cancelling it stops even an endless loop."""
        wanted = True
        task = _unheeded(
            self._worker.call(
                f"perihel.ui.own_code.in_worker:{name}",
                arguments,
                lambda message: wanted and on_message(message),
                lambda text: wanted and self._on_print(text),
            )
        )
        try:
            return await asyncio.shield(task)
        except asyncio.CancelledError:
            wanted = False
            asyncio.get_event_loop().call_later(GRACE_SECONDS, task.cancel)
            raise


def line_and_cause(error: WorkerError) -> tuple[int, str]:
    """The line is 0 if the error names none."""
    if found := re.fullmatch(r"Line (\d+): (.*)", str(error), re.DOTALL):
        return int(found[1]), found[2]
    return 0, str(error) or error.kind


def _unheeded(call: Any) -> asyncio.Task[Any]:
    """A task whose failure is not logged if it has been given up."""
    task = asyncio.ensure_future(call)
    task.add_done_callback(lambda _: task.cancelled() or task.exception())
    return task
