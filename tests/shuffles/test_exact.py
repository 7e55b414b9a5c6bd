import itertools
import math

import numpy as np
import pytest

from fastcore import shuffles
from tests.published import SHUFFLES


def test_published_values():
    assert 27 * shuffles.exact_distribution(3, "naive") == pytest.approx(
        SHUFFLES["naive_3"]["values"]
    )
    for n, ways in enumerate(SHUFFLES["naive_largest_count"]["values"], 1):
        assert round(shuffles.exact_distribution(n, "naive").max() * n**n) == ways
    distances = [round(shuffles.riffle_distance(52, riffles), 3) for riffles in range(1, 11)]
    assert distances == SHUFFLES["riffle_distance_52"]["values"]
    sort = SHUFFLES["ordering_counts_3"]["sort"]
    assert (
        shuffles.chi_square(sort, expected=shuffles.exact_distribution(3, "random-sort")).pvalue
        > 0.01
    )


@pytest.mark.parametrize("n", [3, 5])
def test_each_methods_samples_fit_its_distribution_and_no_other(n):
    methods = ["fisher-yates", "naive", "sattolo", "random-sort", "riffle:1", "riffle:3"]
    weights = n ** np.arange(n)[::-1]
    keys = np.array(list(itertools.permutations(range(n)))) @ weights
    for sampled, exact in itertools.product(methods, repeat=2):
        rows = shuffles.permutations(n, 200_000, method=sampled, rng=1)
        counts = np.bincount(rows @ weights, minlength=n**n)[keys]
        fit = shuffles.chi_square(counts, expected=shuffles.exact_distribution(n, exact))
        assert fit.pvalue > 0.001 if sampled == exact else fit.pvalue < 1e-9


@pytest.mark.parametrize(("n", "riffles"), [(1, 1), (4, 1), (6, 2), (7, 9)])
def test_the_distance_is_that_of_the_distribution(n, riffles):
    gaps = shuffles.exact_distribution(n, f"riffle:{riffles}") - 1 / math.factorial(n)
    assert shuffles.riffle_distance(n, riffles) == pytest.approx(abs(gaps).sum() / 2)
    assert shuffles.riffle_distance(n, 0) == pytest.approx(1 - 1 / math.factorial(n))
