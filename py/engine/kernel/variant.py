"""A kernel together with what is known about its arguments when it is compiled."""

from collections.abc import Callable
from typing import NamedTuple


class Variant(NamedTuple):
    """`fixed` holds sizes and switches by name. Fixing more makes the code faster, and never changes a result.

    With `wide` fixed at 1, every loop whose elements are independent takes four at a time, where the processor can.
    """

    kernel: Callable[..., None]
    records: tuple[type, ...]  # the kind of `Record` of each argument
    fixed: tuple[tuple[str, int], ...]

    @property
    def name(self) -> str:
        return "_".join([self.kernel.__name__, *(f"{name}{value}" for name, value in self.fixed)])
