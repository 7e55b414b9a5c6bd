"""Does an item's place say anything of its place in the next shuffle?"""

from dataclasses import replace
from typing import Self

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.battery.positions import Positions
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.rows import Stretch
from fastcore.shuffles._audit.significance import in_percent, largest_residual
from fastcore.shuffles._chi_square import TestResult, positions_test


class Serial(SequenceTest):
    """Counts by ``[place after, place before]``: the positions of the relative permutations.

    Each is uniform whatever came earlier, so two that share a shuffle are still independent.
    """

    name = "serial"

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self._positions = Positions(items)

    @property
    def counts(self) -> Int64Array:
        return self._positions.counts

    def follow(self, stretch: Stretch) -> None:
        for rows, _, _ in stretch.steps:
            self._positions.count(rows, np.ones(len(rows), np.int64))

    def merge(self, later: Self) -> None:
        self._positions.merge(later._positions)

    def result(self, samples: int) -> TestResult:
        return transitions_test(self.counts)


def transitions_test(counts: Int64Array) -> TestResult:
    """Test a table of transitions by ``[place after, place before]``."""
    n, total = len(counts), counts[0].sum()
    after, before = largest_residual(counts, total / n)
    how_often = in_percent(counts[after, before] / total, 1 / n)
    finding = f"the item in place {before + 1} is next in place {after + 1} {how_often}"
    return replace(positions_test(counts), finding=finding)


TEST = Serial
