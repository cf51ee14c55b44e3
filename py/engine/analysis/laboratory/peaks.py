"""A record of fixed size that hides no peak."""

import math

import numpy as np

from ...kernel import Array


class Peaks:
    """The least and the greatest of each row of values, in each of `bins` spans of time that are `width` long."""

    def __init__(self, start: float, width: float, bins: int, rows: int) -> None:
        self.start, self.width = start, width
        self._times = np.full(bins, np.nan)
        self._lows, self._highs = np.full((2, rows, bins), np.nan)

    def add(self, times: Array, values: Array) -> None:
        """`times` rise, and `values` is (rows, times). What lies after the last span is left out."""
        if times[0] > self.start + self.width * (len(self._times) + 1):
            return
        bins = np.maximum(np.ceil((times - self.start) / self.width - 1e-9).astype(np.intp) - 1, 0)
        count = int(np.searchsorted(bins, len(self._times)))
        if not count:
            return
        firsts = np.flatnonzero(np.diff(bins[:count], prepend=-1))
        filled = bins[firsts]
        self._times[filled] = np.fmax(self._times[filled], np.fmax.reduceat(times[:count], firsts))
        for extreme, kept in (np.fmin, self._lows), (np.fmax, self._highs):
            kept[:, filled] = extreme(kept[:, filled], extreme.reduceat(values[:, :count], firsts, axis=1))

    def curve(self, row: int) -> tuple[Array, Array]:
        """For each span that has a value: its last time, and the value farthest from 0."""
        peaks = self._peaks(row)
        known = ~np.isnan(peaks)
        return self._times[known], peaks[known]

    def worst(self, row: int, bins: slice) -> float:
        return float(np.fmax.reduce(abs(self._peaks(row)[bins]), initial=math.nan))

    def _peaks(self, row: int) -> Array:
        return np.where(self._highs[row] >= -self._lows[row], self._highs[row], self._lows[row])
