"""The order for any k: find each leaver's seat in a tree of counts, in O(n log n) time.

Each leaver's *rank* among those still standing follows from k alone. A node of the tree is one
cache line: for each child, how many people stand in it and the children before. One vector
comparison finds the child that holds a rank, and the same mask takes the leaver off the counts.
A batch of leavers goes down together, level by level, so that their cache misses overlap.
"""

from typing import Any

import numpy as np

from fastcore._core import checks, simd
from fastcore._core.arrays import Int64Array, IntArray
from fastcore._core.jit import int64, kernel, uint64

_BATCH = 2**13
_NODES_AT_ONCE = 2**18


def fill(k: int, first: int, base: int, seats: IntArray) -> None:
    """Write the order of leaving, with the count starting `first` seats in."""
    n = len(seats)
    levels = _levels(n)
    rank = first
    for start in range(0, n, _BATCH):
        size, count = n - start, min(_BATCH, n - start)
        ranks, nodes = np.empty(count, np.int64), np.zeros(count, np.int64)
        if k > checks.INT64_MAX:
            ranks[:] = [(k - 1) % people for people in range(size, size - count, -1)]
        else:
            ranks[:] = k - 1
        rank = _rank(rank, size, ranks)
        for level in levels:
            _descend(level, ranks, nodes)
        np.add(nodes, base, out=seats[start : start + count], casting="unsafe")


def _levels(n: int) -> list[IntArray]:
    """Build the full tree, root first. Low levels count less, so their nodes are wider."""
    levels: list[IntArray] = []
    child = 1
    while child < n or not levels:
        dtype = _narrowest(child)
        width = simd.LINE // dtype.itemsize
        level = simd.aligned((-(-n // (child * width)), width), dtype)
        for start in range(0, len(level), _NODES_AT_ONCE):
            level[start : start + _NODES_AT_ONCE] = child * np.arange(1, width + 1, dtype=dtype)
        levels.insert(0, level)
        child *= width
    return levels


def _narrowest(child: int) -> np.dtype[np.signedinteger[Any]]:
    """Return the least type that counts a cache line of children, of this many seats each."""
    for kind in np.int8, np.int16, np.int32:
        dtype: np.dtype[np.signedinteger[Any]] = np.dtype(kind)
        if child * (simd.LINE // dtype.itemsize) <= np.iinfo(dtype).max:
            return dtype
    return np.dtype(np.int64)


@kernel
def _rank(rank: int, size: int, ranks: Int64Array) -> int:
    """Turn the number passed over by each count into its leaver's rank. Return the last."""
    for i in range(len(ranks)):
        passed = ranks[i]
        if passed >= size:
            passed = int64(uint64(passed) % uint64(size))
        rank += passed - size
        rank += size & (rank >> 63)
        ranks[i] = rank
        size -= 1
    return rank


@kernel
def _descend(level: IntArray, ranks: Int64Array, nodes: Int64Array) -> None:
    """Move each leaver from a node of this level to a child, and to their rank within it.

    The last node counts seats past n as taken. They come last, so no rank reaches them.
    """
    for i in range(len(ranks)):
        counts, rank = level[uint64(nodes[i])], ranks[i]
        totals = simd.load(counts, 0, None)
        holds = totals > rank
        child = len(counts) - simd.count(holds)
        ranks[i] = rank - counts[uint64(max(child - 1, 0))] * (child > 0)
        simd.store(counts, 0, simd.where(holds, totals - 1, totals))
        nodes[i] = nodes[i] * len(counts) + child
