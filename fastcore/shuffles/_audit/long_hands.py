"""Hands from over 2,000 items, or a few large ones: a reservoir, or an epoch that drops a batch."""

import math
from collections.abc import Hashable, Sequence

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import BoolArray, IntArray, LabelArray, UInt32Array
from fastcore._core.compiler.jit import kernel
from fastcore._core.text import counted
from fastcore._core.words import Words, new_words
from fastcore.shuffles._audit.items import MAX_LAG, CodeArray, Kind, LabelRows, flaw_in_words
from fastcore.shuffles._audit.long_items import LongItems, as_labels
from fastcore.shuffles._audit.rows import slices
from fastcore.shuffles._io.batches import LONG_ROW

_MAX_LAGGED_ITEMS = 2**21


class LongHands(LongItems):
    """Each sample is `hand` of the items, drawn without replacement."""

    kind: Kind = "long_hands"

    def __init__(self, labels: range | LabelArray, hand: int, *, is_ordered: bool) -> None:
        super().__init__(labels)
        self.width, self.is_ordered = hand, is_ordered
        self.max_lag = MAX_LAG if hand <= _MAX_LAGGED_ITEMS else 1
        if self.has_ties or not (is_ordered or hand <= LONG_ROW):
            self.outcomes = None
        else:  # The first 30 places of an ordered hand are countless already.
            self.outcomes = (
                math.perm(self.n, min(hand, 30)) if is_ordered else math.comb(self.n, hand)
            )

    def doubt(self, samples: int, *, is_counted: bool) -> None:
        """The items were counted, and are numbers or were all seen in several rows."""

    def assumptions(self) -> list[str]:
        first, last = self.labels[0], self.labels[-1]
        return [f"took the items to be {first} to {last}; if they are not, give --items (items=)"]

    def encode(self, rows: LabelRows) -> CodeArray:
        count = next((i for i, row in enumerate(rows) if len(row) != self.width), len(rows))
        try:
            labels = as_labels("source", np.asarray(rows[:count]).ravel())
        except ValueError:
            raise TypeError("source must hold rows of numbers or text") from None
        codes = np.empty(len(labels), np.uint32)
        if not all(self._rank(labels[part], codes[part]) for part in slices(len(codes))):
            half = count // 2  # Some label is unknown, so find the first row that has one.
            if not half:
                return codes.reshape(-1, self.width)[:0]
            front = self.encode(rows[:half])
            return front if len(front) < half else np.vstack([front, self.encode(rows[half:count])])
        hands = codes.reshape(-1, self.width)
        ranked = np.sort(hands, axis=1)
        is_valid = (self._copies(ranked) > _copies_before(ranked)).all(axis=1)
        return (hands if self.is_ordered else ranked)[: np.append(is_valid, False).argmin()]

    def _copies(self, codes: CodeArray) -> IntArray | int:
        """Count the items that have each code."""
        if not self.has_ties:
            return 1
        ranked = np.asarray(self._sorted)
        return np.asarray(np.searchsorted(ranked, ranked[codes], "right") - codes)

    def flaw(self, row: Sequence[Hashable] | LabelArray) -> str:
        if len(row) != self.width:
            return f"has {counted(len(row), 'item')}, not {self.width:,}"
        _, duplicated, unknown = self.differences(as_labels("source", row))
        return flaw_in_words([], duplicated, unknown)

    def codes_of(self, permutations: CodeArray) -> CodeArray:
        codes = super().codes_of(permutations[:, : self.width])
        return codes if self.is_ordered else np.sort(codes, axis=1)

    def break_ties(self, codes: CodeArray, seed: int, first: int) -> CodeArray:
        if self.has_ties:
            words, ranks = new_words(seed, philox.TIE_BREAKING), np.empty_like(codes)
            copies = np.asarray(self._copies(codes))
            _choose_copies(words, first, codes, copies, np.zeros(self.n, bool), ranks)
            codes = ranks
        return codes if self._item_of_rank is None else self._item_of_rank[codes]


class NumberedHands(LongHands):
    """Hands from 0 to n - 1 or from 1 to n, which may show only late, or never.

    Either way a label's code is itself modulo n, since a test is valid under any fixed numbering.
    """

    _is_settled = False

    def _rank(self, labels: LabelArray, codes: UInt32Array) -> bool:
        if labels.dtype.kind not in "iu":
            return False
        if not self._is_settled and len(ends := labels[(labels == 0) | (labels == self.n)]):
            first = int(ends[0] == self.n)
            self.labels = self._sorted = range(first, first + self.n)
            self._is_settled = True
        codes[:] = labels.astype(np.int64) % self.n
        return int(labels.min()) in self.labels and int(labels.max()) in self.labels

    def name(self, item: int) -> str:
        return f"item {item if item in self.labels else self.n:,}"


def _copies_before(ranked: CodeArray) -> IntArray:
    """Count, for each place of sorted rows, the earlier places with the same code."""
    places = np.arange(ranked.shape[1], dtype=np.int32)
    is_new = np.ones(ranked.shape, bool)
    is_new[:, 1:] = ranked[:, 1:] != ranked[:, :-1]
    return np.asarray(places - np.maximum.accumulate(places * is_new, axis=1))


@kernel
def _choose_copies(
    words: Words, first: int, codes: CodeArray, copies: IntArray, taken: BoolArray, ranks: CodeArray
) -> None:
    """Give each place a random one of its label's items that the hand does not hold yet."""
    for i in range(len(codes)):
        words.start(first + i)
        for place in range(codes.shape[1]):
            while True:
                rank = codes[i, place] + words.below(copies[i, place])
                if not taken[rank]:
                    break
            ranks[i, place], taken[rank] = rank, True
        for rank in ranks[i]:
            taken[rank] = False
