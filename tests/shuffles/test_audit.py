import numpy as np
import pytest
from scipy import stats

from fastcore import shuffles


@pytest.mark.parametrize("n", [3, 8, 52, 300])
def test_naive_fails_and_fisher_yates_passes(n):
    assert not shuffles.audit("naive", n=n, samples=10**5, rng=1)
    assert shuffles.audit("fisher-yates", n=n, samples=10**5, rng=1)


def test_pvalues_are_uniform_over_1000_seeds_and_would_not_be_without_the_factor():
    audits = [shuffles.audit("fisher-yates", n=5, samples=4000, rng=seed) for seed in range(1000)]
    for name in "orderings", "positions":
        assert stats.kstest([a.tests[name].pvalue for a in audits], "uniform").pvalue > 0.001
    pearson = np.array([a.tests["positions"].statistic for a in audits]) * 5 / 4
    assert stats.kstest(stats.chi2.sf(pearson, 16), "uniform").pvalue < 1e-10


def test_the_audit_counts_the_rows_that_permutations_gives():
    rows = shuffles.permutations(4, 5 * 10**6, dtype=np.uint8, rng=3)
    orderings = np.bincount(rows @ np.array([64, 16, 4, 1], np.uint8))
    for workers in 1, 2:
        tests = shuffles.audit("fisher-yates", n=4, samples=len(rows), rng=3, workers=workers).tests
        assert tests["positions"] == shuffles.chi_square([np.bincount(c) for c in rows.T])
        expected = stats.chisquare(orderings[orderings > 0]).statistic
        assert tests["orderings"].statistic == pytest.approx(expected)
