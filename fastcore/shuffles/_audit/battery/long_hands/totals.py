"""Are too many items drawn too often, or too seldom?"""

import numpy as np

from fastcore._core.arrays import FloatArray, Int64Array
from fastcore._core.text import counted
from fastcore.shuffles._audit.base import RowTest
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Rows
from fastcore.shuffles._audit.significance import binomial_tails
from fastcore.shuffles._chi_square import TestResult


class LongTotals(RowTest):
    """For each c, tests the number of items that came at least c times, and at most c times.

    An item's total is exactly binomial. The items compete for places, so these numbers vary less
    than the binomials that they are compared with.
    """

    name = "totals"

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 2

    def shape(self, n: int) -> tuple[int, ...]:
        return (n,)

    def count(self, rows: Rows, weights: Int64Array) -> None:
        np.add.at(self.counts, rows.items.ravel(), 1)

    def result(self, samples: int) -> TestResult:
        n, share = self.items.n, self.items.width / self.items.n
        totals, items = np.unique(self.counts, return_counts=True)
        seen = np.array([items.cumsum(), items[::-1].cumsum()[::-1]])
        chances = np.array(binomial_tails(totals, samples, share))
        pvalues = binomial_tails(seen, n, chances)[1]
        cell = is_often, at = np.unravel_index(pvalues.argmin(), pvalues.shape)
        bound = f"at {'least' if is_often else 'most'} {totals[at]:,}" if totals[at] else "none"
        example = self.items.name(int(self.counts.argmax() if is_often else self.counts.argmin()))
        return TestResult(
            statistic=float(seen[cell]),
            df=None,
            pvalue=min(1.0, _tails_that_matter(n, samples, share) * float(pvalues[cell])),
            finding=f"{counted(seen[cell], 'item')} came in {bound} of the hands, such as "
            f"{example}; {n * chances[cell]:,.4g} expected",
        )


def _tails_that_matter(n: int, samples: int, share: float) -> int:
    """Count the tails that any item is at all likely to reach, and one more on each side."""
    reach = 10 * np.sqrt(samples * share * (1 - share)) + 20
    totals = np.arange(
        max(0, int(samples * share - reach)), min(samples, int(samples * share + reach)) + 1
    )
    tails: FloatArray = np.array(binomial_tails(totals, samples, share))
    return 2 + int(np.count_nonzero((n * tails > 1e-3) & (tails < 1 - 1e-3 / n)))


TEST = LongTotals
