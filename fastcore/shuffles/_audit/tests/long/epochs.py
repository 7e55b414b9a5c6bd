"""Is each permutation like the one before: the same, turned, reversed, or only stirred?"""

from dataclasses import replace
from itertools import pairwise
from typing import Self

import numpy as np

from fastcore._core.arrays import UInt32Array
from fastcore.shuffles._audit import nulls
from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.long_items import spans
from fastcore.shuffles._audit.rows import Stretch
from fastcore.shuffles._audit.tests.long import (
    ascents,
    differences,
    fixed_points,
    neighbours,
    positions,
    trend,
)
from fastcore.shuffles._audit.tests.long.base import LongTest
from fastcore.shuffles._chi_square import TestResult

_OF_A_MOVE = fixed_points, trend, ascents, neighbours, positions, differences


class Epochs(SequenceTest):
    """The move from one permutation to the next is uniform too, so it takes the same tests."""

    name = "epochs"

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self._tests: list[LongTest] = [module.TEST(items) for module in _OF_A_MOVE]

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 2

    def follow(self, stretch: Stretch) -> None:
        for before, after in pairwise([*stretch.earlier, *stretch.rows.items]):
            self.count_move(before, after)

    def count_move(self, before: UInt32Array, after: UInt32Array) -> None:
        """Count the move from one permutation to another."""
        move = _move(before, after)
        for test in self._tests:
            test.count_row(move)

    def merge(self, later: Self) -> None:
        for test, later_test in zip(self._tests, later._tests, strict=True):
            test.merge(later_test)

    def result(self, samples: int) -> TestResult:
        result = self.of_moves(samples - 1)
        return replace(result, finding=f"from one shuffle to the next, {result.finding}")

    def of_moves(self, moves: int) -> TestResult:
        """Return the strongest result, over so many moves."""
        results = [test.result(moves) for test in self._tests]
        (at,), pvalue = nulls.least_of([result.pvalue for result in results])
        return replace(results[at], pvalue=pvalue)


def _move(before: UInt32Array, after: UInt32Array) -> UInt32Array:
    """Return the place before of the item in each place after."""
    place_of, move = np.empty_like(before), np.empty_like(after)
    for span in spans(len(before)):
        place_of[before[span]] = np.arange(span.start, span.stop, dtype=np.uint32)
    for span in spans(len(after)):
        place_of.take(after[span], out=move[span], mode="clip")
    return move


TEST = Epochs
