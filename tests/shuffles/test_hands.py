import itertools
import math
import random
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from fastcore import shuffles
from fastcore.shuffles._audit.battery.hands.positions import places_test
from fastcore.shuffles._audit.battery.hands.together import together_test
from fastcore.shuffles._audit.listed_items import Hands
from fastcore.shuffles._audit.tally import Tally
from fastcore.shuffles._audit.verdict import suited_to
from fastcore.shuffles._chi_square import totals_test
from tests.shuffles.test_audit import assert_same_but_for_thinning
from tests.shuffles.test_nulls import assert_whitened, table
from tests.tiers import slow

SIZES = [(4, 2), (5, 2), (5, 3), (6, 3), (7, 4)]
LOTTERY = {"n": 49, "hand": 6, "ordered": False}
CARDS = np.array([rank + suit for rank in "A23456789TJQK" for suit in "SHDC"])


def dealt(n, hand, samples, seed=1):
    return shuffles.permutations(n, samples, rng=seed)[:, :hand].copy()


def tallied(rows, n):
    items = Hands(range(n), rows.shape[1], is_ordered=True)
    tally = Tally(suited_to(items), items, seed=0)
    for part in np.split(rows.astype(np.uint16), [1, 3, 12, 20, 21]):
        tally.add(part)
    return tally.tests


@pytest.mark.parametrize(("n", "hand"), [*SIZES, (3, 1), (4, 3)])
def test_totals_and_places_are_sums_of_squared_standard_normals(n, hand):
    tables = [table(n, enumerate(row))[:hand] for row in itertools.permutations(range(n), hand)]
    assert_whitened(tables, places_test)
    assert_whitened([each.sum(axis=0) for each in tables], lambda sums: totals_test(sums, hand))


@pytest.mark.parametrize(("n", "hand"), SIZES)
def test_pairs_add_what_the_totals_leave(n, hand):
    def both(pairs):
        totals, together = totals_test(pairs.sum(1) / (hand - 1), hand), together_test(pairs, hand)
        return shuffles.TestResult(
            totals.statistic + together.statistic, totals.df + together.df, 0
        )

    hands = itertools.combinations(range(n), hand)
    assert_whitened([table(n, itertools.permutations(row, 2)) for row in hands], both)


@pytest.mark.parametrize(("n", "hand"), [(6, 1), (6, 3), (49, 6), (10, 8)])
def test_overlaps_against_their_exact_distribution(n, hand):
    overlaps = tallied(dealt(n, hand, 101), n)["overlaps"]
    one, sums = stats.hypergeom.pmf(range(hand + 1), n, hand, hand), [np.ones(1)]
    for _ in range(100):
        sums.append(np.convolve(sums[-1], one))
    means = [round((100 - lag) * hand**2 / n) for lag in range(8)]
    for tail in 1e-3, 1e-6:
        count = int(np.argmax(sums[100][::-1].cumsum()[::-1] < tail))
        overlaps._histories[:] = 0
        overlaps._histories[2 ** np.arange(8)] = count, *means[1:]
        exact = 8 * 2 * sums[100][count:].sum()
        assert 0.8 * exact < overlaps.result(101).pvalue < 1.5 * exact


@pytest.mark.parametrize(("n", "hand"), [(5, 2), (52, 5), (300, 40)])
def test_the_tally_counts_what_the_definitions_say(n, hand):
    rows = dealt(n, hand, 150)
    tests, sets = tallied(rows, n), list(map(set, rows.tolist()))
    assert (tests["positions"].counts == sum(table(n, enumerate(r)) for r in rows)[:hand]).all()
    assert (
        tests["together"].counts == sum(table(n, itertools.combinations(r, 2)) for r in rows)
    ).all()
    shared = [sum(map(len, map(set.intersection, sets, sets[lag:]))) for lag in range(1, 9)]
    assert tests["overlaps"].counts.tolist() == shared


@pytest.mark.parametrize(("n", "hand"), [(2, 1), (6, 1), (10, 9), (49, 6), (80, 20), (2000, 3)])
def test_fair_hands_pass(n, hand):
    python, numpy = random.Random(1), np.random.default_rng(1)
    for source, ordered in [
        (lambda deck: python.sample(deck, hand), True),
        (lambda deck: numpy.choice(n, hand, replace=False), True),
        (lambda deck: sorted(python.sample(deck, hand)), False),
        (numpy.permutation, True),
        *([(python.choice, True)] if hand == 1 else []),
        ("fisher-yates", False),
    ]:
        result = shuffles.audit(source, n=n, hand=hand, ordered=ordered, samples=1000, rng=1)
        assert (result.ok, result.kind, result.hand) == (True, "hands", hand)


@pytest.mark.parametrize("options", [LOTTERY, {"n": 3, "hand": 2}, {"n": 80, "hand": 20}])
def test_few_fair_audits_of_the_fewest_hands_fail(options):
    audits = (
        shuffles.audit("fisher-yates", samples=100, rng=seed, **options) for seed in range(500)
    )
    pvalues = np.array([audit.pvalue for audit in audits])
    assert (pvalues <= 0.01).sum() <= 10 < (pvalues <= 0.2).sum()


def top_card_low(rows):
    rows[::40] = np.sort(rows[::40])


def inseparable(rows):
    """Item 0 comes with 1, and 2 with 3, where they would have come crosswise."""
    for row in rows:
        for one, wrong, right in (0, 3, 1), (2, 1, 3):
            if one in row and right not in row:
                row[row == wrong] = right


def not_reshuffled(rows):
    for i in range(3, len(rows), 10):
        rows[i] = np.random.default_rng(i).choice(np.setdiff1d(range(52), rows[i - 3]), 5, False)


def few_seeds(rows):
    rows[900:920] = rows[:20]


@pytest.mark.parametrize(
    ("plant", "test", "finding"),
    [
        (top_card_low, "positions", "lands in place"),
        (inseparable, "together", "are together in"),
        (not_reshuffled, "overlaps", "with that 3 hands before; 0.4808 expected"),
        (few_seeds, "repeats", "of the first 17,659 hands repeat"),
    ],
)
def test_each_test_alone_catches_its_fault(plant, test, finding):
    rows = dealt(52, 5, 50_000)
    plant(rows)
    result = shuffles.audit(rows, n=52, hand=5)
    assert (result.failed, finding in result.reason) == ([test], True)


def test_the_detectable_bias_is_caught_nine_times_in_ten():
    rng, n, hand, samples = np.random.default_rng(1), 10, 3, 4000
    shift = shuffles.audit(dealt(n, hand, samples), n=n, hand=hand).detectable

    def caught():
        rows = dealt(n, hand, samples, rng)
        rows[(rows > 0).all(axis=1) & (rng.random(samples) < shift / (1 - hand / n)), 0] = 0
        return "totals" in shuffles.audit(rows, n=n, hand=hand).failed

    assert 160 < sum(caught() for _ in range(200)) < 194


@pytest.mark.parametrize("items", [range(20), slow("abcde" * 4)])
@pytest.mark.parametrize("ordered", [True, False])
def test_every_source_and_any_number_of_threads_give_one_result(items, ordered):
    options = {"items": items, "hand": 4, "ordered": ordered, "rng": 1}
    expected = shuffles.audit(np.array(list(items))[dealt(20, 4, 10**6)], **options)
    assert expected.ok
    one, two = (shuffles.audit("fisher-yates", workers=workers, **options) for workers in (1, 2))
    assert one == two
    assert_same_but_for_thinning(one, expected)


@pytest.mark.parametrize(
    ("labels", "named"),
    [
        (np.arange(1, 49), "item 49"),
        (np.arange(2, 50), "item 1"),
        (np.arange(48), "item 48"),
        (CARDS[:48], "item '(unseen 1)'"),
    ],
)
def test_an_item_that_never_comes_is_named(labels, named):
    assert (
        f"{named} is in 0% of hands" in shuffles.audit(labels[dealt(48, 6, 999)], **LOTTERY).reason
    )


@pytest.mark.parametrize(
    ("head", "form"),
    [
        ("", "{0} {1} {2} {3} {4} {5}"),
        ("", "{i},{0},{1},{2},{3},{4},{5}"),
        ("draw,date,n1,n2,n3,n4,n5,n6\n", "{i},2020-01-02,{0},{1},{2},{3},{4},{5}"),
        ("Date,Numbers\n", "2020-01-02,{0:02}-{1:02}-{2:02}-{3:02}-{4:02}-{5:02}"),
        ("Draw Date,Winning Numbers\n", "01/02/2010,{0} {1} {2} {3} {4} {5}"),
        ("", "[{0}, {1}, {2}, {3}, {4}, {5}]"),
    ],
)
def test_a_log_of_hands_asks_for_the_option_and_then_reads(head, form):
    rows, log = np.sort(dealt(49, 6, 999)) + 1, Path("draws")
    log.write_text(head + "".join(form.format(*r, i=i) + "\n" for i, r in enumerate(rows, 1)))
    with pytest.raises(ValueError, match="look like hands of 6 items.*--hand 6"):
        shuffles.audit(log)
    assert shuffles.read_log(log).tolist() == rows.tolist()
    assert shuffles.audit(log, **LOTTERY, rng=1) == shuffles.audit(rows, **LOTTERY, rng=1)
    with pytest.raises(ValueError, match="the hands are sorted.*--unordered"):
        shuffles.audit(log, n=49, hand=6)


@pytest.mark.parametrize("hand", [1, 2, 5])
def test_a_log_of_cards(hand):
    rows = CARDS[dealt(52, hand, 999)]
    np.savetxt("log", rows, "%s")
    result = shuffles.audit(Path("log"), n=52, hand=hand, rng=1)
    assert result == shuffles.audit(rows, items=sorted(CARDS.tolist()), hand=hand, rng=1)


def test_hands_in_any_fixed_order_ask_to_be_unordered():
    rng = random.Random(1)
    for arranged in set, lambda hand: sorted(hand, key=lambda card: card[::-1]):
        with pytest.raises(ValueError, match="--unordered"):
            shuffles.audit(lambda deck, f=arranged: f(rng.sample(deck, 5)), items=CARDS, hand=5)


def test_a_ball_too_many_is_named():
    assert "unknown item 50" in shuffles.audit(dealt(50, 6, 999) + 1, **LOTTERY).flaw


def test_a_shuffle_that_loses_an_item_is_no_hand():
    rng = random.Random(1)
    assert "loses item" in shuffles.audit(lambda deck: rng.sample(deck, 40), n=52).reason
    assert "loses items 5, 6" in shuffles.audit(lambda deck: rng.sample(deck[:5], 5), n=52).reason


@pytest.mark.parametrize(
    ("row", "flaw"),
    [
        ([1, 1, 2], "duplicates item 1"),
        ([1, 2], "has 2 items, not 3"),
        ([1, 2, 9], "holds the unknown item 9"),
    ],
)
def test_a_row_that_is_no_hand(row, flaw):
    rows = [*dealt(9, 3, 500).tolist(), row]
    assert shuffles.audit(rows, n=9, hand=3).flaw == f"hand 501 {flaw}"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hand": 3}, "hand needs n or items"),
        ({"n": 9}, "look like hands of 3"),
        ({"n": 9, "hand": 4}, "hand is 4, but the rows hold 3"),
        ({"n": 9, "hand": 10}, "hand must be from 1 to 9"),
        ({"n": 9, "ordered": False}, "only in a hand"),
        ({"n": 10**8 + 1, "hand": 3}, "limit of 100,000,000"),
        ({"n": 2000, "hand": 3}, "too few hands, 500: the totals test needs 526"),
        ({"n": 9, "hand": 3, "require": "cycles"}, "cycles test is not one for hands"),
    ],
)
def test_refusals(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        shuffles.audit(dealt(9, 3, 500), **options)


def test_chi_square_of_keno_totals_is_calibrated_only_with_hand():
    histories = dealt(80, 20, 1000 * 100).reshape(1000, -1)
    totals = [np.bincount(history, minlength=80) for history in histories]
    assert 30 < sum(shuffles.chi_square(t, hand=20).pvalue < 0.05 for t in totals) < 70
    assert sum(shuffles.chi_square(t).pvalue < 0.05 for t in totals) < 5
    plain, scaled = shuffles.chi_square(totals[0]), shuffles.chi_square(totals[0], hand=20)
    assert math.isclose(scaled.statistic, plain.statistic * 79 / 60)


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        ([50, 50, 51], {"hand": 2}, "whole hands of 2"),
        ([90, 5, 5], {"hand": 2}, "whole hands of 2"),
        ([50, 50], {"hand": 2}, "more items than the hand"),
        ([2, 2, 2], {"hand": 2}, "needs at least 15"),
        ([50, 50, 50], {"hand": 2, "expected": [1, 1, 2]}, "expected cannot be given"),
    ],
)
def test_chi_square_refuses_what_are_no_totals(counts, options, message):
    with pytest.raises(ValueError, match=message):
        shuffles.chi_square(counts, **options)
