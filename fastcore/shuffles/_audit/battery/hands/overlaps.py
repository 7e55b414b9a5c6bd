"""Does a hand share too many or too few items with one from 1 to 8 hands before?"""

import math
from typing import Self

import numpy as np

from fastcore._core.arrays import Int64Array, UInt8Array, UInt16Array
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._core.text import counted
from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.items import MAX_LAG, Items
from fastcore.shuffles._audit.rows import Stretch
from fastcore.shuffles._audit.significance import bonferroni, hypergeometric_pvalue
from fastcore.shuffles._chi_square import TestResult

_HAS_BIT = np.arange(2**MAX_LAG)[:, None] >> np.arange(MAX_LAG) & 1


class Overlaps(SequenceTest):
    """Counts the items drawn by their history: bit i says whether it came i + 1 hands before."""

    name = "overlaps"

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self._histories = np.zeros(2**MAX_LAG, np.int64)

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 2 if items.is_long else super().samples_needed(items)

    @property
    def counts(self) -> Int64Array:
        """The items shared, by lag - 1."""
        return np.asarray(self._histories @ _HAS_BIT)

    def follow(self, stretch: Stretch) -> None:
        for rows, start, _ in stretch.windows:
            last_drawn, history = np.zeros(self.items.n, np.int64), np.zeros(self.items.n, np.uint8)
            _count(rows.items, start, last_drawn, history, self._histories)

    def merge(self, later: Self) -> None:
        self._histories += later._histories

    def result(self, samples: int) -> TestResult:
        n, hand = self.items.n, self.items.width
        trials = samples - np.arange(1, min(self.items.max_lag, samples - 1) + 1)
        counts, variances = (
            self.counts[: len(trials)],
            trials * (hand * (n - hand) / n) ** 2 / (n - 1),
        )
        excess = counts - trials * (hand**2 / n)
        (lag,), pvalue = bonferroni(hypergeometric_pvalue(counts, trials, n, hand, hand))
        is_one_deal = lag == 0 and excess[0] < -5 * math.sqrt(variances[0])
        hint = " (if one deal gives several rows, audit one seat)" if is_one_deal else ""
        return TestResult(
            statistic=float(excess[lag]) / math.sqrt(variances[lag]),
            df=None,
            pvalue=pvalue,
            finding=f"a hand shares {self.counts[lag] / trials[lag]:.4g} items on average with "
            f"that {counted(lag + 1, 'hand')} before; {hand**2 / n:.4g} expected{hint}",
        )


@kernel
def _count(
    items: UInt16Array, start: int, last_drawn: Int64Array, history: UInt8Array, counts: Int64Array
) -> None:
    """An item's `history` is as it would be for the hand after the one it was last drawn in."""
    for i in range(len(items)):
        for item in items[i]:
            hands_without = min(max(i - last_drawn[item] - 1, 0), MAX_LAG)
            bits = history[item] << hands_without & (2**MAX_LAG - 1)
            counts[uint64(bits)] += i >= start
            last_drawn[item], history[item] = i, bits << 1 | 1


TEST = Overlaps
