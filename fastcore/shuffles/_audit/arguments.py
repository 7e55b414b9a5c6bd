"""What the user said of the items, checked; and the items, if that is enough to know them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks
from fastcore._core.arrays import FloatArray
from fastcore._core.text import argument
from fastcore.shuffles._audit import long_items
from fastcore.shuffles._audit.battery.hands.totals import Totals
from fastcore.shuffles._audit.items import Groups, Items
from fastcore.shuffles._audit.listed_items import MAX_ITEMS, Hands, ListedItems
from fastcore.shuffles._audit.long_hands import LongHands
from fastcore.shuffles._audit.long_items import FEWEST_ITEMS, LongItems, as_labels
from fastcore.shuffles._chi_square import MIN_SHUFFLES
from fastcore.shuffles._io.columns import Expected


class ItemArguments(NamedTuple):
    n: int | None
    labels: Sequence[Hashable] | None
    hand: int | None
    is_ordered: bool
    groups: Groups | None
    weights: FloatArray | None
    is_function: bool = False
    """Whether the rows come from a function that was given the items."""

    @classmethod
    def check(
        cls,
        n: object,
        items: Iterable[Hashable] | None,
        hand: object,
        ordered: object,
        groups: Iterable[Hashable] | None,
        weights: ArrayLike | Mapping[Any, float] | None,
    ) -> Self:
        """Check the arguments of `audit`. A hand of all the items is a shuffle."""
        count = None if n is None else checks.integer("n", n, 2, limit=long_items.MAX_ITEMS)
        labels = None if items is None else _check_labels("items", items)
        labels, groups = _in_turn("groups", groups, labels)
        labels, weights = _in_turn("weights", weights, labels)
        grouping = None if groups is None else _check_groups(groups)
        chances = None if weights is None else _check_weights(weights)
        sizes = {"items": labels, "groups": grouping and grouping.of_item, "weights": chances}
        count = _agreed(
            count, {name: len(each) for name, each in sizes.items() if each is not None}
        )
        is_ordered = checks.flag("ordered", ordered)
        if hand is not None and count is None:
            wanted = f"{argument('n')} or {argument('items')}"
            raise TypeError(f"{argument('hand')} needs {wanted}, as an item may never be drawn")
        size = None if hand is None else checks.integer("hand", hand, 1, count)
        if not is_ordered and size in (None, count):
            raise ValueError(f"order can be ignored only in a {argument('hand')} of fewer than all")
        if chances is not None:
            _check_weighted(chances, size, labels, is_alone=grouping is None and is_ordered)
        return cls(count, labels, None if size == count else size, is_ordered, grouping, chances)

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
        items: Items
        if is_long(self.n, self.hand, samples):
            held = labels if isinstance(labels, range) else as_labels("items", labels)
            items = (
                LongHands(held, self.hand, is_ordered=self.is_ordered)
                if self.hand
                else LongItems(held)
            )
        elif self.hand:
            items = Hands(labels, self.hand, is_ordered=self.is_ordered)
        else:
            items = ListedItems(labels)
        self.describe(items)
        return items

    def describe(self, items: Items) -> None:
        """Give the items their weights or groups. Labels that repeat are groups by default."""
        items.groups, items.weights = self.groups, self.weights
        if self.weights is not None:
            items.outcomes = None
        elif items.has_ties and not self.groups:
            items.groups = Groups.of(items.labels)


def is_long(n: int, hand: int | None, samples: int) -> bool:
    """Say whether the items are too many, or the samples too few, for a table of each item."""
    if n > MAX_ITEMS or (hand or n) < FEWEST_ITEMS:
        return n > MAX_ITEMS
    needed = (
        Totals.samples_needed(Hands(range(n), hand, is_ordered=False)) if hand else MIN_SHUFFLES
    )
    return samples < needed


def _agreed(n: int | None, sizes: dict[str, int]) -> int | None:
    """Return the number of items, on which the arguments must agree."""
    said = f"{argument('n')} is"
    for name, size in sizes.items():
        if n is None:
            n, said = size, f"{name} has"
        elif size != n:
            noun = "values" if name == "weights" else "labels"
            raise ValueError(f"{said} {n}, but {name} has {size} {noun}")
    return n


def _check_labels(name: str, items: Iterable[Hashable]) -> Sequence[Hashable]:
    most = long_items.MAX_ITEMS
    if isinstance(items, set | frozenset):
        raise TypeError(f"{name} must be in their order before shuffling, not a set")
    if hasattr(items, "__array__") and len(np.shape(cast(Any, items))):
        items = checks.plain_array(name, items)
    if isinstance(items, range | np.ndarray) and len(items[: MAX_ITEMS + 1]) > MAX_ITEMS:
        checks.integer(f"the number of {name}", len(items[: most + 1]), limit=most)
        return cast(Sequence[Hashable], items)
    if isinstance(items, np.ndarray):
        items = items.tolist()
    limit = most if isinstance(items, Sequence) else 10**6  # It may be endless.
    return checks.listed(name, list(items) if isinstance(items, str) else items, limit)


def _in_turn(name: str, values: Any, labels: Sequence[Hashable] | None) -> tuple[Any, Any]:
    """Return the items and their values in turn, if a dict or a pandas Series has them by item."""
    if not hasattr(values, "keys"):
        return labels, values
    by_item = dict(values.items())
    if list(by_item) == list(range(len(by_item))) and not isinstance(values, Mapping):
        return labels, values  # Its index only counts.
    labels = list(by_item) if labels is None else labels
    for label in (label for label in labels if label not in by_item):
        raise ValueError(f"{name} has nothing for item {checks.show(label)}")
    return labels, [by_item[label] for label in labels]


def _check_groups(groups: Iterable[Hashable]) -> Groups:
    labels = _check_labels("groups", groups)
    try:
        found = Groups.of(labels)
    except TypeError as error:
        raise TypeError(f"groups must be hashable, like numbers or text ({error})") from None
    if len(found.labels) < 2:
        raise ValueError(f"groups must hold two different labels, not {checks.show(labels)}")
    return found


def _check_weights(weights: Any) -> FloatArray:
    try:
        values = np.asarray(checks.plain_array("weights", weights), float)
    except (TypeError, ValueError, OverflowError):
        raise TypeError(f"weights must be a list of numbers, not {checks.show(weights)}") from None
    if values.ndim != 1 or len(values) < 2 or not (values.min() >= 0 and 0 < values.max() < np.inf):
        raise ValueError(
            "weights must be two or more finite numbers, none negative and not all zero, "
            f"not {checks.show(weights)}"
        )
    return np.asarray(values / values.max())


def _check_weighted(
    weights: FloatArray, hand: int | None, labels: Sequence[Hashable] | None, *, is_alone: bool
) -> None:
    if not is_alone:
        raise ValueError("weights need the items in the order of their draws, and no groups")
    if (possible := np.count_nonzero(weights)) < (hand or len(weights)):
        raise ValueError(
            f"only {possible:,} weights are above 0, so give a {argument('hand')} of no more"
        )
    if labels is not None and not isinstance(labels, range):
        weight_of = dict(zip(labels, weights.tolist(), strict=True))
        if not np.array_equal([weight_of[label] for label in labels], weights):
            raise ValueError(
                "weights must be equal for the copies of a label, as rows cannot tell them apart"
            )
