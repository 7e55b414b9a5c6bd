"""Do the first and last places hold the same items as from 1 to 8 permutations before?"""

import numpy as np

from fastcore._core.text import counted
from fastcore.shuffles._audit.battery.long.base import SketchTest
from fastcore.shuffles._audit.items import MAX_LAG, CodeArray
from fastcore.shuffles._audit.significance import binomial_pvalue, bonferroni, in_percent
from fastcore.shuffles._chi_square import TestResult

_EACH_END = 100


class LongEchoes(SketchTest):
    """Each count is exactly binomial."""

    name = "echoes"

    def sketch(self, row: CodeArray) -> CodeArray:
        each_end = min(_EACH_END, len(row) // 2)
        return np.append(row[:each_end], row[-each_end:])

    def result(self, samples: int) -> TestResult:
        ends, n = np.array(self.sketches), self.items.n
        lags = np.arange(1, min(MAX_LAG + 1, len(ends)))
        counts = np.array([(ends[lag:] == ends[:-lag]).sum(axis=0) for lag in lags])
        trials = len(ends) - lags
        (row, at), pvalue = bonferroni(binomial_pvalue(counts, trials[:, np.newaxis], 1 / n))
        place = at + 1 if 2 * at < ends.shape[1] else n - ends.shape[1] + at + 1
        finding = (
            f"place {place:,} holds the same item as {counted(lags[row], 'shuffle')} before "
            f"{in_percent(counts[row, at] / trials[row], 1 / n)}"
        )
        return TestResult(float(counts[row, at]), None, pvalue, finding)


TEST = LongEchoes
