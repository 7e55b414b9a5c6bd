"""Counting shuffles of a few items, many at a time.

With few items it is enough to count orderings: all else follows from them, at the end. Likewise a
pair of shuffles is counted by the ordering of places that leads from one to the next.
"""

import numpy as np

from fastcore._core import simd
from fastcore._core.jit import Array, kernel

MAX_ITEMS = 8  # The index of an ordering fits in 16 bits.
_LANES = 64


def new_scratch(n: int) -> tuple[Array, Array, Array]:
    """Allocate what `count` works in, and keeps from one call to the next."""
    tile, moved = np.zeros((2, n, 2 * _LANES), np.uint8)
    return tile, moved, np.zeros(_LANES, np.uint16)


@kernel
def count(
    rows: Array, first: int, scratch: tuple[Array, Array, Array], orderings: Array, moves: Array
) -> None:
    """Count each row, and each move into an odd sample. Lane 0 of the tile is the row before."""
    tile, moved, ranks = scratch
    for start in range(0, len(rows), _LANES):
        part = rows[start : start + _LANES]
        for place in range(len(tile)):
            lanes = tile[place, 1:]
            for lane in range(len(part)):
                lanes[lane] = part[lane, place]
        _rank(tile, 1, ranks)
        for lane in range(len(part)):
            orderings[ranks[lane]] += 1
        for place in range(len(tile)):
            item, source = simd.load(tile[place], 1, _LANES), simd.full(_LANES, 0, np.uint8)
            for before in range(len(tile)):
                source = simd.where(simd.load(tile[before], 0, _LANES) == item, before, source)
            simd.store(moved[place], 0, source)
        _rank(moved, 0, ranks)
        for lane in range(1 - (first & 1), len(part), 2):
            moves[ranks[lane]] += 1
        for place in range(len(tile)):
            tile[place, 0] = tile[place, len(part)]


@kernel
def _rank(tile: Array, lane: int, ranks: Array) -> None:
    """Find each lane's lexicographic index, as `_orderings.rank` does for a row."""
    index = simd.full(_LANES, 0, np.uint16)
    for place in range(len(tile) - 1):
        item, smaller = simd.load(tile[place], lane, _LANES), simd.full(_LANES, 0, np.uint8)
        for later in range(place + 1, len(tile)):
            smaller += simd.astype(simd.load(tile[later], lane, _LANES) < item, np.uint8)
        index = index * (len(tile) - place) + simd.astype(smaller, np.uint16)
    simd.store(ranks, 0, index)
