"""Shuffles as rows of an array."""

from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from fastcore._core import checks, philox
from fastcore._core.jit import Array, kernel
from fastcore._run import run_chunks
from fastcore.shuffles._dealer import (
    MAX_ITEMS,
    Dealer,
    has_tiles,
    new_tile,
    row_dealer,
    shuffle_row,
    shuffle_tile,
    tile_dealer,
)
from fastcore.shuffles._methods import check_method, parse_method
from fastcore.shuffles._picks import LANES

_ITEMS_A_CHUNK = 2**22


class Shuffles(NamedTuple):
    """An endless run of shuffles, any part of which can be made anywhere."""

    method: str
    n: int
    seed: int

    def fill(self, first: int, rows: Array) -> None:
        """Write the samples from `first` on, one a row."""
        if has_tiles(self.method, self.n):
            _fill_by_tiles(tile_dealer(*self), first, new_tile(self.n), rows)
        else:
            _fill_by_rows(row_dealer(*self), first, rows)

    def chunk(self, items: int = _ITEMS_A_CHUNK) -> int:
        """Return an even number of samples that cost about as much as this many items."""
        unit = LANES if has_tiles(self.method, self.n) else 2
        passes = max(1, parse_method(self.method)[1] // 2)
        return max(1, items // (self.n * passes * unit)) * unit

    def array(self, first: int, count: int, dtype: np.dtype, workers: int | None) -> Array:
        """Return `count` samples from `first` on."""
        rows = np.empty((count, self.n), dtype)
        run_chunks(_fill, (self, first, rows), count, chunk=self.chunk(), workers=workers)
        return rows


def permutations(
    n: int,
    count: int,
    *,
    method: str = "fisher-yates",
    dtype: DTypeLike = np.int64,
    rng: philox.Rng = None,
    workers: int | None = None,
) -> Array:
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
    n = checks.integer("n", n, limit=MAX_ITEMS)
    count = checks.integer("count", count)
    method = check_method("method", method)
    dtype = checks.integer_dtype(dtype, n - 1)
    size = count * n * dtype.itemsize
    checks.memory(f"count={checks.show(count)}", size, "ask for fewer rows or a narrower dtype")
    return Shuffles(method, n, philox.seed_from(rng)).array(0, count, dtype, workers)


def _fill(params: tuple[Shuffles, int, Array], start: int, stop: int) -> None:
    shuffles, first, rows = params
    shuffles.fill(first + start, rows[start:stop])


@kernel
def _fill_by_rows(dealer: Dealer, first: int, rows: Array) -> None:
    for i in range(len(rows)):
        shuffle_row(dealer, first + i, rows[i])


@kernel
def _fill_by_tiles(dealer: Dealer, first: int, tile: Array, rows: Array) -> None:
    for start in range(0, len(rows), LANES):
        shuffle_tile(dealer, first + start, tile)
        for lane in range(min(LANES, len(rows) - start)):
            row = rows[start + lane]
            for place in range(len(row)):
                row[place] = tile[place, lane]
