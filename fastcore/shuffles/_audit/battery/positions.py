"""Does each item land in each place equally often?"""

from dataclasses import replace

from fastcore._core.arrays import Int64Array, UInt16Array
from fastcore._core.compiler.jit import kernel
from fastcore.shuffles._audit.base import RowTest
from fastcore.shuffles._audit.rows import Rows
from fastcore.shuffles._audit.significance import in_percent, largest_residual
from fastcore.shuffles._chi_square import TestResult, positions_test


class Positions(RowTest):
    """Counts by ``[place, item]``."""

    name = "positions"

    def shape(self, n: int) -> tuple[int, ...]:
        return self.items.width, n

    def count(self, rows: Rows, weights: Int64Array) -> None:
        _count(rows.items, weights, self.counts)

    def result(self, samples: int) -> TestResult:
        return replace(positions_test(self.counts), finding=self.finding(samples, of="shuffles"))

    def finding(self, samples: int, of: str) -> str:
        """Put the largest deviation into words."""
        n = self.items.n
        place, item = largest_residual(self.counts, samples / n)
        how_often = in_percent(self.counts[place, item] / samples, 1 / n, of)
        return f"{self.items.name(item)} lands in place {place + 1} {how_often}"


@kernel
def _count(items: UInt16Array, weights: Int64Array, counts: Int64Array) -> None:
    for i in range(len(items)):
        row, weight = items[i], weights[i]
        for place in range(len(row)):
            counts[place, row[place]] += weight


TEST = Positions
