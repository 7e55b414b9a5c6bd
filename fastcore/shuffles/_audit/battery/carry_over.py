"""Is a deck that is carried from deal to deal mixed enough in between?"""

from typing import Self

from fastcore.shuffles._audit.base import SequenceTest
from fastcore.shuffles._audit.battery.rising_sequences import RisingSequences
from fastcore.shuffles._audit.battery.successions import Successions
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.listed_items import ListedItems
from fastcore.shuffles._audit.panel import Panel
from fastcore.shuffles._audit.rows import Stretch
from fastcore.shuffles._chi_square import TestResult


class CarryOver(SequenceTest):
    """Runs the two tests that find too few riffles on each successive relative permutation."""

    name = "carry_over"

    def __init__(self, items: Items) -> None:
        super().__init__(items)
        places = ListedItems(range(1, items.n + 1))
        self.panel = Panel([RisingSequences(places), Successions(places)])

    @classmethod
    def misfit(cls, items: Items) -> str | None:
        return Successions.misfit(items)

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return RisingSequences.samples_needed(items) + 1

    def follow(self, stretch: Stretch) -> None:
        for rows, _, _ in stretch.steps:
            self.panel.count(rows)

    def merge(self, later: Self) -> None:
        self.panel.merge(later.panel)

    def result(self, samples: int) -> TestResult:
        return self.panel.result("with items numbered by their places in the shuffle before")


TEST = CarryOver
