"""A student's `step`, made safe to hand to the laboratory."""

from typing import Any

import numpy as np

from ...kernel import Array
from ..laboratory.entries import Acceleration
from ..laboratory.lessons import trial_pair
from .program import CodeError, Program, described, quietly, real_array

HUGE = 1e100  # a run that gets this far has blown up, and no line is to blame for its overflow


class OwnStep:
    """Call it as `step(x, v, h, acceleration)`. Raises `CodeError`, here and in any call.

    Code that `remembers` something between calls, such as the last force, is started afresh for each new run.
    """

    def __init__(self, program: Program) -> None:
        program.require("step", "x", "v", "h", "acceleration")
        self._program, self.may_overflow, self.remembers = program, False, False
        self._last: tuple[Array, ...] = ()
        world = trial_pair()
        with np.errstate(all="ignore"):
            first = self(world.positions, world.velocities, 0.01, world.acceleration)
            with quietly():
                again = self(world.positions, world.velocities, 0.01, world.acceleration)
                program.start()
        self.remembers, self._last = not np.array_equal(first, again), ()

    def __call__(self, x: Array, v: Array, h: float, acceleration: Acceleration) -> tuple[Array, Array]:
        def checked(positions: Any) -> Array:
            array = real_array(positions)
            if array is None or array.shape != x.shape:
                raise CodeError(
                    f"acceleration takes all the positions, of shape {x.shape}, not {described(positions)}."
                )
            return acceleration(array)

        if self.remembers and self._last and not np.array_equal((x, v), self._last):
            with quietly():
                self._program.start()
        result = self._program.call("step", x, v, h, checked)
        try:
            self._last = new_x, new_v = _pair(result, x.shape)
        except CodeError as error:
            raise CodeError(error.cause, self._program.trace("step", x, v, h, checked).returned) from None
        if not (np.isfinite(new_x + new_v).all() or self.may_overflow) and abs(np.array([x, v])).max() < HUGE:
            returned, first_nan = self._program.trace("step", x, v, h, checked)
            cause = "This line makes NaN" if first_nan else "step returns NaN or infinity"
            raise CodeError(f"{cause}. Look for a division by 0, or the root of a negative.", first_nan or returned)
        return new_x.copy(), new_v.copy()


def _pair(result: Any, shape: tuple[int, ...]) -> tuple[Array, Array]:
    stacked = isinstance(result, np.ndarray) and result.shape == (2, *shape)
    if not (stacked or (isinstance(result, tuple | list) and len(result) == 2)):
        raise CodeError(f"step must end with “return x, v”, but it returns {described(result)}.")
    return _part("x", result[0], shape), _part("v", result[1], shape)


def _part(name: str, value: Any, shape: tuple[int, ...]) -> Array:
    array = real_array(value)
    if array is None or array.shape != shape:
        raise CodeError(f"The new {name} must be real numbers of shape {shape}, but is {described(value)}.")
    return array
