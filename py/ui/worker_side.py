"""Answers calls inside a worker. `workers.py` describes them, and is the page's side."""

import contextlib
import io
import json
import pkgutil
import traceback
from collections.abc import Callable, Generator
from typing import Any

PRINT_LIMIT = 100_000  # characters in one call

Send = Callable[[str, Any], object]


def answer(call: str, post: Callable[[str], object]) -> None:
    """Posts lines of JSON: any number of "print" and "message", then one "result" or "error"."""

    def send(kind: str, content: Any) -> None:
        post(json.dumps([kind, content], default=_plain))

    target, arguments = json.loads(call)
    printer = Printer(send)
    try:
        with contextlib.redirect_stdout(printer), contextlib.redirect_stderr(printer):
            function = pkgutil.resolve_name(target)
            result = function(**arguments) if isinstance(arguments, dict) else function(*arguments)
            send("result", _follow(result, send) if isinstance(result, Generator) else result)
    except BaseException as error:  # a student's code may call exit()
        send("error", [str(error), type(error).__name__, traceback.format_exc()])


def _follow(work: Generator[Any, None, Any], send: Send) -> Any:
    try:
        while True:
            send("message", next(work))
    except StopIteration as end:
        return end.value


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot leave the worker: only JSON and numpy arrays can")


class Printer(io.TextIOBase):
    def __init__(self, send: Send) -> None:
        self._send, self._room = send, PRINT_LIMIT

    def write(self, text: str) -> int:
        if text and self._room >= 0:
            cut = f"\n[Output ends here, after {PRINT_LIMIT:,} characters.]\n" if len(text) > self._room else ""
            self._send("print", text[: self._room] + cut)
            self._room -= len(text)
        return len(text)
