"""How many items stay in their places?"""

from functools import lru_cache

import numpy as np

from fastcore._core.arrays import FloatArray, Int64Array, UInt16Array
from fastcore._core.compiler.jit import kernel
from fastcore.shuffles._audit.histogram import HistogramTest
from fastcore.shuffles._audit.rows import Rows


class FixedPoints(HistogramTest):
    name = "fixed_points"
    noun = "fixed point"

    @staticmethod
    @lru_cache(maxsize=8)
    def chances(n: int) -> FloatArray:
        """Choose j items to stay, and derange the rest."""
        inverse_factorials = np.cumprod(1 / np.arange(n + 1).clip(1))
        deranged = np.cumsum(inverse_factorials * (-1) ** np.arange(n + 1))
        return np.asarray(inverse_factorials * deranged[::-1])

    def measure(self, rows: Rows) -> Int64Array:
        return rows.shared(fixed_points_in)


def fixed_points_in(rows: Rows) -> Int64Array:
    """Return the number of fixed points in each row."""
    fixed = np.empty(len(rows), np.int64)
    _measure(rows.items, np.arange(rows.items.shape[1], dtype=np.uint16), fixed)
    return fixed


@kernel
def _measure(items: UInt16Array, unshuffled: UInt16Array, fixed: Int64Array) -> None:
    for i in range(len(items)):
        row, total = items[i], np.uint16(0)  # Narrow, for more SIMD lanes.
        for place in range(len(row)):
            total = np.uint16(total + (row[place] == unshuffled[place]))
        fixed[i] = total


TEST = FixedPoints
