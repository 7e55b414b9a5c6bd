"""Do any two places hold each two items equally often? A seat that is dealt pairs does not."""

import itertools
import math

import numpy as np

from fastcore._core.arrays import FloatArray, Int64Array, UInt16Array, UInt32Array
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._run import stop_if_cancelled
from fastcore.shuffles._audit.base import SubsampleTest
from fastcore.shuffles._audit.items import Groups, Items
from fastcore.shuffles._audit.significance import (
    binomial_pvalue,
    bonferroni,
    gamma_tails,
    in_percent,
    strongest,
)
from fastcore.shuffles._audit.subsample import most_rows
from fastcore.shuffles._chi_square import TestResult

_MAX_PLACES = 64
_FEWEST_SAMPLES, _CELLS_PER_SAMPLE = 1000, 3  # With fewer, one full cell could fail a fair shuffle.


class TwoPlaces(SubsampleTest):
    """For each two places, counts the pairs of rows that have the same items in both."""

    name, reads_order = "two_places", True

    @classmethod
    def misfit(cls, items: Items) -> str | None:
        if not items.is_ordered or items.width < 2 or items.n < 4:
            return "needs ordered samples of 2 or more, from 4 items"
        return "needs fewer items" if cls.samples_needed(items) > most_rows(items.width) else None

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return max(_FEWEST_SAMPLES, math.ceil(math.perm(items.n, 2) / _CELLS_PER_SAMPLE))

    def result(self, samples: int) -> TestResult:
        _, rows = self.subsample.kept()
        columns, groups = np.ascontiguousarray(rows[:, :_MAX_PLACES].T), self.items.groups
        of_items = self._of_items(columns)
        return strongest([of_items, self._of_groups(columns, groups)]) if groups else of_items

    def _of_groups(self, columns: UInt16Array, groups: Groups) -> TestResult:
        """How often two places hold one group is exactly binomial."""
        labels, sizes = groups.of_item[columns], np.bincount(groups.of_item)
        places = list(itertools.combinations(range(len(columns)), 2))
        counts = [np.count_nonzero(labels[first] == labels[second]) for first, second in places]
        samples, chance = columns.shape[1], int(sizes @ (sizes - 1)) / math.perm(self.items.n, 2)
        (at,), pvalue = bonferroni(binomial_pvalue(counts, samples, chance))
        first, second = places[at]
        how_often = in_percent(counts[at] / samples, chance, of=f"{self.items.noun}s")
        finding = f"places {first + 1} and {second + 1} hold items of one group {how_often}"
        return TestResult(float(counts[at]), None, pvalue, finding)

    def _of_items(self, columns: UInt16Array) -> TestResult:
        n, samples = self.items.n, columns.shape[1]
        places = list(itertools.combinations(range(len(columns)), 2))
        counts, cells = np.empty(n * n, np.uint32), math.perm(n, 2)
        alike = []
        for first, second in places:
            stop_if_cancelled()
            alike.append(_count(columns[first], columns[second], n, counts))
        (at,), pvalue = bonferroni(collisions_tail(np.array(alike), samples, cells))
        first, second = places[at]
        _count(columns[first], columns[second], n, counts)
        one, other = map(self.items.name, divmod(int(counts.argmax()), n))
        how_often = in_percent(counts.max() / samples, 1 / cells, of=f"{self.items.noun}s")
        return TestResult(
            statistic=(2 * alike[at] + samples) * cells / samples - samples,  # Pearson's.
            df=cells - 1,
            pvalue=pvalue,
            finding=f"the items in places {first + 1} and {second + 1} are not a random two: "
            f"they are {one} and {other} {how_often}",
        )


def collisions_tail(collisions: Int64Array, samples: int, cells: int) -> FloatArray:
    """Return the chance that so many pairs of samples, or more, share one of some equal cells.

    It is that of the shifted gamma with their first three moments, which are exact.
    """
    chance = 1 / cells
    mean = math.comb(samples, 2) * chance
    variance = mean * (1 - chance)
    third = variance * (1 - 2 * chance) + 6 * math.comb(samples, 3) * chance**2 * (1 - chance)
    scale = third / (2 * variance)
    shape = variance / scale**2
    return gamma_tails(shape, shape + (collisions - 0.5 - mean) / scale)[1]


@kernel
def _count(firsts: UInt16Array, seconds: UInt16Array, n: int, counts: UInt32Array) -> int:
    """Fill the table of two places' items, and return the pairs of rows that share a cell."""
    counts[:] = 0
    collisions = 0
    for i in range(len(firsts)):
        cell = uint64(firsts[i] * n + seconds[i])
        collisions += counts[cell]
        counts[cell] += 1
    return collisions


TEST = TwoPlaces
