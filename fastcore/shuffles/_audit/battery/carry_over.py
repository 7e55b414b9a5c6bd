"""Is a deck that is carried from deal to deal mixed enough in between?

The *relative permutation* of two rows maps each item's place in the later to that in the earlier.
"""

from dataclasses import replace
from typing import Self

import numpy as np

from fastcore._core.arrays import UInt16Array
from fastcore._core.compiler.jit import kernel
from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.battery.rising_sequences import RisingSequences
from fastcore.shuffles._audit.battery.successions import Successions
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.listed_items import ListedItems
from fastcore.shuffles._audit.rows import Rows, Stretch, thinned
from fastcore.shuffles._audit.significance import bonferroni
from fastcore.shuffles._chi_square import TestResult


class CarryOver(SequenceTest):
    """Runs the two tests that find too few riffles on each successive relative permutation."""

    name = "carry_over"

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        places = ListedItems(range(1, items.n + 1))
        self._tests, self._counted = [RisingSequences(places), Successions(places)], 0

    @classmethod
    def misfit(cls, items: Items) -> str | None:
        return Successions.misfit(items)

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return RisingSequences.samples_needed(items) + 1

    def follow(self, stretch: Stretch) -> None:
        for rows, start, _ in thinned(stretch):
            later = rows.items[max(start, 1) :]
            relative = Rows(np.empty_like(later))
            _find_relative(rows.places[max(start, 1) - 1 :], later, relative.items)
            for test in self._tests:
                test.count(relative, np.ones(len(relative), np.int64))
            self._counted += len(relative)

    def merge(self, later: Self) -> None:
        for test, later_test in zip(self._tests, later._tests, strict=True):
            test.merge(later_test)
        self._counted += later._counted

    def result(self, samples: int) -> TestResult:
        results = [test.result(self._counted) for test in self._tests]
        (at,), pvalue = bonferroni([result.pvalue for result in results])
        finding = (
            f"with items numbered by their places in the shuffle before, {results[at].finding}"
        )
        return replace(results[at], pvalue=pvalue, finding=finding)


@kernel
def _find_relative(places_before: UInt16Array, items: UInt16Array, relative: UInt16Array) -> None:
    for i in range(len(items)):
        place_of, row, out = places_before[i], items[i], relative[i]
        for place in range(len(row)):
            out[place] = place_of[row[place]]


TEST = CarryOver
