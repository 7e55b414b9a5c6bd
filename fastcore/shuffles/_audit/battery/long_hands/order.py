"""Is the order within a hand random? Ranked among themselves, its items are a fair permutation."""

from typing import Self

import numpy as np

from fastcore.shuffles._audit.base import SequenceTest, mixing_of
from fastcore.shuffles._audit.battery.long.epochs import single_row_panel
from fastcore.shuffles._audit.battery.long_hands.positions import LongHandPositions
from fastcore.shuffles._audit.battery.positions import Positions
from fastcore.shuffles._audit.battery.successions import Successions
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.listed_items import ListedItems
from fastcore.shuffles._audit.long_items import FEWEST_ITEMS
from fastcore.shuffles._audit.panel import Panel
from fastcore.shuffles._audit.rows import Rows, Stretch
from fastcore.shuffles._chi_square import TestResult


class Order(SequenceTest):
    name, reads_order = "order", True

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        self._is_long = items.width >= FEWEST_ITEMS
        if self._is_long:
            self.panel = single_row_panel(items.width)
        else:
            ranks = ListedItems(range(1, items.width + 1))
            self.panel = Panel(
                test(ranks) for test in (Positions, Successions) if not test.misfit(ranks)
            )

    @classmethod
    def misfit(cls, items: Items) -> str | None:
        return LongHandPositions.misfit(items)

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return 1 if items.width >= FEWEST_ITEMS else super().samples_needed(items)

    def follow(self, stretch: Stretch) -> None:
        by_rank = np.argsort(stretch.rows.items, axis=1).astype(
            np.uint32 if self._is_long else np.uint16
        )
        self.panel.count(Rows(Rows(by_rank).places))

    def merge(self, later: Self) -> None:
        self.panel.merge(later.panel)

    def mixing(self, samples: int) -> dict[str, float]:
        return mixing_of(self.panel.tests.values(), samples)

    def result(self, samples: int) -> TestResult:
        return self.panel.result("with each hand's items numbered by rank")


TEST = Order
