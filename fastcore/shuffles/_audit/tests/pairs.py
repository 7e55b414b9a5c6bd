"""Does an item's place in shuffle 2i say anything of its place in shuffle 2i + 1?"""

import math
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from fastcore._core import simd
from fastcore._core.arrays import Int64Array, UInt8Array, UInt16Array
from fastcore._core.jit import kernel
from fastcore.shuffles._audit import few
from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.few import LANES
from fastcore.shuffles._audit.findings import shares, worst
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Stretch
from fastcore.shuffles._chi_square import MIN_SHUFFLES, TestResult, positions_test


class Pairs(SequenceTest):
    """Counts by ``[place after, place before]``.

    The *move* from one shuffle to the next is itself an ordering, of places, and is uniform if the
    second is fair. Of a few items the moves are counted whole, and spread over the table later.
    """

    name = "pairs"

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self._are_few = items.n <= few.MAX_ITEMS
        self._table = np.zeros((items.n, items.n), np.int64)
        self._moves = np.zeros(math.factorial(items.n) if self._are_few else 0, np.int64)
        self._last_row = np.zeros(items.n, np.uint16)

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 2 * MIN_SHUFFLES

    def follow(self, stretch: Stretch) -> None:
        rows, n = stretch.rows, self.items.n
        first_even = stretch.first % 2
        if first_even == 1:  # The first row completes a pair that the last stretch began.
            self._table[np.arange(n), np.argsort(self._last_row)[rows.items[0]]] += 1
        if self._are_few:
            tile = _Tile(np.empty((n, LANES), np.uint8), np.empty(LANES, np.uint16))
            _count_moves(rows.shared(few.columns), first_even, len(rows), tile, self._moves)
        else:
            _count(rows.items[first_even:], rows.places[first_even:], self._table)
        self._last_row = rows.items[-1].copy()

    def merge(self, later: Self) -> None:
        self._table += later._table
        self._moves += later._moves

    @property
    def counts(self) -> Int64Array:
        """The whole table."""
        if not self._are_few:
            return self._table
        table = self._table.copy()
        for after, before in enumerate(few.every_ordering(self.items.n).T):
            np.add.at(table[after], before, self._moves)
        return table

    def result(self, samples: int) -> TestResult:
        counts, n, pairs = self.counts, self.items.n, samples // 2
        after, before = worst(counts, pairs / n)
        how_often = shares(counts[after, before] / pairs, 1 / n, of="pairs of shuffles")
        finding = f"the item in place {before + 1} is next in place {after + 1} {how_often}"
        return replace(positions_test(counts), finding=finding)


@kernel
def _count(items: UInt16Array, places: UInt16Array, table: Int64Array) -> None:
    for i in range(1, len(items), 2):
        row, place_before = items[i], places[i - 1]
        for place in range(len(row)):
            table[place, place_before[row[place]]] += 1


class _Tile(NamedTuple):
    """Room for a vector of moves."""

    moves: UInt8Array
    """The place before, by ``[place after, lane]``."""
    ranks: UInt16Array


@kernel
def _count_moves(
    by_place: UInt8Array, start: int, stop: int, tile: _Tile, counts: Int64Array
) -> None:
    """Find the move from every row to the next, and count every second one from `start` on."""
    n = len(by_place)
    for first in range(start, stop - 1, LANES):
        for after in range(n):
            item = simd.load(by_place[after], first + 1, LANES)
            source = simd.full(LANES, 0, np.uint8)
            for before in range(n):
                was_there = simd.load(by_place[before], first, LANES) == item
                source = simd.where(was_there, before, source)
            simd.store(tile.moves[after], 0, source)
        few.rank(tile.moves, 0, tile.ranks)
        for lane in range(0, min(LANES, stop - 1 - first), 2):
            counts[tile.ranks[lane]] += 1


TEST = Pairs
