"""Work so small that planning it would take longer than doing it.

`first_of` is the one shortcut past the usual checks, for a single query in whole numbers. It
accepts only what is plainly right. All else, and so every error, takes the usual way.
"""

from typing import Any

import numpy as np

from fastcore._core.arrays import Int64Array, IntArray
from fastcore._core.checks import INT64_MAX
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore.josephus._methods import walk

WHOLE = frozenset([int, *(np.dtype(code).type for code in np.typecodes["AllInteger"])])
"""The types of integer, without bool."""
MAX_ORDERED = 1024
MAX_STEPS = 2**16
"""Queries that take no more steps in all are walked one by one, with no sorting or sharing."""
DECLINED = -1

_MAX_N, _MAX_K = 2**16, 2**10
"""If either holds, a query takes at most `_STEPS`."""
_STEPS = 2**17
_FEWEST_FOR_LAPS = 100
_PLAINLY_ENOUGH = 256  # Workers. More are left to the usual check.


def first_of(n: Any, k: Any, start: Any, base: Any, max_steps: Any, workers: Any) -> int:
    """Return `start`, counted from 0, if the call is small and valid, and otherwise `DECLINED`."""
    if type(n) is not int or type(k) is not int:
        if not ((type(n) in WHOLE or _is_exact(n)) and (type(k) in WHOLE or _is_exact(k))):
            return DECLINED
        n, k = int(n), int(k)
    if not type(base) is type(max_steps) is int:
        return DECLINED
    is_short = (0 < n <= _MAX_N and 0 < k <= INT64_MAX) or (0 < k <= _MAX_K and 0 < n < INT64_MAX)
    if not (is_short and 0 <= base <= 1 and max_steps >= _STEPS):
        return DECLINED
    if workers is not None and not (type(workers) is int and 0 < workers <= _PLAINLY_ENOUGH):
        return DECLINED
    if start is None:
        return 0
    return int(start) - base if type(start) in WHOLE and 0 <= int(start) - base < n else DECLINED


def _is_exact(value: object) -> bool:
    """Say whether this is a whole float, and too small to have been rounded."""
    return isinstance(value, float) and value.is_integer() and value <= 2**53


@kernel
def leaver(n: int, k: int, size: int, first: int) -> int:
    """Return the seat, from 0, that leaves when `size` people remain."""
    place = int64(uint64(k - 1) % uint64(size))
    if n - size < _FEWEST_FOR_LAPS:
        place = walk.grow_singly(k, size, place, n)
    else:
        _, place, _ = walk.grow(n, k, size, place, INT64_MAX)
    place -= n - first
    return place + n if place < 0 else place


@kernel
def index(n: int, k: int, seat: int, first: int) -> int:
    """Return how many leave before a seat, counted from 0."""
    size, _, _ = walk.shrink(k, n, seat - first + (n if seat < first else 0), INT64_MAX)
    return n - int64(size)


@kernel
def at(values: Int64Array, query: int) -> int:
    """Return a query's own value, or the only one if all queries share it."""
    return int64(values[uint64(query if len(values) > 1 else 0)])


@kernel
def leavers(
    n: Int64Array, k: Int64Array, start: Int64Array, j: Int64Array, base: int, seats: Int64Array
) -> None:
    """Do as `leaver` does for each query, in the user's numbering."""
    for i in range(len(seats)):
        size = -at(j, i) if at(j, i) < 0 else at(n, i) - (at(j, i) - base)
        seats[i] = leaver(at(n, i), at(k, i), size, at(start, i) - base) + base


@kernel
def indices(
    n: Int64Array, k: Int64Array, start: Int64Array, seat: Int64Array, base: int, found: Int64Array
) -> None:
    """Do as `index` does for each query, in the user's numbering."""
    for i in range(len(found)):
        found[i] = index(at(n, i), at(k, i), at(seat, i) - base, at(start, i) - base) + base


@kernel
def fill(k: int, first: int, base: int, seats: IntArray) -> None:
    """Write the order, in O(n²): those who have left are at the front, and the circle behind."""
    n, rank = len(seats), uint64(first)
    for seat in range(n):
        seats[seat] = seat + base
    for gone in range(n):
        size = uint64(n - gone)
        rank += uint64(k - 1)
        rank = rank % size if rank >= size else rank
        _to_front(seats[gone:], int64(rank))


@kernel
def fill_by_ranks(ranks: Int64Array, base: int, seats: IntArray) -> None:
    """Do as `fill` does, given each leaver's rank."""
    for seat in range(len(seats)):
        seats[seat] = seat + base
    for gone in range(len(seats)):
        _to_front(seats[gone:], ranks[gone])


@kernel
def _to_front(circle: IntArray, rank: int) -> None:
    leaving = circle[uint64(rank)]
    for i in range(rank, 0, -1):
        circle[uint64(i)] = circle[uint64(i - 1)]
    circle[0] = leaving
