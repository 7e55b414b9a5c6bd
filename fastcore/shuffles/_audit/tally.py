"""Running the tests' counters over the samples, in one pass and in constant memory.

A named method is counted in parallel chunks, and a user's rows in turn. Rows arrive as *codes*: an
integer for each label, the same for all its copies.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int64Array
from fastcore._run import ExecutorLike, Progress, run_chunks
from fastcore._tables.cells import Batch
from fastcore.shuffles._audit import few_items
from fastcore.shuffles._audit.base import AuditTest, RowTest, SequenceTest, SubsampleTest
from fastcore.shuffles._audit.changes import AUDIT_EACH_PART
from fastcore.shuffles._audit.items import CodeArray, Items
from fastcore.shuffles._audit.long_items import FEWEST_ITEMS
from fastcore.shuffles._audit.rows import Rows, Stretch
from fastcore.shuffles._audit.subsample import Subsample
from fastcore.shuffles._audit.weighting import Weighting
from fastcore.shuffles._dealing import Shuffles

_ITEMS_AT_ONCE = 2**18  # They stay in the cache from one test to the next.
_ITEMS_PER_CHUNK = 2**23
_FEWEST_GOOD, _LATER_ROWS, _FEWEST_FLAWED = 20, 10, 3  # Rows that show a lasting change.


class Tally:
    """What some tests have counted of consecutive samples, from sample `first` on."""

    def __init__(
        self,
        tests: Iterable[type[AuditTest]],
        items: Items,
        seed: int,
        first: int = 0,
        *,
        are_alike: bool = False,
    ) -> None:
        """`are_alike` says that the samples are a method's."""
        self.tests = {test.name: test(items) for test in tests}
        self.items, self.seed, self.first = items, seed, first
        self.samples = 0
        self.at_once = max(1, _ITEMS_AT_ONCE // items.width)
        self.subsample, self._are_alike = Subsample(items.width), are_alike
        self._weighting = None if items.weights is None else Weighting(items.weights, seed)
        self._earlier: CodeArray | None = None
        for test in self.tests.values():
            test.base = self.tests[test.builds_on.name] if test.builds_on else None
            if isinstance(test, SubsampleTest):
                test.subsample = self.subsample
        self._row_tests = [test for test in self.tests.values() if isinstance(test, RowTest)]
        self._sequence_tests = [
            test for test in self.tests.values() if isinstance(test, SequenceTest)
        ]
        # For few items only the orderings are counted, and the row tests wait for `close`.
        self._has_few_items = items.width == items.n <= few_items.MAX_ITEMS
        self._orderings = np.zeros(math.factorial(items.n) if self._has_few_items else 0, np.int64)

    @property
    def nbytes(self) -> int:
        """The memory that its tests' tables take."""
        return sum(test.nbytes for test in self.tests.values())

    def set_previous(self, codes: CodeArray) -> None:
        """Give the samples just before `first`, which lagged tests need but do not count."""
        self._earlier = self.items.break_ties(codes, self.seed, self.first - len(codes))

    def add(self, codes: CodeArray) -> None:
        """Count the next rows, given as the codes of their labels. Long ones must not change."""
        for start in range(0, len(codes), self.at_once):
            self._add(codes[start : start + self.at_once])

    def _add(self, codes: CodeArray) -> None:
        first = self.first + self.samples
        drawn = self.items.break_ties(codes, self.seed, first)
        rows = Rows(self._weighting.undone(drawn, first) if self._weighting else drawn)
        if self._has_few_items:
            few_items.count_orderings(rows, self._orderings)
        else:
            self._count(rows, weights=np.ones(len(rows), np.int64))
        earlier = rows.items[:0] if self._earlier is None else self._earlier
        quantiles = self._weighting.quantiles(drawn, first) if self._weighting else None
        stretch = Stretch(first, codes, drawn, quantiles, rows, earlier, self._are_alike)
        if not self.items.is_long:
            self.subsample.follow(stretch)
        for test in self._sequence_tests:
            test.follow(stretch)
        lag = self.items.max_lag
        self._earlier = (
            rows.items[-1:] if lag == 1 else np.concatenate([earlier, rows.items[-lag:]])[-lag:]
        )
        self.samples += len(rows)

    def drop_previous(self) -> None:
        """Free the rows kept for lagged tests, as no more will be added."""
        self._earlier = None

    def merge(self, later: "Tally") -> None:
        """Add the counts of the samples that come next."""
        for name, test in self.tests.items():
            test.merge(later.tests[name])
        self._orderings += later._orderings
        self.subsample.merge(later.subsample)
        self.samples += later.samples

    def close(self) -> None:
        """Complete the counts, after the last `add` or `merge`."""
        if self._has_few_items:
            self._count(Rows(few_items.every_ordering(self.items.n)), weights=self._orderings)

    def _count(self, rows: Rows, weights: Int64Array) -> None:
        for test in self._row_tests:
            test.count(rows, weights)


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
        chunk=run.shuffles.chunk(max(_ITEMS_PER_CHUNK, worth_merging)),
        fold=tally.merge,
        workers=workers,
        executor=executor,
        progress=progress,
        result_bytes=tally.nbytes,
    )
    return tally


def _check_memory(tally: Tally) -> None:
    """Require memory for the tally and as much again, for a chunk's tally or the final sums."""
    long_row = 6 * tally.items.n  # Its codes, and the counts of its differences.
    checks.memory(f"an audit of {tally.items.n:,} items", 2 * tally.nbytes + long_row)


def _count_chunk(run: MethodRun, start: int, stop: int) -> Tally:
    shuffles, items, tests = run
    tally = Tally(tests, items, shuffles.seed, first=start, are_alike=True)
    at_once = shuffles.chunk(_ITEMS_AT_ONCE * shuffles.method.passes)
    dtype = np.uint32 if items.is_long else np.uint16
    if start:
        earlier = np.empty((min(start, items.max_lag), items.n), dtype)
        shuffles.fill(start - len(earlier), earlier)
        tally.set_previous(items.codes_of(earlier))
    workspace = np.empty((min(at_once, stop - start), items.n), dtype)
    for first in range(start, stop, len(workspace)):
        rows = workspace[: stop - first]
        shuffles.fill(first, rows)
        tally.add(items.codes_of(rows))
    tally.drop_previous()
    return tally


def count_rows(
    tally: Tally, batches: Iterable[Batch], samples: int | None, report: Callable[[int], object]
) -> str | None:
    """Tally up to `samples` rows. Stop at one that is no shuffle of the items, and describe it."""
    _check_memory(tally)
    for batch in batches:
        rows = batch.rows if samples is None else batch.rows[: samples - tally.samples]
        codes = tally.items.encode(rows)
        if valid := len(codes):
            tally.add(codes)
        report(tally.samples)
        if valid < len(rows):
            return _describe_flaw(tally, batch, valid)
        if tally.samples == samples:
            break
    return None


def _describe_flaw(tally: Tally, batch: Batch, at: int) -> str:
    """Say what is wrong with a row, and whether that begins there or a hand was meant."""
    items = tally.items
    (row,) = batch.rows[at : at + 1] if items.is_long else batch.listed(at, at + 1)
    where = "" if batch.lines is None else f", on line {batch.lines[at]:,},"
    flaw = f"{items.noun} {tally.samples + 1:,}{where} {items.flaw(row)}"
    if not tally.samples and not items.hand and FEWEST_ITEMS <= len(row) < items.n:
        return f"{flaw}; if a row may leave some out, give --hand {len(row)} (hand=)"
    if tally.samples >= _FEWEST_GOOD:
        later = range(at + 1, min(at + 1 + _LATER_ROWS, len(batch.rows)))
        if sum(not len(items.encode(batch.rows[i : i + 1])) for i in later) >= _FEWEST_FLAWED:
            return f"{flaw}, as do later ones; if the items change there, {AUDIT_EACH_PART}"
    return flaw
