"""Are items that were neighbours drawn together too often, as in blocks, or too seldom?"""

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore.shuffles._audit.base import RowTest
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Rows
from fastcore.shuffles._audit.significance import hypergeometric_pvalue
from fastcore.shuffles._chi_square import TestResult


class Runs(RowTest):
    """With the items in a circle, a hand of k has a hypergeometric number: k - 1 of n - 1 drawn."""

    name = "runs"

    @classmethod
    def misfit(cls, items: Items) -> str | None:
        return None if 2 <= items.width <= items.n - 2 else "needs 2 items drawn and 2 left"

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 1

    def shape(self, n: int) -> tuple[int, ...]:
        return (1,)

    def count(self, rows: Rows, weights: Int64Array) -> None:
        hands = np.sort(rows.items, axis=1)
        self.counts += np.count_nonzero(np.diff(hands) == 1)
        self.counts += np.count_nonzero(hands[:, -1] - hands[:, 0] == self.items.n - 1)

    def result(self, samples: int) -> TestResult:
        n, hand, pairs = self.items.n, self.items.width, int(self.counts[0])
        return TestResult(
            statistic=float(pairs),
            df=None,
            pvalue=float(hypergeometric_pvalue(pairs, samples, n - 1, hand, hand - 1)),
            finding=f"a hand holds {pairs / samples:,.5g} pairs of items that were neighbours; "
            f"{hand * (hand - 1) / (n - 1):,.5g} expected",
        )


TEST = Runs
