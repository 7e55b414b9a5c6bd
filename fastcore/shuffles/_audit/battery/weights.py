"""Is each item drawn first in proportion to its weight, and none ever whose weight is 0?

The other tests see rows whose weights were undone. This one sees the items as they were drawn.
"""

from typing import Self

import numpy as np

from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Stretch
from fastcore.shuffles._audit.significance import binomial_pvalue, bonferroni, in_percent
from fastcore.shuffles._chi_square import TestResult


class Weights(SequenceTest):
    """Each count is exactly binomial."""

    name = "weights"

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        assert items.weights is not None
        self._chances = items.weights / items.weights.sum()
        self.counts = np.zeros(items.n, np.int64)
        """How often each item was first; for one of weight 0, how often it was drawn at all."""

    @classmethod
    def applies(cls, items: Items) -> bool:
        return items.weights is not None

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 1

    def follow(self, stretch: Stretch) -> None:
        later = stretch.drawn[:, 1:]
        np.add.at(self.counts, stretch.drawn[:, 0], 1)
        np.add.at(self.counts, later[self._chances[later] == 0], 1)

    def merge(self, later: Self) -> None:
        self.counts += later.counts

    def result(self, samples: int) -> TestResult:
        (item,), pvalue = bonferroni(binomial_pvalue(self.counts, samples, self._chances))
        chance, count = self._chances[item], self.counts[item]
        how_often = in_percent(count / samples, chance, of=f"{self.items.noun}s")
        finding = f"{self.items.name(item)} is drawn{' first' if chance else ''} {how_often}"
        return TestResult(float(count), None, pvalue, finding)


TEST = Weights
