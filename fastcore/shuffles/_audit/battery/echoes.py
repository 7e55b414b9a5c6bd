"""Does a place hold the same item as it did from 1 to 8 shuffles before, too often or seldom?"""

import math
from typing import Self

import numpy as np

from fastcore._core.arrays import Int64Array, UInt16Array
from fastcore._core.compiler.jit import kernel
from fastcore._core.text import counted
from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.items import MAX_LAG, Items
from fastcore.shuffles._audit.rows import Stretch
from fastcore.shuffles._audit.significance import (
    binomial_pvalue,
    bonferroni,
    in_percent,
    poisson_pvalue,
)
from fastcore.shuffles._chi_square import TestResult

_BLOCK_ITEMS = 1024  # Rows are compared in blocks of about this size, to fill SIMD vectors.


class Echoes(SequenceTest):
    """Counts by ``[lag - 1, place]``. Each count is exactly binomial."""

    name = "echoes"

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self.counts = np.zeros((MAX_LAG, items.n), np.int64)

    def follow(self, stretch: Stretch) -> None:
        n = self.items.n
        workspace = np.empty((MAX_LAG, max(1, _BLOCK_ITEMS // n) * n), np.uint16)
        for rows, start, _ in stretch.windows:
            _count(rows.items.ravel(), start, workspace, self.counts)

    def merge(self, later: Self) -> None:
        self.counts += later.counts

    def result(self, samples: int) -> TestResult:
        n, trials = self.items.n, samples - np.arange(1, MAX_LAG + 1)
        (lag, place), of_a_place = bonferroni(binomial_pvalue(self.counts, trials[:, None], 1 / n))
        totals = self.counts.sum(axis=1)
        (whole_lag,), of_all = bonferroni(
            list(map(_total_pvalue, totals.tolist(), trials.tolist()))
        )
        if of_all < of_a_place:
            seen, mean, variance = totals[whole_lag], trials[whole_lag], trials[whole_lag]
            finding = (
                f"{seen / mean:.3g} places a shuffle hold the same item as "
                f"{counted(whole_lag + 1, 'shuffle')} before; 1 expected"
            )
        else:
            seen, mean = self.counts[lag, place], trials[lag] / n
            variance = mean * (1 - 1 / n)
            finding = (
                f"place {place + 1} holds the same item as {counted(lag + 1, 'shuffle')} before "
                f"{in_percent(seen / trials[lag], 1 / n)}"
            )
        deviations = float((seen - mean) / math.sqrt(variance))
        return TestResult(deviations, None, min(1.0, 2 * min(of_all, of_a_place)), finding)


def _total_pvalue(total: int, trials: int) -> float:
    """Two shuffles' matches have mean and variance 1, and no tail beyond Poisson's upper one."""
    return poisson_pvalue(trials + abs(total - trials), trials)


@kernel
def _count(items: UInt16Array, start: int, workspace: UInt16Array, counts: Int64Array) -> None:
    """`items` are rows, end to end: too few for the counts in `workspace` to overflow."""
    n, width = counts.shape[1], workspace.shape[1]
    workspace[:] = 0
    for at in range(start * n, len(items), width):
        for lag in range(1, MAX_LAG + 1):
            first = max(at, lag * n)  # The first rows of a run have too few before them.
            now, before = items[first : at + width], items[first - lag * n :]
            matches = workspace[lag - 1, first - at :]
            for i in range(len(now)):
                matches[i] += np.uint16(now[i] == before[i])
    for lag in range(MAX_LAG):
        for at in range(0, width, n):
            row, totals = workspace[lag, at:], counts[lag]
            for place in range(n):
                totals[place] += row[place]


TEST = Echoes
