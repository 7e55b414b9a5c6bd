"""Noticing a task that draws the same random numbers in every chunk.

Equal counts from equal chunks are only a sign, since a task may be periodic, or may count something
rare. So a suspect is run on more ranges of that size, each both whole and in two parts. A task that
goes by the samples' indices gives the same either way. One that draws afresh for each chunk soon
gives other counts for a whole range. Only one that repeats keeps the same counts for each whole,
and gives others for its parts.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from fastcore.montecarlo._record import Record

Counts: TypeAlias = Mapping[str, ArrayLike]
_Cells: TypeAlias = dict[str, bytes]

_SUSPECT = 8
"""So many chunks of one size that are alike, or all that a shorter run has, make a suspect."""
_PROOF = 20
"""The ranges whose parts must differ. Fresh draws get that far with a chance below 2⁻²⁰."""
_BENEFIT = 3
"""A task is cleared once the ranges whose parts agree outnumber the others by so many."""


class RepeatCheck:
    """Looks at a run's first chunks, until two of one size differ.

    ``count(start, stop, *cuts)`` runs the task again, and returns the counts of each part.
    """

    def __init__(self, count: Callable[..., list[Counts]], total: int) -> None:
        self._count, self._total, self._is_over = count, total, False
        self._first: dict[int, _Cells] = {}
        self._times = Counter[int]()
        self.failed = False

    def see(self, size: int, counts: Counts) -> None:
        """Take the counts of the next chunk."""
        if not self._is_over:
            cells = _cells([counts])
            self._is_over = self._first.setdefault(size, cells) != cells
            self._times[size] += 1
            if self._times[size] == _SUSPECT:
                self.finish()

    def finish(self) -> None:
        """Raise `ValueError` if the chunks so far were alike, and that is why."""
        was_over, self._is_over = self._is_over, True
        size = max((size for size, times in self._times.items() if times > 1), default=0)
        if size and not was_over and self._repeats(size, self._first[size]):
            self.failed = True
            raise ValueError(
                f"task gives the same for every chunk of {size:,} samples, so it seems to draw the "
                "same random numbers in each. Seed them by the samples too, as with "
                "kernels.stream(seed, sample) or numpy.random.default_rng([seed, start])"
            )

    def _repeats(self, size: int, usual: _Cells) -> bool:
        if np.isin(np.frombuffer(b"".join(usual.values()), np.int64), [0, size]).all():
            return False  # It counted every sample or none.
        agree = differ = 0
        for start in range(1, self._total - size + 1):
            if _cells(self._count(start, start + size)) != usual:
                return False
            cut = start + 1 + (size - 1) * (7 * start % 41) // 41  # A new place each time.
            if _cells(self._count(start, start + size, cut)) == usual:
                agree += 1
            else:
                differ += 1
            if differ == _PROOF or agree == differ + _BENEFIT:
                break
        return differ == _PROOF


def _cells(parts: list[Counts]) -> _Cells:
    """Add counts up, and leave out the zeros that only fill."""
    record = Record("", {}, 0)
    for part in parts:
        record = record.plus(0, part)
    rows = {name: np.trim_zeros(row, "b").tobytes() for name, row in record.counts.items()}
    return {name: row for name, row in rows.items() if row}
