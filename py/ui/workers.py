"""Another Python, in a thread of its own, with the engine, numpy and the compiled kernels.

    worker = Worker()
    result = await worker.call("perihel.engine.module:function", [1.5, "a"], on_message=show, on_print=log)
    worker.terminate()

- A list gives positional arguments, a dict gives keywords. They travel as JSON, with every bit of a float, NaN and
  infinity, and so do results and messages. Tuples and numpy arrays arrive as lists.
- If the function is a generator, `on_message` gets all that it yields, in order, and the result is what it returns.
  Each message costs the page a call, so yield some hundreds a second at most.
- `on_print` gets what is written to stdout and stderr, in pieces, up to `worker_side.PRINT_LIMIT` characters a call.
- An exception in the worker raises `WorkerError` here, and the worker lives on with its modules' state.
- `terminate()` stops even an endless loop, and the calls under way raise `WorkerStopped`. Cancelling a running call,
  as `Job.cancel` and `asyncio.timeout` do, terminates too. The next call starts a fresh Python.
- A start takes about as long as the page's: `await worker.ready()` before starting a clock. Calls to one worker take
  turns. Several workers run at once; each holds a whole Python, so terminate those that are done.

It needs no special headers, and works hosted, offline and in the single file. The worker has no origin, so code in it
reaches neither the document nor the user's saved work. It can reach the network: run only what the user asks to run.
"""

import asyncio
import itertools
import json
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import js
from perihel_page import loadBytes, release
from pyodide.ffi import JsException, create_proxy, to_js

SCRIPT = "assets/start/worker.js"
FILES = [
    "assets/start/python.js",
    *("runtime/pyodide.js", "runtime/pyodide-core.js", "runtime/pyodide.bin", "runtime/stdlib.bin"),
    *("runtime/numpy.bin", "runtime/perihel.bin", "runtime/kernels.wasm"),
]


class WorkerError(Exception):
    """`kind` names the exception's class. It is "Crash" if the worker itself failed or could not start."""

    def __init__(self, message: str, kind: str = "Crash", traceback: str = "") -> None:
        super().__init__(message)
        self.kind, self.traceback = kind, traceback


class WorkerStopped(WorkerError):
    def __init__(self) -> None:
        super().__init__("The worker was stopped.", "Stopped")


class Worker:
    def __init__(self) -> None:
        self._thread: _Thread | None = None
        self._turn = asyncio.Lock()
        self._terminations = 0

    async def ready(self) -> None:
        await self.call("perihel.engine:__dir__")  # numpy and the engine take a while to import

    async def call(
        self,
        target: str,
        arguments: list[Any] | tuple[Any, ...] | dict[str, Any] = (),
        on_message: Callable[[Any], object] = lambda _: None,
        on_print: Callable[[str], object] = lambda _: None,
    ) -> Any:
        request, terminations = json.dumps([target, arguments]), self._terminations
        async with self._turn:
            if terminations != self._terminations:  # while this call waited
                raise WorkerStopped
            if not self._thread or self._thread.ended:
                self._thread = _Thread()
            thread = self._thread
            try:
                kind, content = await thread.exchange(request, on_message, on_print)
            except BaseException:  # cancelled, crashed, or a listener failed: nobody would hear the rest
                thread.end(WorkerStopped())
                raise
        if kind == "error":
            raise WorkerError(*content)
        return content

    def terminate(self) -> None:
        self._terminations += 1
        if self._thread:
            self._thread.end(WorkerStopped())


class _Thread:
    """One life of a worker."""

    def __init__(self) -> None:
        self.ended: WorkerError | None = None
        self._inbox: asyncio.Queue[str] = asyncio.Queue()
        self._worker: Any = None
        self._listener = create_proxy(self._receive)

    async def exchange(
        self, request: str, on_message: Callable[[Any], object], on_print: Callable[[str], object]
    ) -> tuple[str, Any]:
        if not self._worker:
            await self._start()
        if not self.ended:
            self._worker.postMessage(request)
        while not self.ended:
            for kind, lines in itertools.groupby(map(json.loads, (await self._inbox.get()).splitlines()), _kind):
                contents = [content for _, content in lines]
                for content in ["".join(contents)] if kind == "print" else contents:
                    if self.ended:  # perhaps by a listener
                        raise self.ended
                    if kind in ("result", "error"):
                        return kind, content
                    if kind == "crash":
                        raise WorkerError(f"Python has crashed in the worker: {content}")
                    (on_print if kind == "print" else on_message)(content)
        raise self.ended

    def end(self, reason: WorkerError) -> None:
        if not self.ended:
            self.ended = reason
            self._inbox.put_nowait("")  # wakes the call that is waiting
            if self._worker:
                self._worker.onmessage = self._worker.onerror = None
                self._worker.terminate()
            self._listener.destroy()

    async def _start(self) -> None:
        try:
            script, *contents = await js.Promise.all(to_js([loadBytes(path) for path in (SCRIPT, *FILES)]))
            if not self.ended:
                address = "data:text/javascript," + quote(script.to_bytes())
                self._worker = js.Worker.new(address, type="module")
                self._worker.onmessage = self._worker.onerror = self._listener
                self._worker.postMessage(js.Object.fromEntries(to_js(list(zip(FILES, contents, strict=True)))))
        except JsException as error:
            raise WorkerError(f"The worker could not start. {error.message}") from None
        finally:
            release()

    def _receive(self, event: Any) -> None:
        if event.type == "message":
            self._inbox.put_nowait(event.data)
        else:
            event.preventDefault()
            self.end(WorkerError(f"The worker has failed: {getattr(event, 'message', 'the browser refused it')}"))


def _kind(line: list[Any]) -> str:
    return line[0]
