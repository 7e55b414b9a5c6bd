"""What the tests of one long row have in common."""

from abc import abstractmethod
from typing import Self

import numpy as np

from fastcore._core.arrays import Int64Array, UInt32Array
from fastcore._core.compiler.jit import kernel
from fastcore.shuffles._audit.base import RowTest, SequenceTest
from fastcore.shuffles._audit.items import CodeArray, Items
from fastcore.shuffles._audit.rows import Rows, Stretch

_SKETCHED = 256


class LongTest(RowTest):
    """A test that needs only one row, and goes through it in cache-sized slices."""

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 1

    def shape(self, n: int) -> tuple[int, ...]:
        return (1,)

    def count(self, rows: Rows, weights: Int64Array) -> None:
        for row in rows.items:
            self.count_row(row)

    @abstractmethod
    def count_row(self, row: UInt32Array) -> None:
        """Add a permutation of 0..n-1 to `counts`."""


class SketchTest(SequenceTest):
    """A test that keeps a *sketch*, or small part, of the first permutations, to compare later."""

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self.sketches: list[CodeArray] = []

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 2

    @abstractmethod
    def sketch(self, row: CodeArray) -> CodeArray:
        """Return what to keep of a permutation, as a new array."""

    def follow(self, stretch: Stretch) -> None:
        self.sketches += map(self.sketch, stretch.rows.items[: max(0, _SKETCHED - stretch.first)])

    def merge(self, later: Self) -> None:
        self.sketches += later.sketches


def differences_in(row: UInt32Array, part: slice) -> UInt32Array:
    """Return each item of a slice less the one before, modulo n, with the row as a circle."""
    differences = np.empty(part.stop - part.start, np.uint32)
    _subtract(row[part], row[part.start - 1], np.uint32(len(row)), differences)
    return differences


@kernel
def _subtract(items: UInt32Array, before: int, n: np.uint32, differences: UInt32Array) -> None:
    differences[0] = items[0] - before + n * (items[0] < before)
    earlier, later, rest = items[:-1], items[1:], differences[1:]
    for i in range(len(rest)):
        difference = np.uint32(later[i] - earlier[i])
        rest[i] = min(difference, np.uint32(difference + n))  # One of them has wrapped round.
