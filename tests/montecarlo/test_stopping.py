import itertools
import threading
from concurrent.futures import CancelledError

import pytest

from fastcore import montecarlo
from fastcore._run.cancellation import until

RUN = {"chunk": 1000, "kind": "ones", "parameters": {}}


def span(params, start, stop):
    return start, stop


def count_ones(params, seed, start, stop):
    return {"ones": [stop - start]}


@pytest.mark.parametrize("workers", [1, 2])
def test_tasks_end_at_the_cuts_too(workers):
    spans = []
    cuts = itertools.count(0, 6)
    montecarlo.run_chunks(
        span, None, 19, start=7, chunk=4, cuts=cuts, fold=spans.append, workers=workers
    )
    assert spans == [(7, 8), (8, 12), (12, 16), (16, 18), (18, 19)]


def test_the_error_is_measured_only_at_the_documented_counts():
    asked = set()

    def error(record):
        asked.add(record.samples)
        return 1 / record.counts["ones"][0]

    record = montecarlo.accumulate(count_ones, None, 10**9, precision=1 / 2500, error=error, **RUN)
    assert sorted(asked) == [*range(1024, 2048, 128), 2048, 2304, 2560]
    assert (record.samples, record.least_error) == (2560, 1 / 2304)


def test_a_precision_needs_an_error():
    with pytest.raises(TypeError, match="precision needs error"):
        montecarlo.accumulate(count_ones, None, 9, precision=0.1, **RUN)


@pytest.mark.parametrize("chunk", [8, 9, 10])
def test_a_run_of_one_chunk_is_like_any_other(chunk):
    def count_seeds(params, seed, start, stop):
        return {"sum": [sum(params * seed + sample for sample in range(start, stop))]}

    options = RUN | {"chunk": chunk, "rng": 5}
    record = montecarlo.accumulate(count_seeds, 2, 9, **options)
    assert record == montecarlo.Record("ones", {}, 5, 9, {"sum": [90 + 36]})
    assert record.fingerprints.keys() == {"task", "params"}
    for name, bad in {"workers": 0, "executor": 0, "progress": 0, "parameters": 0}.items():
        with pytest.raises((TypeError, ValueError), match=f"{name} must be"):
            montecarlo.accumulate(count_seeds, 2, 9, **options | {name: bad})


def test_a_run_of_one_chunk_takes_its_parameters_first():
    weights = [1]

    def spoil(params, seed, start, stop):
        weights.append(2)
        return {}

    record = montecarlo.accumulate(spoil, None, 1, **RUN | {"parameters": {"weights": weights}})
    assert record.parameters == {"weights": [1]}


def test_a_run_of_one_chunk_ends_with_the_run_around_it():
    ended = threading.Event()

    def end_the_outer_run(params, seed, start, stop):
        ended.set()
        return {}

    with pytest.raises(CancelledError):
        until(ended, lambda: montecarlo.accumulate(end_the_outer_run, None, 1, **RUN))
