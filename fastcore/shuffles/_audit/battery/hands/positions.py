"""Does each item come in each place of a hand equally often?"""

from dataclasses import replace

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore.shuffles._audit.battery.hands.sample_size import samples_for
from fastcore.shuffles._audit.battery.positions import Positions
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._chi_square import TestResult, from_statistic, totals_test


class HandPositions(Positions):
    reads_order = True

    @classmethod
    def misfit(cls, items: Items) -> str | None:
        return None if items.is_ordered and items.width > 1 else "needs ordered hands of 2 or more"

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        """Two hands agree in about a binomial number of places."""
        chances = np.ones(1)
        for _ in range(items.width):
            chances = np.convolve(chances, [1 - 1 / items.n, 1 / items.n])
        return samples_for(chances, np.arange(items.width + 1.0))

    def result(self, samples: int) -> TestResult:
        return replace(places_test(self.counts), finding=self.finding(samples, of="hands"))


def places_test(counts: Int64Array) -> TestResult:
    """Test a table of place by item: its totals, and how each is shared out among the places."""
    (hand, n), samples = counts.shape, counts[0].sum()
    within = ((counts - counts.mean(axis=0)) ** 2).sum() * (n - 1) / samples
    return from_statistic(within + totals_test(counts.sum(axis=0), hand).statistic, hand * (n - 1))


TEST = HandPositions
