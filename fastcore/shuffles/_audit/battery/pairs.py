"""Does an item's place in shuffle 2i say anything of its place in shuffle 2i + 1?

The *relative permutation* of two shuffles gives, for each place in the later, where its item was in
the earlier. It is uniform if the later shuffle is fair.
"""

import math
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from fastcore._core.arrays import Int64Array, UInt8Array, UInt16Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import kernel, uint64
from fastcore.shuffles._audit import few_items
from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.few_items import LANES
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Stretch
from fastcore.shuffles._audit.significance import in_percent, largest_residual
from fastcore.shuffles._chi_square import MIN_SHUFFLES, TestResult, positions_test


class Pairs(SequenceTest):
    """Counts by ``[parity of the later shuffle's index, place after, place before]``.

    For few items, the relative permutations are counted by lexicographic rank instead, one in each
    lane of a SIMD vector, and spread over the table later.
    """

    name = "pairs"

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self._has_few_items = items.n <= few_items.MAX_ITEMS
        self._tables = np.zeros((2, items.n, items.n), np.int64)
        orderings = math.factorial(items.n) if self._has_few_items else 0
        self._by_rank = np.zeros((2, orderings), np.int64)

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 2 * MIN_SHUFFLES

    def follow(self, stretch: Stretch) -> None:
        for rows, start, first in stretch.windows:
            if self._has_few_items:
                relative = np.empty((self.items.n, LANES), np.uint8)
                workspace = _Workspace(relative, np.empty(LANES, np.uint16))
                by_place = rows.shared(few_items.columns)
                _count_ranks(by_place, max(start, 1), len(rows), first, workspace, self._by_rank)
            else:
                _count(rows.items, rows.places, max(start, 1), first, self._tables)

    def merge(self, later: Self) -> None:
        self._tables += later._tables
        self._by_rank += later._by_rank

    def counts(self, parity: int) -> Int64Array:
        """Return the table for the pairs whose later shuffle has an even (0) or odd (1) index."""
        table: Int64Array = self._tables[parity].copy()
        if self._has_few_items:
            for after, before in enumerate(few_items.every_ordering(self.items.n).T):
                np.add.at(table[after], before, self._by_rank[parity])
        return table

    def result(self, samples: int) -> TestResult:
        return transitions_test(self.counts(1), of="pairs of shuffles")


def transitions_test(counts: Int64Array, of: str) -> TestResult:
    """Test a table of transitions by ``[place after, place before]``."""
    n, total = len(counts), counts[0].sum()
    after, before = largest_residual(counts, total / n)
    how_often = in_percent(counts[after, before] / total, 1 / n, of)
    finding = f"the item in place {before + 1} is next in place {after + 1} {how_often}"
    return replace(positions_test(counts), finding=finding)


@kernel
def _count(
    items: UInt16Array, places: UInt16Array, start: int, first: int, tables: Int64Array
) -> None:
    for begin in start, start + 1:  # A table at a time, so that it stays in the cache.
        table = tables[(first + begin) & 1]
        for i in range(begin, len(items), 2):
            row, place_before = items[i], places[i - 1]
            for place in range(len(row)):
                table[place, place_before[row[place]]] += 1


class _Workspace(NamedTuple):
    """The relative permutations of `LANES` pairs of shuffles, and their lexicographic ranks."""

    relative: UInt8Array
    """The place before, by ``[place after, lane]``."""
    ranks: UInt16Array


@kernel
def _count_ranks(
    by_place: UInt8Array,
    start: int,
    stop: int,
    first: int,
    workspace: _Workspace,
    counts: Int64Array,
) -> None:
    """Count the permutation of each row from `start` on relative to the row before."""
    n = len(by_place)
    for i in range(start, stop, LANES):
        for after in range(n):
            item = simd.load(by_place[after], i, LANES)
            source = simd.full(LANES, 0, np.uint8)
            for before in range(n):
                was_there = simd.load(by_place[before], i - 1, LANES) == item
                source = simd.where(was_there, before, source)
            simd.store(workspace.relative[after], 0, source)
        few_items.rank(workspace.relative, 0, workspace.ranks)
        for lane in range(min(LANES, stop - i)):
            counts[uint64((first + i + lane) & 1), workspace.ranks[lane]] += 1


TEST = Pairs
