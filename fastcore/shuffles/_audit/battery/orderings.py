"""Does each of the n! orderings come equally often?"""

import math
from dataclasses import replace

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int64Array, UInt16Array
from fastcore._core.compiler.jit import kernel, uint64
from fastcore.shuffles import _orderings
from fastcore.shuffles._audit.base import RowTest
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Rows
from fastcore.shuffles._audit.significance import in_percent, largest_residual
from fastcore.shuffles._chi_square import MIN_SHUFFLES, TestResult, cells_test

_PER_ORDERING = 10  # An audit reads p-values near 1e-5, where the usual 5 a cell is too few.


class Orderings(RowTest):
    """Counts each ordering at its lexicographic index."""

    name = "orderings"

    @classmethod
    def misfit(cls, items: Items) -> str | None:
        if items.n <= _orderings.MAX_ITEMS:
            return None
        needed = checks.roughly(cls.samples_needed(items))
        return f"needs {needed} samples, and at most {_orderings.MAX_ITEMS} items"

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return max(MIN_SHUFFLES, _PER_ORDERING * math.factorial(items.n))

    def shape(self, n: int) -> tuple[int, ...]:
        return (math.factorial(n),)

    def count(self, rows: Rows, weights: Int64Array) -> None:
        _count(rows.items, weights, self.counts)

    def result(self, samples: int) -> TestResult:
        counts, chance = self.counts, 1 / len(self.counts)
        (index,) = largest_residual(counts, samples * chance)
        row = [self.items.labels[item] for item in _orderings.ordering(self.items.n, index)]
        finding = f"the ordering {row} appears {in_percent(counts[index] / samples, chance)}"
        test = cells_test(counts, np.full(len(counts), chance), min_expected=1)
        return replace(test, finding=finding)


@kernel
def _count(items: UInt16Array, weights: Int64Array, counts: Int64Array) -> None:
    for i in range(len(items)):
        counts[uint64(_orderings.rank(items[i]))] += weights[i]


TEST = Orderings
