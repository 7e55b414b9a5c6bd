import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import josephus
from tests.naive import josephus as naive


@given(st.integers(1, 40), st.sampled_from([1, 2, 77, 2**63 - 9, 10**30]), st.booleans(), st.data())
def test_least_k_matches_trying_each(n, k_min, from_one, data):
    base = int(from_one)
    seats = st.integers(base, n - 1 + base)
    seat, start = data.draw(seats), data.draw(st.none() | seats)
    expected = next(k for k in itertools.count(k_min) if naive.order(n, k, start, base)[-1] == seat)
    assert josephus.least_k(n, seat, k_min=k_min, start=start, base=base) == expected


@pytest.mark.parametrize("n", [10**18, 10**40])
def test_a_small_k_is_found_in_a_vast_circle(n):
    assert josephus.least_k(n, n) == 1
    assert josephus.least_k(n, naive.by_counting(n, 20, n)) == 20


@given(st.integers(1, 30) | st.sampled_from([199, 2**63 - 150, 10**30]), st.integers(1, 200))
def test_fixed_points_match_the_list(k, limit):
    expected = [n for n in range(1, limit + 1) if naive.order(n, k)[-1] == n]
    assert josephus.fixed_points(k, limit) == expected


@pytest.mark.parametrize("k", [2, 3, 12, 1000])
def test_fixed_points_to_a_googol(k):
    points = josephus.fixed_points(k, 10**100)
    assert all(naive.by_counting(n, k, n) == n for n in points[-3:])
    for limit in 2**63 - 1 - k, 2**63 - 1:
        assert [n for n in points if n <= limit] == josephus.fixed_points(k, limit)
    if k == 2:
        assert points == [2**e - 1 for e in range(1, 333)]
