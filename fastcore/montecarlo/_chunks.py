"""The chunk runner."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from typing import TypeVar

from fastcore._core import checks
from fastcore.montecarlo._progress import Progress, reporting

_Params = TypeVar("_Params")
_Result = TypeVar("_Result")

_MAX_WORKERS = 4096
_IN_FLIGHT_PER_WORKER = 3


def run_chunks(
    task: Callable[[_Params, int, int], _Result],
    params: _Params,
    total: int,
    *,
    chunk: int,
    fold: Callable[[_Result], object] | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress = False,
) -> None:
    """Run ``task(params, start, stop)`` over ``range(total)`` and fold the results in order.

    Only a few chunks are in flight at once, so memory does not grow with `total`. An error or
    Ctrl-C cancels those that wait and returns at once; keep a chunk well under a second.

    Parameters
    ----------
    task : callable
        A module-level function, so that any executor can pickle it.
    params : object
        The first argument of every task.
    total : int
        The number of indices.
    chunk : int
        The number of indices in a task.
    fold : callable, optional
        Called in the caller's thread with each result, in index order. Returning True ends
        the run.
    workers : int, optional
        The number of threads, or of the executor's workers to keep busy. By default, every
        core that the process may use.
    executor : concurrent.futures.Executor, optional
        Runs the tasks in place of threads. It is left open.
    progress : bool or callable
        True for a bar, or a callable ``(done, total)``.

    Examples
    --------
    >>> from fastcore import montecarlo
    >>> def sum_of_powers(power, start, stop):
    ...     return sum(i**power for i in range(start, stop))
    >>> sums = []
    >>> montecarlo.run_chunks(sum_of_powers, 2, 10, chunk=4, fold=sums.append)
    >>> sums
    [14, 126, 145]
    """
    checks.function("task", task)
    if fold is not None:
        checks.function("fold", fold)
    total = checks.integer("total", total, 0)
    chunk = checks.integer("chunk", chunk)
    workers = check_workers(workers)
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            f"executor must be a concurrent.futures.Executor, not {checks.show(executor)}"
        )
    spans = ((start, min(start + chunk, total)) for start in range(0, total, chunk))
    if executor is None and (workers == 1 or total <= chunk):
        results = ((stop, task(params, start, stop)) for start, stop in spans)
    else:
        results = _submitted(task, params, spans, workers, executor)
    with reporting(progress, total) as report, closing(results):
        for done, result in results:
            if fold is not None and fold(result) is True:
                break
            report(done)


def _submitted(
    task: Callable[[_Params, int, int], _Result],
    params: _Params,
    spans: Iterator[tuple[int, int]],
    workers: int,
    executor: Executor | None,
) -> Generator[tuple[int, _Result], None, None]:
    """Yield each span's end and result, in order, from an executor or from threads of our own."""
    pool = executor or ThreadPoolExecutor(workers, "fastcore")
    flying: deque[tuple[int, Future[_Result]]] = deque()

    def oldest() -> tuple[int, _Result]:
        stop, future = flying[0]
        while not wait([future], timeout=0.2).done:  # On Windows Ctrl-C cannot end a wait.
            pass
        flying.popleft()
        return stop, future.result()

    try:
        for start, stop in spans:
            flying.append((stop, pool.submit(task, params, start, stop)))
            if len(flying) == _IN_FLIGHT_PER_WORKER * workers:
                yield oldest()
        while flying:
            yield oldest()
    finally:
        for _, future in flying:  # One by one: not every executor can cancel as it shuts down.
            future.cancel()
        if executor is None:
            pool.shutdown(wait=False)


def check_workers(workers: object) -> int:
    """Return the number of threads that a user's ``workers=`` means."""
    if workers is not None:
        return checks.integer("workers", workers, 1, _MAX_WORKERS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
