"""Does a hand, or the top of a shuffle, fall among the items' groups as a fair one does?

It counts the items of each group, and the pairs that share a group, which tell a flush or a full
house. Their distributions follow from the multivariate hypergeometric, and every p-value is exact.
"""

import math
from typing import Self

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import FloatArray, Int64Array, IntArray
from fastcore._core.compiler.jit import kernel
from fastcore.shuffles._audit.base import RowTest
from fastcore.shuffles._audit.items import CodeArray, Groups, Items
from fastcore.shuffles._audit.rows import Rows
from fastcore.shuffles._audit.significance import binomial_pvalue, bonferroni, in_percent, strongest
from fastcore.shuffles._chi_square import TestResult

_TOPS = 2, 5, 7, 13
_MOST_PAIRED, _MOST_CELLS, _MOST_STEPS = 64, 2**22, 2**30
_NEGLIGIBLE = 1e-9


def sizes_of_tops(items: Items) -> list[int]:
    """Return how many places count as a hand. Of a shuffle, they are those of common games."""
    if items.hand:
        return [items.hand]
    return sorted({min(top, items.n // 2) for top in _TOPS})


class GroupsTest(RowTest):
    """Counts, by ``[top, group, c]``, the rows whose top has over c of the group's items."""

    name = "groups"

    def __init__(self, items: Items) -> None:
        assert items.groups
        self._groups: Groups = items.groups
        self._tops, self._sizes = sizes_of_tops(items), np.bincount(items.groups.of_item)
        super().__init__(items)
        self.pairs = np.zeros(
            (len(self._tops), math.comb(min(self._tops[-1], _MOST_PAIRED), 2) + 1), np.int64
        )

    @classmethod
    def applies(cls, items: Items) -> bool:
        return items.groups is not None

    @classmethod
    def misfit(cls, items: Items) -> str | None:
        assert items.groups
        cells = len(items.groups.labels) * sizes_of_tops(items)[-1]
        return "needs fewer groups" if cells > _MOST_CELLS else None

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 1 if items.is_long else super().samples_needed(items)

    def shape(self, n: int) -> tuple[int, ...]:
        return len(self._tops), len(self._sizes), self._tops[-1] + 1

    def count(self, rows: Rows, weights: Int64Array) -> None:
        held = np.zeros(len(self._sizes), np.int64)
        for top, counts, pairs in zip(self._tops, self.counts, self.pairs, strict=True):
            _count(rows.items, weights, top, self._groups.of_item, held, counts, pairs)

    def merge(self, later: Self) -> None:
        super().merge(later)
        self.pairs += later.pairs

    def result(self, samples: int) -> TestResult:
        results = []
        for top, over, pairs in zip(self._tops, self.counts, self.pairs, strict=True):
            where = "" if self.items.hand else f" among the first {top}"
            counts = -np.diff(over[:, : top + 1], prepend=samples)
            chances = {
                size: _hypergeometric(self.items.n, size, top) for size in set(self._sizes.tolist())
            }
            expected = np.array([chances[size] for size in self._sizes.tolist()])
            nouns = [f"of the group {checks.show(label)}{where}" for label in self._groups.labels]
            results.append(self._strongest_cell(counts, expected, nouns))
            if (
                2 <= top <= _MOST_PAIRED
                and np.minimum(self._sizes, top).sum() * top**3 <= _MOST_STEPS
            ):
                expected = pairs_chances(self._sizes, top)[np.newaxis]
                noun = f"pairs of items in one group{where}"
                results.append(
                    self._strongest_cell(pairs[np.newaxis, : expected.size], expected, [noun])
                )
        return strongest(results)

    def _strongest_cell(
        self, counts: Int64Array, chances: FloatArray, nouns: list[str]
    ) -> TestResult:
        """Test each value of some histograms, and each of their tails."""
        samples = counts[0].sum()
        seen, expected = (
            np.array([each, each.cumsum(axis=1), each[:, ::-1].cumsum(axis=1)[:, ::-1]])
            for each in (counts, chances)
        )
        # A value that is next to impossible is tested in its tail, and takes no share of alpha.
        is_possible, is_smaller_side = chances > _NEGLIGIBLE, expected[1:] <= 0.5
        tails = is_smaller_side & (is_possible | (seen[1:] > 0))
        is_tested = np.array([is_possible, *tails])
        pvalues = binomial_pvalue(seen[is_tested], samples, expected[is_tested].clip(0, 1))
        (at,), pvalue = bonferroni(pvalues)
        cell = tail, row, value = tuple(np.argwhere(is_tested)[at])
        how_often = in_percent(seen[cell] / samples, expected[cell], of=f"{self.items.noun}s")
        finding = f"there are {('', 'at most ', 'at least ')[tail]}{value} {nouns[row]} {how_often}"
        return TestResult(float(seen[cell]), None, pvalue, finding)


def _hypergeometric(n: int, size: int, hand: int) -> FloatArray:
    """Return the chances that a hand has 0, 1, ... items of a group."""
    from scipy.stats import hypergeom

    return np.asarray(np.exp(hypergeom.logpmf(np.arange(hand + 1), n, size, hand)))


def pairs_chances(sizes: Int64Array, hand: int) -> FloatArray:
    """Return the chances that 0, 1, ... pairs of a hand's items share a group."""
    ways = np.zeros((hand + 1, math.comb(hand, 2) + 1))  # By the items taken, and their pairs.
    ways[0, 0], scale = 1, hand / sizes.sum()  # Each item is scaled, so that nothing overflows.
    for size in sizes.tolist():
        before, factor = ways.copy(), 1.0
        for taken in range(1, min(size, hand) + 1):
            factor *= (size - taken + 1) / taken * scale
            pairs = math.comb(taken, 2)
            ways[taken:, pairs:] += factor * before[:-taken, : ways.shape[1] - pairs]
    return np.asarray(ways[hand] / ways[hand].sum())


@kernel
def _count(
    items: CodeArray,
    weights: Int64Array,
    top: int,
    group_of: IntArray,
    held: Int64Array,
    counts: Int64Array,
    pairs: Int64Array,
) -> None:
    for i in range(len(items)):
        shared = 0
        for item in items[i, :top]:
            group = group_of[item]
            counts[group, held[group]] += weights[i]
            shared += held[group]
            held[group] += 1
        pairs[min(shared, len(pairs) - 1)] += weights[i]
        for item in items[i, :top]:
            held[group_of[item]] = 0


TEST = GroupsTest
