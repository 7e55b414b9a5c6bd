"""Refusing, with advice, rows that would fail only as they are not what the audit was told."""

import itertools
import math
import numbers
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from fastcore.shuffles._audit.arguments import ItemArguments
from fastcore.shuffles._audit.listed_items import MAX_ITEMS
from fastcore.shuffles._audit.long_items import FEWEST_ITEMS, as_labels

_PLACES_JUDGED, _MOST_BONUSES = 13, 2
_HAND_SHARE, _FUNCTIONS_HAND_SHARE = 0.95, 0.5  # A short row with more is a faulty shuffle.
_FEWEST_PAIRS, _FEWEST_LABELS = 50, 100
_SEEN_IN_AN_EPOCH = 0.9  # A loader may drop its last batch.

SomeRows = Sequence[Sequence[Hashable]]


def refuse_mistaken(rows: SomeRows, given: ItemArguments) -> None:
    """Judge the first rows."""
    if not given.hand:
        _refuse_batches(rows)
        _refuse_hands(rows, given)
    elif given.is_ordered and given.weights is None:
        _refuse_sorted(rows)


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
    sizes = [len(rows[0]) - bonuses for bonuses in range(_MOST_BONUSES + 1)]
    is_sorted = any(_are_sorted(rows, size) for size in sizes if size > 1)
    if is_sorted and _mostly_differ(list(map(frozenset, rows))):
        raise ValueError(
            "the hands are sorted, so their order says nothing; give --unordered (ordered=False)"
        )


def _are_sorted(rows: SomeRows, size: int) -> bool:
    """Say whether the first places all rise or all fall, or two items always meet in one order."""
    spread = range(0, size, max(1, size // _PLACES_JUDGED))
    places = sorted({*range(min(size, _PLACES_JUDGED)), *spread})
    judged: list[list[Any]] = [[row[i] for i in places] for row in rows if len(row) >= size]
    pairs = Counter(pair for row in judged for pair in itertools.combinations(row, 2))
    if any((later, earlier) in pairs for earlier, later in pairs):
        return False
    are_numbers = all(isinstance(label, numbers.Real) for pair in pairs for label in pair)
    is_monotonic = are_numbers and len({earlier < later for earlier, later in pairs}) == 1
    return pairs.total() - (0 if is_monotonic else len(pairs)) >= _FEWEST_PAIRS


def _mostly_differ(hands: list[frozenset[Hashable]]) -> bool:
    """Say whether no one hand makes up more than half of the rows."""
    return 2 * max(Counter(hands).values()) <= len(hands)
