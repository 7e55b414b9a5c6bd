"""What stage two must know of the rows that it looks for."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from fastcore._tables.cells import Rows, counts_from_0_or_1, is_number
from fastcore._tables.frame import Frame


class Edge(Enum):
    """What becomes of a row at the top or the bottom of a table."""

    KEEP = auto()
    SKIP = auto()
    ASK = auto()


class Kind:
    """Rows of which any two share one label, as cards and lines do. A log overrides each test."""

    noun = "card"
    may_be_endless = False
    """Whether one row in long form may fill the whole sample."""
    has_new_header = False
    """Whether new words that look unlike the labels are surely no row, but a header or title."""

    def may_be_long(self, frame: Frame) -> bool:
        """Say whether to look for the long form, with one value a line."""
        width = len(frame.columns)
        return width > 1 and len(frame.sample) > width * (width + 1) + 2

    def fits(self, cells: Sequence[str], others: Rows) -> bool:
        """Say whether a row stands to nearly all others as rows of this kind do."""
        labels = set(cells)
        meeting = sum(len(labels.intersection(other)) == 1 for other in others)
        return 4 * meeting >= 3 * len(others)

    def needs(self, column: Sequence[str], rest: Rows) -> bool | None:
        """Say whether rows need a column to be of this kind, or None if it changes little."""
        whole = pair_error([[cell, *row] for cell, row in zip(column, rest, strict=True)])
        without = pair_error(rest)
        return True if 2 * whole < without else False if without < whole else None

    def judge_counting(self, cells: Sequence[str], below: Rows) -> Edge:
        """Judge a first row that counts, as in ``0, 1, 2``, or that gives a few sizes."""
        is_header = counts_from_0_or_1(cells) and not all(map(is_number, below[-1]))
        return Edge.SKIP if is_header else Edge.KEEP

    def judge_stranger(self, cells: Sequence[str], others: Rows) -> Edge:
        """Judge a row at the edge that is mostly new, and is not prose."""
        return Edge.KEEP


def pair_error(rows: Rows) -> float:
    """Return how far labels are from recurring once for each pair of rows.

    It counts and does not check, so a few wrong labels barely change it.
    """
    copies = Counter(filter(None, itertools.chain.from_iterable(rows)))
    pairs = math.comb(len(rows), 2)
    meetings = sum(n * math.comb(count, 2) for count, n in Counter(copies.values()).items())
    return abs(meetings - pairs) / max(1, pairs)
