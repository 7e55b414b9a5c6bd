"""Are light and heavy items drawn in proportion to their weights, and none whose weight is 0?

The other tests see rows whose weights were undone. This one sees the items as they were drawn.
"""

from typing import Self

import numpy as np

from fastcore._core.text import percentages
from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Stretch
from fastcore.shuffles._audit.significance import binomial_pvalue, bonferroni, in_percent, strongest
from fastcore.shuffles._chi_square import TestResult

_BINS = 20


class Weights(SequenceTest):
    """Each count is exactly binomial."""

    name = "weights"

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        assert items.weights is not None
        self._chances = items.weights / items.weights.sum()
        self.counts = np.zeros(items.n, np.int64)
        """How often each item was first; for one of weight 0, how often it was drawn at all."""
        self._quantiles = np.zeros(_BINS, np.int64)

    @classmethod
    def applies(cls, items: Items) -> bool:
        return items.weights is not None

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 1 if items.is_long else super().samples_needed(items)

    def follow(self, stretch: Stretch) -> None:
        later = stretch.drawn[:, 1:]
        np.add.at(self.counts, stretch.drawn[:, 0], 1)
        np.add.at(self.counts, later[self._chances[later] == 0], 1)
        assert stretch.quantiles is not None
        self._quantiles += np.bincount(
            (_BINS * stretch.quantiles.ravel()).astype(int), minlength=_BINS
        )

    def merge(self, later: Self) -> None:
        self.counts += later.counts
        self._quantiles += later._quantiles

    def result(self, samples: int) -> TestResult:
        return strongest([self._of_first_draws(samples), self._of_all_draws()])

    def _of_all_draws(self) -> TestResult:
        """The quantiles are independent and uniform."""
        below, shares = self._quantiles.cumsum(), np.arange(1, _BINS) / _BINS
        (at,), pvalue = bonferroni(binomial_pvalue(below[:-1], below[-1], shares))
        seen, share = percentages(below[at] / below[-1], shares[at])
        finding = f"the lightest items, with {share} of the weight left, make {seen} of the draws"
        return TestResult(float(below[at]), None, pvalue, finding)

    def _of_first_draws(self, samples: int) -> TestResult:
        (item,), pvalue = bonferroni(binomial_pvalue(self.counts, samples, self._chances))
        chance, count = self._chances[item], self.counts[item]
        how_often = in_percent(count / samples, chance, of=f"{self.items.noun}s")
        finding = f"{self.items.name(item)} is drawn{' first' if chance else ''} {how_often}"
        return TestResult(float(count), None, pvalue, finding)


TEST = Weights
