"""Items of which each sample holds only some."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from fastcore._core.arrays import LabelArray
from fastcore._core.text import counted, listed
from fastcore.shuffles._audit.items import CodeArray, LabelRows, flaw_in_words
from fastcore.shuffles._audit.listed_items import ListedItems, in_order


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
