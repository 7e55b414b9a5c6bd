"""What the tests of one long row have in common."""

from abc import abstractmethod

import numpy as np

from fastcore._core.arrays import Int64Array, UInt32Array
from fastcore._core.jit import kernel
from fastcore.shuffles._audit.base import RowTest
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Rows


class LongTest(RowTest):
    """A test that needs only one row, and goes through it in `spans`."""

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


def steps_in(row: UInt32Array, span: slice) -> UInt32Array:
    """Return each item of a span less the one before, modulo n. The last is before the first."""
    steps = np.empty(span.stop - span.start, np.uint32)
    _subtract(row[span], row[span.start - 1], np.uint32(len(row)), steps)
    return steps


@kernel
def _subtract(items: UInt32Array, before: int, n: np.uint32, steps: UInt32Array) -> None:
    steps[0] = items[0] - before + n * (items[0] < before)
    earlier, later, rest = items[:-1], items[1:], steps[1:]
    for i in range(len(rest)):
        step = np.uint32(later[i] - earlier[i])
        rest[i] = min(step, np.uint32(step + n))  # One of them has wrapped round.
