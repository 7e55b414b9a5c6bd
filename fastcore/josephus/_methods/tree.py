"""The order for any k, steps or line: find each leaver's seat in a tree of counts, in O(n log n).

Each leaver's *rank* among those still standing comes from a `Ranker`. A node of the tree is one
cache line: for each child, how many people stand in it and the children before. One SIMD
comparison finds the child that holds a rank, and the same mask takes the leaver off the counts.
A leaf is a word with a bit for each seat, so that the leaves mostly stay in the cache.
A batch of leavers goes down together, level by level, so that their cache misses overlap.
"""

from typing import Any

import numpy as np

from fastcore._core.arrays import Int64Array, IntArray, UInt64Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore.josephus._methods.ranks import Ranker

_BATCH = 2**13
_NODES_AT_ONCE = 2**18
_LEAF = 64
_EACH_BYTE = uint64(0x0101_0101_0101_0101)
_SET_BITS = np.array(
    [sorted(range(8), key=lambda bit: ~byte >> bit & 1) for byte in range(256)], np.uint8
)
"""For each byte, its bits that are set, from the lowest, and then the others."""


def fill(ranker: Ranker, first: int, base: int, seats: IntArray) -> None:
    """Write the order of leaving, with the count starting `first` seats in."""
    n = len(seats)
    levels, leaves = _levels(n), np.full(-(-n // _LEAF), 2**_LEAF - 1, np.uint64)
    state = first
    for start in range(0, n, _BATCH):
        ranks, state = ranker(n, start, min(n, start + _BATCH), state)
        nodes = np.zeros_like(ranks)
        for level in levels:
            _descend(level, ranks, nodes)
        _take_seats(leaves, ranks, nodes)
        np.add(nodes, base, out=seats[start : start + _BATCH], casting="unsafe")


def _levels(n: int) -> list[IntArray]:
    """Build the levels above the leaves, root first. Low ones count less, so are wider."""
    levels: list[IntArray] = []
    child = _LEAF
    while child < n:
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
    for kind in np.int16, np.int32:
        dtype: np.dtype[np.signedinteger[Any]] = np.dtype(kind)
        if child * (simd.LINE // dtype.itemsize) <= np.iinfo(dtype).max:
            return dtype
    return np.dtype(np.int64)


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


@kernel
def _take_seats(leaves: UInt64Array, ranks: Int64Array, nodes: Int64Array) -> None:
    """Move each leaver from a leaf to their seat, and clear its bit."""
    for i in range(len(ranks)):
        word = leaves[uint64(nodes[i])]
        seat = _bit_of_rank(word, uint64(ranks[i]))
        leaves[uint64(nodes[i])] = word ^ (uint64(1) << seat)
        nodes[i] = nodes[i] * _LEAF + int64(seat)


@kernel
def _bit_of_rank(word: int, rank: int) -> int:
    """Find the set bit with so many below it: its byte, by running totals, and then by a table."""
    pairs = word - ((word >> uint64(1)) & uint64(0x55) * _EACH_BYTE)
    fours = (pairs & uint64(0x33) * _EACH_BYTE) + ((pairs >> uint64(2)) & uint64(0x33) * _EACH_BYTE)
    totals = ((fours + (fours >> uint64(4))) & uint64(0x0F) * _EACH_BYTE) * _EACH_BYTE
    tops = uint64(0x80) * _EACH_BYTE  # A byte keeps its top bit if its total is at most the rank.
    shift = uint64(8 * simd.ones_in(((rank * _EACH_BYTE | tops) - totals) & tops))
    before = ((totals << uint64(8)) >> shift) & uint64(0xFF)
    return shift + uint64(_SET_BITS[(word >> shift) & uint64(0xFF), rank - before])
