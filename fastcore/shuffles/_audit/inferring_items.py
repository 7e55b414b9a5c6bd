"""Inferring what is shuffled, and so the kind of audit, from the arguments and the first rows.

Rows that would fail only because they are not what the audit was told they are, such as hands given
as whole shuffles, are refused here with advice.
"""

import itertools
import math
import numbers
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from fastcore._core import checks
from fastcore._tables.cells import Batch, mostly
from fastcore._tables.options import option
from fastcore.shuffles._audit.arguments import ItemArguments, is_long
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.listed_items import MAX_ITEMS, Hands, ListedItems, labels_drawn_from
from fastcore.shuffles._audit.long_hands import LongHands
from fastcore.shuffles._audit.long_items import FEWEST_ITEMS, LongItems, as_labels
from fastcore.shuffles._chi_square import MIN_SHUFFLES

_ROWS_TO_JUDGE = 200
_DRAWS_TO_SEE_ALL = 2**17  # A fair dealer of 2,000 items misses one with a chance below 1e-25.
_FIRST_PLACES, _MOST_BONUSES = 13, 2
_HAND_SHARE, _FUNCTIONS_HAND_SHARE = 0.95, 0.5  # A short row with more is a faulty shuffle.
_MOST_NEEDED = 2_000  # The samples from which the tests of hands serve any size.
_FEWEST_PAIRS, _FEWEST_LABELS = 50, 100
_SEEN_IN_AN_EPOCH = 0.9  # A loader may drop its last batch.

SomeRows = Sequence[Sequence[Hashable]]


def items_of(
    batches: Iterator[Batch], given: ItemArguments, samples: int | None
) -> tuple[Items, Iterator[Batch]]:
    """Read as few batches as it takes to know the items. Return them, and all the rows again."""
    held = _first_batches(batches, given)
    if held[0].width > MAX_ITEMS:
        rows = list(itertools.islice((row for batch in held for row in batch.rows), 2))
    else:
        listed = itertools.chain.from_iterable(batch.listed(0, _ROWS_TO_JUDGE) for batch in held)
        rows = list(itertools.islice(listed, _ROWS_TO_JUDGE))
    try:
        return _items_in(rows, held, given, samples), _draining(held, batches)
    except TypeError as error:
        raise TypeError(f"source must hold rows of numbers or text ({error})") from None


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
        if given.hand and (given.n or 0) <= MAX_ITEMS:
            wanted = max(_DRAWS_TO_SEE_ALL // given.hand, _MOST_NEEDED)
        if rows >= wanted:
            break
    if not held:
        raise ValueError("source holds no shuffles")
    return held


def _items_in(
    rows: list[Sequence[Hashable]], held: list[Batch], given: ItemArguments, samples: int | None
) -> Items:
    [(width, _)] = Counter(map(len, rows)).most_common(1)
    count = min(sum(len(batch.rows) for batch in held), samples or checks.INT64_MAX)
    if given.hand and width != given.hand:
        advice = f"if some columns are no part of it, name the others with {option('columns')}"
        raise ValueError(f"hand is {given.hand:,}, but the rows hold {width:,} items; {advice}")
    if not given.hand:
        _refuse_batches(rows)
        _refuse_hands(rows, given)
    elif given.is_ordered and given.weights is None:
        _refuse_sorted(rows)
    if given.labels is not None:
        return given.items(count)
    items = _hands_in(held, given, count) if given.hand else _shuffled_in(rows, width, given, count)
    if (given.groups or given.weights is not None) and not given.is_function:
        _require_numbered(items, held)
    return given.described(items)


def _shuffled_in(
    rows: list[Sequence[Hashable]], width: int, given: ItemArguments, count: int
) -> Items:
    items = (
        LongItems.found_in(rows, given.n)
        if is_long(width, None, count)
        else ListedItems.found_in(rows)
    )
    if given.n not in (None, items.n):
        advice = (
            f"; if a row may leave some out, give {option('hand')}"
            if items.n < (given.n or 0)
            else ""
        )
        raise ValueError(f"n is {given.n}, but the rows of source hold {items.n} items{advice}")
    return items


def _hands_in(held: list[Batch], given: ItemArguments, count: int) -> Items:
    """Name the items that hands are drawn from, when only their number was given."""
    assert given.n
    assert given.hand
    n, hand, is_ordered = given.n, given.hand, given.is_ordered
    if not is_long(n, hand, count):
        seen = sum(map(_labels_in, held), Counter[Hashable]())
        counts_from_0 = given.is_function and (0 in seen or n not in seen)  # As it was given them.
        labels = range(n) if counts_from_0 else labels_drawn_from(seen, n)
        return Hands(labels, hand, is_ordered=is_ordered)
    drawn = as_labels("source", np.concatenate([row for batch in held for row in batch.rows]))
    if drawn.dtype.kind in "iu" and mostly(
        (drawn[:_FEWEST_LABELS] >= 0) & (drawn[:_FEWEST_LABELS] <= n)
    ):
        return LongHands.numbered(n, drawn, hand, is_ordered=is_ordered)
    if len(labels_seen := np.unique(drawn)) != n:
        raise ValueError(
            f"the first hands show {len(labels_seen):,} labels, and n is {n:,}; "
            f"list them all with {option('items')}"
        )
    return LongHands(labels_seen, hand, is_ordered=is_ordered)


def _require_numbered(items: Items, held: list[Batch]) -> None:
    """Refuse to guess which label each weight or group belongs to."""
    labels, n = items.labels, items.n
    is_numbered = isinstance(labels, range) or list(labels) in (
        list(range(n)),
        list(range(1, n + 1)),
    )
    if not (is_numbered and any(end in _labels_in(batch) for batch in held for end in (0, n))):
        raise ValueError(f"say which item each weight or group is for, with {option('items')}")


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


def _refuse_hands(rows: SomeRows, given: ItemArguments) -> None:
    """Refuse rows that look like hands, as the epochs of a loader that drops a batch do."""
    [(size, _)] = Counter(map(len, rows)).most_common(1)
    if size > MAX_ITEMS:
        are_hands = len(rows) > 1 and not given.is_function and _differ_as_hands(*rows)
    else:
        valid = [frozenset(row) for row in rows if len(row) == len(set(row)) == size]
        pool = given.n or len(frozenset().union(*valid))
        is_epoch = size >= FEWEST_ITEMS and not given.is_function
        share = _FUNCTIONS_HAND_SHARE if given.is_function else _HAND_SHARE
        most = pool - 1 if is_epoch else min(pool - 2, share * pool)
        are_most = len(valid) > (1 if is_epoch else 2) and 2 * len(valid) > len(rows)
        are_hands = are_most and _mostly_differ(valid) and size <= most
    if are_hands:
        raise ValueError(
            f"the rows look like hands of {size:,} items, not whole shuffles; give --hand {size} "
            "(hand=) and the number of items, and --unordered (ordered=False) if they are sorted"
        )


def _differ_as_hands(*rows: Sequence[Hashable]) -> bool:
    """Say whether two long rows each hold different labels, and not the same ones."""
    first, second = (as_labels("source", row) for row in rows)
    if first.shape != second.shape or first.dtype.kind != second.dtype.kind:
        return False
    if first.dtype.kind in "iu" and first.sum() == second.sum() and np.ptp(first) == len(first) - 1:
        return False  # The usual case, without sorting.
    first, second = np.unique(first), np.unique(second)
    return len(first) == len(second) == len(rows[0]) and not np.array_equal(first, second)


def _refuse_sorted(rows: SomeRows) -> None:
    """Refuse hands that are sorted in any way, but for a bonus ball or two at the end."""
    width = len(rows[0])
    sizes = {min(width - bonuses, _FIRST_PLACES) for bonuses in range(_MOST_BONUSES + 1)}
    is_sorted = any(_are_sorted([list(row[:size]) for row in rows]) for size in sizes if size > 1)
    if is_sorted and _mostly_differ(list(map(frozenset, rows))):
        raise ValueError(
            "the hands are sorted, so their order says nothing; give --unordered (ordered=False)"
        )


def _are_sorted(rows: list[list[Any]]) -> bool:
    """Say whether rows all rise or all fall, or two items come in one order whenever they meet."""
    pairs = Counter(pair for row in rows for pair in itertools.combinations(row, 2))
    if any((later, earlier) in pairs for earlier, later in pairs):
        return False
    are_numbers = all(isinstance(label, numbers.Real) for pair in pairs for label in pair)
    is_monotonic = are_numbers and len({earlier < later for earlier, later in pairs}) == 1
    return pairs.total() - (0 if is_monotonic else len(pairs)) >= _FEWEST_PAIRS


def _mostly_differ(hands: list[frozenset[Hashable]]) -> bool:
    """Say whether no one hand makes up more than half of the rows."""
    return 2 * max(Counter(hands).values()) <= len(hands)
