"""Is any one hand hardly shuffled, or much like the one before?"""

import math
from typing import Self

import numpy as np

from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.battery.outliers import Largest
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Stretch
from fastcore.shuffles._audit.significance import strongest
from fastcore.shuffles._chi_square import TestResult


class HandOutliers(SequenceTest):
    """Keeps the most items that follow old neighbours, or are where the last had them."""

    name, reads_order = "outliers", True

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self._following, self._kept = Largest(), Largest()

    @classmethod
    def applies(cls, items: Items) -> bool:
        return items.is_ordered and items.width > 3

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 1

    def follow(self, stretch: Stretch) -> None:
        hands = stretch.rows.items
        self._following.add((hands[:, 1:] == hands[:, :-1] + 1).sum(axis=1), stretch.first)
        both = np.concatenate([stretch.earlier[-1:], hands])
        self._kept.add((both[1:] == both[:-1]).sum(axis=1), max(1, stretch.first))

    def merge(self, later: Self) -> None:
        self._following.merge(later._following)
        self._kept.merge(later._kept)

    def result(self, samples: int) -> TestResult:
        results = []
        for most, what in (
            (self._following, "straight after their old neighbours"),
            (self._kept, "where the one before had them"),
        ):
            bound = chance_of_matches(most.value, self.items.width, self.items.n)
            finding = f"hand {most.sample + 1:,} has {most.value:,} items {what}"
            results.append(TestResult(float(most.value), None, min(1.0, samples * bound), finding))
        return strongest(results)


def chance_of_matches(count: int, places: int, n: int) -> float:
    """Bound the chance that so many of some places each hold the one item that is named for it."""
    if count <= 0:
        return 1.0
    ways = math.lgamma(places + 1) - math.lgamma(places - count + 1) - math.lgamma(count + 1)
    return math.exp(ways - math.lgamma(n + 1) + math.lgamma(n - count + 1))


TEST = HandOutliers
