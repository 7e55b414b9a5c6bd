"""Where chunks run: our own threads, a user's executor, or a Dask cluster."""

import math
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from typing import Any, Protocol, TypeAlias, TypeVar, runtime_checkable
from weakref import WeakKeyDictionary

from fastcore._core import checks, machine, philox
from fastcore._run.cancellation import stop_if_cancelled, until

_Result = TypeVar("_Result")

_MAX_WORKERS = 4096
_MAX_GROWTH = 16
_MIN_TASKS_PER_WORKER = 8
_IN_FLIGHT_PER_WORKER = 3
_SECONDS_QUEUED, _MOST_QUEUED = 30, 5000
_SECONDS_BETWEEN_COUNTS = 2.0
_SECONDS_PER_WAIT = 0.1  # On Windows Ctrl-C cannot end a wait.


@runtime_checkable
class DaskClient(Protocol):
    """What we use of a `dask.distributed.Client`, which need not be installed."""

    status: str

    def get_executor(self, *, pure: bool) -> Executor: ...

    def nthreads(self) -> Mapping[str, int]: ...

    def cancel(self, futures: Any) -> object: ...


ExecutorLike: TypeAlias = Executor | DaskClient
"""What ``executor=`` takes."""

OWN_THREADS = Executor()
"""Stands for the threads that a run makes for itself, even where the caller's one would do."""


def check_workers(workers: object) -> int:
    """Return the number of threads that a user's ``workers=`` means."""
    if workers is not None:
        return checks.integer("workers", workers, 1, _MAX_WORKERS)
    return machine.usable_cores()


class Pool:
    """An executor, for the length of one run. One that stops first raises `BrokenExecutor`."""

    def __init__(self, executor: ExecutorLike | None, workers: int | None) -> None:
        self._size = check_workers(workers)
        self._is_ours = executor is None or executor is OWN_THREADS
        self._executor = _as_executor(executor, self._size)
        # Executors have no public way to tell their size, nor has Dask's to name its client.
        client = getattr(self._executor, "_client", None)
        self._cluster = client if isinstance(client, DaskClient) else None
        self._follows_cluster = workers is None
        if workers is None:
            self._size = getattr(self._executor, "_max_workers", self._size)
        self._counted_at = -math.inf
        self._ended = threading.Event()
        self._keys: WeakKeyDictionary[Future[Any], str] = WeakKeyDictionary()
        self._ends: deque[float] = deque(maxlen=_MOST_QUEUED)
        """When the latest results came."""

    @property
    def size(self) -> int:
        """The tasks that can run at once. A cluster's may change during a run."""
        is_due = time.monotonic() > self._counted_at + _SECONDS_BETWEEN_COUNTS
        if self._cluster and self._follows_cluster and is_due:
            with self._asking():
                self._size = max(1, sum(self._cluster.nthreads().values()))
            self._counted_at = time.monotonic()
        return self._size

    def in_flight(self, *, is_behind: bool) -> float:
        """Return how many tasks to keep submitted, given whether the oldest is still awaited.

        An adaptive Dask cluster asks for a thread for each five seconds of work that it can see. So
        one that is behind is shown half a minute's at its present pace, and can grow sixfold.
        """
        least = _IN_FLIGHT_PER_WORKER * self.size
        if not (is_behind and self._cluster and self._follows_cluster and len(self._ends) > 1):
            return least
        seconds = max(time.monotonic() - self._ends[0], 1)  # A short run queues little.
        return max(least, min(_MOST_QUEUED, _SECONDS_QUEUED * len(self._ends) / seconds))

    def growth(self, chunks: int) -> int:
        """Return how many chunks make a task. Sending one away costs milliseconds."""
        if isinstance(self._executor, ThreadPoolExecutor):
            return 1
        return max(1, min(_MAX_GROWTH, chunks // (_MIN_TASKS_PER_WORKER * self.size)))

    def submit(self, task: Callable[..., _Result], *arguments: object) -> Future[_Result]:
        """Start a task. On a thread it can be stopped midway, but not in another process."""
        with self._asking():
            if isinstance(self._executor, ThreadPoolExecutor):
                return self._executor.submit(until, self._ended, task, *arguments)
            if self._cluster is None:
                return self._executor.submit(_on_this_stream, philox.STREAM, task, *arguments)
            key = f"fastcore-{uuid.uuid4().hex}"  # Dask's executor takes it as the task's name.
            submit: Callable[..., Future[_Result]] = self._executor.submit
            future = submit(_on_this_stream, philox.STREAM, task, *arguments, key=key)
            self._keys[future] = key
            return future

    def result(self, future: Future[_Result]) -> _Result:
        """Wait for a task."""
        while not future.done():  # `wait` alone would miss a future that is merely cancelled.
            stop_if_cancelled()  # This run may be a task of another.
            self._check_cluster()
            wait([future], _SECONDS_PER_WAIT)
        if future.cancelled():
            self._check_cluster()
            raise BrokenExecutor("the run's tasks were cancelled from outside")
        self._ends.append(now := time.monotonic())
        while self._ends[0] < now - _SECONDS_QUEUED:
            self._ends.popleft()
        return future.result()

    def close(self, unfinished: Iterable[Future[_Result]]) -> None:
        """Stop the run's tasks, without waiting for them. A user's executor stays open."""
        self._ended.set()
        if self._cluster is None:
            for future in unfinished:
                future.cancel()
        elif self._is_connected():  # In one call, since each takes a round trip.
            from distributed import Future as Remote

            self._cluster.cancel([Remote(self._keys[each], self._cluster) for each in unfinished])
        if self._is_ours:
            self._executor.shutdown(wait=False)

    @contextmanager
    def _asking(self) -> Iterator[None]:
        """Turn the many ways in which an executor says that it has stopped into one."""
        self._check_cluster()
        try:
            yield
        except BrokenExecutor:
            raise
        except Exception as error:
            self._check_cluster()
            if isinstance(error, RuntimeError | OSError | CancelledError):
                raise BrokenExecutor(f"the executor takes no more tasks: {error}") from error
            raise

    def _is_connected(self) -> bool:
        return self._cluster is None or self._cluster.status == "running"

    def _check_cluster(self) -> None:
        if not self._is_connected():
            raise BrokenExecutor("the Dask client was closed, or has lost its scheduler") from None


def interruptibly(task: Callable[..., _Result], *arguments: object) -> _Result:
    """Call compiled code that may never return, leaving the main thread free to hear Ctrl-C."""
    if threading.current_thread() is not threading.main_thread():
        return task(*arguments)
    pool = Pool(OWN_THREADS, 1)
    try:
        return pool.result(pool.submit(task, *arguments))
    finally:
        pool.close([])


def _as_executor(executor: ExecutorLike | None, threads: int) -> Executor:
    if executor is None or executor is OWN_THREADS:
        return ThreadPoolExecutor(threads, "fastcore")
    if isinstance(executor, Executor):
        return executor
    if isinstance(executor, DaskClient):
        return executor.get_executor(pure=False)
    raise TypeError(
        "executor must be a concurrent.futures.Executor or a Dask Client, "
        f"not {checks.show(executor)}"
    )


def _on_this_stream(stream: int, task: Callable[..., _Result], *arguments: object) -> _Result:
    if stream != philox.STREAM:
        raise ValueError(
            f"a worker has random stream {philox.STREAM}, and this run has stream {stream}; "
            "install one version of fastcore everywhere"
        )
    return task(*arguments)
