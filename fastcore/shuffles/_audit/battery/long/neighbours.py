"""How near were neighbours before the shuffle? Blocks that moved whole leave them too near."""

from typing import Self

import numpy as np

from fastcore._core.arrays import Int64Array, UInt32Array
from fastcore._core.compiler.jit import kernel
from fastcore._core.text import counted
from fastcore.shuffles._audit.battery.long.base import LongTest, differences_in
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import slices
from fastcore.shuffles._audit.significance import binomial_pvalue, bonferroni, in_percent
from fastcore.shuffles._chi_square import TestResult


class Neighbours(LongTest):
    """Counts the neighbours that were at most 1, 2, 4, ... places apart.

    Both orders are taken as circles, so that every item has as many near ones. Each count is
    then close to binomial.
    """

    name = "neighbours"

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self._distances = 0

    def shape(self, n: int) -> tuple[int, ...]:
        return ((n // 4).bit_length(),)

    def count_row(self, row: UInt32Array) -> None:
        for part in slices(len(row)):
            self._distances += _count(differences_in(row, part), np.uint32(len(row)), self.counts)

    def merge(self, later: Self) -> None:
        super().merge(later)
        self._distances += later._distances

    def mixing(self, samples: int) -> dict[str, float]:
        n = self.items.n
        fair = n * n // 4 / (n - 1)
        return {"neighbour_distance": self._distances / (samples * n) / fair}

    def result(self, samples: int) -> TestResult:
        radii, pairs = 2 ** np.arange(len(self.counts)), samples * self.items.n
        chances = 2 * radii / (self.items.n - 1)
        errors = np.sqrt(pairs * chances * (1 - chances))
        deviations = (self.counts - pairs * chances) / errors
        pvalues = binomial_pvalue(self.counts, pairs, chances)
        at = np.lexsort((-np.abs(deviations), pvalues))[0]
        how_often = in_percent(self.counts[at] / pairs, chances[at], of="cases")
        finding = f"neighbours were within {counted(radii[at], 'place')} before {how_often}"
        return TestResult(float(deviations[at]), None, bonferroni(pvalues)[1], finding)


@kernel
def _count(differences: UInt32Array, n: np.uint32, counts: Int64Array) -> int:
    """Return the sum of the distances too."""
    total = 0
    for i in range(len(differences)):
        differences[i] = min(differences[i], np.uint32(n - differences[i]))
        total += differences[i]
    for scale in range(len(counts) - 1, -1, -1):
        radius, near = np.uint32(1 << scale), np.uint32(0)  # Narrow, for more SIMD lanes.
        for i in range(len(differences)):
            near = np.uint32(near + (differences[i] <= radius))
        if near == 0:
            break
        counts[scale] += near
    return total


TEST = Neighbours
