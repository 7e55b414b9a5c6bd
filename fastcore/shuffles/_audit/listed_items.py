"""Up to 2,000 items with any labels, shuffled whole or dealt in hands, and encoding their rows."""

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from fastcore._core import checks, philox
from fastcore._core.arrays import Int64Array, LabelArray, UInt16Array, UInt32Array
from fastcore._core.compiler.jit import kernel
from fastcore._core.text import counted, listed
from fastcore._core.words import Words, new_words
from fastcore.shuffles._audit.items import (
    CodeArray,
    Items,
    Kind,
    LabelRows,
    doubt_of_gaps,
    flaw_in_words,
    name_some,
)
from fastcore.shuffles._io.batches import LONG_ROW
from fastcore.shuffles._methods.swaps import Plan, draw_row, plan_for

MAX_ITEMS = LONG_ROW
_UNKNOWN = 2**16 - 1
_MAX_LOOKUP = 2**20


class ListedItems(Items):
    """Items held in a tuple. A label's *code* is an integer, given in order of first appearance."""

    kind: Kind = "shuffles"

    def __init__(self, labels: Iterable[Hashable]) -> None:
        self.labels = tuple(labels)
        try:
            self._code = {label: i for i, label in enumerate(dict.fromkeys(self.labels))}
        except TypeError as error:
            raise TypeError(f"items must be hashable, like numbers or text ({error})") from None
        if len(self._code) < 2:
            raise ValueError(
                f"items must hold two different labels, not {checks.show(self.labels)}"
            )
        self.n = self.width = len(self.labels)
        self.codes = np.array([self._code[label] for label in self.labels], np.uint16)
        self.copies = np.bincount(self.codes)
        self.has_ties = len(self._code) < self.n
        self.outcomes = math.factorial(self.n) // math.prod(map(math.factorial, self.copies))

    @classmethod
    def found_in(cls, rows: Sequence[Sequence[Hashable]]) -> Self:
        """Take the labels that most rows hold, sorted. If rows disagree, take each label once."""
        contents = Counter(frozenset(Counter(row).items()) for row in rows)
        [(usual, count)] = contents.most_common(1)
        labels: list[Any] = [label for label, copies in usual for _ in range(copies)]
        if 2 * count <= len(rows):
            seen = Counter(itertools.chain.from_iterable(rows))
            labels = [label for label, _ in seen.most_common(len(labels))]
        return cls(in_order(labels))

    def assumptions(self) -> list[str]:
        repeats = [label for label, copies in Counter(self.labels).items() if copies > 1]
        repeated = [f"found {name_some(repeats)} more than once on each row"] if repeats else []
        return [*super().assumptions(), *repeated]

    def doubt(self, samples: int, *, is_counted: bool) -> str | None:
        labels: list[Any] = list(self._code)
        if self.has_ties and 2 * np.count_nonzero(self.copies == 1) > len(labels):
            repeats = name_some([labels[code] for code in np.flatnonzero(self.copies > 1)])
            return f"every row repeats {repeats}; say what it should hold with --items (items=)"
        if self.has_ties or is_counted or not all(type(label) is int for label in labels):
            return None
        return doubt_of_gaps(min(labels), max(labels), self.n)

    def name(self, item: int) -> str:
        label = super().name(item)
        return f"a copy of {label}" if self.copies[self.codes[item]] > 1 else label

    def encode(self, rows: LabelRows) -> CodeArray:
        if not isinstance(rows, np.ndarray):
            codes = self._encode_lists(rows)
        elif (looked_up := self._encode_integers(rows)) is not None:
            codes = looked_up
        else:
            codes = self._encode_lists(rows.tolist())
        return codes[: _count_valid(codes, self.copies.copy())]

    def _encode_lists(self, rows: Sequence[Sequence[Hashable]]) -> UInt16Array:
        """Encode rows up to the first of the wrong length."""
        whole = itertools.takewhile(lambda row: len(row) == self.width, rows)
        labels = itertools.chain.from_iterable(whole)
        try:
            flat = np.fromiter(map(self._code.get, labels, itertools.repeat(_UNKNOWN)), np.uint16)
        except TypeError as error:
            raise TypeError(f"source must hold rows of numbers or text ({error})") from None
        return flat.reshape(-1, self.width)

    def _encode_integers(self, rows: LabelArray) -> UInt16Array | None:
        """Encode small integers through a table, if that is what the labels are."""
        labels: list[Any] = list(self._code)
        if rows.dtype.kind not in "iu" or rows.shape[1] != self.width:
            return None
        if not all(type(label) is int and 0 <= label < _MAX_LOOKUP for label in labels):
            return None
        if rows.min() < 0 or rows.max() > max(labels):
            return None
        table = np.full(max(labels) + 1, _UNKNOWN, np.uint16)
        table[labels] = np.arange(len(labels))
        return np.ascontiguousarray(table.take(rows.astype(np.intp, copy=False)))

    def flaw(self, row: Sequence[Hashable] | LabelArray) -> str:
        return flaw_in_words(*self.differences(row))

    def differences(self, row: Sequence[Hashable] | LabelArray) -> tuple[list[Hashable], ...]:
        """Return the labels that a row lacks, those that it has too often, and the unknown."""
        wanted, given = Counter(self.labels), Counter(row)
        extra = list(given - wanted)
        duplicated = [label for label in extra if label in wanted]
        return list(wanted - given), duplicated, [label for label in extra if label not in wanted]

    def codes_of(self, permutations: CodeArray) -> CodeArray:
        return self.codes[permutations] if self.has_ties else permutations

    def break_ties(self, codes: CodeArray, seed: int, first: int) -> CodeArray:
        return _to_permutations(self.codes, codes, seed, first) if self.has_ties else codes


def in_order(labels: Iterable[Any]) -> list[Any]:
    """Sort labels, by their spelling if they cannot be compared."""
    try:
        return sorted(labels)
    except TypeError:
        return sorted(labels, key=repr)


@kernel
def _count_valid(codes: UInt16Array, left: Int64Array) -> int:
    """Count the rows before the first that holds an unknown code, or one too often."""
    for i, row in enumerate(codes):
        for code in row:
            if code == _UNKNOWN or left[code] == 0:
                return i
            left[code] -= 1
        for code in row:
            left[code] += 1
    return len(codes)


class Hands(ListedItems):
    """Each sample is `hand` of the items, drawn without replacement."""

    kind = "hands"

    def __init__(self, labels: Iterable[Hashable], hand: int, *, is_ordered: bool) -> None:
        super().__init__(labels)
        self.width, self.is_ordered = hand, is_ordered
        ways = math.perm if is_ordered else math.comb
        self.outcomes = None if self.has_ties else ways(self.n, hand)

    def encode(self, rows: LabelRows) -> CodeArray:
        return self._arranged(super().encode(rows))

    def codes_of(self, permutations: CodeArray) -> CodeArray:
        top = np.ascontiguousarray(permutations[:, : self.width])
        return self._arranged(super().codes_of(top))

    def _arranged(self, codes: CodeArray) -> CodeArray:
        return codes if self.is_ordered else np.sort(codes, axis=1)

    def flaw(self, row: Sequence[Hashable] | LabelArray) -> str:
        if len(row) != self.width:
            return f"has {counted(len(row), 'item')}, not {self.width:,}"
        _, duplicated, unknown = self.differences(row)
        return flaw_in_words([], duplicated, unknown)

    def doubt(self, samples: int, *, is_counted: bool) -> None:
        """The items were counted, and one that never comes fails."""

    def assumptions(self) -> list[str]:
        found = f"took the items to be {listed(self.labels, 4)}"
        return [f"{found}; if they are not, give --items (items=)"]


def labels_drawn_from(seen: Counter[Hashable], n: int) -> Sequence[Hashable]:
    """Name `n` items, from how often each label was seen. Some may never have come."""
    usual: list[Any] = [label for label, _ in seen.most_common(n)]
    numbers = max(range(1, n + 1), range(n), key=lambda labels: sum(map(seen.__getitem__, labels)))
    if sum(map(seen.__getitem__, numbers)) == seen.total() or len(seen.keys() & numbers) == n:
        return numbers
    if all(type(label) is int for label in usual) and max(usual) - min(usual) < n:
        return range(min(usual), min(usual) + n)
    return in_order(usual) + [f"(unseen {i + 1})" for i in range(n - len(usual))]


class _Ties(NamedTuple):
    """The items grouped by label, and the plan of the random indices that shuffle each group."""

    by_label: UInt32Array
    starts: UInt32Array
    """Where each code's group starts in `by_label`."""
    plan: Plan


class _Workspace(NamedTuple):
    words: Words
    picks: UInt32Array
    """The random indices for one sample."""
    pool: UInt32Array
    """A copy of `by_label`, in which each group's unused items come last."""
    unused_from: UInt32Array
    """Where they start, for each code."""


def _to_permutations(
    unshuffled: UInt16Array, codes: UInt16Array, seed: int, first: int
) -> UInt16Array:
    """Turn rows of codes into permutations, breaking ties by the samples' own random streams."""
    n, copies = len(unshuffled), np.bincount(unshuffled)
    ties = _Ties(
        by_label=np.argsort(unshuffled, kind="stable").astype(np.uint32),
        starts=(np.cumsum(copies) - copies).astype(np.uint32),
        plan=plan_for(np.concatenate([np.arange(count, 0, -1) for count in copies])),
    )
    workspace = _Workspace(
        words=new_words(seed, philox.TIE_BREAKING),
        picks=np.empty(n, np.uint32),
        pool=np.empty(n, np.uint32),
        unused_from=np.empty(len(copies), np.uint32),
    )
    rows = np.empty_like(codes)
    _assign_copies(ties, workspace, first, codes, rows)
    return rows


@kernel
def _assign_copies(
    ties: _Ties, workspace: _Workspace, first: int, codes: UInt16Array, rows: UInt16Array
) -> None:
    """Give each place a random one of its label's unused items."""
    words, picks, pool, unused_from = workspace
    for i, row in enumerate(codes):
        words.start(first + i)
        draw_row(ties.plan, words, picks)
        for at in range(len(pool)):
            pool[at] = ties.by_label[at]
        for code in range(len(unused_from)):
            unused_from[code] = ties.starts[code]
        for place, code in enumerate(row):
            front = unused_from[code]
            chosen = front + picks[front]
            rows[i, place], pool[chosen] = pool[chosen], pool[front]
            unused_from[code] += 1
