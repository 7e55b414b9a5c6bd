"""Shuffles as rows of an array."""

import numpy as np
from numpy.typing import DTypeLike

from fastcore._core import checks, philox
from fastcore._core.arrays import IntArray
from fastcore.shuffles._dealing import Shuffles
from fastcore.shuffles._methods import check_method
from fastcore.shuffles._methods.picks import MAX_PRODUCT


def permutations(
    n: int,
    count: int,
    *,
    method: str = "fisher-yates",
    dtype: DTypeLike = np.int64,
    rng: philox.Rng = None,
    workers: int | None = None,
) -> IntArray:
    """Shuffle 0..n-1 many times.

    Row `i` depends only on the seed, `i`, `n` and the method.

    Parameters
    ----------
    n : int
        The number of items, at most 2**24.
    count : int
        The number of shuffles.
    method : {"fisher-yates", "naive", "sattolo", "random-sort", "riffle:7"}
        Only Fisher-Yates is fair. There may be from 1 to 64 riffles.
    dtype : data-type
        Any integer type that holds n - 1. The narrowest is the fastest.
    rng : int or numpy.random.Generator, optional
        The seed, or where to draw it.
    workers : int, optional
        The number of threads; by default, every core.

    Returns
    -------
    ndarray of shape (count, n)

    Examples
    --------
    >>> from fastcore import shuffles
    >>> shuffles.permutations(5, 2, rng=1)
    array([[0, 3, 2, 4, 1],
           [3, 2, 1, 4, 0]])
    """
    n = checks.integer("n", n, limit=MAX_PRODUCT)
    count = checks.integer("count", count)
    shuffle = check_method("method", method)
    dtype = checks.integer_dtype(dtype, n - 1)
    size = count * n * dtype.itemsize
    checks.memory(f"count={checks.show(count)}", size, "ask for fewer rows or a narrower dtype")
    return Shuffles(shuffle, n, philox.seed_from(rng)).array(0, count, dtype, workers)
