"""How work learns that its run has ended.

Python delivers Ctrl-C to the main thread alone, and only between two calls of a kernel. So long
work is a loop of short calls, with `stop_if_cancelled` between them for the other threads.
"""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextvars import ContextVar
from typing import TypeVar

_Result = TypeVar("_Result")

_SECONDS_PER_SLICE = 0.1
_MOST_ITERATIONS = 2**24
_MAX_GROWTH = 32

_run_ended: ContextVar[threading.Event | None] = ContextVar("run_ended", default=None)


def until(ended: threading.Event, task: Callable[..., _Result], *arguments: object) -> _Result:
    """Call a task, in which `stop_if_cancelled` raises once `ended` is set."""
    token = _run_ended.set(ended)
    try:
        stop_if_cancelled()
        return task(*arguments)
    finally:
        _run_ended.reset(token)


def stop_if_cancelled() -> None:
    """End this thread's task if nobody waits for its result any more."""
    if (ended := _run_ended.get()) is not None and ended.is_set():
        raise CancelledError


def time_slices(first: int = 2**20) -> Iterator[int]:
    """Yield the iterations that each call of a resumable kernel may make, until cancelled.

    Each slice is sized by how long the last one took, so no result may depend on the sizes. Give a
    smaller `first` where an iteration may be far slower than a few machine instructions.
    """
    iterations = min(first, _MOST_ITERATIONS)
    while True:
        stop_if_cancelled()
        started = time.perf_counter()
        yield iterations
        seconds = max(time.perf_counter() - started, _SECONDS_PER_SLICE / _MAX_GROWTH)
        iterations = min(_MOST_ITERATIONS, 1 + int(iterations * _SECONDS_PER_SLICE / seconds))
