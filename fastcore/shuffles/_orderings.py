"""The n! orderings of a few items, in lexicographic order."""

import math

import numpy as np

from fastcore._core.jit import Array, kernel, uint64

MAX_ITEMS = 10
_ONES = np.array([bits.bit_count() for bits in range(2**MAX_ITEMS)], np.uint8)


def all_orderings(n: int) -> Array:
    """Return them as rows."""
    rows = np.zeros((1, 0), np.uint8)
    for size in range(1, n + 1):
        rows = np.concatenate([np.insert(rows + (rows >= i), 0, i, axis=1) for i in range(size)])
    return rows


def ordering(n: int, index: int) -> list[int]:
    """Return one of them."""
    items = list(range(n))
    return [items.pop(index // math.factorial(left - 1) % left) for left in range(n, 0, -1)]


@kernel
def rank(row: Array) -> int:
    """Return a row's index: in the factorial base, its digits count the smaller items to come."""
    index, unused = 0, (1 << len(row)) - 1
    for place in range(len(row)):
        bit = 1 << row[place]
        unused ^= bit
        index = index * (len(row) - place) + _ONES[uint64(unused & (bit - 1))]
    return index
