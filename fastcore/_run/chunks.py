"""The chunk runner."""

import heapq
import math
import operator
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from typing import Any, TypeVar

from fastcore._core import checks, machine
from fastcore._run.cancellation import stop_if_cancelled
from fastcore._run.executors import ExecutorLike, Pool, check_workers
from fastcore._run.progress import Progress, reporting

_Params = TypeVar("_Params")
_Result = TypeVar("_Result")


def run_chunks(
    task: Callable[[_Params, int, int], _Result],
    params: _Params,
    total: int,
    *,
    chunk: int,
    start: int = 0,
    cuts: Iterable[int] = (),
    fold: Callable[[_Result], object] | None = None,
    workers: int | None = None,
    executor: ExecutorLike | None = None,
    progress: Progress = False,
    result_bytes: int = 0,
) -> None:
    """Run ``task(params, start, stop)`` over ``range(total)`` and fold the results in order.

    Only some chunks are in flight at once, so memory does not grow with `total`. An error or
    Ctrl-C cancels those that wait and returns at once; keep a chunk well under a second. An
    executor that stops during the run raises `concurrent.futures.BrokenExecutor`.

    Parameters
    ----------
    task : callable
        A function. A process pool can pickle only one at the top level of a module.
    params : object
        The first argument of every task.
    total : int
        The number of indices.
    chunk : int
        The number of indices in a task. Tasks for other processes hold up to 16 chunks.
    start : int
        The index to go on from.
    cuts : iterable of int
        Rising indices at which a task must end, so that `fold` sees the run at just those points.
    fold : callable, optional
        Called in the caller's thread with each result, in index order. Returning True ends
        the run.
    workers : int, optional
        The number of threads, or of the executor's workers to keep busy. By default, every
        core that the process may use, or all of the executor's workers.
    executor : concurrent.futures.Executor or dask.distributed.Client, optional
        Runs the tasks in place of threads. It is left open.
    progress : bool or callable
        True for a bar, or a callable ``(done, total)``.
    result_bytes : int
        The size of a task's result, if it is large. No more tasks are then in flight than half
        of the free memory holds.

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
    start = checks.integer("start", start, 0, total)
    result_bytes = checks.integer("result_bytes", result_bytes, 0)
    if workers is not None:
        check_workers(workers)
    if executor is None and (total - start <= chunk or check_workers(workers) == 1):
        spans = _spans(start, total, chunk, cuts)
        results = ((stop, task(params, first, stop)) for first, stop in spans)
    else:
        pool = Pool(executor, workers)
        per_task = chunk * pool.growth((total - start) // chunk)
        room = machine.free_memory() // (2 * result_bytes) if result_bytes else math.inf
        results = _submitted(pool, task, params, _spans(start, total, per_task, cuts), room)
    with reporting(progress, total) as report, closing(results):
        for done, result in results:
            if fold is not None and fold(result) is True:
                break
            report(done)
            stop_if_cancelled()  # This run may be a task of another.


def first_found(
    search: Callable[[int, int], _Result | None], total: int, **options: Any
) -> _Result | None:
    """Return the first ``search(start, stop)`` that is not None. `options` go to `run_chunks`."""
    found: _Result | None = None

    def fold(result: _Result | None) -> bool:
        nonlocal found
        found = result
        return result is not None

    run_chunks(operator.call, search, total, fold=fold, **options)
    return found


def _spans(start: int, total: int, chunk: int, cuts: Iterable[int]) -> Iterator[tuple[int, int]]:
    """Cut at `cuts` and at the multiples of `chunk`, wherever the run starts."""
    multiples = range((start // chunk + 1) * chunk, total, chunk)
    for stop in heapq.merge(multiples, cuts, [total]):
        if start == total:
            return
        if stop > start:
            yield start, stop
            start = stop


def _submitted(
    pool: Pool,
    task: Callable[[_Params, int, int], _Result],
    params: _Params,
    spans: Iterator[tuple[int, int]],
    room: float,
) -> Generator[tuple[int, _Result], None, None]:
    """Yield each span's end and result, in order. Memory has `room` for so many results."""
    flying: deque[tuple[int, Future[_Result]]] = deque()

    def oldest() -> tuple[int, _Result]:
        stop, future = flying[0]
        result = pool.result(future)
        flying.popleft()
        return stop, result

    try:
        for first, stop in spans:
            flying.append((stop, pool.submit(task, params, first, stop)))
            while flying and len(flying) >= min(
                room, pool.in_flight(is_behind=not flying[0][1].done())
            ):
                yield oldest()
        while flying:
            yield oldest()
    finally:
        pool.close(future for _, future in flying)
