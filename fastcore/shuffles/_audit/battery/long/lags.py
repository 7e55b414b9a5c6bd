"""Is the order of some of the items like that from 2 to 8 permutations before?"""

from dataclasses import replace

import numpy as np

from fastcore.shuffles._audit.battery.long.base import SketchTest
from fastcore.shuffles._audit.battery.long.epochs import Epochs
from fastcore.shuffles._audit.items import CodeArray, Items
from fastcore.shuffles._audit.long_items import LongItems, slices
from fastcore.shuffles._audit.rows import MAX_LAG
from fastcore.shuffles._audit.significance import bonferroni
from fastcore.shuffles._chi_square import TestResult

_TRACKED_ITEMS = 1000


class LongLags(SketchTest):
    """The order among any of the items is itself a fair permutation, if the whole one is."""

    name = "lags"

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 3

    def sketch(self, row: CodeArray) -> CodeArray:
        return np.concatenate([row[part][row[part] < _TRACKED_ITEMS] for part in slices(len(row))])

    def result(self, samples: int) -> TestResult:
        orders, results = self.sketches, []
        for lag in range(2, min(MAX_LAG + 1, len(orders))):
            epochs = Epochs(LongItems(range(_TRACKED_ITEMS)))
            for before, after in zip(orders, orders[lag:], strict=False):
                epochs.count_pair(before, after)
            results.append(epochs.strongest_result(len(orders) - lag))
        (at,), pvalue = bonferroni([result.pvalue for result in results])
        finding = (
            f"among the first {_TRACKED_ITEMS:,} items, from one shuffle to that {at + 2} later, "
            f"{results[at].finding}"
        )
        return replace(results[at], pvalue=pvalue, finding=finding)


TEST = LongLags
