"""The items that are shuffled, and turning rows of their labels into permutations."""

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from fastcore._core import checks, philox
from fastcore._core.jit import Array, kernel, uint64
from fastcore._core.text import listed
from fastcore.shuffles._picks import Plan, draw_row, plan_for

MAX_ITEMS = 2_000
_UNKNOWN = 2**16 - 1
_MAX_LOOKUP = 2**20


class Items:
    """Labels in their order before shuffling. A label's *code* numbers it by first appearance."""

    def __init__(self, labels: Any) -> None:
        labels = labels.tolist() if isinstance(labels, np.ndarray) else labels
        if isinstance(labels, set | frozenset):
            raise TypeError("items must be in their order before shuffling, not a set")
        ordered = list(labels) if isinstance(labels, str) else labels
        self.labels: tuple[Hashable, ...] = checks.listed("items", ordered, MAX_ITEMS)
        try:
            self._code = {label: i for i, label in enumerate(dict.fromkeys(self.labels))}
        except TypeError as error:
            raise TypeError(f"items must be hashable, like numbers or text ({error})") from None
        if len(self._code) < 2:
            raise ValueError(
                f"items must hold two different labels, not {checks.show(self.labels)}"
            )
        self.n = len(self.labels)
        self.codes = np.array([self._code[label] for label in self.labels], np.uint16)
        self.copies = np.bincount(self.codes)
        self.has_ties = len(self._code) < self.n
        self.orderings = math.factorial(self.n) // math.prod(map(math.factorial, self.copies))

    @classmethod
    def found_in(cls, rows: Sequence[Sequence[Hashable]]) -> "Items":
        """Take the labels that most rows hold, sorted. If rows disagree, take each label once."""
        try:
            usual, count = Counter(frozenset(Counter(row).items()) for row in rows).most_common(1)[
                0
            ]
        except TypeError as error:
            raise TypeError(f"source must hold rows of numbers or text ({error})") from None
        labels = [label for label, copies in usual for _ in range(copies)]
        if 2 * count <= len(rows):
            seen = Counter(itertools.chain.from_iterable(rows))
            labels = [label for label, _ in seen.most_common(len(labels))]
        try:
            return cls(sorted(labels))
        except TypeError:
            return cls(sorted(labels, key=repr))

    def encode(self, rows: Array | Sequence[Sequence[Hashable]]) -> Array:
        """Return the codes of the rows, up to the first that is no shuffle of these items."""
        if isinstance(rows, np.ndarray) and (codes := self._encode_integers(rows)) is not None:
            return codes[: _count_sound(codes, self.copies, np.empty_like(self.copies))]
        lists = rows.tolist() if isinstance(rows, np.ndarray) else rows
        whole = itertools.takewhile(lambda row: len(row) == self.n, lists)
        labels = itertools.chain.from_iterable(whole)
        try:
            flat = np.fromiter(map(self._code.get, labels, itertools.repeat(_UNKNOWN)), np.uint16)
        except TypeError as error:
            raise TypeError(f"source must hold rows of numbers or text ({error})") from None
        codes = flat.reshape(-1, self.n)
        return codes[: _count_sound(codes, self.copies, np.empty_like(self.copies))]

    def _encode_integers(self, rows: Array) -> Array | None:
        """Encode small integers through a table, if that is what the labels are."""
        labels: list[Any] = list(self._code)
        if rows.dtype.kind not in "iu" or rows.shape[1] != self.n:
            return None
        if not all(type(label) is int and 0 <= label < _MAX_LOOKUP for label in labels):
            return None
        if rows.min() < 0 or rows.max() > max(labels):
            return None
        table = np.full(max(labels) + 1, _UNKNOWN, np.uint16)
        table[labels] = np.arange(len(labels))
        return np.ascontiguousarray(table.take(rows.astype(np.intp, copy=False)))

    def flaw(self, row: Sequence[Hashable]) -> str:
        """Say how a row differs from a shuffle of these items."""
        wanted, given = Counter(self.labels), Counter(row)
        extra = list(given - wanted)
        parts = {
            "loses": list(wanted - given),
            "duplicates": [label for label in extra if label in wanted],
            "holds the unknown": [label for label in extra if label not in wanted],
        }
        return " and ".join(
            f"{verb} item{'s' * (len(labels) > 1)} {listed(map(checks.show, labels), 4)}"
            for verb, labels in parts.items()
            if labels
        )

    def permutations(self, codes: Array, seed: int, first: int) -> Array:
        """Say which item each label is. Copies of a label are told apart at random."""
        if not self.has_ties:
            return codes
        plan = plan_for(np.concatenate([np.arange(copies, 0, -1) for copies in self.copies]))
        by_label = np.argsort(self.codes, kind="stable").astype(np.uint32)
        starts = (np.cumsum(self.copies) - self.copies).astype(np.uint32)
        rows, words = np.empty_like(codes), philox.word_buffer(len(plan.products))
        scratch = np.empty((3, self.n), np.uint32)
        _break_ties(plan, uint64(seed), first, by_label, starts, words, scratch, codes, rows)
        return rows


@kernel
def _count_sound(codes: Array, copies: Array, left: Array) -> int:
    for i, row in enumerate(codes):
        for code in range(len(copies)):
            left[code] = copies[code]
        for code in row:
            if code == _UNKNOWN or left[code] == 0:
                return i
            left[code] -= 1
    return len(codes)


@kernel
def _break_ties(
    plan: Plan,
    seed: int,
    first: int,
    by_label: Array,
    starts: Array,
    words: Array,
    scratch: Array,
    codes: Array,
    rows: Array,
) -> None:
    """Give each place a random one of its label's unused items, which `pool` holds from `used`."""
    picks, pool, used = scratch[0], scratch[1], scratch[2]
    for i, row in enumerate(codes):
        draw_row(plan, seed, first + i, philox.TIE_BREAKING, words, picks)
        for at in range(len(pool)):
            pool[at] = by_label[at]
        for code in range(len(starts)):
            used[code] = starts[code]
        for place, code in enumerate(row):
            front = used[code]
            chosen = front + picks[front]
            rows[i, place], pool[chosen] = pool[chosen], pool[front]
            used[code] += 1
