"""Are half of the permutations odd?"""

from fastcore._core.arrays import Int64Array
from fastcore._core.compiler.jit import kernel
from fastcore.shuffles._audit.base import RowTest
from fastcore.shuffles._audit.battery.cycles import cycles_in
from fastcore.shuffles._audit.rows import Rows
from fastcore.shuffles._audit.significance import in_percent
from fastcore.shuffles._chi_square import TestResult


class Parity(RowTest):
    """Counts the even and the odd, for an exact binomial test."""

    name = "parity"

    def shape(self, n: int) -> tuple[int, ...]:
        return (2,)

    def count(self, rows: Rows, weights: Int64Array) -> None:
        _count(self.items.n, rows.shared(cycles_in), weights, self.counts)

    def result(self, samples: int) -> TestResult:
        from scipy.special import betainc

        even, odd = self.counts.tolist()
        tail = float(betainc(max(even, odd), min(even, odd) + 1, 0.5))
        return TestResult(
            statistic=(odd - even) ** 2 / samples,
            df=1,
            pvalue=min(1.0, 2 * tail),
            finding=f"the ordering is an odd permutation {in_percent(odd / samples, 0.5)}",
        )


@kernel
def _count(n: int, cycles: Int64Array, weights: Int64Array, counts: Int64Array) -> None:
    """A permutation is made of as many swaps as it has fewer cycles than items."""
    for i in range(len(cycles)):
        counts[(n - cycles[i]) & 1] += weights[i]


TEST = Parity
