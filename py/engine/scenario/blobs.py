"""Arrays as text, exactly: little-endian float64 in base64."""

import base64
import binascii
import math

import numpy as np

from ..kernel import Array
from ..table import Table


class Blob(str):
    """Text that needs no escapes."""


def to_blob(array: Array) -> Blob:
    return Blob(base64.b64encode(np.asarray(array, dtype="<f8").tobytes()).decode())


def read_blob(table: Table, key: str, shape: tuple[int, ...]) -> Array:
    """One length in `shape` may be -1."""
    try:
        return np.frombuffer(base64.b64decode(table.text(key), validate=True), dtype="<f8").reshape(shape).copy()
    except binascii.Error, ValueError:
        wanted = "" if -1 in shape else f" {math.prod(shape)}"
        table.refuse(f"'{key}' is damaged: it does not hold the{wanted} numbers that Perihel saved")
