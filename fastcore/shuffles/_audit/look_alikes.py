"""Rows that would fail only because they are not what the audit was told they are."""

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Sequence

_FIRST_PLACES = 13
_FEWEST_PAIRS, _FEWEST_LABELS = 50, 100
_SEEN_IN_AN_EPOCH = 0.9  # A loader may drop its last batch.

SomeRows = Sequence[Sequence[Hashable]]


def refuse_batches(rows: SomeRows) -> None:
    """Refuse rows that go through nearly all the labels before any comes again."""
    labels = [label for row in rows for label in row[:_FEWEST_LABELS]]
    first_pass = labels[: math.ceil(_SEEN_IN_AN_EPOCH * len(set(labels)))]
    if (
        len(rows) > 1
        and len(set(first_pass)) == len(first_pass) >= _SEEN_IN_AN_EPOCH * _FEWEST_LABELS
        and _are_apart(*rows[:2])
    ):
        raise ValueError(
            "the first rows share no item, as if they were the batches of one permutation; "
            "join them end to end, as numpy.concatenate does, or log an item a line; "
            "if they are hands, give --hand (hand=)"
        )


def _are_apart(first: Sequence[Hashable], second: Sequence[Hashable]) -> bool:
    return set(first[:_FEWEST_LABELS]).isdisjoint(second)


def refuse_hands(rows: SomeRows, n: int | None, most_share: float) -> None:
    """Refuse different hands of `n` items, or of those seen. Fuller rows rather lost some items."""
    [(size, _)] = Counter(map(len, rows)).most_common(1)
    sound = [frozenset(row) for row in rows if len(row) == len(set(row)) == size]
    pool = n or len(frozenset().union(*sound))
    are_most = len(sound) > 2 and 2 * len(sound) > len(rows)
    if are_most and _vary(sound) and size <= min(pool - 2, most_share * pool):
        raise ValueError(
            f"the rows look like hands of {size:,} items, not whole shuffles; give --hand {size} "
            "(hand=) and the number of items, and --unordered (ordered=False) if they are sorted"
        )


def refuse_sorted(rows: SomeRows) -> None:
    """Refuse hands in which two items always come in the same order, whatever order that is."""
    pairs = Counter(pair for row in rows for pair in itertools.combinations(row[:_FIRST_PLACES], 2))
    is_one_way = not any((later, earlier) in pairs for earlier, later in pairs)
    is_evident = pairs.total() - len(pairs) >= _FEWEST_PAIRS
    if is_one_way and is_evident and _vary(list(map(frozenset, rows))):
        raise ValueError(
            "the hands are sorted, so their order says nothing; give --unordered (ordered=False)"
        )


def _vary(hands: list[frozenset[Hashable]]) -> bool:
    return 2 * max(Counter(hands).values()) <= len(hands)
