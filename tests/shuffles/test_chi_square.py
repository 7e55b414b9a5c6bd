import numpy as np
import pytest
from scipy import stats

from fastcore import shuffles
from tests.published import SHUFFLES


@pytest.mark.parametrize(
    ("entry", "name", "fair"),
    [
        ("first_position_counts", "biased", False),
        ("first_position_counts", "fixed", True),
        ("ordering_counts_3", "sort", False),
        ("ordering_counts_3", "fisher_yates", True),
    ],
)
def test_published_counts(entry, name, fair):
    counts = SHUFFLES[entry][name]
    ours, theirs = shuffles.chi_square(counts), stats.chisquare(counts)
    assert (ours.statistic, ours.pvalue) == pytest.approx((theirs.statistic, theirs.pvalue))
    assert (ours.df, ours.pvalue > 0.01) == (len(counts) - 1, fair)


def test_thin_cells_are_pooled_and_impossible_ones_are_fatal():
    pooled = shuffles.chi_square([1, 6, 50, 40, 2, 1], expected=[2, 4, 45, 45, 3, 1])
    assert pooled.df == 2
    assert pooled.statistic == pytest.approx(stats.chisquare([7, 50, 43], [6, 45, 49]).statistic)
    assert shuffles.chi_square([50, 50, 1], expected=[1, 1, 0]).pvalue == 0


def test_a_table_of_two_items_is_one_coin():
    assert shuffles.chi_square([[60, 40], [40, 60]]) == shuffles.chi_square([60, 40])


@pytest.mark.parametrize(
    ("counts", "expected", "message"),
    [
        ([], None, "too little"),
        ([2, 3], None, "too little"),
        ([10, -1], None, "counts"),
        ([10, 10.5], None, "counts"),
        ([10, 10], [1], "expected must have shape"),
        ([10, 10], [1, np.nan], "expected must be finite"),
        ([[10, 10], [10, 11]], None, "whole shuffles"),
        ([[10, 10, 10]], None, "square"),
    ],
)
def test_bad_counts(counts, expected, message):
    with pytest.raises(ValueError, match=message):
        shuffles.chi_square(counts, expected=expected)
