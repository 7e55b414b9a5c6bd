"""Is each permutation like the one before: the same, rotated, reversed, or only locally mixed?"""

from itertools import pairwise
from typing import Self

import numpy as np

from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.battery.long import (
    ascents,
    differences,
    fixed_points,
    neighbours,
    positions,
    spacings,
    trend,
)
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.long_items import LongItems
from fastcore.shuffles._audit.panel import Panel
from fastcore.shuffles._audit.rows import Rows, Stretch, relative
from fastcore.shuffles._chi_square import TestResult


def single_row_panel(n: int) -> Panel:
    """Return the tests of one permutation of `n` items."""
    modules = fixed_points, trend, ascents, neighbours, positions, differences, spacings
    return Panel(module.TEST(LongItems(range(n))) for module in modules)


class Epochs(SequenceTest):
    """A relative permutation is uniform too, so it takes the tests of a single permutation."""

    name = "epochs"

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self.panel = single_row_panel(items.n)

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 2

    def follow(self, stretch: Stretch) -> None:
        for before, after in pairwise([*stretch.earlier, *stretch.rows.items]):
            self.panel.count(relative(Rows(before[np.newaxis]).places, after[np.newaxis]))

    def merge(self, later: Self) -> None:
        self.panel.merge(later.panel)

    def result(self, samples: int) -> TestResult:
        return self.panel.result("from one shuffle to the next")


TEST = Epochs
