"""What a kernel needs beyond numpy. A kernel is a function of records that can be called as it is, or compiled."""

from .ops import Pick, listed_sum, loop, mutual_sum, only_where, over_pairs, over_sources, place, routine, store, when
from .record import Array, Field, Mask, Record, Size, Switch

__all__ = [
    "Array",
    "Field",
    "Mask",
    "Pick",
    "Record",
    "Size",
    "Switch",
    "listed_sum",
    "loop",
    "mutual_sum",
    "only_where",
    "over_pairs",
    "over_sources",
    "place",
    "routine",
    "store",
    "when",
]
