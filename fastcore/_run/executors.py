"""Where chunks run: our own threads, a user's executor, or a Dask cluster."""

import math
import os
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Protocol, TypeAlias, TypeVar, runtime_checkable

from fastcore._core import checks, philox

_Result = TypeVar("_Result")

_MAX_WORKERS = 4096
_MAX_GROWTH = 16
_MIN_TASKS_PER_WORKER = 8
_SECONDS_BETWEEN_COUNTS = 2.0


@runtime_checkable
class DaskClient(Protocol):
    """What we use of a `dask.distributed.Client`, which need not be installed."""

    def get_executor(self, *, pure: bool) -> Executor: ...

    def nthreads(self) -> Mapping[str, int]: ...


ExecutorLike: TypeAlias = Executor | DaskClient
"""What ``executor=`` takes."""


def check_workers(workers: object) -> int:
    """Return the number of threads that a user's ``workers=`` means."""
    if workers is not None:
        return checks.integer("workers", workers, 1, _MAX_WORKERS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool:
    """An executor, and how many tasks it can run at once."""

    def __init__(self, executor: ExecutorLike | None, workers: int | None) -> None:
        self._size = check_workers(workers)
        self._is_ours = executor is None
        self._cluster: DaskClient | None = None  # Asked for its size, unless the user gave one.
        self._counted_at = -math.inf
        self._executor: Executor
        if executor is None:
            self._executor = ThreadPoolExecutor(self._size, "fastcore")
        elif isinstance(executor, Executor):
            self._executor = executor
            if workers is None:
                self._size = getattr(executor, "_max_workers", self._size)
        elif isinstance(executor, DaskClient):
            self._executor = executor.get_executor(pure=False)
            if workers is None:
                self._cluster = executor
        else:
            raise TypeError(
                "executor must be a concurrent.futures.Executor or a Dask Client, "
                f"not {checks.show(executor)}"
            )

    @property
    def size(self) -> int:
        """The tasks that can run at once. A cluster's may change during a run."""
        if self._cluster and time.monotonic() > self._counted_at + _SECONDS_BETWEEN_COUNTS:
            self._size = max(1, sum(self._cluster.nthreads().values()))
            self._counted_at = time.monotonic()
        return self._size

    def growth(self, chunks: int) -> int:
        """Return how many chunks make a task. Sending one away costs milliseconds."""
        if isinstance(self._executor, ThreadPoolExecutor):
            return 1
        return max(1, min(_MAX_GROWTH, chunks // (_MIN_TASKS_PER_WORKER * self.size)))

    def submit(self, task: Callable[..., _Result], *arguments: object) -> Future[_Result]:
        """Start a task."""
        return self._executor.submit(_on_this_stream, philox.STREAM, task, *arguments)

    def close(self) -> None:
        """Let our own threads go, without waiting. A user's executor stays open."""
        if self._is_ours:
            self._executor.shutdown(wait=False)


def _on_this_stream(stream: int, task: Callable[..., _Result], *arguments: object) -> _Result:
    if stream != philox.STREAM:
        raise ValueError(
            f"a worker has random stream {philox.STREAM}, and this run has stream {stream}; "
            "install one version of fastcore everywhere"
        )
    return task(*arguments)
