"""Is the order of some of the items like that from 2 to 8 permutations before?"""

import numpy as np

from fastcore.shuffles._audit.battery.long.base import SketchTest
from fastcore.shuffles._audit.battery.long.epochs import single_row_panel
from fastcore.shuffles._audit.items import MAX_LAG, CodeArray, Items
from fastcore.shuffles._audit.rows import Rows, relative, slices
from fastcore.shuffles._audit.significance import strongest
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
        orders, results = Rows(np.array(self.sketches)), []
        tracked = orders.items.shape[1]
        for lag in range(2, min(MAX_LAG + 1, len(orders))):
            panel = single_row_panel(tracked)
            panel.count(relative(orders.places, orders.items[lag:]))
            preface = f"among the first {tracked:,} items, from one shuffle to that {lag} later"
            results.append(panel.result(preface))
        return strongest(results)


TEST = LongLags
