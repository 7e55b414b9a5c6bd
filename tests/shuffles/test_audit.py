import itertools
import random

import numpy as np
import pytest
from scipy import stats

from experiments.common.faults import FAULTS
from fastcore import memory, shuffles
from fastcore.shuffles._audit.battery import BY_KIND
from fastcore.shuffles._audit.histogram import HistogramTest
from tests.tiers import slow

BOARD = sorted([*range(8)] * 2)


@pytest.mark.parametrize("fault", [each if "seed" in each else slow(each) for each in FAULTS])
def test_each_fault_is_caught_at_52_items_by_the_default_sample(fault):
    result = shuffles.audit(FAULTS[fault](52, 10**6, np.random.default_rng(1)))
    assert (result.ok, result.flaw) == (False, None)
    if "seed" in fault:
        assert result.failed == ["repeats"]


@pytest.mark.parametrize(
    "items", [*map(range, [2, 3, 4, 7, 9, 52, 257, 1000]), BOARD, "aab"], ids=len
)
def test_fair_shuffles_pass(items):
    rng, samples = np.random.default_rng(1), 200_000 // len(items) + 300
    for source in random.Random(1).shuffle, rng.shuffle, rng.permutation, "fisher-yates":
        assert shuffles.audit(source, items=items, samples=samples, rng=1)
    assert not shuffles.audit("random-sort", items=[*items, *items[:1]], samples=samples, rng=1)


@pytest.mark.slow
def test_pvalues_are_uniform_over_1000_seeds_and_would_not_be_without_the_factor():
    audits = [shuffles.audit("fisher-yates", n=5, samples=20_000, rng=seed) for seed in range(1000)]
    # These take few values, or the least of several, so their p-values can only be no smaller.
    conservative = {"repeats", "lags", "echoes", "carry_over", "precedence", "two_places"}
    for name in audits[0].tests:
        pvalues = [audit.tests[name].pvalue for audit in audits]
        side = "greater" if name in conservative else "two-sided"
        assert stats.kstest(pvalues, "uniform", alternative=side).pvalue > 0.001, name
    pearson = np.array([a.tests["positions"].statistic for a in audits]) * 5 / 4
    assert stats.kstest(stats.chi2.sf(pearson, 16), "uniform").pvalue < 1e-10


def test_a_playlist_that_never_starts_with_its_last_song_fails_only_between_shuffles():
    def playlists(rng):
        row = rng.permutation(8)
        while True:
            last, row = row[-1], rng.permutation(8)
            while row[0] == last:
                row = rng.permutation(8)
            yield row

    failed = shuffles.audit(playlists(np.random.default_rng(1)), samples=5000).failed
    assert set(failed) == {"serial", "carry_over"}


def assert_same_but_for_thinning(of_a_method, of_rows):
    thinned = {"serial", "lags", "carry_over", "outliers", "precedence", "two_places"}
    assert of_a_method.tests.keys() == of_rows.tests.keys()
    for name in of_rows.tests.keys() - thinned:
        assert of_a_method.tests[name] == of_rows.tests[name]


@pytest.mark.parametrize(
    ("items", "samples"), [(range(4), 5 * 10**6), slow(range(300), 70_001), (BOARD, 10**6)]
)
def test_every_source_and_any_number_of_threads_give_one_result(items, samples):
    rows = np.array(items)[shuffles.permutations(len(items), samples, dtype=np.uint16, rng=3)]
    options = {"items": items, "samples": samples, "rng": 3}
    one, two = (shuffles.audit("fisher-yates", workers=workers, **options) for workers in (1, 2))
    assert one == two
    assert_same_but_for_thinning(one, shuffles.audit(rows, rng=3))
    few = shuffles.audit(rows, samples=501, rng=3)
    assert few == shuffles.audit("fisher-yates", items=items, samples=501, rng=3)
    for source in rows[:501].tolist(), iter(rows), rows.astype(float)[:600], rows[:600] - 5:
        assert shuffles.audit(source, samples=501, rng=3).tests == few.tests


def test_labels_and_their_order_before_shuffling():
    rows = shuffles.permutations(5, 2000, method="sattolo", rng=1)
    names = np.array(["AS", "KH", "QD", "JC", "10S"])
    assert shuffles.audit(names[rows], items=names).tests == shuffles.audit(rows + 1, n=5).tests
    assert shuffles.audit(names[rows]).items == ("10S", "AS", "JC", "KH", "QD")
    assert shuffles.audit(memory.deal(8, 10**5, rng=1), rng=1)
    assert not shuffles.audit(memory.deal(8, 10**5, shuffle="naive", rng=1), rng=1)


def test_a_generator_may_reuse_its_list():
    def deals(deck, rng):
        while True:
            rng.shuffle(deck)
            yield deck

    assert shuffles.audit(deals(list("abcd"), random.Random(1)), samples=1000)


@pytest.mark.parametrize(
    ("at", "row", "flaw"),
    [
        (0, [0, 0, 2, 3], "shuffle 1 loses item 1 and duplicates item 0"),
        (70_000, [3, 1, 2], "shuffle 70,001 loses item 0"),
        (5, [0, 1, 2, 9], "shuffle 6 loses item 3 and holds the unknown item 9"),
        (5, [0, 1, 2, 2**16 + 3], "holds the unknown item 65,539"),
    ],
)
def test_a_row_that_is_no_shuffle_is_reported_with_its_number(at, row, flaw):
    rows = shuffles.permutations(4, 80_000, rng=1).tolist()
    rows[at] = row
    for source in [rows, np.array(rows)] if len(row) == 4 else [rows]:
        result = shuffles.audit(source)
        assert (result.ok, result.samples) == (False, at)
        assert flaw in result.reason


def test_sampling_with_replacement_is_no_shuffle():
    rng = random.Random(1)
    assert "duplicates" in shuffles.audit(lambda deck: rng.choices(deck, k=9), n=9).reason
    assert (
        "duplicates" in shuffles.audit(np.random.default_rng(1).integers(9, size=(500, 9))).reason
    )


def test_the_detectable_bias_is_caught_nine_times_in_ten():
    rng, n, samples = np.random.default_rng(1), 6, 4000
    shift = shuffles.audit("fisher-yates", n=n, samples=samples, rng=1).detectable

    def caught():
        rows = shuffles.permutations(n, samples, rng=rng)
        forced = np.flatnonzero(rng.random(samples) < shift / (1 - 1 / n))
        rows[forced, rows[forced].argmin(axis=1)] = rows[forced, 0]
        rows[forced, 0] = 0
        return "positions" in shuffles.audit(rows).failed

    assert 160 < sum(caught() for _ in range(200)) < 194


def test_skipping():
    result = shuffles.audit("fisher-yates", n=8, samples=150, rng=1)
    assert result.skipped == {
        "orderings": "needs 403,200 samples",
        "two_places": "needs 1,000 samples",
    }
    assert result.pvalue == min(1, 13 * min(test.pvalue for test in result.tests.values()))


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("fisher-yates", {"n": 8, "samples": 99}, "no test can run.*needs 100 samples"),
        ([[0, 1], [1, 0]], {}, "no test can run"),
        ("naive", {"n": 9, "require": ["orderings"]}, "required orderings test needs 3,628,800"),
        ("naive", {}, "n or items must be given"),
        ("naive", {"n": 3, "items": "ab"}, "n is 3, but items has 2"),
        ("naive", {"items": "aa"}, "two different labels"),
        ("naive", {"items": [[1], [2]]}, "hashable"),
        ("naive", {"items": itertools.count()}, "limit"),
        ("riffle:0", {"n": 3}, "riffles in source must be at least 1"),
        ("log.csv", {}, r"Path\('log.csv'\)"),
        ([], {}, "no shuffles"),
        ([[0, 1]] * 200, {"samples": 300}, "source holds 200"),
        ([[0, 1]] * 200, {"n": 3}, "hold 2 items"),
        (np.zeros((5, 5, 5)), {}, "a shuffle a row"),
        (len, {"n": 3}, "must give shuffles as lists, not 3"),
    ],
)
def test_refusals(source, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        shuffles.audit(source, **options)


class FirstItem(HistogramTest):
    """A test that the tally has never heard of."""

    name, noun = "first_item", "item"

    @staticmethod
    def chances(n):
        return np.full(n, 1 / n)

    def measure(self, rows):
        return rows.items[:, 0].astype(np.int64)


@pytest.mark.parametrize("n", [5, 20])
def test_a_registered_test_runs_in_every_audit(monkeypatch, n):
    monkeypatch.setitem(BY_KIND["shuffles"], FirstItem.name, FirstItem)
    samples = 2 * 10**7 // n  # Several chunks.
    result = shuffles.audit("naive", n=n, samples=samples, require="first_item", rng=1, workers=2)
    expected = stats.chisquare(result.positions[0]).statistic
    assert result.tests["first_item"].statistic == pytest.approx(expected)


def test_a_bad_first_row_of_many_items_is_reported():
    result = shuffles.audit([[0] * 20], items=range(20))
    assert (result.samples, result.positions.sum()) == (0, 0)
    assert "duplicates item 0" in result.flaw
