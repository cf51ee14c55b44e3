"""Named arrays in one block of memory, so that a copy is one call and a compiled kernel needs one address."""

import functools
import math
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

CAPACITIES = 72, 2216, 20136  # not powers of two, or all rows would compete for the same lines of the cache
SPARE_ROWS = 10  # working space for compiled kernels


class Size:
    """A length that is set when a record is made.

    short   kernels are compiled anew for each value
    padded  rows are spaced by the record's `capacity`, so that a kernel finds them at constant offsets
    long    worth the processor's widest vectors
    """

    def __init__(self, short: bool = False, padded: bool = False, long: bool = False) -> None:
        self.short, self.padded, self.long = short, padded, long

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, record: Record, owner: type) -> int:
        return record.sizes[self.name]


class Slot:
    """A part of a record. Assignment writes into it."""

    def __init__(self, *axes: Size | int) -> None:
        self.axes = axes

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, record: Record, value: ArrayLike) -> None:
        array = record.array(self.name)
        if value is not array:  # `record.x += 1` has written already
            array[...] = value

    def shape(self, sizes: Mapping[str, Any]) -> tuple[Any, ...]:
        return tuple(sizes[axis.name] if isinstance(axis, Size) else axis for axis in self.axes)

    def room(self, sizes: Mapping[str, Any], capacity: int) -> tuple[Any, ...]:
        """The shape in memory."""
        padded = {axis.name: capacity for axis in self.axes if isinstance(axis, Size) and axis.padded}
        return self.shape({**sizes, **padded})


class Field(Slot):
    """An array of float64. With no axes it is one number, held as a 0-d array."""

    def __get__(self, record: Record, owner: type) -> Array:
        return record.array(self.name)


class Switch(Slot):
    """A yes or no that kernels read but never write, so that the compiler may leave out what is switched off."""

    def __get__(self, record: Record, owner: type) -> Mask:
        return record.array(self.name) != 0.0


class Record:
    """The block holds the sizes, the spare rows, and then each slot in the order of its declaration."""

    SIZES: ClassVar[dict[str, Size]]
    SLOTS: ClassVar[dict[str, Slot]]

    def __init_subclass__(cls) -> None:
        cls.SIZES = {name: part for name, part in vars(cls).items() if isinstance(part, Size)}
        cls.SLOTS = {name: part for name, part in vars(cls).items() if isinstance(part, Slot)}

    def __init__(self, **sizes: int) -> None:
        self.sizes = {name: sizes[name] for name in self.SIZES}
        needed = max((sizes[name] for name, size in self.SIZES.items() if size.padded), default=0)
        self.capacity = min(capacity for capacity in CAPACITIES if capacity >= needed)
        kind: type = type(self)
        self._places, length = _layout(kind, self.capacity, *self.sizes.values())
        self._adopt(np.zeros(length + SPARE_ROWS))  # a kernel may read, and ignore, a few numbers past the end
        self._block[: len(sizes)] = list(self.sizes.values())

    def _adopt(self, block: Array) -> None:
        self._block = block
        self._arrays: dict[str, Array] = {}
        self.address: int = block.__array_interface__["data"][0]

    def array(self, name: str) -> Array:
        if name not in self._arrays:
            part, room, used = self._places[name]
            self._arrays[name] = self._block[part].reshape(room)[used]
        return self._arrays[name]

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__setstate__(vars(self))
        return twin

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """For `copy` and `pickle` too, which would otherwise keep the address of the original."""
        vars(self).update(attributes)
        self._adopt(self._block.copy())

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    @property
    def nbytes(self) -> int:
        return self._block.nbytes


@functools.lru_cache(maxsize=32)
def _layout(kind: type[Record], capacity: int, *lengths: int) -> tuple[dict[str, Any], int]:
    sizes = dict(zip(kind.SIZES, lengths, strict=True))
    places, start = {}, len(sizes) + SPARE_ROWS * capacity
    for name, slot in kind.SLOTS.items():
        room = slot.room(sizes, capacity)
        places[name] = slice(start, start := start + math.prod(room)), room, (*map(slice, slot.shape(sizes)), ...)
    return places, start
