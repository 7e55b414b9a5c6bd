"""What is shuffled or dealt, as the tests and the tally know it."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastcore._core import checks
from fastcore._core.arrays import FloatArray, IntArray, LabelArray
from fastcore._core.text import listed

Kind: TypeAlias = Literal["shuffles", "hands", "long", "long_hands"]
"""Many whole shuffles or hands, or those that are few or of very many items. Each has its tests."""
CodeArray: TypeAlias = NDArray[Any]
"""Rows of codes, or of items: uint16, or uint32 if they are long."""
LabelRows: TypeAlias = LabelArray | Sequence[Sequence[Hashable]]

MAX_LAG = 8
"""The largest lag, in rows, at which tests compare samples."""
_MOST_COMPARED = 10_000


class Groups(NamedTuple):
    """The names of some groups, such as suits, and the index of each item's."""

    labels: Sequence[Hashable]
    of_item: IntArray

    @classmethod
    def of(cls, labels: Iterable[Hashable]) -> Self:
        """Group the items by a label for each."""
        index: dict[Hashable, int] = {}
        labels = labels.tolist() if isinstance(labels, np.ndarray) else labels
        of_item = np.fromiter((index.setdefault(label, len(index)) for label in labels), np.uint32)
        return cls(list(index), of_item)


class Items(ABC):
    """Labels in their order before shuffling. A label's *code* is an integer its copies share."""

    kind: Kind
    labels: Sequence[Hashable]
    n: int
    width: int
    """The items in a sample: all of them, or a hand."""
    is_ordered = True
    """Whether the order within a sample means anything."""
    has_ties: bool
    outcomes: int | None
    """How many distinct samples there are, or None if they differ in chance. It may be capped."""
    max_lag = MAX_LAG
    """How many earlier rows are kept."""
    groups: Groups | None = None
    weights: FloatArray | None = None

    @property
    def hand(self) -> int | None:
        """The items in a sample, unless it has them all."""
        return self.width if self.width < self.n else None

    @property
    def is_long(self) -> bool:
        return self.kind in ("long", "long_hands")

    @property
    def noun(self) -> str:
        """What a sample is called."""
        return "hand" if self.hand else "shuffle"

    @abstractmethod
    def encode(self, rows: LabelRows) -> CodeArray:
        """Return the codes of the rows, up to the first that is no sample of these items."""

    @abstractmethod
    def flaw(self, row: Sequence[Hashable] | LabelArray) -> str:
        """Say how a row differs from a sample of these items."""

    @abstractmethod
    def codes_of(self, permutations: CodeArray) -> CodeArray:
        """Return, as codes, the samples that result from some permutations of 0..n-1."""

    @abstractmethod
    def break_ties(self, codes: CodeArray, seed: int, first: int) -> CodeArray:
        """Turn codes into item numbers, giving the copies of a repeated label a random order."""

    def name(self, item: int) -> str:
        """Spell an item for a finding."""
        return f"item {checks.show(self.labels[item])}"

    def doubt(self, samples: int, *, is_counted: bool) -> str | None:
        """Say how labels found in rows could hide a fault. `is_counted`: `n` was given."""
        return None

    def assumptions(self) -> list[str]:
        """Say what a user should know of labels that were found in rows, rather than given."""
        how = "alphabetical" if isinstance(self.labels[0], str) else "ascending"
        first = listed(self.labels[:4], 4) + (f" and {self.n - 4:,} more" if self.n > 4 else "")
        order = f"took the order before each shuffle to be {how} ({first})"
        return [f"{order}; if it is not, give --items (items=)"]


def doubt_of_gaps(low: int, high: int, n: int) -> str | None:
    """Doubt `n` numbers that nearly fill a range, as a shuffle may have lost the others."""
    absent = high - low + 1 - n
    if not 0 < absent <= max(1, n // 4):
        return None
    return (
        f"the rows lack {absent:,} of the numbers from {low:,} to {high:,}; say how many items "
        "there should be with -n (n=), and give --hand (hand=) too if a row may leave some out"
    )


def name_some(labels: Sequence[Hashable] | LabelArray) -> str:
    """Name a few labels, and count the rest."""
    shown = ", ".join(map(checks.show, labels[:4]))
    more = f" and {len(labels) - 4:,} more" if len(labels) > 4 else ""
    return f"item {shown}" if len(labels) == 1 else f"items {shown}{more}"


def flaw_in_words(
    lost: Sequence[Hashable] | LabelArray,
    duplicated: Sequence[Hashable] | LabelArray,
    unknown: Sequence[Hashable] | LabelArray,
) -> str:
    """Say what is wrong with a row."""
    parts = {"loses": lost, "duplicates": duplicated, "holds the unknown": unknown}
    flaw = " and ".join(
        f"{verb} {name_some(labels)}" for verb, labels in parts.items() if len(labels)
    )
    if _composed(lost) & _composed(unknown):
        return f"{flaw}; some differ only in how accents are stored, so normalize all to NFC"
    return flaw


def _composed(labels: Sequence[Hashable] | LabelArray) -> set[str]:
    texts = (label for label in labels[:_MOST_COMPARED] if isinstance(label, str))
    return {unicodedata.normalize("NFC", text) for text in texts}
