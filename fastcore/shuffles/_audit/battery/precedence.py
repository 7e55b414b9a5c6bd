"""Does each item come before each other half of the time? This needs no order before the shuffle.

Friedman (1937), "The use of ranks to avoid the assumption of normality implicit in the analysis of
variance".
"""

from dataclasses import replace

import numpy as np

from fastcore._core.arrays import Int64Array, UInt16Array
from fastcore._core.compiler.jit import kernel
from fastcore.shuffles._audit.base import SubsampleTest
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Rows, slices
from fastcore.shuffles._audit.significance import in_percent, strongest
from fastcore.shuffles._chi_square import TestResult, from_statistic

_MAX_ITEMS = 512  # The order among the first so many is a fair permutation, if the whole one is.


class Precedence(SubsampleTest):
    name = "precedence"

    @classmethod
    def misfit(cls, items: Items) -> str | None:
        return "needs 3 items" if items.n < 3 else None

    def result(self, samples: int) -> TestResult:
        _, rows = self.subsample.kept()
        places = np.ascontiguousarray(Rows(rows).places[:, :_MAX_ITEMS].T)
        before = np.zeros((len(places), len(places)), np.int64)
        for part in slices(len(places), 16):
            _count(places, part.start, part.stop, before)
        margins = np.triu(2 * before - len(rows), 1)
        margins -= margins.T
        one, other = np.unravel_index(margins.argmax(), margins.shape)
        how_often = in_percent((1 + margins[one, other] / len(rows)) / 2, 0.5)
        finding = (
            f"{self.items.name(int(one))} comes before {self.items.name(int(other))} {how_often}"
        )
        return replace(strongest(margins_tests(margins, len(rows))), finding=finding)


def margins_tests(margins: Int64Array, samples: int) -> list[TestResult]:
    """Test by how many shuffles each item leads each other: the items' mean leads, and the rest.

    The first is Friedman's test. The parts' variances are (n+1)/3 and 1/3 a shuffle.
    """
    n, means = len(margins), margins.mean(axis=1)
    rest = margins - np.subtract.outer(means, means)
    return [
        from_statistic(3 * n * (means**2).sum() / (samples * (n + 1)), n - 1),
        from_statistic(3 * (rest**2).sum() / (2 * samples), (n - 1) * (n - 2) // 2),
    ]


@kernel
def _count(places: UInt16Array, start: int, stop: int, before: Int64Array) -> None:
    """`places` is by ``[item, row]``."""
    for item in range(start, stop):
        for other in range(item + 1, len(places)):
            ours, theirs, total = places[item], places[other], np.uint32(0)
            for i in range(len(ours)):
                total = np.uint32(total + (ours[i] < theirs[i]))
            before[item, other] = total


TEST = Precedence
