"""Each fast path answers, and refuses, as the slow one does."""

import itertools
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import josephus
from fastcore.errors import LimitError
from fastcore.josephus._methods import by_rule, choice, cost, small, table
from fastcore.josephus._seats import Queries
from tests.josephus.conftest import without_steps
from tests.naive import josephus as naive

ODD = [
    0,
    -1,
    1,
    2,
    41,
    42,
    -41,
    -42,
    3.0,
    2.5,
    -3.0,
    np.float64(7),
    2.0**53 + 2,
    np.inf,
    True,
    None,
    "3",
    np.uint8(3),
    np.int8(-3),
    np.uint64(2**63),
    2**63,
]
CALLS = {
    josephus.survivor: {"workers": None},
    josephus.eliminated: {"j": 7},
    josephus.elimination_index: {"seat": 7},
    josephus.order: {},
    josephus.least_k: {"seat": 7, "max_steps": 2**26},
}


def outcome(function, arguments):
    try:
        if function is josephus.least_k:
            arguments = {"k_min" if name == "k" else name: each for name, each in arguments.items()}
        found = function(**arguments)
    except (TypeError, ValueError) as error:
        return type(error), str(error).partition("GB of memory")[0]
    return type(found), np.asarray(found).tolist()


@pytest.mark.parametrize("function", CALLS)
def test_small_calls(function, monkeypatch):
    usual = {"n": 41, "k": 3, "start": 5, "base": 1, "max_steps": 10**6} | CALLS[function]
    cases = [usual | {"base": base, name: odd} for base in (0, 1) for name in usual for odd in ODD]
    for n, k in itertools.product(
        [99, 101, 1024, 1025, 2**16, 2**16 + 1], [1, 1024, 1025, 2**63 - 1]
    ):
        cases.append(usual | {"n": n, "k": k, "max_steps": 2**17})
    if function not in (josephus.order, josephus.least_k):
        cases += [usual | {"n": 2**63 - d, "k": 1024, "max_steps": 2**17} for d in (1, 2)]
    fast = [outcome(function, case) for case in cases]
    monkeypatch.setattr(small, "first_of", lambda *_: small.DECLINED)
    monkeypatch.setattr(small, "MAX_ORDERED", 0)
    assert [outcome(function, case) for case in cases] == fast


RULES = [
    josephus.Steps([2, 3]),
    josephus.Steps([2**63 - 1, -(2**63)], first=[-4, 7]),
    josephus.Steps([2**70, 1]),
    josephus.Steps(lambda t: t % 7 - 3),
    josephus.Steps(lambda t: t * t),
    josephus.Line(5),
    josephus.Line(2**63),
    josephus.Lives(3, 2),
    josephus.Lives(40, 10**6, block=3),
]
QUERIES = josephus.survivor, josephus.eliminated, josephus.elimination_index


@pytest.mark.parametrize("function", [*QUERIES, josephus.order])
@pytest.mark.parametrize("rule", RULES)
def test_small_circles_under_a_rule(function, rule, monkeypatch):
    usual = {"n": 41, "start": 5, "base": 1, "max_steps": 2**17} | CALLS[function]
    cases = [usual | {"base": base, name: odd} for base in (0, 1) for name in usual for odd in ODD]
    edges = small.MAX_ORDERED, (by_rule._STEPS_FOR_PERIODS - by_rule._STEPS_TO_START) // 5
    cases += [usual | {"n": n + more} for n in edges for more in (0, 1)]
    fast = [outcome(function, case | {"k": rule}) for case in cases]
    monkeypatch.setattr(by_rule, "_STEPS_FOR_PERIODS", 0)
    monkeypatch.setattr(small, "MAX_ORDERED", 0)
    assert [outcome(function, case | {"k": rule}) for case in cases] == fast


ODD_ROWS = [
    *([9, odd, 30] for odd in [*ODD, 2**63 - 1, 2**63 - 2, -(2**63)]),
    *(np.array([9, 7, 30], kind) for kind in ("i1", ">i4", "u8", "f8", "O", "?", "m8[s]")),
    np.array([9, 2**64 - 1, 30], np.uint64),
    np.uint64(2**64 - 1),
    np.ma.array([9, 7, 30], mask=[0, 1, 0]),
    np.array([[9, 7, 30]]),
    np.array(9),
    (9, 7, 30),
    range(7, 10),
    [9],
    [9, 7],
    [],
]


@pytest.mark.parametrize("function", QUERIES)
def test_small_arrays(function, monkeypatch):
    usual = {"n": [41, 9, 30], "k": 3, "start": 5, "base": 1, "max_steps": 2**17} | CALLS[function]
    cases = [
        usual | {"base": base, name: odd}
        for base, name, odd in itertools.product((0, 1), usual, ODD + ODD_ROWS)
    ]
    steps = small.MAX_STEPS - cost.STEPS_PER_QUERY
    cases += [usual | {"n": np.arange(count) + 9} for count in (500, 5000)]
    cases += [usual | {"n": [n], "k": 2**63 - 1} for n in (steps, steps + 1)]
    fast = [outcome(function, case) for case in cases]
    estimates = [Queries.check([n], 10**9, None, 1, "j", -1).steps for n in (steps, steps + 1)]
    assert estimates == [small.MAX_STEPS, np.inf]
    monkeypatch.setattr(Queries, "check", without_steps(Queries.check))
    assert [outcome(function, case) for case in cases] == fast


@pytest.mark.parametrize("j", [-1, -2, -50])
@pytest.mark.parametrize("largest", [60, 10**6, 2**63 - 1])
@pytest.mark.parametrize("counts", [[3], [1, 2], [2, 3, 49], [5, 1000]])
def test_tables_for_a_few_k(counts, largest, j, monkeypatch):
    rng, built, build = np.random.default_rng(1), [], table.build
    n = np.append(rng.integers(50, largest, 2000), [50, largest])
    k, start = rng.choice(counts, len(n)), rng.integers(1, 51, len(n))
    monkeypatch.setattr(Queries, "check", without_steps(Queries.check))
    monkeypatch.setattr(table, "build", lambda *a, **kw: built.append(1) or build(*a, **kw))
    calls = [
        lambda: josephus.eliminated(n, k, j, base=0),
        lambda: josephus.eliminated(n, k, j, start=start),
        lambda: josephus.survivor(n[:, None], counts),
    ]
    fast = [call().tolist() for call in calls]
    assert len(built) == len(calls)
    monkeypatch.setattr(choice, "table_for", lambda *_: None)
    assert [call().tolist() for call in calls] == fast
    with pytest.raises(ValueError, match="when n is 50, not -51"):
        josephus.eliminated(n, k, -51)


def test_a_table_of_early_leavers_is_short():
    n, k, j = 10**18 + 10**11 * np.arange(2000), 10**11, -(10**18)
    assert josephus.eliminated(n, k, j).tolist() == josephus.eliminated(n, k, [j] * 2000).tolist()


@pytest.mark.parametrize("k", [2**63, 2**64 - 1, 2**64, 3**100, 2**576 + 1, 7**999])
def test_k_past_64_bits(k):
    n = 40_000
    seat = naive.by_recurrence(n, k)
    assert josephus.survivor(n, k) == josephus.order(n, k)[-1] == seat
    assert josephus.elimination_index(n, k, seat) == n
    assert josephus.eliminated(2**40, k, 99) == josephus.eliminated(
        2**40, josephus.Steps(lambda t: k), 99
    )


@given(
    st.integers(2, 9).flatmap(
        lambda n: st.tuples(st.just(n), st.sets(st.integers(1, n), min_size=1))
    ),
    st.integers(1, 99),
    st.integers(1, 2),
)
def test_least_k_for_some_seats(circle, k_min, start):
    n, seats = circle
    tried = range(k_min, k_min + 2520)
    expected = next(
        (k for k in tried if set(naive.order(n, k, start)[-len(seats) :]) == seats), None
    )
    if expected:
        assert josephus.least_k(n, last=seats, k_min=k_min, start=start) == expected
    else:
        with pytest.raises(ValueError, match="no k leaves"):
            josephus.least_k(n, last=seats, k_min=k_min, start=start)


@pytest.mark.parametrize("workers", [1, 2])
def test_least_k_on_threads(workers):
    assert josephus.least_k(26, last=range(1, 14), workers=workers) == 2504881  # POJ 1012
    k = josephus.least_k(300, last=[7, 200], workers=workers)
    ends = josephus.eliminated(300, np.arange(1, k + 1)[:, None], [-1, -2])
    assert np.flatnonzero((np.sort(ends) == [7, 200]).all(axis=1)).tolist() == [k - 1]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({}, TypeError, "either a seat or last"),
        ({"seat": 1, "last": [1]}, TypeError, "either a seat or last"),
        ({"last": [1, 1]}, ValueError, "different seats"),
        ({"last": [0, 1]}, ValueError, "last must be from 1 to 99"),
        ({"last": range(1, 50)}, LimitError, "max_steps"),
        ({"last": range(1, 9), "max_steps": 10**5}, LimitError, "max_steps"),
    ],
)
def test_least_k_refusals(options, error, message):
    with pytest.raises(error, match=message):
        josephus.least_k(99, **options)


class DataArray(SimpleNamespace):
    """As much of xarray's as is read."""

    def __array__(self, dtype=None, copy=None):
        return np.array([5, 6])


def test_labels_must_agree():
    n, k = pd.Series([10, 41], ["a", "b"]), pd.Series([3, 2], ["b", "a"])
    with pytest.raises(ValueError, match="n and k have different labels.*align them"):
        josephus.survivor(n, k)
    with pytest.raises(ValueError, match="n and seat have different labels"):
        josephus.elimination_index(n, josephus.Line(2), k)
    assert josephus.survivor(*n.align(k)).tolist() == [5, 31]
    assert josephus.survivor(n, k.values).tolist() == [4, 19]
    assert josephus.survivor(n.to_frame().T, k.sort_index()).tolist() == [[5, 31]]
    along = [DataArray(dims=(name,), indexes={}) for name in "nnk"]
    assert josephus.survivor(*along[:2]).tolist() == [2, 4]
    with pytest.raises(ValueError, match="different dimensions, 'n' and 'k'.*xarray.broadcast"):
        josephus.survivor(*along[1:])
