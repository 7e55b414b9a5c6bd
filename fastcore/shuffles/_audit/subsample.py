"""A bounded subsample of the rows, for tests whose tables would be too large to keep."""

from typing import Self

import numpy as np

from fastcore._core.arrays import BoolArray, Int64Array
from fastcore.shuffles._audit.items import CodeArray
from fastcore.shuffles._audit.rows import Stretch

MAX_ROWS = 2**15
_MAX_CELLS = 2**22
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio.


def most_rows(width: int) -> int:
    """Return about how many rows of this width a subsample holds."""
    return min(MAX_ROWS, _MAX_CELLS // width)


class Subsample:
    """All of a short run, the start of a method's, and an even share of a user's rows.

    Row i stays while the fraction of i over the golden ratio is below the share that fits. So any
    stretch of rows, and any rows at a fixed stride, have their share.
    """

    def __init__(self, width: int) -> None:
        self._most, self._share = most_rows(width), 1.0
        self._parts: list[tuple[Int64Array, CodeArray]] = []

    def follow(self, stretch: Stretch) -> None:
        """Keep some of the next samples."""
        first, stop = stretch.first, stretch.first + len(stretch.rows)
        if stretch.are_alike:
            stop = min(stop, self._most)
        self._share = min(1.0, self._most / stop)
        indices = np.arange(first, stop)
        if len(indices := indices[self._stay(indices)]):
            self._parts.append((indices, stretch.rows.items[indices - first]))
        if sum(len(kept) for kept, _ in self._parts) > 2 * self._most:
            self._parts = [self.kept()]

    def merge(self, later: Self) -> None:
        """Add the part of a method's run that comes next."""
        self._parts += later._parts

    def kept(self) -> tuple[Int64Array, CodeArray]:
        """Return the rows' indices in the run, and their items."""
        indices, rows = map(np.concatenate, zip(*self._parts, strict=True))
        stay = self._stay(indices)
        return indices[stay], rows[stay]

    def _stay(self, indices: Int64Array) -> BoolArray:
        return np.asarray((indices.astype(np.uint64) * _GOLDEN >> 11) < self._share * 2**53)
