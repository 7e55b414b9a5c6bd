"""How many cycles does the permutation have?"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import FloatArray, Int64Array, UInt16Array
from fastcore._core.compiler.jit import kernel
from fastcore.shuffles._audit.histogram import HistogramTest
from fastcore.shuffles._audit.rows import Rows

_INTERLEAVED = 32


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


class _Links(NamedTuple):
    """Each item's neighbours on its cycle, by ``[row, item]``."""

    forward: UInt16Array
    back: UInt16Array


def cycles_in(rows: Rows) -> Int64Array:
    """Return the number of cycles in each row."""
    cycles = np.zeros(len(rows), np.int64)
    workspace = _Links(*np.empty((2, _INTERLEAVED, rows.items.shape[1]), np.uint16))
    _unlink(_Links(rows.items, rows.places), workspace, cycles)
    return cycles


@kernel
def _unlink(rows: _Links, workspace: _Links, cycles: Int64Array) -> None:
    """Unlink each item from its cycle in turn. A cycle ends when an item links to itself.

    Each step waits for the one before, so the steps of several rows are interleaved.
    """
    n = rows.forward.shape[1]
    forward, back = workspace
    for start in range(0, len(cycles), _INTERLEAVED):
        ended = cycles[start : start + _INTERLEAVED]
        _copy(rows.forward[start : start + _INTERLEAVED], forward)
        _copy(rows.back[start : start + _INTERLEAVED], back)
        for item in range(n):
            for i in range(len(ended)):
                after, before = forward[i, item], back[i, item]
                forward[i, before], back[i, after] = after, before
                ended[i] += after == item


@kernel
def _copy(source: UInt16Array, target: UInt16Array) -> None:
    for i in range(source.size):
        target.flat[i] = source.flat[i]


TEST = Cycles
