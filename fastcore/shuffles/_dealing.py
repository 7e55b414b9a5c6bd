"""Shuffles inside kernels and in bulk: the interface that the other subpackages may import.

A *sample* is one shuffle, known by its index in the run. A *tile* holds `LANES` shuffles as
``uint8[place, lane]``, one in each SIMD lane.
"""

from typing import NamedTuple

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import IntArray, UInt8Array, UInt32Array
from fastcore._core.compiler.jit import kernel
from fastcore._core.compiler.structs import struct
from fastcore._core.words import Words, new_words
from fastcore._run import run_chunks, stop_if_cancelled
from fastcore.shuffles._methods import METHODS, check_method, is_method
from fastcore.shuffles._methods.fisher_yates import plan_for_any_length, shuffle_in_place
from fastcore.shuffles._methods.method import Method, RowKernel, TileKernel
from fastcore.shuffles._methods.tiles import (
    LANES,
    MAX_ITEMS,
    copy_front,
    new_tile,
    new_tile_rows,
    rows_to_tile,
    tile_to_rows,
)

__all__ = [
    "LANES",
    "MAX_ITEMS",
    "METHODS",
    "Dealer",
    "Method",
    "RowKernel",
    "Shuffles",
    "TileKernel",
    "check_method",
    "copy_front",
    "is_method",
    "new_tile",
    "new_tile_rows",
    "plan_for_any_length",
    "rows_to_tile",
    "shuffle_in_place",
    "tile_to_rows",
]

_ITEMS_PER_CHUNK = 2**22


@struct
class Dealer(NamedTuple):
    """All that one thread needs to shuffle a row at a time."""

    method: RowKernel
    words: Words
    """The stream of 32-bit random words."""
    scratch: UInt32Array

    def deal(self, sample: int, row: IntArray) -> None:
        """Write one sample's ordering of 0..n-1."""
        _put_in_order(row)
        self.words.start(sample)
        self.method.shuffle_row(self.words, row, self.scratch)


class Shuffles(NamedTuple):
    """An endless run of shuffles, any part of which can be made anywhere."""

    method: Method
    n: int
    seed: int

    def dealer(self) -> Dealer:
        """Allocate what one thread needs to make the shuffles one row at a time."""
        words = new_words(self.seed, philox.DEALING)
        return Dealer(self.method.row_kernel(self.n), words, np.empty(self.n, np.uint32))

    def tiles(self) -> TileKernel | None:
        """Allocate what one thread needs to make them a tile at a time, or return None."""
        return self.method.tile_kernel(self.n, self.seed) if self.n <= MAX_ITEMS else None

    def fill(self, first: int, rows: IntArray) -> None:
        """Write the samples from `first` on, one in each row of a contiguous array."""
        if self.n * self.method.passes > _ITEMS_PER_CHUNK:
            self._fill_in_stages(first, rows)
            return
        tiles, at_once = self.tiles(), self.chunk()
        for start in range(0, len(rows), at_once):
            stop_if_cancelled()
            some = rows[start : start + at_once]
            if tiles:
                tile, workspace = new_tile(self.n), new_tile_rows(self.n)
                _fill_by_tiles(tiles, first + start, tile, workspace, some.ravel())
            else:
                _fill_by_rows(self.dealer(), first + start, some)

    def _fill_in_stages(self, first: int, rows: IntArray) -> None:
        """Do as `Dealer.deal` does, in calls short enough for Ctrl-C."""
        words, scratch = new_words(self.seed, philox.DEALING), np.empty(self.n, np.uint32)
        for sample, row in enumerate(rows, first):
            _put_in_order(row)
            words.start(sample)
            for stage in self.method.row_stages(self.n):
                stop_if_cancelled()
                _shuffle_row(stage, words, row, scratch)

    def chunk(self, items: int = _ITEMS_PER_CHUNK) -> int:
        """Return an even number of samples that cost about as much as this many items."""
        unit = LANES if self.n <= MAX_ITEMS else 2
        return max(1, items // (self.n * self.method.passes * unit)) * unit

    def array(self, first: int, count: int, dtype: np.dtype, workers: int | None) -> IntArray:
        """Return `count` samples from `first` on."""

        def fill(rows: IntArray, start: int, stop: int) -> None:
            self.fill(first + start, rows[start:stop])

        rows = np.empty((count, self.n), dtype)
        run_chunks(fill, rows, count, chunk=self.chunk(), workers=workers)
        return rows


@kernel
def _put_in_order(row: IntArray) -> None:
    for place in range(len(row)):
        row[place] = place


@kernel
def _shuffle_row(method: RowKernel, words: Words, row: IntArray, scratch: UInt32Array) -> None:
    method.shuffle_row(words, row, scratch)


@kernel
def _fill_by_rows(dealer: Dealer, first: int, rows: IntArray) -> None:
    for i in range(len(rows)):
        dealer.deal(first + i, rows[i])


@kernel
def _fill_by_tiles(
    tiles: TileKernel, first: int, tile: UInt8Array, rows: UInt8Array, items: IntArray
) -> None:
    for start in range(0, len(items), len(rows)):
        tiles.shuffle_tile(first + start // len(tile), tile)
        tile_to_rows(tile, rows)
        copy_front(rows, items[start : start + len(rows)])
