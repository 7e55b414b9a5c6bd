"""Does an item's place say anything of its place from 2 to 8 shuffles later?"""

from dataclasses import replace
from typing import Self

import numpy as np

from fastcore._core.arrays import Int64Array, UInt8Array, UInt16Array
from fastcore._core.compiler.jit import kernel
from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.items import MAX_LAG, Items
from fastcore.shuffles._audit.rows import Stretch, relative
from fastcore.shuffles._audit.significance import (
    binned_expectation,
    binned_test,
    describe_bin,
    in_percent,
    largest_residual,
)
from fastcore.shuffles._chi_square import TestResult

_LAGS = range(2, MAX_LAG + 1)
_MAX_BINS, _FIRST_ROWS = 64, 2**15


class Lags(SequenceTest):
    """Counts by ``[lag - 2, place after, place before]``. Many places are grouped in bins."""

    name = "lags"

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        bins = min(items.n, _MAX_BINS)
        self._bin_of = (np.arange(items.n) * bins // items.n).astype(np.uint8)
        self.counts = np.zeros((len(_LAGS), bins, bins), np.int64)

    def follow(self, stretch: Stretch) -> None:
        """Each of the first rows counts for every lag, and later ones for one lag each, in turn."""
        for rows, start, first in stretch.thinned:
            for lag, table in zip(_LAGS, self.counts, strict=True):
                begin = max(start, lag)
                turns = max(begin, min(_FIRST_ROWS - first, len(rows)))
                own = turns + (lag - first - turns) % len(_LAGS)
                at = np.append(np.arange(begin, turns), np.arange(own, len(rows), len(_LAGS)))
                pairs = rows.places.take(at - lag, axis=0), rows.items.take(at, axis=0)
                _count(relative(*pairs).items, self._bin_of, table)

    def merge(self, later: Self) -> None:
        self.counts += later.counts

    def result(self, samples: int) -> TestResult:
        n, bins = self.items.n, self.counts.shape[1]
        tests = [binned_test(table, n) for table in self.counts]
        at = int(np.argmax([test.statistic for test in tests]))
        table, expected = self.counts[at], binned_expectation(self.counts[at])
        after, before = cell = largest_residual(table, expected)
        total = table[:, before].sum()
        how_often = in_percent(table[cell] / total, expected[cell] / total, of="cases")
        finding = (
            f"an item in {describe_bin('place', before, bins, n)} is in "
            f"{describe_bin('place', after, bins, n)} {_LAGS[at]} shuffles later {how_often}"
        )
        return replace(tests[at], pvalue=min(1.0, len(tests) * tests[at].pvalue), finding=finding)


@kernel
def _count(relative: UInt16Array, bin_of: UInt8Array, table: Int64Array) -> None:
    for i in range(len(relative)):
        row = relative[i]
        for place in range(len(row)):
            table[bin_of[place], bin_of[row[place]]] += 1


TEST = Lags
