"""How many items stay in their places?"""

import numpy as np

from fastcore._core.arrays import UInt32Array
from fastcore._core.text import counted
from fastcore.shuffles._audit.battery.long.base import LongTest
from fastcore.shuffles._audit.rows import slices
from fastcore.shuffles._audit.significance import poisson_pvalue
from fastcore.shuffles._chi_square import TestResult


class LongFixedPoints(LongTest):
    """At these lengths their number is Poisson, with mean 1, to every digit."""

    name = "fixed_points"

    def count_row(self, row: UInt32Array) -> None:
        for part in slices(len(row)):
            places = np.arange(part.start, part.stop, dtype=np.uint32)
            self.counts += np.count_nonzero(row[part] == places)

    def result(self, samples: int) -> TestResult:
        fixed = int(self.counts[0])
        finding = f"{counted(fixed, 'item')} stayed in place; {samples:,} expected"
        return TestResult(float(fixed), None, poisson_pvalue(fixed, samples), finding)


TEST = LongFixedPoints
