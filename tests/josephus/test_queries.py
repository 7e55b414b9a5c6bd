import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import josephus
from fastcore.errors import LimitError
from fastcore.josephus._methods import batches, lanes, walk
from tests.naive import josephus as naive
from tests.published import JOSEPHUS

pytestmark = pytest.mark.usefixtures("either_way")

EDGES = [n + d for n in (2**31, 2**32, 2**53, 2**62, 2**63 - 3) for d in (-2, -1, 0, 1, 2)]


@st.composite
def circles(draw):
    n, base = draw(st.integers(1, 70)), draw(st.sampled_from([0, 1]))
    far = st.sampled_from([10**12, 2**63 - 1, 2**63, 10**40])
    k = draw(st.sampled_from([1, 2, n, n + 1]) | st.integers(1, 200) | far)
    start = draw(st.none() | st.integers(base, n - 1 + base))
    return n, k, {"start": start, "base": base}


@pytest.mark.parametrize("entry", JOSEPHUS, ids=lambda entry: entry["source"])
def test_published_values(entry):
    function = getattr(josephus, entry["function"])
    for arguments, expected in entry["cases"]:
        assert np.array_equal(function(**arguments, base=entry["base"]), expected), arguments


def test_headline_values():
    assert josephus.order(6, 5).tolist() == [5, 4, 6, 2, 3, 1]
    assert josephus.survivor(41, 3) == 31
    assert josephus.survivor(10**18, 3) == 774011304974515843


@given(circles())
def test_every_query_matches_the_list(circle):
    n, k, options = circle
    gone, base = naive.order(n, k, **options), options["base"]
    places = list(range(base, n + base))
    assert josephus.order(n, k, **options).tolist() == gone
    assert josephus.survivor(n, k, **options) == gone[-1]
    assert josephus.survivor([n, n], k, **options).tolist() == [gone[-1]] * 2
    assert josephus.eliminated(n, k, places, **options).tolist() == gone
    assert josephus.eliminated(n, k, range(-n, 0), **options).tolist() == gone
    assert josephus.eliminated(n, k, places[n // 2], **options) == gone[n // 2]
    assert josephus.elimination_index(n, k, gone, **options).tolist() == places
    assert josephus.elimination_index(n, k, gone[-1], **options) == places[-1]


@given(st.integers(1, 2**63 - 1) | st.integers(1, 10**40), st.integers(2, 40), st.data())
def test_large_circles_match_counting_and_invert(n, k, data):
    j = data.draw(st.integers(1, n) | st.integers(max(1, n - 50), n))
    seat = josephus.eliminated(n, k, j)
    assert seat == naive.by_counting(n, k, j)
    assert josephus.elimination_index(n, k, seat) == j


@pytest.mark.parametrize("k", [2, 3, 4, 5, 17, 1000])
def test_arrays_agree_with_python_integers_at_the_edges_of_machine_types(k):
    expected = [naive.by_counting(n, k, n) for n in EDGES]
    assert [josephus.survivor(n, k) for n in EDGES] == expected
    assert josephus.survivor(np.tile(EDGES, 20), k).tolist() == expected * 20  # By the table.
    assert josephus.survivor(EDGES, [k] * len(EDGES)).tolist() == expected  # By one walk.
    assert josephus.elimination_index(EDGES, k, expected).tolist() == EDGES
    turned = josephus.survivor(EDGES, k, start=EDGES)
    assert turned.tolist() == [seat - 1 or n for seat, n in zip(expected, EDGES, strict=True)]
    assert josephus.elimination_index(EDGES, k, turned, start=EDGES).tolist() == EDGES


@pytest.mark.parametrize("k", [2**31, 2**53 + 1, 2**62, 2**62 + 1, 2**63 - 2, 2**63 - 1, 2**64])
@pytest.mark.parametrize("n", [2**63 - 1, 2**63, 10**30])
def test_early_leavers_of_vast_circles_with_vast_steps(n, k):
    gone, rank = [], 0
    for size in range(n, n - 30, -1):
        seat = (rank := (rank + k - 1) % size) + 1
        for earlier in sorted(gone):
            seat += earlier <= seat
        gone.append(seat)
    assert josephus.eliminated(n, k, range(1, 31)).tolist() == gone
    assert josephus.elimination_index(n, k, gone).tolist() == list(range(1, 31))


@given(st.integers(2, 2**63 - 1) | st.sampled_from([2, 3, 2**32, 2**62, 2**62 + 1]), st.data())
def test_division_by_reciprocal_is_exact(divisor, data):
    factor, shift = walk._reciprocal(divisor)
    top = (2**63 - 1) // divisor * divisor
    for x in 0, divisor - 1, divisor, top - 1, top, data.draw(st.integers(0, 2**63 - 1)):
        assert factor * x >> 64 >> shift == x // divisor


@given(st.integers(1, 62), st.integers(0, 300), st.data())
def test_runs_of_laps_resume_anywhere(bits, iterations, data):
    """The larger the circle, the sooner a run of laps ends."""
    k = data.draw(st.integers(3, 2**bits + 1))
    size = data.draw(st.integers(k, 2**63 - 2) | st.integers(2**62 + 1, 2**63 - 2) | st.just(k))
    n = data.draw(st.integers(size + 1, 2**63 - 1) | st.just(2**63 - 1))
    place = data.draw(st.integers(0, size - 1) | st.just(size - 1))
    found = walk.grow(n, k, size, place, iterations)[:2]
    for _ in range(iterations):
        more = min(n - size, (size - 1 - place) // (k - 1) + 1)
        size, place = size + more, (place + more * k) % (size + more)
    assert found == (size, place)


@pytest.mark.parametrize("k", [2, 3, 7, 50])
@pytest.mark.parametrize("n", [2**64 + 1, 10**25, 10**400], ids=["2**64", "1e25", "1e400"])
def test_huge_scalars(n, k):
    assert josephus.survivor(n, k) == naive.by_counting(n, k, n)
    assert josephus.survivor(n, 1) == n


@pytest.mark.parametrize("k", [2, 3, 10])
def test_both_sides_of_every_wrap(k):
    """Divide and conquer must not overshoot, nor the table pick a neighbouring lap."""
    d, sizes = 1, []
    while d < 10**60:
        d = -(-k * d // (k - 1))
        sizes += [n for n in (d // (k - 1), d // (k - 1) + 1) if n]
    expected = [naive.by_counting(n, k, n) for n in sizes]
    assert josephus.survivor(sizes, k).tolist() == expected
    small = [n for n in sizes if n < 2**63]
    assert josephus.survivor(small, k).tolist() == expected[: len(small)]


@pytest.mark.parametrize("count", [lanes.MIN_QUERIES - 1, lanes.MIN_QUERIES, 257])
@pytest.mark.parametrize("top", [400, 2**21 - 301, 2**21 + 99, 2**24, 2**49 - 1, 2**49 + 99, 2**62])
def test_many_k_on_both_sides_of_each_precision(count, top):
    n, k = 300 - np.arange(count), top - np.arange(count)
    expected = list(map(naive.by_recurrence, n.tolist(), k.tolist()))
    assert josephus.survivor(n, k).tolist() == expected


def test_a_grid_with_a_few_huge_circles_and_any_number_of_threads():
    n, k = [*range(1, 60), 10**18, 10**30], np.arange(2, 70)
    expected = [[naive.by_counting(a, b, a) for b in k.tolist()] for a in n]
    for workers in 1, 2:
        grid = josephus.survivor(np.array(n, object)[:, None], k, workers=workers)
        assert (grid.dtype, grid.tolist()) == (object, expected)
    assert {type(seat) for seat in grid.flat} == {int}


def test_walks_resume_when_their_time_slice_ends(monkeypatch):
    monkeypatch.setattr(batches, "STEPS_PER_BATCH", 7)
    monkeypatch.setattr("fastcore._run.cancellation._MOST_ITERATIONS", 7)
    n, k = np.array([[500], [10**6], [10**6 + 5]]), [3, 30, 700]
    expected = [[naive.by_counting(int(a), b, int(a)) for b in k] for a in n[:, 0]]
    assert josephus.survivor(n, k, workers=2).tolist() == expected
    assert josephus.survivor(10**6, 700) == expected[1][2]
    assert (josephus.elimination_index(n, k, expected, workers=2) == n).all()


def test_many_queries_on_one_circle():
    gone = naive.order(3000, 700, start=9)
    assert josephus.eliminated(3000, 700, np.arange(1, 3001), start=9).tolist() == gone
    assert josephus.elimination_index(3000, 700, gone, start=9).tolist() == list(range(1, 3001))


@pytest.mark.parametrize("dtype", [*"bBhHiIlLqQ", ">i4", "f4", "f8", object])
def test_every_integer_dtype(dtype):
    n, k = np.array([41, 127], dtype), np.array([3, 127], dtype)
    seats = josephus.survivor(n, k)
    assert (seats.dtype, seats.tolist()) == (np.int64, [31, naive.by_recurrence(127, 127)])
    assert josephus.eliminated(n, k, n).tolist() == seats.tolist()
    assert josephus.elimination_index(n, k, seats.astype(dtype)).tolist() == [41, 127]
    assert type(josephus.survivor(n[0], k[0])) is int
    for empty in np.empty(0, dtype), np.empty((2, 0), dtype):
        for result in (
            josephus.survivor(empty, 3),
            josephus.eliminated(5, 3, empty),
            josephus.elimination_index(5, empty, 1),
        ):
            assert (result.shape, result.dtype) == (empty.shape, np.int64)


def test_the_result_is_int64_when_every_n_fits():
    top = 2**64 - 1
    assert josephus.survivor(np.array([top, 5], np.uint64), 2).tolist() == [top, 3]
    assert josephus.survivor([top, 5], 2).dtype == object
    assert josephus.survivor([5, 6], [top, 10**30]).dtype == np.int64


def test_limits_follow_the_work_and_not_the_size():
    assert josephus.survivor(2, 10**12) == 1
    assert josephus.eliminated(10**18, 10**15, 3) == 3 * 10**15
    assert josephus.elimination_index(10**18, 10**15, 3 * 10**15) == 3
    for call in (
        lambda: josephus.survivor(10**18, 10**15),
        lambda: josephus.survivor([5, 10**18], 10**15),
        lambda: josephus.survivor(10**400, 10**350),
        lambda: josephus.survivor([10**400], [3, 10**9]),
        lambda: josephus.survivor(10**6, 1000, max_steps=1e3),
        lambda: josephus.survivor(np.arange(1, 10**4), 1000, max_steps=100),
        lambda: josephus.eliminated(10**18, 10**15, -2),
        lambda: josephus.elimination_index(10**18, 10**15, 1),
        lambda: josephus.elimination_index(10**30, 10**15, 1),
        lambda: josephus.least_k(10**18, 2),
        lambda: josephus.fixed_points(10**15, 10**18),
    ):
        with pytest.raises(LimitError, match="steps.*raise max_steps"):
            call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: josephus.eliminated(5, 2, 0), "j must be from 1 to 5, or from -5 to -1"),
        (lambda: josephus.eliminated([9, 5], 2, -6), "when n is 5, not -6"),
        (lambda: josephus.elimination_index(5, 2, 5, base=0), "seat must be from 0 to 4"),
        (lambda: josephus.survivor([5, 2], 2, start=3), "start must be from 1 to 2"),
        (lambda: josephus.survivor([1, 2], [1, 2, 3]), r"n \(2,\), k \(3,\)"),
        (lambda: josephus.eliminated(0, 3, np.array([], int)), "n must be at least 1"),
        (lambda: josephus.survivor([5, True], 2), "n must be an integer, not True"),
        (lambda: josephus.survivor(np.array([5, 1e18]), 2), "too large to be exact"),
        (lambda: josephus.survivor(np.array([5, np.nan]), 2), "n must be a whole number"),
        (lambda: josephus.survivor(np.ones((10**6, 1), int), np.ones(10**6, int)), "memory"),
    ],
)
def test_errors_name_the_element(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize("k", [2**63, 10**30])
def test_a_huge_step_does_not_make_arrays_quadratic(k):
    n, gone = 20_000, naive.order(20_000, k)
    assert josephus.eliminated(n, k, range(1, n + 1), max_steps=10**7).tolist() == gone
    assert josephus.elimination_index(n, k, gone, max_steps=10**7).tolist() == [*range(1, n + 1)]
    seats = josephus.survivor(range(n, 0, -1), k, max_steps=10**7)
    assert seats[[0, -50]].tolist() == [gone[-1], naive.by_recurrence(50, k)]
