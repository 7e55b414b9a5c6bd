"""Is any one shuffle hardly shuffled? Other tests pool their tails, which hides a single row."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore._core.text import counted
from fastcore._tables.options import option
from fastcore.shuffles._audit import few_items
from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.battery.fixed_points import FixedPoints, fixed_points_in
from fastcore.shuffles._audit.battery.rising_sequences import RisingSequences, sequences_in
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Stretch
from fastcore.shuffles._audit.significance import strongest
from fastcore.shuffles._chi_square import TestResult


@dataclass
class Largest:
    """The largest of some values, the first sample that has it, and how many were seen."""

    value: int = -1
    sample: int = 0
    seen: int = 0

    def add(self, values: Int64Array, first: int) -> None:
        if len(values):
            self.merge(Largest(int(values.max()), first + int(values.argmax()), len(values)))

    def merge(self, later: "Largest") -> None:
        if later.value > self.value:
            self.value, self.sample = later.value, later.sample
        self.seen += later.seen


class Outliers(SequenceTest):
    """Keeps the most fixed points, also from the row before, and the most and fewest sequences."""

    name = "outliers"

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self._largest = [Largest() for _ in range(4)]

    @classmethod
    def applies(cls, items: Items) -> bool:
        """Of fewer items, no one ordering is unlikely enough."""
        return items.n > few_items.MAX_ITEMS

    def follow(self, stretch: Stretch) -> None:
        fixed, kept, most, fewest = self._largest
        sequences = stretch.rows.shared(sequences_in)
        fixed.add(stretch.rows.shared(fixed_points_in), stretch.first)
        most.add(sequences, stretch.first)
        fewest.add(self.items.n + 1 - sequences, stretch.first)  # Their distribution is symmetric.
        for rows, _, first in stretch.steps:
            kept.add(fixed_points_in(rows), first)

    def merge(self, later: Self) -> None:
        for ours, theirs in zip(self._largest, later._largest, strict=True):
            ours.merge(theirs)

    def result(self, samples: int) -> TestResult:
        n, (fixed, kept, most, fewest) = self.items.n, self._largest
        results = []
        for largest, test, what in [
            (fixed, FixedPoints, f"leaves {counted(fixed.value, 'item')} in place"),
            (kept, FixedPoints, f"has {counted(kept.value, 'item')} where the one before had them"),
            (fewest, RisingSequences, f"has {counted(n + 1 - fewest.value, 'rising sequence')}"),
            (most, RisingSequences, f"has {counted(most.value, 'rising sequence')}"),
        ]:
            pvalue = min(1.0, largest.seen * float(np.sum(test.chances(n)[largest.value :])))
            finding = f"shuffle {largest.sample + 1:,} {what}"
            if largest is fixed and (fixed.sample, fixed.value) == (0, n):
                finding += (
                    f"; if it is the order before shuffling, leave it out with {option('rows')}"
                )
            results.append(TestResult(float(largest.value), None, pvalue, finding))
        return strongest(results)


TEST = Outliers
