"""Short arrays of short queries, which need no sorting. As in `small`, all else declines."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore._core.checks import INT64_MAX
from fastcore._core.jit import kernel
from fastcore.josephus._methods import small

MAX_QUERIES = 2**9
MAX_WORK = 2**15
"""Of all the queries together. With more, a walk that they share may be quicker."""

_ROWS = _N, _K, _OTHER, _START = range(4)


def leavers(
    n: Any, k: Any, j: Any, start: Any, base: Any, max_steps: Any, workers: Any
) -> Int64Array | None:
    """Answer as `eliminated` does, or None."""
    return _answer(_leavers, (n, k, j, start), base, max_steps, workers)


def indices(
    n: Any, k: Any, seat: Any, start: Any, base: Any, max_steps: Any, workers: Any
) -> Int64Array | None:
    """Answer as `elimination_index` does, or None."""
    return _answer(_indices, (n, k, seat, start), base, max_steps, workers)


def _answer(
    fill: Callable[[Int64Array, int, Int64Array], bool],
    given: tuple[Any, Any, Any, Any],
    base: Any,
    max_steps: Any,
    workers: Any,
) -> Int64Array | None:
    if small.first_of(1, 1, None, base, max_steps, workers) == small.DECLINED:
        return None
    n, k, other, start = (int(row) if type(row) in small.WHOLE else row for row in given)
    rows = n, k, other, base if start is None else start
    lengths = {_length_of(row) for row in rows if type(row) is not int}
    if len(lengths) != 1 or not 0 < (length := lengths.pop()) <= MAX_QUERIES:
        return None
    queries, found = np.empty((len(_ROWS), length), np.int64), np.empty(length, np.int64)
    try:
        queries[_N], queries[_K], queries[_OTHER], queries[_START] = rows
    except OverflowError:
        return None
    return found if fill(queries, base, found) else None


def _length_of(row: Any) -> int:
    """Return the length of a plain, flat sequence of integers, and 0 for anything else."""
    if type(row) is np.ndarray:
        return len(row) if row.ndim == 1 and row.dtype.kind == "i" else 0
    is_short = type(row) in (list, tuple, range) and not row[MAX_QUERIES:]
    return len(row) if is_short and {*map(type, row)} == {int} else 0


@kernel
def _are_small(queries: Int64Array, base: int) -> bool:
    """Say whether each circle is valid, and all are quick to walk whole."""
    steps = 0.0
    for i in range(queries.shape[1]):
        n, k, start = queries[_N, i], queries[_K, i], queries[_START, i]
        if not (0 < n < INT64_MAX and k > 0 and base <= start < n + base):
            return False
        steps += n if n <= k else k * (1 + math.log(n / k))
    return steps <= MAX_WORK


@kernel
def _leavers(queries: Int64Array, base: int, found: Int64Array) -> bool:
    if not _are_small(queries, base):
        return False
    for i in range(len(found)):
        n, j = queries[_N, i], queries[_OTHER, i]
        if not (-n <= j < 0 or base <= j < n + base):
            return False
        size = -j if j < 0 else n - j + base
        found[i] = small.leaver(n, queries[_K, i], size, queries[_START, i] - base) + base
    return True


@kernel
def _indices(queries: Int64Array, base: int, found: Int64Array) -> bool:
    if not _are_small(queries, base):
        return False
    for i in range(len(found)):
        n, seat = queries[_N, i], queries[_OTHER, i]
        if not base <= seat < n + base:
            return False
        found[i] = small.index(n, queries[_K, i], seat - base, queries[_START, i] - base) + base
    return True
