"""Is each item drawn equally often?"""

from dataclasses import replace

import numpy as np

from fastcore.shuffles._audit.base import DerivedTest
from fastcore.shuffles._audit.battery.hands.positions import HandPositions
from fastcore.shuffles._audit.battery.hands.sample_size import overlap_chances, samples_for
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.significance import in_percent, largest_residual
from fastcore.shuffles._chi_square import TestResult, totals_test


class Totals(DerivedTest):
    name = "totals"
    builds_on = HandPositions
    base: HandPositions

    @classmethod
    def samples_needed(cls, items: Items) -> int:
        return samples_for(overlap_chances(items.n, items.width), np.arange(items.width + 1.0))

    def result(self, samples: int) -> TestResult:
        totals, chance = self.base.counts.sum(axis=0), self.items.width / self.items.n
        (item,) = largest_residual(totals, samples * chance)
        how_often = in_percent(totals[item] / samples, chance, of="hands")
        finding = f"{self.items.name(item)} is {how_often}"
        return replace(totals_test(totals, self.items.width), finding=finding)


TEST = Totals
