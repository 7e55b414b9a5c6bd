"""The tests for trend, and those that compare a shuffle with earlier ones."""

import itertools
import random

import numpy as np
import pytest
from scipy import stats

from experiments.common.faults import CASES
from fastcore import shuffles
from fastcore.shuffles._audit.battery.serial import transitions_test
from fastcore.shuffles._audit.battery.trend import trend_test
from fastcore.shuffles._audit.listed_items import ListedItems
from fastcore.shuffles._audit.significance import binned_test, binomial_pvalue
from fastcore.shuffles._audit.tally import Tally
from fastcore.shuffles._audit.verdict import suited_to
from tests.shuffles.test_nulls import assert_whitened, every, table


@pytest.mark.parametrize("fault", CASES)
def test_each_fault_is_caught_and_a_fair_shuffle_of_its_shape_passes(fault):
    case, rng = CASES[fault], np.random.default_rng(1)
    result = case.audit(case.samples, rng)
    assert (result.ok, result.flaw) == (False, None)
    options = {"n": case.n, "samples": case.samples, **dict(case.options)}
    assert shuffles.audit("fisher-yates", **options, rng=1)
    for fair in (rng.permutation, random.Random(1).shuffle) if case.samples <= 20_000 else ():
        assert shuffles.audit(fair, **options, rng=1)


@pytest.mark.parametrize("n", range(2, 8))
def test_trend_is_spearmans_correlation_in_standard_deviations(n):
    rows = np.array(every(n))
    found = [trend_test(((row - np.arange(n)) ** 2).sum(), n, 1).statistic for row in rows]
    assert (np.mean(found), np.var(found)) == pytest.approx((0, 1))
    assert found[1] == pytest.approx(stats.spearmanr(range(n), rows[1]).statistic * (n - 1) ** 0.5)


def test_trend_against_the_exact_distribution_of_100_shuffles():
    squares = ((np.array(every(4)) - np.arange(4)) ** 2).sum(axis=1)
    one, chances = np.bincount(squares) / 24, np.ones(1)
    for _ in range(100):
        chances = np.convolve(chances, one)
    for total in 900, 850, 780, 740:
        exact = 2 * chances[: total + 1].sum()
        assert 0.99 * exact < trend_test(total, 4, 100).pvalue < 1.3 * exact


def test_relative_permutations_that_share_a_shuffle_are_independent():
    def transitions(rows):
        return sum(table(3, enumerate(map(a.index, b))) for a, b in itertools.pairwise(rows))

    tables = [transitions(rows) for rows in itertools.product(every(3), repeat=4)]
    assert np.mean([transitions_test(each).statistic for each in tables]) == pytest.approx(4)
    single = np.cov(np.array([table(3, enumerate(row)).ravel() for row in every(3)]).T, bias=True)
    assert np.allclose(np.cov(np.reshape(tables, (-1, 9)).T, bias=True), 3 * single)


@pytest.mark.parametrize(("n", "bins"), [(4, 2), (5, 2), (7, 3), (5, 5)])
def test_a_table_of_bins_is_a_sum_of_squared_standard_normals(n, bins):
    cells = (((p * bins // n, i * bins // n) for p, i in enumerate(row)) for row in every(n))
    assert_whitened([table(bins, each) for each in cells], lambda sums: binned_test(sums, n))


def test_echoes_are_binomial():
    runs = np.array(list(itertools.product(every(3), repeat=5)))
    for lag in 1, 2:
        echoes = (runs[:, lag:, 0] == runs[:, :-lag, 0]).sum(axis=1)
        for count in range(6 - lag):
            exact = min(1, 2 * np.mean(echoes <= count), 2 * np.mean(echoes >= count))
            assert binomial_pvalue(count, 5 - lag, 1 / 3) == pytest.approx(exact)


@pytest.mark.parametrize("n", [2, 8, 9, 64, 65, 1030])
def test_the_tally_counts_what_the_definitions_say(n):
    rows, items = shuffles.permutations(n, 120, dtype=np.uint16, rng=n), ListedItems(range(n))
    tally = Tally(suited_to(items), items, seed=0)
    for part in np.split(rows, [1, 3, 12, 20, 21, 99]):
        tally.add(part)
    bins, places = min(n, 64), np.argsort(rows, axis=1)

    def transitions(lag, bins):
        before = np.take_along_axis(places[:-lag], rows[lag:].astype(int), axis=1) * bins // n
        cells = np.arange(n) * bins // n * bins + before
        return np.bincount(cells.ravel(), minlength=bins**2).reshape(bins, bins).tolist()

    assert tally.tests["serial"].counts.tolist() == transitions(1, n)
    assert tally.tests["lags"].counts.tolist() == [transitions(lag, bins) for lag in range(2, 9)]
    echoes = [(rows[lag:] == rows[:-lag]).sum(axis=0).tolist() for lag in range(1, 9)]
    assert tally.tests["echoes"].counts.tolist() == echoes


@pytest.mark.parametrize(("are_alike", "blocks"), [(True, 33), (False, 64)])
def test_only_a_methods_later_shuffles_are_thinned(are_alike, blocks):
    items = ListedItems(range(3))
    tally = Tally(suited_to(items), items, seed=0, are_alike=are_alike)
    tally.add(shuffles.permutations(3, 64 * 1024 + 5, dtype=np.uint16, rng=1))
    assert tally.tests["serial"].counts.sum() == 3 * (blocks * 1024 + 5 - 1)
    by_lag = tally.tests["lags"].counts.sum(axis=(1, 2)) // 3 - (32 * 1024 - np.arange(2, 9))
    assert (by_lag.sum(), np.ptp(by_lag) <= 2) == ((blocks - 32) * 1024 + 5, True)


@pytest.mark.parametrize("skipped", [0, 1, 2])
@pytest.mark.parametrize("lag", range(1, 9))
@pytest.mark.parametrize("n", [6, 52, 200])
def test_a_reversal_is_caught_at_any_lag_wherever_the_log_starts(n, lag, skipped):
    rows = shuffles.permutations(n, 2000, rng=1)
    rows[lag::10] = rows[::10, ::-1]
    assert ("serial" if lag == 1 else "lags") in shuffles.audit(rows[skipped:]).failed


def test_echoes_finds_one_place_that_the_tables_miss():
    rows = shuffles.permutations(300, 3000, rng=1)
    for i in range(8, 3000, 60):
        top = rows[i - 8, 0]
        rows[i, rows[i] == top], rows[i, 0] = rows[i, 0], top
    result = shuffles.audit(rows)
    assert result.failed == ["echoes"]
    assert "place 1 holds the same item as 8 shuffles before in 2" in result.reason


@pytest.mark.parametrize(("riffles", "ok"), [(7, False), (30, True)])
def test_a_deck_that_is_carried_from_deal_to_deal(riffles, ok):
    relative = shuffles.permutations(52, 500, method=f"riffle:{riffles}", rng=1)
    result = shuffles.audit(list(itertools.accumulate(relative, lambda deck, order: deck[order])))
    assert result.failed == ([] if ok else ["carry_over"])
