"""Up to 10⁸ items, held as a range or an array, and never as Python's objects."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Self, cast

import numpy as np

from fastcore._core import checks, philox
from fastcore._core.arrays import IntArray, LabelArray, UInt32Array, UInt64Array
from fastcore._core.compiler.jit import kernel, uint64
from fastcore.shuffles._audit.items import (
    CodeArray,
    Items,
    Kind,
    LabelRows,
    doubt_of_gaps,
    flaw_in_words,
)
from fastcore.shuffles._audit.rows import slices
from fastcore.shuffles._io.batches import LONGEST_ROW

MAX_ITEMS = LONGEST_ROW
FEWEST_ITEMS = 100
_SEARCHED_AT_ONCE = 2**18
_COUNTLESS = 2**100
_MAX_LABEL_SHARE = 0.9  # Two fair rows of 100 then are alike with a chance below 1e-13.
_MAX_OUT_OF_RANGE = 10


class LongItems(Items):
    """A label's integer *code* is its rank among the labels: for copies, that of the first."""

    kind: Kind = "long"
    max_lag = 1

    def __init__(self, labels: range | LabelArray, *, is_sorted: bool = False) -> None:
        self.n = self.width = checks.integer("the number of items", len(labels), limit=MAX_ITEMS)
        self.labels = cast(Sequence[Hashable], labels)
        self._sorted, self._item_of_rank = _as_range(labels), None
        if not is_sorted and not _is_rising(self._sorted):
            self._item_of_rank = _argsort(as_labels("items", labels)).astype(np.uint32)
            self._sorted = as_labels("items", labels)[self._item_of_rank]
        ranked = self._sorted
        self.has_ties = not isinstance(ranked, range) and bool((ranked[1:] == ranked[:-1]).any())
        if ranked[0] == ranked[-1]:
            raise ValueError(f"items must hold two different labels, not {checks.show(labels)}")
        self.outcomes = self._distinct_prefixes() if self.has_ties else _COUNTLESS

    def _distinct_prefixes(self) -> int | None:
        """Return a huge number of ways for a row to start, or None if one label is nearly all."""
        commonest = np.unique(self._sorted, return_counts=True)[1].max() / self.n
        return _COUNTLESS if commonest <= _MAX_LABEL_SHARE else None

    @classmethod
    def found_in(cls, rows: LabelRows, n: int | None) -> Self:
        """Take the first row's labels, sorted, or the range that they should fill.

        They may repeat only if they do so often, and alike in the second row.
        """
        row = as_labels("source", rows[0])
        if len(rows) > 1 and 10 * len(set(row[:1000].tolist())) < 9 * len(row[:1000]):
            labels, others = (each[_argsort(each)] for each in (row, as_labels("source", rows[1])))
            if np.array_equal(labels, others):
                return cls(labels, is_sorted=True)
        if row.dtype.kind in "iu":
            low, high, count = int(row.min()), int(row.max()), n or len(row)
            if high - low < count:
                start = 0 if low >= 0 and high < count else low
                return cls(range(start, start + count))
            if n and np.count_nonzero((row < 0) | (row > n)) <= _MAX_OUT_OF_RANGE:
                start = 0 if (row == 0).any() else 1
                return cls(range(start, start + n))
        labels = row[_argsort(row)] if row.dtype == object else np.sort(row)
        is_new = np.append(True, labels[1:] != labels[:-1])
        return cls(labels if is_new.all() else labels[is_new], is_sorted=True)

    def doubt(self, samples: int, *, is_counted: bool) -> str | None:
        ranked = self._sorted
        if isinstance(ranked, range):
            return None
        may_lack = ranked.dtype.kind in "iu" and not (is_counted or self.has_ties)
        if may_lack and (gaps := doubt_of_gaps(int(ranked[0]), int(ranked[-1]), self.n)):
            return gaps
        if samples > 1:  # The tests between rows need no order.
            return None
        return (
            "one row of such labels could be unshuffled; give their order before the shuffle with "
            "--items (items=), or a second epoch, or if it is a share of them, -n (n=) and --hand"
        )

    def encode(self, rows: LabelRows) -> CodeArray:
        codes = np.empty((len(rows), self.n), np.uint32)
        for i, given in enumerate(rows):
            if len(given) != self.n or not self._encode(_plain_labels("source", given), codes[i]):
                return codes[:i]
        return codes

    def _encode(self, row: LabelArray, codes: UInt32Array) -> bool:
        """Fill in a row's codes, and say whether it is a shuffle of the items."""
        parts = slices(self.n, _SEARCHED_AT_ONCE)
        if not all(self._rank(row[part], codes[part]) for part in parts):
            return False
        if self.has_ties:
            return np.array_equal(np.asarray(self._sorted)[np.sort(codes)], self._sorted)
        seen = np.zeros(self.n // 64 + 1, np.uint64)
        for part in slices(self.n):
            _mark(codes[part], seen)
        return int(np.bitwise_count(seen).sum()) == self.n

    def _rank(self, labels: LabelArray, codes: UInt32Array) -> bool:
        """Fill in the codes of some labels, and say whether all are known."""
        ranked, labels = self._sorted, _whole_if_possible(labels)
        if isinstance(ranked, range):
            if labels.dtype.kind not in "iu":
                return False
            np.subtract(labels, ranked.start, out=codes, dtype=np.int64, casting="unsafe")
            return int(labels.min()) in ranked and int(labels.max()) in ranked
        order = _argsort(labels)  # Searches in this order stay in the cache.
        sought = labels[order]
        if labels.dtype.kind in "iu" and ranked.dtype.kind in "iu":
            sought = sought.astype(ranked.dtype)  # Else all of `ranked` may be copied.
        codes[order] = np.searchsorted(ranked, sought).clip(max=self.n - 1)
        return np.array_equal(ranked[codes], labels)

    def flaw(self, row: Sequence[Hashable] | LabelArray) -> str:
        lost, duplicated, unknown = self.differences(as_labels("source", row))
        words = flaw_in_words(lost, duplicated, unknown)
        if len(duplicated) > 1 and 10 * len(lost) > self.n:
            return f"{words}; if labels should repeat give them as items, and give each epoch a row"
        return words

    def differences(self, row: LabelArray) -> tuple[LabelArray, ...]:
        """Return the labels that a row lacks, those that it has too often, and the unknown."""
        if isinstance(self._sorted, range) and row.dtype.kind in "iu":
            return _against_range(row, self._sorted)
        return self._against_labels(row)

    def _against_labels(self, row: LabelArray) -> tuple[LabelArray, ...]:
        labels, copies = np.unique(as_labels("items", self._sorted), return_counts=True)
        given, times = np.unique(row, return_counts=True)
        _, ours, theirs = np.intersect1d(labels, given, assume_unique=True, return_indices=True)
        found = np.zeros_like(copies)
        found[ours] = times[theirs]
        return labels[found < copies], labels[found > copies], np.delete(given, theirs)

    def codes_of(self, permutations: CodeArray) -> CodeArray:
        if self._item_of_rank is None:
            return permutations.copy()
        codes = np.empty(self.n, np.uint32)
        codes[self._item_of_rank] = np.searchsorted(self._sorted, self._sorted)
        return codes[permutations]

    def break_ties(self, codes: CodeArray, seed: int, first: int) -> CodeArray:
        if self.has_ties:
            codes = np.array([_ranks(row, seed, sample) for sample, row in enumerate(codes, first)])
        return codes if self._item_of_rank is None else self._item_of_rank[codes]


def _as_range(labels: range | LabelArray) -> range | LabelArray:
    """Return consecutive integers as a range, which needs no sorting or searching."""
    if isinstance(labels, range):
        return labels if labels.step == 1 else as_labels("items", labels)
    if labels.dtype.kind not in "iu":
        return labels
    is_running = all((labels[1:][s] == labels[:-1][s] + 1).all() for s in slices(len(labels) - 1))
    start = int(labels[0])
    is_range = is_running and int(labels[-1]) == start + len(labels) - 1
    return range(start, start + len(labels)) if is_range else labels


def _is_rising(labels: range | LabelArray) -> bool:
    """Say whether they are numbers that need no sorting, and no table of ranks."""
    if isinstance(labels, range):
        return True
    pairs = ((labels[:-1][part], labels[1:][part]) for part in slices(len(labels) - 1))
    return labels.dtype.kind in "iuf" and all((a < b).all() for a, b in pairs)


def _against_range(row: LabelArray, labels: range) -> tuple[LabelArray, ...]:
    """Return the lost, the duplicated and the unknown labels, in about two bytes an item."""
    times, unknown = np.zeros(len(labels), np.uint8), []
    for part in slices(len(row)):
        is_known = (row[part] >= labels.start) & (row[part] < labels.stop)
        found, counts = np.unique(row[part][is_known].astype(np.int64), return_counts=True)
        times[found - labels.start] = np.minimum(2, times[found - labels.start] + counts)
        unknown.append(row[part][~is_known])
    lost, duplicated = (np.flatnonzero(times == count) + labels.start for count in (0, 2))
    return lost, duplicated, np.unique(np.concatenate(unknown))


def as_labels(name: str, values: Iterable[Any]) -> LabelArray:
    """Make an array of numbers or text. Whole floats become integers."""
    return _whole_if_possible(_plain_labels(name, values))


def _plain_labels(name: str, values: Iterable[Any]) -> LabelArray:
    if isinstance(values, range):
        return np.arange(values.start, values.stop, values.step)
    labels = checks.plain_array(name, values)
    if labels.ndim != 1:
        raise TypeError(f"{name} must hold numbers or text, if there are so many")
    if labels.dtype == object and (plain := np.array(labels.tolist())).dtype.kind in "iuf":
        return plain
    return labels


def _whole_if_possible(labels: LabelArray) -> LabelArray:
    if labels.dtype.kind != "f" or not len(labels):
        return labels
    most = max(-float(labels.min()), float(labels.max()))
    if most < 2**53 and all((np.rint(labels[s]) == labels[s]).all() for s in slices(len(labels))):
        return labels.astype(np.int32 if most < 2**31 else np.int64)
    return labels


def _argsort(labels: LabelArray) -> IntArray:
    try:
        return np.argsort(labels, kind="stable")
    except TypeError as error:
        raise TypeError(f"long rows must hold only numbers, or only text ({error})") from None


def _ranks(codes: CodeArray, seed: int, sample: int) -> UInt32Array:
    """Rank the places by their codes, and at random where those are equal."""
    keys = philox.long_words(seed, sample, philox.TIE_BREAKING, len(codes))
    ranks = np.empty(len(codes), np.uint32)
    ranks[np.lexsort((keys, codes))] = np.arange(len(codes))
    return ranks


@kernel
def _mark(codes: UInt32Array, seen: UInt64Array) -> None:
    for code in codes:
        seen[uint64(code >> 6)] |= uint64(1) << uint64(code & 63)
