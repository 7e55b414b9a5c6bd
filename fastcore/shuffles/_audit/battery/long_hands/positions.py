"""Does each tenth of a hand's places have its share of each tenth of the items?"""

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._core.text import percentages
from fastcore.shuffles._audit.base import RowTest
from fastcore.shuffles._audit.items import CodeArray, Items
from fastcore.shuffles._audit.rows import Rows
from fastcore.shuffles._audit.significance import (
    bin_edges,
    bonferroni,
    describe_bin,
    hypergeometric_pvalue,
)
from fastcore.shuffles._chi_square import TestResult

_BINS = 10


class LongHandPositions(RowTest):
    """Counts by ``[bin of places, bin of items]``."""

    name, reads_order = "positions", True

    @classmethod
    def misfit(cls, items: Items) -> str | None:
        return None if items.is_ordered and items.width > 1 else "needs ordered hands of 2 or more"

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 1

    def shape(self, n: int) -> tuple[int, ...]:
        return min(_BINS, self.items.width), _BINS

    def count(self, rows: Rows, weights: Int64Array) -> None:
        edges = bin_edges(self.items.width, len(self.counts))
        for counts, start, stop in zip(self.counts, edges, edges[1:], strict=False):
            _count(rows.items, start, stop, self.items.n, counts)

    def result(self, samples: int) -> TestResult:
        n, hand, bins = self.items.n, self.items.width, len(self.counts)
        draws, sizes = np.diff(bin_edges(hand, bins))[:, np.newaxis], np.diff(bin_edges(n, _BINS))
        (places, items), pvalue = bonferroni(
            hypergeometric_pvalue(self.counts, samples, n, sizes, draws)
        )
        seen = self.counts[places, items]
        share, fair = percentages(seen / self.counts[places].sum(), sizes[items] / n)
        finding = (
            f"{share} of the items in {describe_bin('place', places, bins, hand)} are from "
            f"{describe_bin('place', items, _BINS, n)}; {fair} expected"
        )
        return TestResult(float(seen), None, pvalue, finding)


@kernel
def _count(items: CodeArray, start: int, stop: int, n: int, counts: Int64Array) -> None:
    for i in range(len(items)):
        for item in items[i, start:stop]:
            counts[uint64(item * len(counts) // n)] += 1


TEST = LongHandPositions
