"""Does an item's place say anything of its place in the next shuffle, whichever that is?"""

from fastcore.shuffles._audit.base import DerivedTest
from fastcore.shuffles._audit.battery.pairs import Pairs, transitions_test
from fastcore.shuffles._chi_square import TestResult


class Serial(DerivedTest):
    """Tests each shuffle's permutation relative to the one before.

    Each is uniform whatever came earlier, so two that share a shuffle are still independent.
    """

    name = "serial"
    builds_on = Pairs
    base: Pairs

    def result(self, samples: int) -> TestResult:
        return transitions_test(self.base.counts(0) + self.base.counts(1), of="shuffles")


TEST = Serial
