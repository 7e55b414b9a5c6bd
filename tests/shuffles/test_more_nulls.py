"""The nulls of the tests for precedence, two places, groups, weights and long hands."""

import itertools
import math
from collections import Counter

import gmpy2
import numpy as np
import pytest
from scipy import stats
from scipy.signal import fftconvolve

from fastcore import shuffles
from fastcore.shuffles._audit import significance
from fastcore.shuffles._audit.battery.groups import pairs_chances
from fastcore.shuffles._audit.battery.hands.outliers import chance_of_matches
from fastcore.shuffles._audit.battery.long.spacings import commonest_tail
from fastcore.shuffles._audit.battery.precedence import margins_tests
from fastcore.shuffles._audit.battery.two_places import collisions_tail
from fastcore.shuffles._audit.listed_items import ListedItems
from fastcore.shuffles._audit.tally import Tally
from fastcore.shuffles._audit.weighting import Weighting
from fastcore.shuffles._chi_square import from_statistic
from tests.naive import shuffles as naive
from tests.shuffles.test_nulls import assert_whitened, every


def margins(row):
    places = np.argsort(row)
    return np.sign(places - places[:, np.newaxis])


@pytest.mark.parametrize("n", range(3, 7))
def test_precedence_is_a_sum_of_squared_standard_normals(n):
    def both(table):
        means, rest = margins_tests(table, 50)
        return from_statistic(means.statistic + rest.statistic, means.df + rest.df)

    assert_whitened([margins(row) for row in every(n)], both)


def test_precedence_counts_what_its_definition_says():
    rows = shuffles.permutations(9, 300, method="riffle:3", rng=1)
    means, rest = margins_tests(sum(map(margins, rows)), 300)
    assert means.statistic == pytest.approx(stats.friedmanchisquare(*np.argsort(rows).T).statistic)
    assert shuffles.audit(rows).tests["precedence"].pvalue == pytest.approx(
        2 * min(means.pvalue, rest.pvalue), abs=0
    )


def collision_chances(samples, cells, most):
    """Fill the cells one by one with Poisson counts, and keep the ways that add up."""
    counts = np.arange(min(samples, math.isqrt(2 * most)) + 1)
    one = np.zeros((len(counts), most + 1))
    one[counts, counts * (counts - 1) // 2] = stats.poisson.pmf(counts, samples / cells)
    total = np.ones((1, 1))
    for bit in f"{cells:b}":
        total = fftconvolve(total, total)[: samples + 1, : most + 1]
        if bit == "1":
            total = fftconvolve(total, one)[: samples + 1, : most + 1]
    return total[samples] / stats.poisson.pmf(samples, samples)


def test_the_oracle_for_collisions_against_every_sequence():
    sequences = itertools.product(range(3), repeat=5)
    found = [sum(math.comb(c, 2) for c in Counter(each).values()) for each in sequences]
    assert collision_chances(5, 3, 14)[:11] == pytest.approx(np.bincount(found) / 3**5)


@pytest.mark.parametrize(("n", "samples"), [(30, 1000), (52, 1000), (55, 1000), (64, 1344)])
def test_two_places_against_the_exact_tail_with_the_fewest_samples(n, samples):
    cells = n * (n - 1)
    tail = 1 - np.cumsum(collision_chances(samples, cells, samples**2 // cells))
    for level in 1e-2, 1e-5, 3e-9:
        least = 1 + np.argmax(tail < level)
        assert 0.4 < collisions_tail(least, samples, cells) / tail[least - 1] < 1.1


def test_two_places_counts_what_its_definition_says():
    rows = shuffles.permutations(6, 1000, rng=1)
    statistics = [
        stats.chisquare(list(Counter(zip(*rows.T[[a, b]], strict=True)).values())).statistic
        for a, b in itertools.combinations(range(6), 2)
    ]
    found = shuffles.audit(rows).tests["two_places"]
    assert (found.statistic, found.df) == (pytest.approx(max(statistics)), 29)


def test_an_outlier_has_the_chance_of_its_row():
    rows = shuffles.permutations(9, 100, rng=2)
    rows[40] = [0, 1, 2, 3, 4, 5, 6, 8, 7]
    chance = np.mean([naive.fixed_points(row) >= 7 for row in every(9)])
    found = shuffles.audit(rows).tests["outliers"]
    assert (found.finding, found.pvalue) == (
        "shuffle 41 leaves 7 items in place",
        pytest.approx(400 * chance),
    )


@pytest.mark.parametrize(("sizes", "hand"), [((3, 3, 3), 4), ((1, 2, 6), 5), ((5, 1, 1, 1), 7)])
def test_pairs_in_groups_against_every_hand(sizes, hand):
    hands = itertools.combinations(np.arange(len(sizes)).repeat(sizes), hand)
    found = [sum(a == b for a, b in itertools.combinations(each, 2)) for each in hands]
    expected = np.bincount(found, minlength=math.comb(hand, 2) + 1) / len(found)
    assert pairs_chances(np.array(sizes), hand) == pytest.approx(expected)


def test_pairs_in_groups_against_the_table_of_poker_hands():
    by_rank, by_suit = (pairs_chances(np.full(52 // size, size), 5) * 2_598_960 for size in (4, 13))
    assert by_rank[1:7] == pytest.approx([1_098_240, 123_552, 54_912, 3744, 0, 624])
    assert by_suit[10] == pytest.approx(5148)


def test_every_hand_equally_often_fits_the_groups():
    hands = list(itertools.combinations(range(9), 4))
    found = shuffles.audit(hands, hand=4, ordered=False, groups="aaaabbbcd")
    assert found.tests["groups"].pvalue == 1


def chance_of(hand, weights):
    left = weights.sum() - np.cumsum([0, *weights[list(hand[:-1])]])
    return np.prod(weights[list(hand)] / left)


@pytest.mark.parametrize(
    ("weights", "hand"), [((1, 2, 3, 4), 4), ((9, 0, 1, 1, 5), 2), ((1, 7, 2), 1)]
)
def test_undoing_weights_makes_every_hand_equally_likely(weights, hand):
    weights, rng = np.array(weights, float), np.random.default_rng(1)
    hands = list(itertools.permutations(range(len(weights)), hand))
    chances = [chance_of(each, weights) for each in hands]
    rows = np.repeat(np.array(hands, np.uint16), rng.multinomial(10**5, chances), axis=0)
    seen = Counter(map(tuple, Weighting(weights, 1).undone(rows, 0).tolist()))
    assert seen.keys() == set(hands)
    assert stats.chisquare(list(seen.values())).pvalue > 0.001
    wrong = Counter(map(tuple, Weighting(weights + 0.5, 1).undone(rows, 0).tolist()))
    assert stats.chisquare(list(wrong.values())).pvalue < 1e-20


@pytest.mark.parametrize("n", [5, 2**16, 2**16 + 1])
def test_equal_weights_change_nothing(n):
    rows = shuffles.permutations(n, 2, dtype=np.uint32, rng=1)
    assert (Weighting(np.ones(n), 1).undone(rows, 0) == rows).all()


@pytest.mark.parametrize(("n", "hand"), [(7, 4), (7, 6)])
def test_the_matches_in_one_hand_are_bounded(n, hand):
    hands = np.array(list(itertools.permutations(range(n), hand)))
    for matches in (np.diff(hands) == 1).sum(axis=1), (hands == hands[9]).sum(axis=1):
        for count in range(hand + 1):
            assert np.mean(matches >= count) <= chance_of_matches(count, hand, n) * (1 + 1e-9)


def test_the_commonest_spacing_is_bounded():
    most = [max(Counter(np.abs(np.diff(places))).values()) for places in every(8)]
    for times in range(2, 8):
        assert commonest_tail(times, 7, 8) >= np.mean(np.array(most) >= times)


@pytest.mark.parametrize(("n", "hand"), [(7, 2), (9, 4), (10, 8)])
def test_neighbours_in_a_hand_are_hypergeometric(n, hand):
    hands = list(itertools.combinations(range(n), hand))
    pairs = [sum((item + 1) % n in each for item in each) for each in hands]
    expected = stats.hypergeom.pmf(range(hand), n - 1, hand, hand - 1)
    assert np.bincount(pairs) / len(hands) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("n", "marked", "drawn", "samples"),
    [(200, 100, 100, 1), (2001, 200, 10, 30), (1100, 1088, 1088, 2), (10**4, 10, 100, 50)],
)
def test_sums_of_hypergeometrics_against_their_exact_tails(n, marked, drawn, samples):
    one, chances = stats.hypergeom.pmf(range(drawn + 1), n, marked, drawn), np.ones(1)
    for _ in range(samples):
        chances = np.convolve(chances, one)
    pvalues = significance.hypergeometric_pvalue(range(len(chances)), samples, n, marked, drawn)
    for level in 1e-2, 1e-4, 1e-7:
        assert chances[pvalues <= level].sum() < 2.5 * level
    assert chances[pvalues <= 1e-4].sum() > 1e-6


def test_the_items_drawn_often_vary_less_than_a_binomial():
    runs = itertools.product(itertools.combinations(range(6), 2), repeat=3)
    totals = np.array([np.bincount(np.ravel(run), minlength=6) for run in runs])
    for often in totals >= 2, totals >= 3, totals == 0:
        for items in range(math.ceil(6 * often.mean()) + 1, 7):
            bound = significance.binomial_tails(items, 6, often.mean())[1]
            assert np.mean(often.sum(axis=1) >= items) <= bound


@pytest.mark.parametrize("mean", [10**3, 10**5 - 3000, 10**5, 10**7, 10**9])
@pytest.mark.parametrize("deviations", [1, 6])
def test_poisson_tails_against_their_sums(mean, deviations):
    count = mean + deviations * math.isqrt(mean)
    with gmpy2.context(precision=200):
        first = gmpy2.exp(count * gmpy2.log(mean) - mean - gmpy2.lngamma(count + 1))
    exact = float(first) * (1 + np.cumprod(mean / (count + np.arange(1, 10**6))).sum())
    assert significance.poisson_tail(count, mean) == pytest.approx(exact, rel=1e-3, abs=0)


@pytest.mark.parametrize("samples", [1000, 10**6])
def test_a_subsample_is_bounded_and_even_however_it_is_cut(samples):
    rows, kept = shuffles.permutations(3, samples, dtype=np.uint16, rng=1), []
    for parts in 1, 77:
        tally = Tally([], ListedItems(range(3)), seed=0)
        for part in np.array_split(rows, parts):
            tally.add(part)
        indices, found = tally.subsample.kept()
        assert (found == rows[indices]).all()
        kept.append(indices.tolist())
    assert kept[0] == kept[1]
    for cells in indices * 100 // samples, indices % 100:
        assert np.bincount(cells) == pytest.approx(min(samples, 2**15) / 100, rel=0.03)
