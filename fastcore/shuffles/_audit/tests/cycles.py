"""How many cycles does the permutation have?"""

from functools import lru_cache

import numpy as np

from fastcore._core.arrays import FloatArray, Int64Array, UInt16Array
from fastcore._core.jit import kernel
from fastcore.shuffles._audit.histogram import HistogramTest
from fastcore.shuffles._audit.rows import Rows


class Cycles(HistogramTest):
    name = "cycles"
    noun = "cycle"

    @staticmethod
    @lru_cache(maxsize=8)
    def chances(n: int) -> FloatArray:
        """The i-th item starts a cycle of its own with probability 1/i."""
        chances = np.ones(1)
        for i in range(1, n + 1):
            chances = np.convolve(chances, [1 - 1 / i, 1 / i])
        return chances

    def measure(self, rows: Rows) -> Int64Array:
        return rows.shared(cycles_in)


def cycles_in(rows: Rows) -> Int64Array:
    """Return the number of cycles in each row."""
    cycles = np.empty(len(rows), np.int64)
    _unlink(rows.items.copy(), rows.places.copy(), cycles)
    return cycles


@kernel
def _unlink(forwards: UInt16Array, backs: UInt16Array, cycles: Int64Array) -> None:
    """Unlink each item from its cycle in turn. A cycle ends when an item links to itself."""
    for i in range(len(cycles)):
        forward, back, ended = forwards[i], backs[i], 0
        for item in range(len(forward)):
            after, before = forward[item], back[item]
            forward[before], back[after] = after, before
            ended += after == item
        cycles[i] = ended


TEST = Cycles
