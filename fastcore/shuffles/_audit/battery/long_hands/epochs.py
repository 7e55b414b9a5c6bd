"""Do the items that a hand shares with the one before keep their order?"""

import math
from itertools import pairwise
from typing import Self

import numpy as np

from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.battery.long_hands.positions import LongHandPositions
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Stretch
from fastcore.shuffles._audit.significance import normal_pvalue
from fastcore.shuffles._chi_square import TestResult

_FEWEST_SHARED = 3
_FIXED_POINT = 2**20  # The sum is kept in integers, so that chunks add up exactly.


class HandEpochs(SequenceTest):
    """Adds up Spearman's correlations, each over its standard deviation."""

    name, reads_order = "epochs", True

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self._sum = self._pairs = 0

    @classmethod
    def misfit(cls, items: Items) -> str | None:
        if items.width**2 < _FEWEST_SHARED * items.n:
            return f"needs hands that share {_FEWEST_SHARED} items"
        return LongHandPositions.misfit(items)

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 2

    def follow(self, stretch: Stretch) -> None:
        for before, after in pairwise([*stretch.earlier[-1:], *stretch.rows.items]):
            _, *places = np.intersect1d(before, after, assume_unique=True, return_indices=True)
            if (shared := len(places[0])) >= _FEWEST_SHARED:
                ranks = np.argsort(places[1][np.argsort(places[0])])
                correlation = np.corrcoef(ranks, np.arange(shared))[0, 1]
                self._sum += round(correlation * math.sqrt(shared - 1) * _FIXED_POINT)
                self._pairs += 1

    def merge(self, later: Self) -> None:
        self._sum += later._sum
        self._pairs += later._pairs

    def result(self, samples: int) -> TestResult:
        deviations = self._sum / _FIXED_POINT / math.sqrt(max(1, self._pairs))
        finding = (
            f"the items that two hands running share {'keep' if deviations > 0 else 'reverse'} "
            f"their order, by {abs(deviations):.3g} standard deviations"
        )
        return TestResult(deviations, None, normal_pvalue(deviations), finding)


TEST = HandEpochs
