"""Inferring what is shuffled, and so the kind of audit, from the arguments and the first rows."""

import itertools
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from numbers import Real

import numpy as np

from fastcore._core import checks
from fastcore._tables.cells import Batch, mostly
from fastcore._tables.options import option
from fastcore.shuffles._audit.arguments import ItemArguments, is_long
from fastcore.shuffles._audit.items import Items
from fastcore.shuffles._audit.listed_items import MAX_ITEMS, Hands, ListedItems, labels_drawn_from
from fastcore.shuffles._audit.long_hands import LongHands, NumberedHands
from fastcore.shuffles._audit.long_items import LongItems, as_labels
from fastcore.shuffles._audit.refusals import refuse_mistaken
from fastcore.shuffles._chi_square import MIN_SHUFFLES

_ROWS_TO_JUDGE = 200
_DRAWS_TO_SEE_ALL = 2**17  # A fair dealer of 2,000 items misses one with a chance below 1e-25.
_MOST_NEEDED = 2_000  # The samples from which the tests of hands serve any size.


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
    refuse_mistaken(rows, given)
    is_described = given.groups or given.weights is not None
    has_few = given.n and not is_long(given.n, given.hand, count)
    if given.labels is None and (is_described or (given.is_function and has_few)):
        given = given._replace(labels=_numbers_in(held, given))
    if given.labels is not None:
        return given.items(count)
    return _hands_in(held, given, count) if given.hand else _shuffled_in(rows, width, given, count)


def _numbers_in(held: list[Batch], given: ItemArguments) -> range:
    """Take the items to be 0 to n - 1, unless the first rows show that they are 1 to n."""
    assert given.n
    seen, numbers = sum(map(_labels_in, held), Counter[Hashable]()), range(given.n + 1)
    if not (
        given.is_function or mostly(isinstance(x, Real) and 0 <= float(x) <= given.n for x in seen)
    ):
        raise ValueError(f"say which item each weight or group is for, with {option('items')}")
    return numbers[1:] if given.n in seen and 0 not in seen else numbers[:-1]


def _shuffled_in(
    rows: list[Sequence[Hashable]], width: int, given: ItemArguments, count: int
) -> Items:
    items: Items
    if is_long(width, None, count):
        items = LongItems.found_in(rows, given.n)
    else:
        items = ListedItems.found_in(rows)
    if given.n and given.n != items.n:
        advice = (
            f"; if a row may leave some out, give {option('hand')}" if items.n < given.n else ""
        )
        raise ValueError(f"n is {given.n}, but the rows of source hold {items.n} items{advice}")
    given.describe(items)
    return items


def _hands_in(held: list[Batch], given: ItemArguments, count: int) -> Items:
    """Name the items that hands are drawn from, when only their number was given."""
    assert given.n
    assert given.hand
    n, hand, is_ordered = given.n, given.hand, given.is_ordered
    if not is_long(n, hand, count):
        labels = labels_drawn_from(sum(map(_labels_in, held), Counter[Hashable]()), n)
        return Hands(labels, hand, is_ordered=is_ordered)
    drawn = as_labels("source", np.concatenate([row for batch in held for row in batch.rows]))
    if drawn.dtype.kind in "iu" and np.mean((drawn >= 0) & (drawn <= n)) > 0.5:
        return NumberedHands(range(n), hand, is_ordered=is_ordered)
    if len(seen := np.unique(drawn)) != n:
        advice = f"list them all with {option('items')}"
        raise ValueError(f"the first hands show {len(seen):,} labels, and n is {n:,}; {advice}")
    return LongHands(seen, hand, is_ordered=is_ordered)


def _labels_in(batch: Batch) -> Counter[Hashable]:
    if isinstance(batch.rows, np.ndarray) and batch.rows.dtype != object:
        labels, counts = np.unique(batch.rows, return_counts=True)
        return Counter(dict(zip(labels.tolist(), counts.tolist(), strict=True)))
    return Counter(itertools.chain.from_iterable(batch.rows))
