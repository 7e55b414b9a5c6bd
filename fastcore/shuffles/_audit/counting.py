"""Filling a tally: from one of our methods, in parallel, or from a user's rows, in turn."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from fastcore._core import checks
from fastcore._run import ExecutorLike, Progress, run_chunks
from fastcore.shuffles._audit.base import AuditTest
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.tally import Tally
from fastcore.shuffles._dealing import Shuffles
from fastcore.shuffles._io.batches import Batch

_ITEMS_A_CHUNK = 2**23


class MethodRun(NamedTuple):
    """All that a worker needs to tally any part of a method's shuffles."""

    shuffles: Shuffles
    items: Items
    tests: list[type[AuditTest]]


def count_method(
    run: MethodRun,
    samples: int,
    *,
    workers: int | None,
    executor: ExecutorLike | None,
    progress: Progress,
) -> Tally:
    """Tally a method's first shuffles."""
    tally = Tally(run.tests, run.items, run.shuffles.seed)
    _check_memory(tally)
    worth_merging = tally.nbytes // 4  # Each chunk brings tables of its own.
    run_chunks(
        _count_chunk,
        run,
        samples,
        chunk=run.shuffles.chunk(max(_ITEMS_A_CHUNK, worth_merging)),
        fold=tally.merge,
        workers=workers,
        executor=executor,
        progress=progress,
        result_bytes=tally.nbytes,
    )
    return tally


def _check_memory(tally: Tally) -> None:
    """Beside a tally there must be room for one chunk's, or for the sums of the verdict."""
    long_row = 6 * tally.items.n  # Its codes, and the counts of its differences.
    checks.memory(f"an audit of {tally.items.n:,} items", 2 * tally.nbytes + long_row)


def _count_chunk(run: MethodRun, start: int, stop: int) -> Tally:
    shuffles, items, tests = run
    tally = Tally(tests, items, shuffles.seed, first=start)
    at_once = shuffles.chunk(tally.at_once * items.width * shuffles.method.passes)
    dtype = np.uint32 if items.kind == "long" else np.uint16
    if start:
        earlier = np.empty((min(start, tally.look_back), items.n), dtype)
        shuffles.fill(start - len(earlier), earlier)
        tally.recall(items.codes_of(earlier))
    room = np.empty((min(at_once, stop - start), items.n), dtype)
    for first in range(start, stop, len(room)):
        rows = room[: stop - first]
        shuffles.fill(first, rows)
        tally.add(items.codes_of(rows))
    tally.forget()
    return tally


def count_rows(
    tally: Tally, batches: Iterable[Batch], samples: int | None, report: Callable[[int], object]
) -> str | None:
    """Tally up to `samples` rows. Stop at one that is no shuffle of the items, and describe it."""
    _check_memory(tally)
    for batch in batches:
        rows = batch.rows if samples is None else batch.rows[: samples - tally.samples]
        codes = tally.items.encode(rows)
        if sound := len(codes):
            tally.add(codes)
        report(tally.samples)
        if sound < len(rows):
            is_long = tally.items.kind == "long"
            (row,) = rows[sound : sound + 1] if is_long else batch.listed(sound, sound + 1)
            noun = "hand" if tally.items.kind == "hands" else "shuffle"
            where = "" if batch.lines is None else f", on line {batch.lines[sound]:,},"
            return f"{noun} {tally.samples + 1:,}{where} {tally.items.flaw(row)}"
        if tally.samples == samples:
            break
    return None
