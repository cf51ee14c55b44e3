"""A student's source as a module, whose every failure names a line of it."""

import contextlib
import inspect
import io
import sys
import traceback
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ...errors import BadInput
from ...kernel import Array

FILE, MODULE = "<your code>", "your_code"
LONGEST_SOURCE = 100_000  # characters
LONGEST_CAUSE = 600


class CodeError(BadInput):
    """`line` counts from 1, and is 0 if no line is to blame."""

    def __init__(self, cause: str, line: int = 0) -> None:
        self.cause, self.line = cause[:LONGEST_CAUSE], line
        super().__init__(f"Line {line}: {self.cause}" if line else self.cause)


class Trace(NamedTuple):
    returned: int  # the line at which the function ended
    first_nan: int  # the line that first put NaN into a variable, or 0


def check_length(source: str) -> None:
    if len(source) > LONGEST_SOURCE:
        raise CodeError(f"The code is over the limit of {LONGEST_SOURCE:,} characters.")


def own_line(frames: Iterable[tuple[types.FrameType, int]]) -> int:
    """The student's innermost line, among frames that are listed from the inside out."""
    return next((line for frame, line in frames if frame.f_code.co_filename == FILE), 0)


def quietly() -> contextlib.AbstractContextManager[object]:
    """For running code again whose prints have been seen."""
    return contextlib.redirect_stdout(io.StringIO())


class Program:
    """Runs the top level at once. Its name is not `__main__`, so a file's own demonstration stays out."""

    def __init__(self, source: str) -> None:
        check_length(source)
        with _blamed():
            self._code = compile(source, FILE, "exec", dont_inherit=True, optimize=0)
        self.start()

    def start(self) -> None:
        """Afresh, with none of the variables of an earlier start."""
        module = sys.modules[MODULE] = types.ModuleType(MODULE)  # dataclasses look for it there
        self._names = vars(module)
        with _blamed():
            exec(self._code, self._names)

    def defines(self, name: str) -> bool:
        return callable(self._names.get(name))

    def require(self, name: str, *parameters: str) -> None:
        wanted = f"{name}({', '.join(parameters)})"
        if not self.defines(name):
            raise CodeError(f"There is no function {wanted}.")
        try:
            with contextlib.suppress(ValueError):  # some of numpy's functions have no signature
                inspect.signature(self._names[name]).bind(*parameters)
        except TypeError as error:
            raise CodeError(f"This is called as {wanted}: {error}.", self.line_of(name)) from None

    def line_of(self, name: str) -> int:
        code = getattr(inspect.unwrap(self._names[name]), "__code__", None)
        return code.co_firstlineno if code and code.co_filename == FILE else 0

    def call(self, name: str, *arguments: Any) -> Any:
        """The function gets copies of the arrays, and may change them."""
        copies = [each.copy() if isinstance(each, np.ndarray) else each for each in arguments]
        try:
            return self._names[name](*copies)
        except BaseException:
            with _blamed():  # only now, since a context manager costs as much as a step's arithmetic
                raise

    def trace(self, name: str, *arguments: Any) -> Trace:
        """Calls the function again and watches it, to place a fault that showed only in its result."""
        returned, latest, first_nan = self.line_of(name), 0, 0

        def watch(frame: types.FrameType, event: str, result: Any) -> Callable[..., Any] | None:
            nonlocal returned, latest, first_nan
            if frame.f_code.co_filename != FILE:
                return None
            if not first_nan and any(map(_has_nan, [*frame.f_locals.values(), result])):
                first_nan = latest
            latest = frame.f_lineno
            if event == "return":
                returned = latest
                latest = own_line(traceback.walk_stack(frame.f_back)) if frame.f_back else 0
            return watch

        before = sys.gettrace()
        sys.settrace(watch)
        try:
            with quietly(), contextlib.suppress(CodeError):
                self.call(name, *arguments)
        finally:
            sys.settrace(before)
        return Trace(returned, first_nan)


def real_array(value: Any) -> Array | None:
    """None for anything that is not real numbers in rows of equal length."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in "fiu" else None


def described(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}" + ("" if value.dtype.kind in "fiu" else f" and type {value.dtype}")
    if isinstance(value, tuple | list):
        return f"a {type(value).__name__} of length {len(value)}"
    return "None" if value is None else f"a value of type {type(value).__name__}"


def _has_nan(value: Any) -> bool:
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return bool(np.isnan(value).any())
    return isinstance(value, float) and value != value


@contextlib.contextmanager
def _blamed() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # exit() too
        if isinstance(error, SyntaxError) and error.filename == FILE:
            raise CodeError(f"{type(error).__name__}: {error.msg}", error.lineno or 0) from None
        line = own_line(reversed(list(traceback.walk_tb(error.__traceback__))))
        raise CodeError(_cause(error), line) from None


def _cause(error: BaseException) -> str:
    if isinstance(error, CodeError):
        return error.cause
    if isinstance(error, SystemExit):
        return "The code calls exit()."
    if isinstance(error, ModuleNotFoundError) and sys.platform == "emscripten":
        return (
            f"The page does not have {error.name}. It has the standard library, and numpy without "
            "random, fft, polynomial and testing."
        )
    words = "".join(traceback.TracebackException.from_exception(error).format_exception_only()).strip()
    return f"{words}. Put “import numpy as np” at the top." if words.startswith("NameError: name 'np'") else words
