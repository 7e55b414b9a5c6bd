import json
import math
from pathlib import Path

import numba
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import josephus
from fastcore.errors import LimitError
from fastcore.josephus import Line, Lives, Steps
from fastcore.josephus._methods import batches, ranks, tree
from tests.naive import josephus as naive

pytestmark = pytest.mark.usefixtures("either_way")

PUBLISHED = json.loads((Path(__file__).parents[1] / "reference/josephus_rules.json").read_text())
COUNTS = st.one_of(
    st.integers(1, 6), st.integers(1, 200), st.integers(2**62 - 2, 2**64), st.just(10**30)
)
SIGNED = st.builds(int.__mul__, COUNTS, st.sampled_from([1, -1]))
CIRCLES = st.integers(1, 70).flatmap(
    lambda n: st.tuples(st.just(n), st.integers(0, n - 1), st.integers(0, 1))
)


@pytest.mark.parametrize("entry", PUBLISHED, ids=lambda entry: entry["call"])
def test_published_values(entry):
    for n, expected in enumerate(entry["values"], 1):
        assert np.array_equal(eval(entry["call"], {**vars(josephus), "n": n}), expected), n


def check(rule, circle, expected):
    """Ask every function, for all seats at once and for one alone."""
    n, first, base = circle
    options, seats, places = (
        {"start": first + base, "base": base},
        np.add(expected, base),
        np.arange(n) + base,
    )
    assert josephus.order(n, rule, **options).tolist() == seats.tolist()
    assert josephus.survivor(n, rule, **options) == seats[-1]
    assert josephus.eliminated(n, rule, places, **options).tolist() == seats.tolist()
    assert josephus.elimination_index(n, rule, seats, **options).tolist() == places.tolist()
    for i in 0, n // 2, n - 1:
        assert josephus.eliminated(n, rule, i - n, **options) == seats[i]
        assert josephus.elimination_index(n, rule, seats[i], **options) == i + base


def step_of(pattern, first):
    return lambda t: (
        first[t - 1] if t <= len(first) else pattern[(t - 1 - len(first)) % len(pattern)]
    )


@pytest.mark.parametrize(
    "steps",
    [st.integers(1, 4), COUNTS, COUNTS.map(int.__neg__), SIGNED],
    ids=["short", "forward", "backward", "signed"],
)
@given(
    data=st.data(),
    first=st.lists(st.one_of(st.integers(-9, -1), SIGNED), max_size=3),
    circle=CIRCLES,
)
def test_patterns(steps, data, first, circle):
    pattern = data.draw(st.lists(steps, min_size=1, max_size=4))
    expected = naive.by_steps(circle[0], step_of(pattern, first), circle[1])
    check(Steps(pattern, first=first), circle, expected)


@given(st.sampled_from([lambda t: t * t, lambda t: (-1) ** t * t, lambda t: 3]), CIRCLES)
def test_functions(function, circle):
    check(Steps(function), circle, naive.by_steps(circle[0], function, circle[1]))
    expected = naive.by_steps(circle[0], lambda t: -2 if t == 1 else function(t), circle[1])
    check(Steps(function, first=[-2]), circle, expected)


@given(COUNTS, CIRCLES)
def test_a_line(k, circle):
    check(Line(k), circle, naive.along_a_line(circle[0], k, circle[1]))


@pytest.mark.parametrize("blocks", [st.just(1), st.integers(1, 6), st.integers(1, 500)])
@given(
    data=st.data(),
    k=COUNTS,
    count=st.one_of(st.integers(1, 4), st.integers(1, 150)),
    circle=CIRCLES,
)
def test_lives(blocks, data, k, count, circle):
    block = data.draw(blocks)
    check(
        Lives(k, count, block=block),
        circle,
        naive.with_lives(circle[0], k, count, block, circle[1]),
    )


@given(COUNTS, CIRCLES)
def test_rules_that_amount_to_a_plain_k(k, circle):
    expected = naive.order(circle[0], k, circle[1], 0)
    for rule in k, Steps([k]), Lives(k, 1), Steps(lambda t: k):
        check(rule, circle, expected)


@pytest.mark.parametrize(
    "rule",
    [
        Steps([2, 5], first=[-3]),
        Steps([-2, -5], first=[3]),
        Steps([2, -5]),
        Steps(lambda t: t),
        Line(3),
        Lives(3, 9, block=2),
    ],
)
def test_short_blocks_and_time_slices_change_nothing(rule, monkeypatch):
    expected = josephus.order(200, rule, start=7, base=0).tolist()
    for module, name in (batches, "STEPS_PER_BATCH"), (ranks, "_BLOCK"), (tree, "_BATCH"):
        monkeypatch.setattr(module, name, 7)
    monkeypatch.setattr("fastcore._run.cancellation._MOST_ITERATIONS", 7)
    check(rule, (200, 7, 0), expected)
    sizes = np.array([[9], [200], [9]])
    each = [[josephus.survivor(n, rule, start=start) for start in (1, 8)] for (n,) in sizes]
    assert josephus.survivor(sizes, rule, start=[1, 8]).tolist() == each
    assert (
        josephus.elimination_index([], rule, 1).shape == josephus.survivor([], rule).shape == (0,)
    )


@pytest.mark.parametrize("n", [10**6, 10**18, 2**62, 2**62 + 1, 10**40])
def test_a_pattern_jumps_laps(n):
    """A first step of 2 only turns the circle of k = 3 back by one seat."""
    assert josephus.survivor(n, Steps([3], first=[2])) == (josephus.survivor(n, 3) - 2) % n + 1
    rule = Steps([2, 7, 1], first=[-5])
    for j in 1, 5, n // 2, n:
        seat = josephus.eliminated(n, rule, j)
        assert josephus.elimination_index(n, rule, seat) == j
        assert n > 10**6 or seat == josephus.order(n, rule)[j - 1]


def test_many_lives_are_skipped():
    """Once lives outnumber all periods, more of them by a common multiple change nothing."""
    assert sorted(josephus.order(1000, Lives(3, 10**12))) == list(range(1, 1001))
    for block in 1, 2:
        expected = naive.with_lives(6, 4, 3000, block, 0)
        assert (
            josephus.order(6, Lives(4, 3000 + 720 * 10**12, block=block), base=0).tolist()
            == expected
        )
    assert josephus.order(5, Lives(2, 10**17, block=10**18)).tolist() == [2, 3, 4, 5, 1]


def test_early_leavers_of_a_vast_circle():
    assert josephus.eliminated(10**18, Line(5), 3) == 15
    assert josephus.elimination_index(10**18, Steps(lambda t: t), 10) == 4
    assert josephus.elimination_index(10**18, Steps([10**12, 10**12 + 1]), 10**12) == 1
    for k in 2**64, Line(2**64):
        seats = josephus.eliminated(10**18, k, [1] * 99 + [10**4])
        assert josephus.elimination_index(10**18, k, seats)[-1] == 10**4


TABLE = np.array([2, 3, 5])


def in_place(t):
    t *= t
    t **= 4
    return t


def by_a_mask(t):
    steps = TABLE[t % 3]
    steps[t % 2 == 0] = 7
    return steps


@numba.njit
def by_a_loop(t):
    steps = np.empty_like(t)
    for i in range(len(t)):
        steps[i] = t[i] % 5 + 1
    return steps


@pytest.mark.parametrize(
    ("function", "step"),
    [
        (lambda t: 3**t, None),
        (lambda t: 7**t % 1000 + 1, None),
        (lambda t: 3 ** (t % 50), None),
        (lambda t: (1000 - t) ** 7, None),
        (lambda t: (1 << (1000 - t) // 8) % 97 + 1, None),
        (lambda t: -(2**62) - 2**62 * (t == 3) - t, None),
        (lambda t: 2 if t % 2 else 3, None),
        (lambda t: len(str(t)), None),
        (lambda t: math.factorial(t % 30), None),
        (in_place, None),
        (lambda t: np.asarray(1000 - t) ** 7 + t, lambda t: (1000 - t) ** 7 + t),
        (lambda t: np.where(t % 2, 1000 - t, 2) ** 7, lambda t: (1000 - t if t % 2 else 2) ** 7),
        (lambda t: np.where(t % 2, 2, 3) ** t, lambda t: (3 - t % 2) ** t),
        (lambda t: np.sqrt(t).astype(int), math.isqrt),
        (lambda t: TABLE[t % 3], lambda t: [2, 3, 5][t % 3]),
        (lambda t: int(TABLE[t % 3]) ** t, None),
        (lambda t: TABLE[t % 3] ** t, lambda t: [2, 3, 5][t % 3] ** t),
        (lambda t: TABLE[t**9 % 3], lambda t: [2, 3, 5][t**9 % 3]),
        (lambda t: (1000 - t).astype(np.int64) ** 7, lambda t: (1000 - t) ** 7),
        (lambda t: np.where(t % 2, 1000, 3) ** 7 + t, lambda t: (1000 if t % 2 else 3) ** 7 + t),
        (lambda t: (2 + (t % 2 == 0)) ** 41, None),
        (lambda t: (t > 5) + (t > 10) + 1, None),
        (lambda t: [3 ** int(x % 38) for x in t], lambda t: 3 ** (t % 38)),
        (by_a_mask, lambda t: [2, 3, 5][t % 3] if t % 2 else 7),
        (by_a_loop, lambda t: t % 5 + 1),
    ],
)
def test_every_step_of_a_function_is_exact(function, step):
    expected = naive.by_steps(1000, step or function, 0)
    assert josephus.order(1000, Steps(function), base=0).tolist() == expected
    assert josephus.survivor(1000, Steps(function), base=0) == expected[-1]


def test_steps_that_overflow_only_early_on():
    assert josephus.survivor(1000, Steps(lambda t: (1000 - t) ** 7)) == 24
    steps = [(20_000 - t) ** 5 for t in range(1, 20_000)]
    by_function = josephus.survivor(20_000, Steps(lambda t: (20_000 - t) ** 5))
    assert by_function == josephus.order(20_000, Steps(steps))[-1]


@pytest.mark.parametrize("n", [9, 10**5])
@pytest.mark.parametrize(
    "function",
    [
        np.cumsum,
        len,
        lambda t: t[::-1],
        lambda t: t - t.min() + 1,
        lambda t: t * 0 + t.max(),
        lambda t, rng=np.random.default_rng(1): rng.integers(1, 7, len(t)),  # noqa: B008
        lambda t, rng=np.random.default_rng(1): rng.integers(1, 7),  # noqa: B008
    ],
)
def test_a_step_that_depends_on_more_than_its_t_is_refused(function, n):
    for query in josephus.survivor, josephus.order:
        with pytest.raises(ValueError, match="its own t alone"):
            query(n, Steps(function))


@pytest.mark.parametrize(
    "call",
    [
        lambda: josephus.survivor(10**18, Line(2)),
        lambda: josephus.survivor(10**30, Line(2)),
        lambda: josephus.survivor(10**18, Steps([2, -2])),
        lambda: josephus.survivor(10**18, Steps([10**15, 2])),
        lambda: josephus.elimination_index(10**18, Line(2), 1),
        lambda: josephus.survivor(10**13, Lives(2, 2)),
        lambda: josephus.order(10**4, Lives(2, 10**12), max_steps=10**4),
        lambda: josephus.survivor(1000, Steps(lambda t: t), max_steps=999),
        lambda: Lives(2, 10**19),
        lambda: josephus.survivor(np.arange(1, 200_000), Lives(3, 1000)),
        lambda: josephus.eliminated(np.arange(1, 10**4), Line(3), 1, max_steps=10**6),
        lambda: josephus.elimination_index(5 * 10**10, 2**64, 5),
        lambda: josephus.least_k(2 * 10**5, last=range(100_001, 2 * 10**5, 2)),
    ],
)
def test_work_past_a_limit(call):
    with pytest.raises(LimitError):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Steps([]), "pattern must not be empty"),
        (lambda: Steps([2, 0]), "none of them 0"),
        (lambda: Steps({2, 3}), "not a set"),
        (lambda: Steps(pd.DataFrame({1: [5, 6], 2: [7, 8]})), "must be an integer"),
        (lambda: josephus.order(9, Steps(lambda t: len(t) if t else 1)), "given one integer t"),
        (lambda: josephus.order(99, Steps(lambda t: TABLE[t % 3] ** 50)), "which overflow"),
        (lambda: josephus.order(99, Steps(lambda t: TABLE[t % 3] << 62)), "which overflow"),
        (lambda: josephus.order(99, Steps(lambda t: np.array(t, int) ** 19)), "which overflow"),
        (lambda: josephus.order(99, Steps(numba.njit(lambda t: t**19))), "which overflow"),
        (lambda: josephus.order(99, Steps(lambda t: TABLE[1] ** t if t else 1)), "which overflow"),
        (lambda: Steps(3), "pattern must be a list"),
        (lambda: Steps([2], first=[1.5]), "first must be a whole number"),
        (lambda: Lives(2, 0), "lives must be at least 1"),
        (lambda: Line(-2), "k must be at least 1"),
        (lambda: josephus.order(9, Steps(lambda t: t - 4)), "step of 0, for t = 4"),
        (lambda: josephus.order(9, Steps(lambda t: t / 2)), "must be a whole number"),
        (lambda: josephus.order(9, Steps(lambda t: t[1:])), "a step for each t"),
        (lambda: josephus.eliminated(9, Line(2), 10), "j must be from 1 to 9"),
    ],
)
def test_refusals(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@given(st.one_of(COUNTS, st.just(Line(2))), CIRCLES)
def test_cycles(k, circle):
    n, first, base = circle
    images, lengths = josephus.order(n, k, start=first, base=0).tolist(), []
    unseen = set(images)
    while unseen:
        cycle = [min(unseen)]
        while images[cycle[-1]] != cycle[0]:
            cycle.append(images[cycle[-1]])
        unseen -= set(cycle)
        lengths.append(len(cycle))
    assert josephus.cycles(n, k, start=first + base, base=base).tolist() == sorted(lengths)[::-1]
