"""Does an item's place say anything of its place in the next shuffle, whichever that is?"""

from fastcore.shuffles._audit.base import DerivedTest
from fastcore.shuffles._audit.tests.pairs import Pairs, moves_test
from fastcore.shuffles._chi_square import TestResult


class Serial(DerivedTest):
    """Each move is uniform whatever came before, so moves that share a shuffle are independent."""

    name = "serial"
    builds_on = Pairs
    base: Pairs

    def result(self, samples: int) -> TestResult:
        return moves_test(self.base.counts(0) + self.base.counts(1), of="shuffles")


TEST = Serial
