"""The whole order of leaving."""

import numpy as np
from numpy.typing import DTypeLike

from fastcore._core import checks
from fastcore._core.arrays import IntArray
from fastcore.josephus._methods import choice
from fastcore.josephus._seats import check_base, offset_of


def order(
    n: int, k: int, *, start: int | None = None, base: int = 1, dtype: DTypeLike = np.int64
) -> IntArray:
    """Return all `n` seats in the order that they leave, the survivor last.

    It takes O(n log n) time for any `k`, and at most twice the memory of a large result.

    Parameters
    ----------
    n, k : int
        The number of people, and the count on which one leaves.
    start : int, optional
        The seat that counts "one"; by default, the first.
    base : {1, 0}
        The number of the first seat.
    dtype : data-type
        Any integer type that holds the last seat.

    Examples
    --------
    >>> from fastcore import josephus
    >>> josephus.order(6, 5)
    array([5, 4, 6, 2, 3, 1])
    """
    n, k, base = checks.integer("n", n), checks.integer("k", k), check_base(base)
    first = offset_of("start", start, n, base)
    size = n * checks.number_dtype(dtype, "iu").itemsize * 3 // 2
    checks.memory(f"the order for n={checks.show(n)}", size, "eliminated gives any part of it")
    seats = np.empty(n, checks.integer_dtype(dtype, n - 1 + base))
    choice.fill_order(k, first, base, seats)
    return seats
