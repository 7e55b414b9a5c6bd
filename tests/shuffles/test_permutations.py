import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import memory, shuffles
from tests.naive import stream
from tests.published import SHUFFLES

METHODS = ["fisher-yates", "naive", "sattolo", "random-sort", "riffle:3"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n", [1, 2, 10, 11, 32, 33, 52, 96, 97, 255, 256, 257, 1000])
def test_rows_are_the_defined_stream(method, n):
    rows = shuffles.permutations(n, 131, method=method, rng=2**64 - 5)
    for i in 0, 1, 63, 64, 127, 128, 130:
        assert rows[i].tolist() == stream.shuffle(method, n, 2**64 - 5, i)


@given(st.sampled_from(METHODS), st.integers(1, 60), st.integers(0, 2**64 - 1))
def test_any_seed(method, n, seed):
    assert shuffles.permutations(n, 1, method=method, rng=seed)[0].tolist() == stream.shuffle(
        method, n, seed, 0
    )


@pytest.mark.parametrize(("n", "count"), [(16, 3000), (256, 200), (300, 200), (5000, 2)])
def test_samples_with_a_rejected_word(n, count):
    rejecting = [i for i in range(count) if stream.picks(range(1, n + 1), 7, i)[1]]
    assert rejecting
    rows = shuffles.permutations(n, count, rng=7)
    assert rows[rejecting].tolist() == [stream.shuffle("fisher-yates", n, 7, i) for i in rejecting]


def test_golden_values_of_stream_1():
    assert shuffles.permutations(12, 2, rng=2026)[1].tolist() == [
        0,
        1,
        9,
        8,
        5,
        6,
        11,
        7,
        4,
        2,
        3,
        10,
    ]
    assert shuffles.permutations(12, 1, method="naive", rng=2026)[0].tolist() == [
        1,
        4,
        8,
        7,
        3,
        2,
        6,
        11,
        5,
        10,
        0,
        9,
    ]
    for method, row in [
        ("sattolo", [5, 3, 0, 6, 7, 1, 4, 2]),
        ("random-sort", [1, 2, 5, 0, 3, 4, 6, 7]),
        ("riffle:7", [6, 7, 0, 4, 1, 2, 5, 3]),
    ]:
        assert shuffles.permutations(8, 1, method=method, rng=2026)[0].tolist() == row
    assert shuffles.permutations(5000, 1, rng=2026)[0, :4].tolist() == [4572, 1867, 931, 4360]
    assert memory.deal(4, 1, first=2**40, rng=2026)[0].tolist() == [3, 3, 2, 1, 2, 0, 0, 1]
    assert memory.simulate(8, 10**6, rng=2026).histogram[8:].tolist() == [
        0,
        96,
        4473,
        86286,
        459660,
        410658,
        38710,
        117,
    ]


@pytest.mark.parametrize("n", [52, 300])
def test_threads_dtype_and_length_change_nothing(n):
    count = 10**7 // n
    rows = shuffles.permutations(n, count, dtype=np.uint16, rng=1, workers=1)
    assert (rows[:-77] == shuffles.permutations(n, count - 77, rng=1, workers=2)).all()
    assert rows[-1].tolist() == stream.shuffle("fisher-yates", n, 1, count - 1)


def test_naive_samples_fit_the_27_paths_and_not_a_fair_shuffle():
    rows = shuffles.permutations(3, 10**6, method="naive", rng=1)
    counts = np.unique(rows @ [9, 3, 1], return_counts=True)[1]
    assert shuffles.chi_square(counts, expected=SHUFFLES["naive_3"]["values"]).pvalue > 0.01
    assert shuffles.chi_square(counts).pvalue < 1e-100
