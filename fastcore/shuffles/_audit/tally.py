"""Showing samples to some tests, in one pass and in constant memory."""

import math
from collections.abc import Iterable

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore.shuffles._audit import few
from fastcore.shuffles._audit.base import AuditTest, RowTest, SequenceTest
from fastcore.shuffles._audit.items import CodeArray, Items
from fastcore.shuffles._audit.rows import LOOK_BACK, Rows, Stretch

_ITEMS_AT_ONCE = 2**18  # They stay in the cache from one test to the next.


class Tally:
    """What some tests have counted of consecutive samples, from sample `first` on."""

    def __init__(
        self, tests: Iterable[type[AuditTest]], items: Items, seed: int, first: int = 0
    ) -> None:
        self.tests = {test.name: test(items) for test in tests}
        self.items, self.seed, self.first = items, seed, first
        self.samples = 0
        self.at_once = max(1, _ITEMS_AT_ONCE // items.width)
        self.look_back = 1 if items.kind == "long" else LOOK_BACK
        self._earlier: CodeArray | None = None
        for test in self.tests.values():
            test.base = self.tests[test.builds_on.name] if test.builds_on else None
        self._row_tests = [test for test in self.tests.values() if isinstance(test, RowTest)]
        self._sequence_tests = [
            test for test in self.tests.values() if isinstance(test, SequenceTest)
        ]
        # Of a few items only the orderings are counted, and the row tests wait for `close`.
        self._are_few = items.width == items.n <= few.MAX_ITEMS
        self._orderings = np.zeros(math.factorial(items.n) if self._are_few else 0, np.int64)

    @property
    def nbytes(self) -> int:
        """The memory that its tests' tables take."""
        fields = (field for test in self.tests.values() for field in vars(test).values())
        return sum(field.nbytes for field in fields if isinstance(field, np.ndarray))

    def recall(self, codes: CodeArray) -> None:
        """See the samples just before the first, which another tally counts."""
        self._earlier = self.items.told_apart(codes, self.seed, self.first - len(codes))

    def add(self, codes: CodeArray) -> None:
        """Count the next rows, given as the codes of their labels. Long ones must not change."""
        for start in range(0, len(codes), self.at_once):
            self._add(codes[start : start + self.at_once])

    def _add(self, codes: CodeArray) -> None:
        first = self.first + self.samples
        rows = Rows(self.items.told_apart(codes, self.seed, first))
        if self._are_few:
            few.count_orderings(rows, self._orderings)
        else:
            self._count(rows, weights=np.ones(len(rows), np.int64))
        earlier = rows.items[:0] if self._earlier is None else self._earlier
        stretch = Stretch(first, codes, rows, earlier)
        for test in self._sequence_tests:
            test.follow(stretch)
        last = rows.items[-self.look_back :]
        is_long = self.items.kind == "long"
        self._earlier = last if is_long else np.concatenate([earlier, last])[-self.look_back :]
        self.samples += len(rows)

    def forget(self) -> None:
        """Let go of the last rows, as none will be added."""
        self._earlier = None

    def merge(self, later: "Tally") -> None:
        """Take in the samples that come next."""
        for name, test in self.tests.items():
            test.merge(later.tests[name])
        self._orderings += later._orderings
        self.samples += later.samples

    def close(self) -> None:
        """Complete the counts, after the last `add` or `merge`."""
        if self._are_few:
            self._count(Rows(few.every_ordering(self.items.n)), weights=self._orderings)

    def _count(self, rows: Rows, weights: Int64Array) -> None:
        for test in self._row_tests:
            test.count(rows, weights)
