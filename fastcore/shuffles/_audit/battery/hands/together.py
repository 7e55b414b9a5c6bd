"""Is each pair of items drawn together as often as their totals lead one to expect?"""

import math
from dataclasses import replace

import numpy as np

from fastcore._core.arrays import FloatArray, Int64Array, UInt16Array
from fastcore._core.compiler.jit import kernel
from fastcore.shuffles._audit.base import RowTest
from fastcore.shuffles._audit.battery.hands.sample_size import overlap_chances, samples_for
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Rows
from fastcore.shuffles._audit.significance import in_percent
from fastcore.shuffles._chi_square import TestResult, from_statistic


class Together(RowTest):
    """Counts by ``[item, an item later in the hand]``."""

    name = "together"

    @classmethod
    def misfit(cls, items: Items) -> str | None:
        return None if 2 <= items.width <= items.n - 2 else "needs 2 items drawn and 2 left"

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        """Two hands add the pairs that they share, less what their overlap accounts for."""
        n, hand = items.n, items.width
        shared = np.arange(hand + 1.0)
        terms = shared * (shared - 1) / 2 - shared * (hand - 1) ** 2 / (n - 2)
        return samples_for(overlap_chances(n, hand), terms)

    def shape(self, n: int) -> tuple[int, ...]:
        return n, n

    def count(self, rows: Rows, weights: Int64Array) -> None:
        _count(rows.items, weights, self.counts)

    def result(self, samples: int) -> TestResult:
        table = self.counts + self.counts.T
        residuals = _beyond_totals(table)
        one, other = pair = np.unravel_index(np.abs(residuals).argmax(), table.shape)
        expected = max(0.0, table[pair] - residuals[pair])
        how_often = in_percent(table[pair] / samples, expected / samples, of="hands")
        names = f"{self.items.name(int(one))} and {self.items.name(int(other))}"
        finding = f"{names} are together {how_often}"
        return replace(together_test(table, self.items.width), finding=finding)


def together_test(table: Int64Array, hand: int) -> TestResult:
    """Test a symmetric table of pairs. Beyond the totals it varies alike in n(n-3)/2 directions."""
    n, samples = len(table), table.sum() / (hand * (hand - 1))
    variance = math.perm(hand, 2) * math.perm(n - hand, 2) / math.perm(n, 4)
    squares = (_beyond_totals(table) ** 2).sum() / 2
    return from_statistic(squares / (samples * variance), n * (n - 3) // 2)


def _beyond_totals(table: Int64Array) -> FloatArray:
    """Take off the best fit of the form a[i] + a[j]."""
    n, sums = len(table), table.sum(axis=1)
    effects = (sums - sums.sum() / (2 * (n - 1))) / (n - 2)
    residuals = np.asarray(table - np.add.outer(effects, effects))
    np.fill_diagonal(residuals, 0)
    return residuals


@kernel
def _count(items: UInt16Array, weights: Int64Array, counts: Int64Array) -> None:
    for i in range(len(items)):
        hand, weight = items[i], weights[i]
        for place in range(len(hand) - 1):
            partners = counts[hand[place]]
            for later in hand[place + 1 :]:
                partners[later] += weight


TEST = Together
