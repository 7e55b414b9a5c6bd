"""Inferring what is shuffled, and so the kind of audit, from the arguments and the first rows.

Rows that would fail only because they are not what the audit was told they are, such as hands given
as whole shuffles, are refused here with advice.
"""

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self, cast

import numpy as np

from fastcore._core import checks
from fastcore._core.text import argument
from fastcore._tables.cells import Batch
from fastcore._tables.options import option
from fastcore.shuffles._audit import long_items
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.listed_items import MAX_ITEMS, Hands, ListedItems, labels_drawn_from
from fastcore.shuffles._audit.long_items import LongItems, as_labels
from fastcore.shuffles._chi_square import MIN_SHUFFLES
from fastcore.shuffles._io.columns import Expected

_FEWEST_LONG = 1_000
_ROWS_TO_JUDGE = 200
_DRAWS_TO_SEE_ALL = 2**17  # A fair dealer of 2,000 items misses one with a chance below 1e-25.
_FIRST_PLACES = 13
_FEWEST_PAIRS, _FEWEST_LABELS = 50, 100
_SEEN_IN_AN_EPOCH = 0.9  # A loader may drop its last batch.

SomeRows = Sequence[Sequence[Hashable]]


class ItemArguments(NamedTuple):
    """What the user said of the items."""

    n: int | None
    labels: Sequence[Hashable] | None
    hand: int | None
    is_ordered: bool
    max_hand_share: float = 0.95
    """A row with more than this share of the items is taken for a faulty shuffle, not a hand."""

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
        return Expected({str(label): label for label in labels}, self.n, self.hand)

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


class InferredItems(NamedTuple):
    """The items of some rows, and all the rows again."""

    items: Items
    batches: Iterator[Batch]
    notes: list[str]


def items_of(batches: Iterator[Batch], given: ItemArguments, samples: int | None) -> InferredItems:
    """Read as few batches as it takes to know the items."""
    held = _first_batches(batches, given)
    if held[0].width > MAX_ITEMS and not given.hand:
        rows = list(itertools.islice((row for batch in held for row in batch.rows), 2))
    else:
        listed = itertools.chain.from_iterable(batch.listed(0, _ROWS_TO_JUDGE) for batch in held)
        rows = list(itertools.islice(listed, _ROWS_TO_JUDGE))
    try:
        items = _items_in(rows, held, given, samples)
    except TypeError as error:
        raise TypeError(f"source must hold rows of numbers or text ({error})") from None
    return InferredItems(
        items, _draining(held, batches), items.assumptions() if given.labels is None else []
    )


def _draining(held: list[Batch], batches: Iterator[Batch]) -> Iterator[Batch]:
    while held:
        yield held.pop(0)
    yield from batches


def _first_batches(batches: Iterator[Batch], given: ItemArguments) -> list[Batch]:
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
    rows: list[Sequence[Hashable]], held: list[Batch], given: ItemArguments, samples: int | None
) -> Items:
    [(width, _)] = Counter(map(len, rows)).most_common(1)
    count = min(sum(len(batch.rows) for batch in held), samples or MIN_SHUFFLES)
    if given.hand and width != given.hand:
        advice = f"if some columns are no part of it, name the others with {option('columns')}"
        raise ValueError(f"hand is {given.hand:,}, but the rows hold {width:,} items; {advice}")
    if not given.hand:
        _refuse_batches(rows)
    if not given.hand and width <= MAX_ITEMS:
        _refuse_hands(rows, given.n, given.max_hand_share)
    if given.hand and given.is_ordered:
        _refuse_sorted(rows)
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


def _refuse_batches(rows: SomeRows) -> None:
    """Refuse rows that go through nearly all the labels before any comes again."""
    labels = [label for row in rows for label in row[:_FEWEST_LABELS]]
    first_pass = labels[: math.ceil(_SEEN_IN_AN_EPOCH * len(set(labels)))]
    if (
        len(rows) > 1
        and len(set(first_pass)) == len(first_pass) >= _SEEN_IN_AN_EPOCH * _FEWEST_LABELS
        and _are_disjoint(*rows[:2])
    ):
        raise ValueError(
            "the first rows share no item, as if they were the batches of one permutation; "
            "join them end to end, as numpy.concatenate does, or log an item a line; "
            "if they are hands, give --hand (hand=)"
        )


def _are_disjoint(first: Sequence[Hashable], second: Sequence[Hashable]) -> bool:
    return set(first[:_FEWEST_LABELS]).isdisjoint(second)


def _refuse_hands(rows: SomeRows, n: int | None, max_share: float) -> None:
    """Refuse rows that look like hands. Rows with over `max_share` of the items are not hands."""
    [(size, _)] = Counter(map(len, rows)).most_common(1)
    valid = [frozenset(row) for row in rows if len(row) == len(set(row)) == size]
    pool = n or len(frozenset().union(*valid))
    are_most = len(valid) > 2 and 2 * len(valid) > len(rows)
    if are_most and _mostly_differ(valid) and size <= min(pool - 2, max_share * pool):
        raise ValueError(
            f"the rows look like hands of {size:,} items, not whole shuffles; give --hand {size} "
            "(hand=) and the number of items, and --unordered (ordered=False) if they are sorted"
        )


def _refuse_sorted(rows: SomeRows) -> None:
    """Refuse hands in which two items always come in the same order, whatever order that is."""
    pairs = Counter(pair for row in rows for pair in itertools.combinations(row[:_FIRST_PLACES], 2))
    is_one_way = not any((later, earlier) in pairs for earlier, later in pairs)
    is_evident = pairs.total() - len(pairs) >= _FEWEST_PAIRS
    if is_one_way and is_evident and _mostly_differ(list(map(frozenset, rows))):
        raise ValueError(
            "the hands are sorted, so their order says nothing; give --unordered (ordered=False)"
        )


def _mostly_differ(hands: list[frozenset[Hashable]]) -> bool:
    """Say whether no one hand makes up more than half of the rows."""
    return 2 * max(Counter(hands).values()) <= len(hands)
