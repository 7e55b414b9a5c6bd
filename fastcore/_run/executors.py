"""Where chunks run: our own threads, a user's executor, or a Dask cluster."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

from fastcore._core import checks, philox

_MAX_WORKERS = 4096
_MAX_GROWTH = 16
_SECONDS_BETWEEN_COUNTS = 2.0


def check_workers(workers: object) -> int:
    """Return the number of threads that a user's ``workers=`` means."""
    if workers is not None:
        return checks.integer("workers", workers, 1, _MAX_WORKERS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool:
    """An executor, and how many tasks it can run at once."""

    def __init__(self, executor: Any, workers: int | None) -> None:
        self._size, self._client, self._counted = check_workers(workers), None, -float("inf")
        self._is_ours = executor is None
        dask = sys.modules.get("distributed")  # Whoever has a client has imported it.
        if dask and isinstance(executor, dask.Client):
            self._client = executor if workers is None else None
            executor = executor.get_executor(pure=False)
        elif not (self._is_ours or isinstance(executor, Executor)):
            raise TypeError(
                "executor must be a concurrent.futures.Executor or a Dask Client, "
                f"not {checks.show(executor)}"
            )
        elif workers is None:
            self._size = getattr(executor, "_max_workers", self._size)
        self._executor: Executor = executor or ThreadPoolExecutor(self._size, "fastcore")

    @property
    def size(self) -> int:
        """The tasks that can run at once. A cluster's may change during a run."""
        if self._client and time.monotonic() > self._counted + _SECONDS_BETWEEN_COUNTS:
            self._size = max(1, sum(self._client.nthreads().values()))
            self._counted = time.monotonic()
        return self._size

    def growth(self, chunks: int) -> int:
        """Return how many chunks make a task. Sending one away costs milliseconds."""
        if isinstance(self._executor, ThreadPoolExecutor):
            return 1
        return max(1, min(_MAX_GROWTH, chunks // (8 * self.size)))

    def submit(self, task: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """Start a task."""
        return self._executor.submit(_on_this_stream, philox.STREAM, task, *arguments)

    def close(self) -> None:
        """Let our own threads go, without waiting. A user's executor stays open."""
        if self._is_ours:
            self._executor.shutdown(wait=False)


def _on_this_stream(stream: int, task: Callable[..., Any], *arguments: Any) -> Any:
    if stream != philox.STREAM:
        raise ValueError(
            f"a worker has random stream {philox.STREAM}, and this run has stream {stream}; "
            "install one version of fastcore everywhere"
        )
    return task(*arguments)
