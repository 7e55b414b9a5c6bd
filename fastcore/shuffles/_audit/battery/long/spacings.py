"""Do items that were neighbours often land the same distance apart?

They do if the partitions of a data set were shuffled with one seed.
"""

from typing import Self

import numpy as np

from fastcore._core.arrays import Int32Array, UInt32Array
from fastcore._core.compiler.jit import kernel
from fastcore._core.text import counted
from fastcore.shuffles._audit.battery.long.base import LongTest
from fastcore.shuffles._audit.rows import slices
from fastcore.shuffles._chi_square import TestResult

_TRACKED_ITEMS = 2**17


class Spacings(LongTest):
    """Keeps the most neighbours, among the first items, that any one row has at one distance."""

    name = "spacings"

    def shape(self, n: int) -> tuple[int, ...]:
        return (2,)  # That number, and the distance.

    def count_row(self, row: UInt32Array) -> None:
        places = np.empty(min(len(row), _TRACKED_ITEMS), np.int32)
        for part in slices(len(row)):
            _find(row[part], part.start, places)
        distances, times = np.unique(np.abs(np.diff(places)), return_counts=True)
        self._keep(int(times.max()), int(distances[times.argmax()]))

    def merge(self, later: Self) -> None:
        self._keep(*later.counts)

    def _keep(self, times: int, distance: int) -> None:
        if times > self.counts[0]:
            self.counts[:] = times, distance

    def result(self, samples: int) -> TestResult:
        (times, distance), n = self.counts.tolist(), self.items.n
        pairs = min(n, _TRACKED_ITEMS) - 1
        return TestResult(
            statistic=float(times),
            df=None,
            pvalue=min(1.0, samples * commonest_tail(times, pairs, n)),
            finding=f"{times:,} of {pairs:,} pairs of neighbours land exactly "
            f"{counted(distance, 'place')} apart, as if parts were shuffled with one seed",
        )


def commonest_tail(times: int, pairs: int, n: int) -> float:
    """Bound the chance that some distance comes so many times. None has a chance above 2/n."""
    from scipy.special import betainc

    return float((n - 1) * betainc(times, pairs - times + 1, 2 / n))


@kernel
def _find(items: UInt32Array, start: int, places: Int32Array) -> None:
    for i in range(len(items)):
        if items[i] < len(places):
            places[items[i]] = start + i


TEST = Spacings
