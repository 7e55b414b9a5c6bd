import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from fastcore.montecarlo import run_chunks


def span(_, start, stop):
    return start, stop


class Counting(ThreadPoolExecutor):
    def __init__(self):
        super().__init__(2)
        self.futures = []

    def submit(self, *args):
        self.futures.append(super().submit(*args))
        return self.futures[-1]


def test_results_fold_in_index_order_even_if_they_finish_out_of_it():
    second_done, folded = threading.Event(), []

    def task(_, start, stop):
        assert start or second_done.wait(60)
        second_done.set()
        return start

    run_chunks(task, None, 10, chunk=3, fold=folded.append, workers=2)
    assert folded == [0, 3, 6, 9]


def test_few_chunks_are_in_flight():
    with Counting() as pool:
        ahead = []
        fold = lambda done: ahead.append(len(pool.futures) - done[0])  # noqa: E731
        run_chunks(span, None, 500, chunk=1, fold=fold, workers=2, executor=pool)
    assert max(ahead) == 6


@pytest.mark.parametrize("workers", [1, 2])
def test_progress_and_stopping_early(workers):
    seen = []
    run_chunks(span, None, 10, chunk=4, workers=workers, progress=lambda *args: seen.append(args))
    assert seen == [(4, 10), (8, 10), (10, 10)]
    run_chunks(span, None, 10**15, chunk=1, workers=workers, fold=lambda done: done[0] == 5)


def test_ctrl_c_cancels_what_is_queued():
    release = threading.Event()

    def interrupt(_):
        raise KeyboardInterrupt

    with Counting() as pool:
        with pytest.raises(KeyboardInterrupt):
            run_chunks(
                lambda _, start, stop: start and release.wait(60),
                None,
                100,
                chunk=1,
                fold=interrupt,
                workers=2,
                executor=pool,
            )
        cancelled = sum(future.cancelled() for future in pool.futures)
        release.set()
    assert cancelled >= 3


def test_a_task_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        run_chunks(lambda _, start, stop: 1 / (start - 3), None, 9, chunk=1, workers=2)
