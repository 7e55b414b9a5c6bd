"""Patterns of steps in one direction: on many circles, on huge ones, and in a mirror."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import josephus
from fastcore.errors import LimitError
from fastcore.josephus import Steps
from fastcore.josephus._methods import batches, periodic, table
from tests.naive import josephus as naive

PATTERNS = st.lists(st.integers(1, 3) | st.integers(1, 12), min_size=1, max_size=5)
FIRSTS = st.lists(
    st.integers(-9, 9).filter(bool) | st.sampled_from([2**63 - 1, -(2**63)]), max_size=3
)
EDGES = [edge + d for edge in (2**62, 2**63 - 6) for d in range(-5, 6)]


def leaver(n, pattern, first, j):
    """Take the first steps on a list of those who have left, and the pattern by counting."""
    gone, rank = [], 0
    for t, step in enumerate(first[:j]):
        rank = (rank + (step - 1 if step > 0 else step + (t == 0))) % (n - t)
        gone.append(rank)
    if j > len(first):
        size = n - len(first)
        gone.append((rank + naive.by_counting_steps(size, pattern, j - len(first))) % size)
    seat = gone.pop()
    for rank in reversed(gone):
        seat += rank <= seat
    return seat


@given(PATTERNS, FIRSTS, st.integers(1, 30))
def test_the_oracle(pattern, first, n):
    expected = naive.by_steps(n, lambda t: (first + pattern * n)[t - 1], 0)
    assert [leaver(n, pattern, first, j + 1) for j in range(n)] == expected


@pytest.mark.parametrize("by_table", [True, False])
@given(PATTERNS, FIRSTS, st.sampled_from([1, 2, 7, 2**62 - 5]), st.sampled_from([1, -1]))
def test_many_circles(by_table, pattern, first, size, way):
    n = [*range(size, size + 40), *EDGES, 2**62 + 10**9, size]
    first = [99] if {*first, *pattern} == {pattern[0]} else first  # Or it would be a plain k.
    rule = Steps([way * step for step in pattern], first=[way * step for step in first])
    expected = [
        (4 % each + way * leaver(each, pattern, first, each - size + 1)) % each for each in n
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table, "QUERIES_PER_WALK", 1)
        patch.setattr(table, "STEPS_PER_QUERY", 10**6 * by_table)
        patch.setattr(table, "CHUNK", 16)
        patch.setattr(batches, "STEPS_PER_BATCH", 500)
        patch.setattr(periodic, "_along_walks" if by_table else "_look_up", None)
        found = josephus.eliminated(n, rule, -size, start=np.mod(4, n), base=0)
    assert found.tolist() == expected


@pytest.mark.parametrize("pattern", [[1, 2], [2, 3], [1000, 1, 7], [2**61, 2**61 + 5]])
def test_a_table_holds_every_wrap(pattern):
    n, rule = np.arange(1, 3000), Steps(pattern, first=[-2])
    expected = [josephus.order(each, rule)[-1] for each in n]
    assert josephus.survivor(n, rule).tolist() == expected
    assert josephus.eliminated(n, rule, n).tolist() == expected


@given(PATTERNS, FIRSTS, st.integers(2**63 - 9, 2**63 + 9) | st.integers(1, 10**150), st.data())
def test_huge_circles(pattern, first, n, data):
    near = [max(1, n - left) for left in (0, 1, 2**63 - 3, 2**63 - 2, 2**63 - 1, 2**63)]
    j = data.draw(st.sampled_from([*near, 1, min(n, 3)]) | st.integers(1, n))
    seat = leaver(n, pattern, first, j)
    for way in 1, -1:
        rule = Steps([way * step for step in pattern], first=[way * step for step in first])
        assert josephus.eliminated(n, rule, j - 1, base=0) == way * seat % n
        assert josephus.elimination_index(n, rule, way * seat % n, base=0) == j - 1


@pytest.mark.parametrize("n", [10**3, 10**4, 10**15, 2**63 - 1, 2**63, 10**30])
@pytest.mark.parametrize("first", [[], [2**70, -5]])
def test_a_long_pattern(n, first):
    pattern = np.random.default_rng(1).integers(1, 4, 100).tolist()
    rule, seat = Steps(pattern, first=first), leaver(n, pattern, first, n) + 1
    assert josephus.survivor(n, rule) == josephus.survivor([n, n], rule)[1] == seat
    assert josephus.elimination_index(n, rule, seat) == n


@pytest.mark.parametrize("pattern", [[2**62, 2**62 - 1], [2**62, 2**62], [1, 2**63 - 2]])
@pytest.mark.parametrize("n", [2**63 - 1, 2**63 + 5, 2**66])
def test_early_leavers_under_vast_steps(pattern, n):
    seats = [leaver(n, [], pattern * 15, j + 1) + 1 for j in range(30)]
    assert josephus.eliminated(n, Steps(pattern), range(1, 31)).tolist() == seats
    assert josephus.elimination_index(n, Steps(pattern), seats).tolist() == list(range(1, 31))


@pytest.mark.parametrize("pattern", [[1, 2], [2, 3], [5, 1, 4]])
def test_both_sides_of_a_wrap_in_a_huge_circle(pattern):
    """Divide and conquer must not overshoot. The survivor's seat falls only at a wrap."""
    period, n = len(pattern), 10**60
    for _ in range(9):
        seat = naive.by_counting_steps(n, pattern, n)
        n += ((n - 1 - seat) // (sum(pattern) - period) + 1) * period
        sizes = [9, *range(n - period, n + period)]
        expected = [naive.by_counting_steps(each, pattern, each) for each in sizes]
        assert josephus.survivor(sizes, Steps(pattern), base=0).tolist() == expected


@pytest.mark.parametrize("n", [[9, 41], [9, 2**63 - 1], [9, 10**30]])
@pytest.mark.parametrize("rule", [Steps([-3]), Steps([-(2**70)]), Steps([-2, -3], first=[4])])
def test_mirrored_arguments_broadcast_and_stay_as_they_were(n, rule):
    n, start, seats = np.array(n)[:, None], np.array([1, 2, 9]), np.array([1, 5, 9])
    j = josephus.elimination_index(n[:1], rule, seats, start=start)
    assert josephus.eliminated(n[:1], rule, j, start=start).tolist() == [seats.tolist()]
    second = josephus.eliminated(n, rule, 2, start=start)
    assert josephus.elimination_index(n, rule, second, start=start).tolist() == [[2] * 3] * 2
    assert (start.tolist(), seats.tolist()) == ([1, 2, 9], [1, 5, 9])
    assert josephus.elimination_index(9, rule, 1, start=[1, 1]).tolist() == [j[0, 0]] * 2


@pytest.mark.parametrize("dtype", [np.uint8, np.uint64])
def test_a_mirrored_order_fills_its_type(dtype):
    expected = np.add(naive.by_steps(255, lambda t: -3, 200), 1)
    assert np.array_equal(josephus.order(255, Steps([-3]), start=201, dtype=dtype), expected)


@pytest.mark.parametrize(
    ("n", "rule", "refused", "enough"),
    [
        (10**10_000, Steps([2, 3]), 10**6, 10**7),
        (10**18, Steps([-2, -3]), 100, 1000),
        (np.arange(10**4, 2 * 10**4), Steps([2, 3], first=range(1, 101)), 10**6, 2 * 10**6),
        (10**18 - np.arange(1000), Steps([10**4, 10**4 + 1]), 10**6, 10**7),
    ],
    ids=["huge", "backward", "first steps", "shared walks"],
)
def test_limits(n, rule, refused, enough):
    with pytest.raises(LimitError):
        josephus.survivor(n, rule, max_steps=refused)
    josephus.survivor(n, rule, max_steps=enough)
