"""Is each permutation like the one before: the same, rotated, reversed, or only locally mixed?

The *relative permutation* of two rows maps each item's place in the later to that in the earlier.
"""

from dataclasses import replace
from itertools import pairwise
from typing import Self

import numpy as np

from fastcore._core.arrays import UInt32Array
from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.battery.long import (
    ascents,
    differences,
    fixed_points,
    neighbours,
    positions,
    trend,
)
from fastcore.shuffles._audit.battery.long.base import LongTest
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.long_items import slices
from fastcore.shuffles._audit.rows import Stretch
from fastcore.shuffles._audit.significance import bonferroni
from fastcore.shuffles._chi_square import TestResult

_SINGLE_ROW_TESTS = fixed_points, trend, ascents, neighbours, positions, differences


class Epochs(SequenceTest):
    """A relative permutation is uniform too, so it takes the tests of a single permutation."""

    name = "epochs"

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self._tests: list[LongTest] = [module.TEST(items) for module in _SINGLE_ROW_TESTS]

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 2

    def follow(self, stretch: Stretch) -> None:
        for before, after in pairwise([*stretch.earlier, *stretch.rows.items]):
            self.count_pair(before, after)

    def count_pair(self, before: UInt32Array, after: UInt32Array) -> None:
        """Count the relative permutation of two rows."""
        relative = _relative_permutation(before, after)
        for test in self._tests:
            test.count_row(relative)

    def merge(self, later: Self) -> None:
        for test, later_test in zip(self._tests, later._tests, strict=True):
            test.merge(later_test)

    def result(self, samples: int) -> TestResult:
        result = self.strongest_result(samples - 1)
        return replace(result, finding=f"from one shuffle to the next, {result.finding}")

    def strongest_result(self, pairs: int) -> TestResult:
        """Return the result with the least p-value, Bonferroni-corrected, over so many pairs."""
        results = [test.result(pairs) for test in self._tests]
        (at,), pvalue = bonferroni([result.pvalue for result in results])
        return replace(results[at], pvalue=pvalue)


def _relative_permutation(before: UInt32Array, after: UInt32Array) -> UInt32Array:
    """Return, for each place in `after`, where its item was in `before`."""
    place_of, relative = np.empty_like(before), np.empty_like(after)
    for part in slices(len(before)):
        place_of[before[part]] = np.arange(part.start, part.stop, dtype=np.uint32)
    for part in slices(len(after)):
        place_of.take(after[part], out=relative[part], mode="clip")
    return relative


TEST = Epochs
