"""Adding up the counts of a seeded run, with checkpoints, until it is long or precise enough."""

import math
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Self, TypeAlias, TypeVar

from fastcore._core import checks, files, philox, suffixes
from fastcore._core.fingerprint import fingerprints
from fastcore._run import (
    ExecutorLike,
    Progress,
    check_workers,
    reporting,
    run_chunks,
    stop_if_cancelled,
)
from fastcore.montecarlo._record import ERROR, Record
from fastcore.montecarlo._repeats import Counts, RepeatCheck
from fastcore.montecarlo._saving import Saver

_FIRST_TEST = 1024
_TESTS_PER_DOUBLING = 8
_Params = TypeVar("_Params")
_Job: TypeAlias = tuple[Callable[..., Counts], object, int]
"""A task, its parameters and the seed."""

SWEEP_FILES = "[0-9]*-*.json"
"""The checkpoints in the folder of a sweep, which are named by size and player."""


def _stopping_points(start: int) -> Iterator[int]:
    """Yield the numbers of samples at which a run is tested, from `start` on."""
    power = _FIRST_TEST
    while True:
        points = range(power, 2 * power, power // _TESTS_PER_DOUBLING)
        yield from (point for point in points if point >= start)
        power *= 2


def _is_at_a_test(record: Record) -> bool:
    return record.samples == next(_stopping_points(record.samples))


class _Goal(NamedTuple):
    """The error at which a run ends, at a point that its counts alone decide, and its measure."""

    precision: float
    error: Callable[[Record], float]

    @classmethod
    def check(cls, precision: float | None, error: Callable[[Record], float] | None) -> Self | None:
        """Check a user's arguments. A run with no precision has no goal."""
        if precision is None:
            return None
        if error is None:
            raise TypeError("precision needs error, a function from a Record to its standard error")
        checks.function("error", error)
        return cls(checks.number("precision", precision, 1e-15, 1e15), error)

    def ends(self, record: Record) -> bool:
        """Say whether a run that has come this far ends here."""
        if not _is_at_a_test(record):
            return False
        error = self.error(record)
        return math.isnan(error) or bool(error <= self.precision)

    def leads_to(self, record: Record) -> bool:
        """Say whether a run is known to come as far as a record, without ending on the way."""
        if record.samples <= _FIRST_TEST:
            return True
        return record.least_error is not None and record.least_error > self.precision

    def extend(self, record: Record, samples: int, counts: Counts) -> Record:
        """Return a record with more samples, and a note of the tests that it went past."""
        least = record.least_error
        if _is_at_a_test(record):
            error = float(self.error(record))
            least = error if least is None else min(least, error)
        return replace(record.plus(samples, counts), least_error=least)

    def forecast(self, record: Record, cap: int) -> int:
        """Guess the samples that a run will end with, as errors fall with their square root."""
        if self.ends(record):
            return record.samples
        if record.least_error is None:
            return cap
        needed = min(cap, record.samples * min(record.least_error / self.precision, cap) ** 2)
        return min(cap, next(_stopping_points(max(record.samples + 1, int(needed)))))


def accumulate(
    task: Callable[[_Params, int, int, int], Counts],
    params: _Params,
    total: int,
    *,
    chunk: int,
    kind: str,
    parameters: Mapping[str, Any],
    precision: float | None = None,
    error: Callable[[Record], float] | None = None,
    rng: philox.Rng = None,
    workers: int | None = None,
    executor: ExecutorLike | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    depends_on: Mapping[str, object] | None = None,
    check_repeats: bool = True,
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
    precision : float, optional
        End the run at the first test where `error` is at most this; `total` is then a cap. The
        tests are at 1,024 samples, and then at eight even steps to each doubling.
    error : callable, optional
        Gives the standard error of a `Record`. NaN says that there is none, and ends the run.
    rng : int or numpy.random.Generator, optional
        The seed, or where to draw it. None takes a checkpoint's own.
    checkpoint : str or Path, optional
        Save the finished part of the run here every second or so, on an error and on Ctrl-C. If
        the file exists, go on from it. A second writer is refused, as is the file of a run with
        another `kind`, `parameters` or seed, or whose `task`, `params` or `error` computed
        something else. With `precision`, a file that may have gone past the end is counted again
        from the start, and is replaced only by a longer run.
    depends_on : dict, optional
        The code and settings that the run depends on, by name. The record keeps their
        fingerprints. By default they are `task`, `params` and `error`; give others if those
        lead to something that changes and does not matter, such as a cache.
    check_repeats : bool
        Raise `ValueError` if the task plainly draws the same random numbers in every chunk. To
        be sure of that, a task whose first chunks all count the same is tried with other seeds.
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
    total, chunk = checks.integer("total", total), checks.integer("chunk", chunk)
    goal = _Goal.check(precision, error)
    check_repeats = checks.flag("check_repeats", check_repeats)
    path = None if checkpoint is None else checks.path("checkpoint", checkpoint)
    if depends_on is None:
        depends_on = {"task": task, "params": params} | ({ERROR: error} if goal else {})
    if not isinstance(depends_on, Mapping) or not all(isinstance(name, str) for name in depends_on):
        raise TypeError(f"depends_on must be a dict of names, not {checks.show(depends_on)}")
    code = fingerprints(depends_on)
    if total <= chunk and not (path or goal) and executor is None and progress is False:
        # With nothing to share out, save, test or report, a short call need not set those up.
        if workers is not None:
            check_workers(workers)
        record = Record(kind, parameters, philox.seed_from(rng), fingerprints=code)
        record = record.plus(total, task(params, record.seed, 0, total))
        stop_if_cancelled()  # This run may be a task of another.
        return record
    with ExitStack() as stack:
        if path:
            stack.enter_context(files.locked(path))
        if path and path.exists():
            saved = Record.load(path).resume(path, kind, parameters, rng, total, code)
            record = replace(saved, fingerprints={**(saved.fingerprints or {}), **code})
            if saved.fingerprints is None and code:
                with suppress(files.InUseError):  # It was taken on trust, and now is guarded.
                    record._write(path, supersedes=True, if_in_use="skip")
        else:
            if path:
                suffixes.check_suffix(path, suffixes.RUN)
            record = Record(kind, parameters, philox.seed_from(rng), fingerprints=code)
        saver = Saver(path, record.samples)
        if goal and not goal.leads_to(record):
            record = Record(kind, parameters, record.seed, fingerprints=code)
        if goal and goal.ends(record):
            return record
        report = stack.enter_context(reporting(progress, total))

        job = task, params, record.seed
        run = partial(run_chunks, _count, workers=workers, executor=executor)
        repeats = RepeatCheck(partial(_count_in_trial, run, job), total, chunk)

        def fold(part: tuple[int, Counts]) -> bool:
            nonlocal record
            extend = goal.extend if goal else Record.plus
            # One assignment, so Ctrl-C never leaves half a chunk.
            record = extend(record, *part)
            if check_repeats:
                repeats.see(*part)
            saver.save_if_due(record)
            report(record.samples, goal.forecast(record, total) if goal else total)
            return goal is not None and goal.ends(record)

        stack.callback(lambda: saver.withdraw() if repeats.failed else saver.save_at_last(record))
        cuts = _stopping_points(record.samples) if goal else ()
        run(job, total, start=record.samples, chunk=chunk, cuts=cuts, fold=fold)
        repeats.finish()
        return record


def trust(checkpoint: str | os.PathLike[str]) -> None:
    """Let the next run go on from a checkpoint, although its code has changed.

    This is for a change that cannot alter any result, such as a renamed variable or a faster
    loop. It takes the fingerprints out of the file, and that run puts in its own.

    Parameters
    ----------
    checkpoint : str or Path
        A file, or the folder of a sweep.

    Examples
    --------
    >>> from fastcore import montecarlo
    >>> options = dict(chunk=7, kind="samples", parameters={}, checkpoint="run.json")
    >>> _ = montecarlo.accumulate(lambda _, seed, a, b: {"n": [b - a]}, None, 9, **options)
    >>> montecarlo.trust("run.json")
    >>> montecarlo.accumulate(lambda _, seed, a, b: {"n": [-a + b]}, None, 99, **options).counts
    {'n': array([99])}
    """
    path = checks.path("checkpoint", checkpoint)
    for file in sorted(path.glob(SWEEP_FILES)) if path.is_dir() else [path]:
        with files.locked(file):
            replace(Record.load(file), fingerprints=None).save(file)


def _count(job: _Job, start: int, stop: int) -> tuple[int, Counts]:
    """Run a task on a worker. Return its number of samples, and their counts."""
    task, params, seed = job
    return stop - start, task(params, seed, start, stop)


def _count_in_trial(
    run: Callable[..., None], job: _Job, trial: int, start: int, stop: int, *cuts: int
) -> list[Counts]:
    """Return the counts of each part of a range, with a seed other than the run's."""
    task, params, seed = job
    parts: list[tuple[int, Counts]] = []
    job = task, params, seed ^ trial + 1
    run(job, stop, start=start, chunk=stop, cuts=cuts, fold=parts.append)
    return [counts for _, counts in parts]
