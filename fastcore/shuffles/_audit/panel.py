"""Several tests of rows, run as one on permutations that are made from the samples."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

import numpy as np

from fastcore.shuffles._audit.base import RowTest
from fastcore.shuffles._audit.rows import Rows
from fastcore.shuffles._audit.significance import strongest
from fastcore.shuffles._chi_square import TestResult


class Panel:
    """Its result is that with the least p-value, times their number."""

    def __init__(self, tests: Iterable[RowTest]) -> None:
        self.tests, self.counted = {test.name: test for test in tests}, 0

    @property
    def nbytes(self) -> int:
        return sum(test.nbytes for test in self.tests.values())

    def count(self, rows: Rows) -> None:
        weights = np.ones(len(rows), np.int64)
        for test in self.tests.values():
            test.count(rows, weights)
        self.counted += len(rows)

    def merge(self, later: Self) -> None:
        for name, test in self.tests.items():
            test.merge(later.tests[name])
        self.counted += later.counted

    def result(self, preface: str) -> TestResult:
        """`preface` says, before the finding, what the permutations are."""
        result = strongest([test.result(self.counted) for test in self.tests.values()])
        return replace(result, finding=f"{preface}, {result.finding}")
