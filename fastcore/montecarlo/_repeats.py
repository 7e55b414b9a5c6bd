"""Noticing a task that draws the same random numbers in every chunk.

Equal counts from equal chunks are only a sign, since a task may be periodic, or may count something
rare. So a suspect is put to trials, each with a new seed. It is run on two ranges, and on the first
again in two parts, cut at one place and at another. A task that draws afresh soon counts
differently on the two ranges. One that goes by the samples' indices counts the same wherever it is
cut. Only one that repeats does neither.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core.arrays import Int64Array
from fastcore.montecarlo._record import Record

Counts: TypeAlias = Mapping[str, ArrayLike]
_Cells: TypeAlias = Mapping[str, Int64Array]

_SUSPECT = 8
"""So many chunks of one size that are alike, or all that a shorter run has, make a suspect."""
_PROOF = 20
"""The trials in which the cut must matter. Fresh draws get that far with a chance of about 2⁻²⁰."""
_PATIENCE = 8
"""The trials that a suspect gets in a long run, and again for each in which the cut matters."""
_LEAST_SIZE = 8


class RepeatCheck:
    """Looks at a run's first chunks, for as long as some counts are alike in all of one size.

    ``count(trial, start, stop, *cuts)`` runs the task with the seed of a trial, and returns the
    counts of each part.
    """

    def __init__(self, count: Callable[..., list[Counts]], total: int, chunk: int) -> None:
        self._count, self._samples, self._chunk = count, total, chunk
        self._first: dict[int, _Cells] = {}
        self._times = Counter[int]()
        self._varying: set[str] = set()
        self._is_over = self.failed = False

    def see(self, size: int, counts: Counts) -> None:
        """Take the counts of the next chunk."""
        if not self._is_over:
            cells = _total([counts])
            self._varying |= _differences(self._first.setdefault(size, cells), cells)
            self._times[size] += 1
            self._is_over = self._varying.issuperset(cells)
            if self._times[size] == _SUSPECT:
                self.finish()

    def finish(self) -> None:
        """Raise `ValueError` if the chunks so far were alike, and that is why."""
        was_over, self._is_over = self._is_over, True
        if not was_over and (names := self._suspects()) and self._repeats(names):
            self.failed = True
            raise ValueError(
                "task gives the same for every chunk, so it seems to draw the same random numbers "
                "in each. Seed them by the samples too, as with kernels.stream(seed, sample) or "
                "numpy.random.default_rng([seed, start]). If it is meant to, pass "
                "check_repeats=False"
            )

    def _suspects(self) -> set[str]:
        """Leave out a mere count of the samples and, beside counts that vary, any constant."""
        size = max((size for size, times in self._times.items() if times > 1), default=0)
        alike = {n: row for n, row in self._first.get(size, {}).items() if n not in self._varying}
        if self._varying:
            return {name for name, row in alike.items() if (row % size).any()}
        return {name for name, row in alike.items() if not np.array_equal(row, [size])}

    def _repeats(self, names: set[str]) -> bool:
        size = min(max(self._chunk, _LEAST_SIZE), self._samples // 2)
        proof, half, last = Counter[str](), size // 2, self._samples - size
        at_first = min(_PATIENCE, 2 + self._samples // (4 * size))  # A trial takes four ranges.
        for trial, start in enumerate(range(1, last // 2)):
            ranges = (self._run(trial, first, size) for first in (start, last - start))
            names = names - _differences(*ranges)
            if not names or half < 2:
                return False
            cuts = half, 1 + (half - 1) * (7 * trial % 41) // 41  # The second moves about.
            parts = (self._run(trial, start, size, start + cut) for cut in cuts)
            proof.update(names & _differences(*parts))
            most = max(proof[name] for name in names)
            if most == _PROOF or trial + 1 >= at_first + _PATIENCE * most:
                return most == _PROOF
        return False

    def _run(self, trial: int, start: int, size: int, *cuts: int) -> _Cells:
        return _total(self._count(trial, start, start + size, *cuts))


def _total(parts: list[Counts]) -> _Cells:
    record = Record("", {}, 0)
    for part in parts:
        record = record.plus(0, part)
    return record.counts


def _differences(one: _Cells, other: _Cells) -> set[str]:
    """Name the counts that differ. Zeros fill up the shorter, as when they are added."""
    difference = _total([one, {name: -row for name, row in other.items()}])
    return {name for name, row in difference.items() if row.any()}
