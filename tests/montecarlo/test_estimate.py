import math
import statistics
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from multiprocessing import get_context

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from fastcore import kernels, montecarlo
from fastcore.errors import LimitError
from fastcore.montecarlo import Estimate, Record, _sums

FLOATS = st.floats(-1e307, 1e307) | st.floats(-9, 9) | st.sampled_from([5e-324, 2**53 - 1.0, -0.0])


def listed(values, seed, start, stop):
    return values[start:stop]


@njit(nogil=True)
def _lognormal(seed, start, stop):
    return np.array([np.exp(kernels.stream(seed, i).normal()) for i in range(start, stop)])


def lognormal(_, seed, start, stop):
    return _lognormal(np.uint64(seed), start, stop)


def two(_, seed, start, stop):
    values = lognormal(_, seed, start, stop)
    return {"value": values, "is large": values > 2, "sums": np.ones(stop - start)}


@given(st.lists(FLOATS, min_size=2, max_size=30), st.integers(1, 9))
def test_the_moments_are_exact(values, chunk):
    result = montecarlo.estimate(listed, values, len(values), chunk=chunk, workers=1)
    assert result.mean == float(sum(map(Fraction, values)) / len(values))
    assert result.std == pytest.approx(statistics.stdev(values), rel=4e-16, abs=1e-323)


def test_nothing_is_lost_to_cancellation():
    values = [1e300, 1.0, -1e300, 1e-300, 1e9 + 0.5, -1e9]
    assert montecarlo.estimate(listed, values, 6, chunk=2).mean == 0.25
    assert montecarlo.estimate(listed, 1e15 + np.arange(3), 3, chunk=2).std == 1


def test_the_most_samples_fit():
    fullest = max(_sums.sums_of(np.array([x])).max() for x in np.nextafter([1, 2, 2**0.5], 0))
    assert 2**62 > int(fullest) * _sums.MAX_FLOATS > 2**61
    with pytest.raises(LimitError, match="samples"):
        montecarlo.estimate(lognormal, None, 10**12 + 1, chunk=99)


@pytest.mark.parametrize("precision", [None, 0.02])
def test_no_bit_depends_on_chunks_threads_or_restarts(precision):
    def run(samples=50_000, **options):
        return montecarlo.estimate(two, None, samples, precision=precision, rng=1, **options)

    expected = run(chunk=10**6)
    run(3333, chunk=77, checkpoint="run.json")
    for other in run(chunk=99, workers=1), run(chunk=999), run(chunk=500, checkpoint="run.json"):
        assert (other, other.mean, other.std) == (expected, expected.mean, expected.std)
    assert Estimate(Record.load("run.json")) == expected
    with pytest.raises(ValueError, match="may be of another run"):
        montecarlo.estimate(lognormal, None, 10**5, chunk=999, checkpoint="run.json")


@pytest.mark.slow
def test_nor_on_processes():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        result = montecarlo.estimate(lognormal, None, 9999, chunk=99, rng=1, executor=pool)
    assert result == montecarlo.estimate(lognormal, None, 9999, chunk=999, rng=1)


def test_it_stops_at_a_precision_or_says_that_it_did_not():
    result = montecarlo.estimate(two, None, 10**9, chunk=9999, precision=0.01, rng=1)
    assert result.reached_precision
    assert 0.009 < result.standard_error["value"] <= 0.01
    assert (result.mean["sums"], result.std["sums"]) == (1, 0)
    capped = montecarlo.estimate(lognormal, None, 2000, chunk=999, precision=0.01, rng=1)
    assert (capped.samples, capped.reached_precision) == (2000, False)
    assert "not reached" in repr(capped)


def test_a_rare_outcome_is_waited_for():
    values = np.zeros(50_000)
    values[9999::10_000] = 1000
    options = {"chunk": 999, "precision": 0.5, "checkpoint": "run.json"}
    assert not montecarlo.estimate(listed, values, 5000, **options).reached_precision
    result = montecarlo.estimate(listed, values, 50_000, **options)
    assert (result.samples, result.reached_precision) == (10_240, True)


def test_intervals_cover_the_truth_and_not_a_wrong_value():
    runs = [montecarlo.estimate(lognormal, None, 4000, chunk=4000, rng=s) for s in range(400)]
    low, high = np.transpose([run.confidence_interval(0.9) for run in runs])
    truth, wrong = (((low < x) & (x < high)).mean() for x in (math.exp(0.5), math.exp(0.55)))
    assert 0.86 < truth < 0.94
    assert wrong < 0.4


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([1.0, 1.5], "1.25 ± 0.25"),
        ([1e-20, 3e-20], "2.0e-20 ± 1.0e-20"),
        ([1e9, 1e9 + 4e3], "1.0000020e+09 ± 2.0e+03"),
        ([0.1, 0.1], "0.1 ± 0"),
    ],
)
def test_a_mean_is_shown_down_to_its_error(values, shown):
    result = montecarlo.estimate(listed, values, 2, chunk=1, rng=1)
    assert repr(result) == f"Estimate(2 samples: {shown}, seed 1)"


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (lambda _, seed, a, b: 0.5, "each of the 5 samples.*returned 1"),
        (lambda _, seed, a, b: np.where(np.arange(a, b) == 7, np.nan, 1), "nan .* sample 7"),
        (lambda _, seed, a, b: {"x": [-math.inf] * 5}, "-inf as 'x'"),
        (lambda _, seed, a, b: np.ones((5, 2)), "a list"),
        (lambda _, seed, a, b: np.ones(5, complex), "a list"),
        (lambda _, seed, a, b: np.ma.masked_less(np.arange(5), 2), "a list"),
        (lambda _, seed, a, b: None, "a list"),
        (lambda _, seed, a, b: {}, "by strings"),
        (lambda _, seed, a, b: {f"x{a}": range(5)}, "'x0' for 5 of 10"),
    ],
)
def test_bad_outcomes_are_refused(task, message):
    with pytest.raises((TypeError, ValueError), match=message):
        montecarlo.estimate(task, None, 10, chunk=5)
