"""Shuffles as the tests see them: batches of rows, with the rows before them for lagged tests."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from fastcore._core.arrays import FloatArray
from fastcore._core.compiler.jit import kernel
from fastcore._run import stop_if_cancelled
from fastcore.shuffles._audit.items import MAX_LAG, CodeArray

_Value = TypeVar("_Value")
SLICE_LENGTH = 2**16
_BLOCK, _FIRST_BLOCKS, _THINNING = 2**10, 32, 32


def slices(n: int, size: int = SLICE_LENGTH) -> Iterator[slice]:
    """Cut a long row into slices that fit the cache, and check for Ctrl-C between them."""
    for start in range(0, n, size):
        stop_if_cancelled()
        yield slice(start, min(n, start + size))


class Rows:
    """Some permutations or hands of 0..n-1, which stay in the cache while each test reads them."""

    def __init__(self, items: CodeArray) -> None:
        self.items = items
        """``items[row, place]`` is the item in that place."""
        self._shared: dict[object, Any] = {}

    def __len__(self) -> int:
        return len(self.items)

    @property
    def places(self) -> CodeArray:
        """The inverse permutations: ``places[row, item]`` is the place of that item."""
        return self.shared(_inverses)

    def shared(self, function: Callable[["Rows"], _Value]) -> _Value:
        """Return ``function(self)``, working it out only once however many tests ask."""
        if function not in self._shared:
            self._shared[function] = function(self)
        value: _Value = self._shared[function]
        return value


def _inverses(rows: Rows) -> CodeArray:
    places = np.empty_like(rows.items)
    for part in slices(places.shape[1]):
        _invert(rows.items, part.start, part.stop, places)
    return places


@kernel
def _invert(items: CodeArray, start: int, stop: int, places: CodeArray) -> None:
    for i in range(len(items)):
        row, inverse = items[i, start:stop], places[i]
        for place in range(len(row)):
            inverse[row[place]] = start + place


def relative(places_before: CodeArray, items: CodeArray) -> Rows:
    """Return the *relative permutations*: for each place of a row, where its item was before.

    Each is uniform if the later row is fair, whatever the earlier one is.
    """
    found = np.empty_like(items)
    for part in slices(items.shape[1]):
        _look_up(places_before, items, part.start, part.stop, found)
    return Rows(found)


@kernel
def _look_up(places: CodeArray, items: CodeArray, start: int, stop: int, found: CodeArray) -> None:
    for i in range(len(items)):
        place_of, row, out = places[i], items[i, start:stop], found[i, start:stop]
        for place in range(len(row)):
            out[place] = place_of[row[place]]


class Window(NamedTuple):
    """Rows of which those from `start` on are counted. Those before serve only as their lags."""

    rows: Rows
    start: int
    first: int
    """The index of ``rows[0]``, in the whole run."""


@dataclass
class Stretch:
    """Some consecutive samples of a run, as a `SequenceTest` receives them."""

    first: int
    """The index of the first, in the whole run."""
    codes: CodeArray
    """Their labels as integers. Unlike in `rows`, the copies of a repeated label are equal."""
    drawn: CodeArray
    """Their items. `rows` has the same, unless weights were undone."""
    quantiles: FloatArray | None
    """With weights, where each draw fell among the weight left, from the lightest item up."""
    rows: Rows
    earlier: CodeArray
    """The rows just before them: the items' `max_lag`, or all there are."""
    are_alike: bool
    """Whether the run is a method's, so that any part of it is like any other."""

    @cached_property
    def windows(self) -> list[Window]:
        """The rows, each with those before it. Only the first few are copied to that end."""
        lead = len(self.earlier)
        boundary = Rows(np.concatenate([self.earlier, self.rows.items[:MAX_LAG]]))
        rest = [Window(self.rows, MAX_LAG, self.first)] if len(self.rows) > MAX_LAG else []
        return [Window(boundary, lead, self.first - lead), *rest]

    @cached_property
    def thinned(self) -> list[Window]:
        """What the costliest tests count: all of a user's rows, as they may change anywhere.

        Of a method's blocks of 1,024 samples, it is the first 32 and then one in every 32.
        """
        if not self.are_alike:
            return self.windows
        return [part for window in self.windows for part in _thinned(window)]

    @cached_property
    def steps(self) -> list[Window]:
        """The permutation of each of those rows relative to the one before."""
        steps = []
        for rows, start, first in self.thinned:
            begin = max(start, 1)
            steps.append(
                Window(relative(rows.places[begin - 1 :], rows.items[begin:]), 0, first + begin)
            )
        return steps


def _thinned(window: Window) -> Iterator[Window]:
    rows, start, first = window
    for block in range((first + start) // _BLOCK, (first + len(rows) - 1) // _BLOCK + 1):
        if block < _FIRST_BLOCKS or block % _THINNING == 0:
            begin = max(start, block * _BLOCK - first)
            seen_from = max(0, begin - MAX_LAG)
            part = Rows(rows.items[seen_from : (block + 1) * _BLOCK - first])
            yield Window(part, begin - seen_from, first + seen_from)
