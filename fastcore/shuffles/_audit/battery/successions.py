"""Does each item directly follow each other item equally often?"""

from dataclasses import replace

import numpy as np

from fastcore._core.arrays import Int64Array, UInt16Array
from fastcore._core.compiler.jit import kernel
from fastcore.shuffles._audit.base import RowTest
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Rows
from fastcore.shuffles._audit.significance import in_percent, largest_residual
from fastcore.shuffles._chi_square import TestResult, from_statistic


class Successions(RowTest):
    """Counts by ``[item, the item after it]``."""

    name = "successions"

    @classmethod
    def misfit(cls, items: Items) -> str | None:
        return "needs 3 items" if items.n < 3 else None

    def shape(self, n: int) -> tuple[int, ...]:
        return n, n

    def count(self, rows: Rows, weights: Int64Array) -> None:
        _count(rows.items, weights, self.counts)

    def result(self, samples: int) -> TestResult:
        n = self.items.n
        # No item follows itself, and that is no deviation.
        item, follower = largest_residual(self.counts + np.eye(n) * samples / n, samples / n)
        how_often = in_percent(self.counts[item, follower] / samples, 1 / n)
        finding = (
            f"{self.items.name(follower)} directly follows {self.items.name(item)} {how_often}"
        )
        return replace(successions_test(self.counts), finding=finding)


def successions_test(counts: Int64Array) -> TestResult:
    """Test a table of which item directly follows which, for three items or more.

    The residuals split into row and column effects, the symmetric rest and the antisymmetric rest.
    Their variances are 1/(n-1), 1 and (n+1)/(n-1) times what Pearson's statistic assumes.
    """
    n, off_diagonal = len(counts), 1 - np.eye(len(counts))
    expected = counts.sum() / (n * (n - 1))
    residuals = (counts - expected) * off_diagonal
    even, odd = (residuals + residuals.T) / 2, (residuals - residuals.T) / 2
    even_effects = 2 * (even.sum(axis=1) ** 2).sum() / (n - 2)
    odd_effects = 2 * (odd.sum(axis=1) ** 2).sum() / n
    statistic = (
        (even_effects + odd_effects) * (n - 1)
        + ((even**2).sum() - even_effects)
        + ((odd**2).sum() - odd_effects) * (n - 1) / (n + 1)
    )
    return from_statistic(max(0, statistic / expected), n * n - n - 1)


@kernel
def _count(items: UInt16Array, weights: Int64Array, counts: Int64Array) -> None:
    for i in range(len(items)):
        row, weight = items[i], weights[i]
        item = row[0]
        for follower in row[1:]:
            counts[item, follower] += weight
            item = follower


TEST = Successions
