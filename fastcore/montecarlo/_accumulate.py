"""Adding up the counts of a seeded run, with checkpoints."""

import os
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from numpy.typing import ArrayLike

from fastcore._core import checks, files, philox
from fastcore._run import ExecutorLike, Progress, run_chunks
from fastcore.montecarlo._record import Record

_Params = TypeVar("_Params")
_Counts: TypeAlias = Mapping[str, ArrayLike]

_SECONDS_BETWEEN_SAVES = 1.0


class _Job(NamedTuple, Generic[_Params]):
    """What goes to a worker."""

    task: Callable[[_Params, int, int, int], _Counts]
    params: _Params
    seed: int


class _Part(NamedTuple):
    """What comes back."""

    samples: int
    counts: _Counts


def accumulate(
    task: Callable[[_Params, int, int, int], _Counts],
    params: _Params,
    total: int,
    *,
    chunk: int,
    kind: str,
    parameters: Mapping[str, Any],
    rng: philox.Rng = None,
    workers: int | None = None,
    executor: ExecutorLike | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Progress = False,
) -> Record:
    """Add up ``task(params, seed, start, stop)`` over ``range(total)``.

    Parameters
    ----------
    task : callable
        A module-level function that returns a dict of 1-D integer arrays. What it counts for a
        sample must depend only on `params`, the seed and that sample's index.
    kind, parameters
        They identify the run in its `Record`.
    rng : int or numpy.random.Generator, optional
        The seed, or where to draw it. None takes a checkpoint's own.
    checkpoint : str or Path, optional
        Save the finished part of the run here every second or so, on an error and on Ctrl-C. If
        the file exists, go on from it. Another run's file, or a second writer, is refused.
    params, total, chunk, workers, executor, progress
        See `run_chunks`.

    Examples
    --------
    >>> from fastcore import montecarlo
    >>> def count_evens(params, seed, start, stop):
    ...     return {"evens": [len(range(start + start % 2, stop, 2))]}
    >>> options = dict(chunk=7, kind="evens", parameters={}, checkpoint="evens.json")
    >>> _ = montecarlo.accumulate(count_evens, None, 9, **options)
    >>> montecarlo.accumulate(count_evens, None, 99, **options).counts
    {'evens': array([50])}
    """
    total = checks.integer("total", total)
    path = None if checkpoint is None else checks.path("checkpoint", checkpoint)
    with ExitStack() as stack:
        if path:
            stack.enter_context(files.locked(path))
        if path and path.exists():
            record = Record.load(path).resume(path, kind, parameters, rng, total)
        else:
            record = Record(kind, parameters, philox.seed_from(rng))
        saved, due = record, 0.0  # The first chunk is saved at once, which proves the path.

        def save() -> None:
            nonlocal saved, due
            if path and saved is not record:
                saved = record  # A write that fails is not tried again on the way out.
                try:
                    record.save(path)
                except KeyboardInterrupt:
                    record.save(path)
                    raise
                due = time.monotonic() + _SECONDS_BETWEEN_SAVES

        def fold(part: _Part) -> None:
            nonlocal record
            # One assignment, so Ctrl-C never leaves half a chunk.
            record = record.plus(part.samples, part.counts)
            if time.monotonic() >= due:
                save()

        stack.callback(save)
        run_chunks(
            _count,
            _Job(task, params, record.seed),
            total,
            start=record.samples,
            chunk=chunk,
            fold=fold,
            workers=workers,
            executor=executor,
            progress=progress,
        )
        return record


def _count(job: _Job[_Params], start: int, stop: int) -> _Part:
    return _Part(stop - start, job.task(job.params, job.seed, start, stop))
