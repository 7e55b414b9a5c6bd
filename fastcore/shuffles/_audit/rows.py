"""Shuffles as the tests see them."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from fastcore._core.arrays import UInt16Array
from fastcore._core.jit import kernel

_Value = TypeVar("_Value")


class Rows:
    """Some permutations of 0..n-1, few enough to stay in the cache while each test reads them."""

    def __init__(self, items: UInt16Array) -> None:
        self.items = items
        """``items[row, place]`` is the item in that place."""
        self._shared: dict[object, Any] = {}

    def __len__(self) -> int:
        return len(self.items)

    @property
    def places(self) -> UInt16Array:
        """The inverse permutations: ``places[row, item]`` is the place of that item."""
        return self.shared(_inverses)

    def shared(self, function: Callable[["Rows"], _Value]) -> _Value:
        """Return ``function(self)``, working it out only once however many tests ask."""
        if function not in self._shared:
            self._shared[function] = function(self)
        value: _Value = self._shared[function]
        return value


class Stretch(NamedTuple):
    """Some consecutive samples of a run."""

    first: int
    """The index of the first, in the whole run."""
    codes: UInt16Array
    """The codes of their labels, in which copies of a label are alike."""
    rows: Rows


def _inverses(rows: Rows) -> UInt16Array:
    places = np.empty_like(rows.items)
    _invert(rows.items, places)
    return places


@kernel
def _invert(items: UInt16Array, places: UInt16Array) -> None:
    for i in range(len(items)):
        row, inverse = items[i], places[i]
        for place in range(len(row)):
            inverse[row[place]] = place
