"""Does a row have its repeated labels where they were before the shuffle, or in the last row?

The other tests tell the copies of a label apart at random, which would hide that.
Chatterjee (2007), "Stein's method for concentration inequalities".
"""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Self

import numpy as np

from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.items import CodeArray, Groups, Items
from fastcore.shuffles._audit.rows import Stretch
from fastcore.shuffles._chi_square import TestResult


class Labels(SequenceTest):
    """Keeps the least likely number of matches, by Chatterjee's bound on their tail."""

    name, reads_order = "labels", True

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self._label_of = Groups.of(items.labels).of_item
        self._shares = np.bincount(self._label_of) / items.n
        self._least = TestResult(0.0, None, 1.0)

    @classmethod
    def applies(cls, items: Items) -> bool:
        return items.has_ties and items.is_ordered

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 1

    def follow(self, stretch: Stretch) -> None:
        rows = [self._label_of[row] for row in (*stretch.earlier[-1:], *stretch.rows.items)]
        for sample, row in enumerate(rows[-len(stretch.rows) :], stretch.first):
            self._compare(sample, row, self._label_of[: len(row)], "before the shuffle")
        for sample, (before, row) in enumerate(pairwise(rows), max(1, stretch.first)):
            self._compare(sample, row, before, "the one before")

    def _compare(self, sample: int, row: CodeArray, other: CodeArray, name: str) -> None:
        matches, mean = np.count_nonzero(row == other), self._shares[other].sum()
        excess = max(0, matches - mean)
        if (bound := math.exp(-(excess**2) / (4 * mean + 2 * excess))) < self._least.pvalue:
            finding = (
                f"{self.items.noun} {sample + 1:,} has the same label as {name} in {matches:,} "
                f"places; {mean:,.0f} expected"
            )
            self._least = TestResult(float(matches), None, bound, finding)

    def merge(self, later: Self) -> None:
        self._least = min(self._least, later._least, key=lambda result: result.pvalue)

    def result(self, samples: int) -> TestResult:
        return replace(self._least, pvalue=min(1.0, 2 * samples * self._least.pvalue))


TEST = Labels
