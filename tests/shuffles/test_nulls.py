"""Each test's null distribution, against every ordering of a few items."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from fastcore import shuffles
from fastcore.shuffles._audit.battery import BY_KIND
from fastcore.shuffles._audit.battery.repeats import repeats_tail
from fastcore.shuffles._audit.battery.successions import successions_test
from fastcore.shuffles._audit.listed_items import ListedItems
from fastcore.shuffles._audit.tally import Tally
from fastcore.shuffles._audit.verdict import suited_to
from fastcore.shuffles._chi_square import positions_test
from tests.naive import shuffles as naive

TESTS = BY_KIND["shuffles"]
FEW = range(3, 7)
HISTOGRAMS = ["fixed_points", "cycles", "rising_sequences"]


def every(n):
    return list(itertools.permutations(range(n)))


def table(n, cells):
    counts = np.zeros((n, n))
    for cell in cells:
        counts[cell] += 1
    return counts


def assert_whitened(tables, test):
    """A test must give r' C⁺ r for the exact covariance C, whose rank is the degrees of freedom."""
    shape, tables = tables[0].shape, np.reshape(tables, (len(tables), -1))
    covariance = np.cov(tables.T, bias=True)
    sample = tables[np.random.default_rng(1).integers(len(tables), size=50)].sum(axis=0)
    residuals = sample - 50 * tables.mean(axis=0)
    result = test(sample.reshape(shape))
    assert result.df == np.linalg.matrix_rank(covariance, 1e-9)
    assert result.statistic == pytest.approx(
        residuals @ np.linalg.pinv(50 * covariance, 1e-9) @ residuals
    )


@pytest.mark.parametrize("n", FEW)
@pytest.mark.parametrize("name", HISTOGRAMS)
def test_histograms(n, name):
    counts = np.bincount([getattr(naive, name)(row) for row in every(n)], minlength=n + 1)
    np.testing.assert_allclose(TESTS[name].chances(n), counts / math.factorial(n), atol=1e-15)


@pytest.mark.parametrize("name", HISTOGRAMS)
def test_histograms_of_the_most_items_are_distributions(name):
    chances = TESTS[name].chances(2000)
    assert (chances.min() >= 0, chances.sum()) == (True, pytest.approx(1))


@pytest.mark.parametrize("n", FEW)
@pytest.mark.parametrize(
    ("test", "cells"), [(positions_test, enumerate), (successions_test, itertools.pairwise)]
)
def test_a_table_statistic_is_a_sum_of_squared_standard_normals(n, test, cells):
    assert_whitened([table(n, cells(row)) for row in every(n)], test)


@pytest.mark.parametrize("n", FEW)
def test_every_ordering_equally_often_is_a_perfect_fit(n):
    rows = every(n) * (20 if n > 3 else 40)
    tests = shuffles.audit(rows).tests
    assert tests["orderings"].df == math.factorial(n) - 1
    for name in "orderings", "positions", "successions", "parity", "precedence", *HISTOGRAMS:
        assert tests[name].statistic == pytest.approx(0, abs=1e-9)
    # Whatever came before, a fair shuffle gives each relative permutation once.
    after_one = [row for second in every(n) * 40 for row in (rows[-2], second)] + [rows[-2]]
    assert shuffles.audit(after_one).tests["serial"].statistic == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(("rows", "orderings"), [(2, 6), (4, 24), (5, 7)])
def test_repeats_against_every_sequence(rows, orderings):
    sequences = itertools.product(range(orderings), repeat=rows)
    repeats = Counter(rows - len(set(sequence)) for sequence in sequences)
    for least in range(rows):
        tail = sum(repeats[r] for r in range(least, rows)) / orderings**rows
        assert repeats_tail(least, rows, orderings) == pytest.approx(tail)


@pytest.mark.parametrize("n", [5, 6])
def test_repeats_against_stirling_numbers(n):
    total, rows = math.factorial(n), math.isqrt(math.factorial(n))
    ways = [
        math.comb(total, d)
        * sum((-1) ** j * math.comb(d, j) * (d - j) ** rows for j in range(d + 1))
        for d in range(rows + 1)
    ]
    for least in range(rows):
        tail = sum(ways[: rows - least + 1]) / total**rows
        assert repeats_tail(least, rows, total) == pytest.approx(tail, rel=1e-9, abs=0)


def test_both_sides_of_the_switch_to_poisson():
    for repeats in range(1, 8):
        exact, poisson = (repeats_tail(repeats, 999, n) for n in (10**6 - 1, 10**6))
        assert poisson == pytest.approx(stats.poisson.sf(repeats - 1, 999 * 998 / 2e6))
        assert exact == pytest.approx(poisson, rel=0.05)


@pytest.mark.parametrize("n", [2, 8, 9, 10, 11, 70])
def test_the_tally_counts_what_the_definitions_say(n):
    rows = shuffles.permutations(n, 301, dtype=np.uint16, rng=n)
    items = ListedItems(range(n))
    tally = Tally(suited_to(items), items, seed=0)
    for part in np.split(rows, [7, 8, 9, 138, 203]):  # Pairs of shuffles straddle the parts.
        tally.add(part)
    tally.close()
    tests, lists = tally.tests, rows.tolist()
    for name in HISTOGRAMS:
        expected = np.bincount([getattr(naive, name)(row) for row in lists], minlength=n + 1)
        assert (tests[name].counts == expected).all()
    assert (tests["positions"].counts == sum(table(n, enumerate(row)) for row in lists)).all()
    if n > 2:
        successions = sum(table(n, itertools.pairwise(row)) for row in lists)
        assert (tests["successions"].counts == successions).all()
    relative = (enumerate(map(a.index, b)) for a, b in itertools.pairwise(lists))
    assert (tests["serial"].counts == sum(table(n, cells) for cells in relative)).all()
    odd = sum(map(naive.is_odd, lists))
    assert shuffles.audit(rows).tests["parity"].pvalue == pytest.approx(
        stats.binomtest(odd, 301).pvalue
    )
    if n <= 10:
        orderings = tests["orderings"].counts
        assert (
            orderings[orderings > 0].tolist()
            == np.unique(rows, axis=0, return_counts=True)[1].tolist()
        )
