"""Settling what is shuffled, and so the kind of audit, from the arguments and the first rows."""

import itertools
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self, cast

import numpy as np

from fastcore._core import checks
from fastcore._core.text import argument
from fastcore._tables import option
from fastcore.shuffles._audit import long_items, look_alikes
from fastcore.shuffles._audit.hands import Hands, labels_drawn_from
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.listed_items import MAX_ITEMS, ListedItems
from fastcore.shuffles._audit.long_items import LongItems, as_labels
from fastcore.shuffles._chi_square import MIN_SHUFFLES
from fastcore.shuffles._io.batches import Batch
from fastcore.shuffles._io.layout import Expected

_FEWEST_LONG = 1_000
_ROWS_TO_JUDGE = 200
_DRAWS_TO_SEE_ALL = 2**17  # A fair dealer of 2,000 items misses one with a chance below 1e-25.


class Given(NamedTuple):
    """What the user said of the items."""

    n: int | None
    labels: Sequence[Hashable] | None
    hand: int | None
    is_ordered: bool
    most_in_a_hand: float = 0.95
    """The share of the items above which rows that lack some are rather faulty shuffles."""

    @classmethod
    def check(
        cls, n: object, items: Iterable[Hashable] | None, hand: object, ordered: object
    ) -> Self:
        """Check the arguments of `audit`. A hand of all the items is a shuffle."""
        most = long_items.MAX_ITEMS if hand is None else MAX_ITEMS
        count = None if n is None else checks.integer("n", n, 2, limit=most)
        labels = None if items is None else _check_labels(items, most)
        if labels is not None:
            if count not in (None, len(labels)):
                raise ValueError(f"n is {count}, but items has {len(labels)} labels")
            count = len(labels)
        is_ordered = checks.flag("ordered", ordered)
        if hand is not None and count is None:
            wanted = f"{argument('n')} or {argument('items')}"
            raise TypeError(f"{argument('hand')} needs {wanted}, as an item may never be drawn")
        size = None if hand is None else checks.integer("hand", hand, 1, count)
        if not is_ordered and size in (None, count):
            raise ValueError(f"order can be ignored only in a {argument('hand')} of fewer than all")
        return cls(count, labels, None if size == count else size, is_ordered)

    @property
    def expected(self) -> Expected:
        """What helps to tell a log's shuffles from its other columns."""
        labels = self.labels if self.labels is not None and len(self.labels) <= MAX_ITEMS else ()
        return Expected(frozenset(map(str, labels)), self.hand)

    def items(self, samples: int) -> Items:
        """Return the items that were named or counted, for an audit of so many samples."""
        if self.n is None:
            raise TypeError("n or items must be given, to say what to shuffle")
        labels = range(self.n) if self.labels is None else self.labels
        if self.hand:
            return Hands(labels, self.hand, is_ordered=self.is_ordered)
        if _is_long(self.n, samples):
            return LongItems(labels if isinstance(labels, range) else as_labels("items", labels))
        return ListedItems(labels)


def _check_labels(items: Iterable[Hashable], most: int) -> Sequence[Hashable]:
    if isinstance(items, set | frozenset):
        raise TypeError("items must be in their order before shuffling, not a set")
    if hasattr(items, "__array__") and len(np.shape(cast(Any, items))):
        items = checks.plain_array("items", items)
    if isinstance(items, range | np.ndarray) and len(items[: MAX_ITEMS + 1]) > MAX_ITEMS:
        checks.integer("the number of items", len(items[: most + 1]), limit=most)
        return cast(Sequence[Hashable], items)
    if isinstance(items, np.ndarray):
        items = items.tolist()
    limit = most if isinstance(items, Sequence) else min(most, 10**6)  # It may be endless.
    return checks.listed("items", list(items) if isinstance(items, str) else items, limit)


def _is_long(n: int, samples: int) -> bool:
    return n > MAX_ITEMS or (n >= _FEWEST_LONG and samples < MIN_SHUFFLES)


class Start(NamedTuple):
    """The items of some rows, and all the rows again."""

    items: Items
    batches: Iterator[Batch]
    notes: list[str]


def items_of(batches: Iterator[Batch], given: Given, samples: int | None) -> Start:
    """Read as few batches as it takes to know the items."""
    held = _first_batches(batches, given)
    if held[0].width > MAX_ITEMS and not given.hand:
        rows = list(itertools.islice((row for batch in held for row in batch.rows), 2))
    else:
        listed = itertools.chain.from_iterable(batch.listed() for batch in held)
        rows = list(itertools.islice(listed, _ROWS_TO_JUDGE))
    try:
        items = _items_in(rows, held, given, samples)
    except TypeError as error:
        raise TypeError(f"source must hold rows of numbers or text ({error})") from None
    return Start(
        items, _draining(held, batches), items.assumptions() if given.labels is None else []
    )


def _draining(held: list[Batch], batches: Iterator[Batch]) -> Iterator[Batch]:
    while held:
        yield held.pop(0)
    yield from batches


def _first_batches(batches: Iterator[Batch], given: Given) -> list[Batch]:
    held, rows = list[Batch](), 0
    for batch in batches:
        held.append(batch)
        rows += len(batch.rows)
        wanted = 2 if held[0].width > MAX_ITEMS else MIN_SHUFFLES
        if given.hand and given.labels is None:
            wanted = _DRAWS_TO_SEE_ALL // given.hand
        if rows >= wanted:
            break
    if not held:
        raise ValueError("source holds no shuffles")
    return held


def _items_in(
    rows: list[Sequence[Hashable]], held: list[Batch], given: Given, samples: int | None
) -> Items:
    [(width, _)] = Counter(map(len, rows)).most_common(1)
    count = min(sum(len(batch.rows) for batch in held), samples or MIN_SHUFFLES)
    if given.hand and width != given.hand:
        advice = f"if some columns are no part of it, name the others with {option('columns')}"
        raise ValueError(f"hand is {given.hand:,}, but the rows hold {width:,} items; {advice}")
    if not given.hand:
        look_alikes.refuse_batches(rows)
    if not given.hand and width <= MAX_ITEMS:
        look_alikes.refuse_hands(rows, given.n, given.most_in_a_hand)
    if given.hand and given.is_ordered:
        look_alikes.refuse_sorted(rows)
    if given.labels is not None:
        return given.items(count)
    if given.hand and given.n:
        labels = labels_drawn_from(sum(map(_labels_in, held), Counter()), given.n)
        return Hands(labels, given.hand, is_ordered=given.is_ordered)
    is_long = _is_long(width, count)
    items = LongItems.found_in(rows, given.n) if is_long else ListedItems.found_in(rows)
    if given.n not in (None, items.n):
        raise ValueError(f"n is {given.n}, but the rows of source hold {items.n} items")
    return items


def _labels_in(batch: Batch) -> Counter[Hashable]:
    if isinstance(batch.rows, np.ndarray) and batch.rows.dtype != object:
        labels, counts = np.unique(batch.rows, return_counts=True)
        return Counter(dict(zip(labels.tolist(), counts.tolist(), strict=True)))
    return Counter(itertools.chain.from_iterable(batch.rows))
