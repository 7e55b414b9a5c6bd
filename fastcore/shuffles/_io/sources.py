"""The kinds of source that can be audited, and reading those that hold rows."""

import itertools
import numbers
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import LabelArray
from fastcore._tables.arrays import read_frame
from fastcore._tables.cells import Batch
from fastcore._tables.options import Options
from fastcore._tables.streams import opened, source_of
from fastcore.shuffles._io.batches import (
    LONGEST_ROW,
    are_labels,
    from_array,
    from_iterable,
    word_cutter,
)
from fastcore.shuffles._io.columns import Expected
from fastcore.shuffles._io.logs import from_log, selected

_PART, _ENTRIES_JUDGED = 2**16, 200


@runtime_checkable
class SupportsArray(Protocol):
    """An array, or what NumPy can read as one, such as a DataFrame."""

    def __array__(self) -> LabelArray: ...


ShuffleFunction: TypeAlias = Callable[[list[Any]], Iterable[Hashable] | None]
"""Shuffles a list of the user's labels in place, or returns it shuffled."""
RowSource: TypeAlias = (
    os.PathLike[str] | IO[str] | IO[bytes] | SupportsArray | Iterable[Iterable[Hashable]]
)
"""A log, by its path or open; an array; or any rows."""
Source: TypeAlias = str | ShuffleFunction | RowSource
"""A string is the name of a method."""


def calls(
    shuffle: ShuffleFunction, labels: Sequence[Hashable], hand: int | None
) -> Iterator[Iterable[Hashable]]:
    """Call a function again and again, each time on a fresh ordered list."""
    ordered = labels.tolist() if isinstance(labels, np.ndarray) else labels
    while True:
        deck = list(ordered)
        row: Any = deck if (result := shuffle(deck)) is None else result
        if hand == 1 and isinstance(row, numbers.Number | str):
            row = [row]
        if not isinstance(row, Iterable):
            raise TypeError(f"source must give shuffles as lists, not {checks.show(row)}")
        if hand and isinstance(row, set | frozenset):  # It has no order.
            row = sorted(row, key=repr)
        is_whole = isinstance(row, Sized) and len(row) == len(labels)
        yield list(row)[:hand] if hand and is_whole else row


class Opened(NamedTuple):
    batches: Iterator[Batch]
    notes: list[str]
    """How the batches so far were read."""
    rows: int | None = None
    """How many there will be, if that is known."""


@contextmanager
def reading(
    source: RowSource, options: Options, expected: Expected, samples: int | None
) -> Iterator[Opened]:
    """Open a source, for its batches.

    No more than `samples` rows are taken from an iterable; other sources may give more.
    """
    notes: list[str] = []
    if isinstance(source, os.PathLike):
        with opened(Path(source)) as log:
            yield Opened(from_log(log, options, expected, notes, samples), notes)
    elif hasattr(source, "read"):
        log = source_of(source, str(getattr(source, "name", "the log")))
        yield Opened(from_log(log, options, expected, notes, samples), notes)
    elif isinstance(source, SupportsArray):
        refuse_options(options._replace(columns=None, rows=None))
        if hasattr(source, "iloc") and hasattr(source, "columns"):
            yield Opened(
                from_log(read_frame(source, options), options, expected, notes, samples), notes
            )
            return
        array = checks.plain_array("source", source)
        batches = selected(_from_any_array(array, expected), options, "source")
        yield Opened(batches, notes, len(array) if array.ndim == 2 and not options.rows else None)
    elif isinstance(source, Iterable):
        refuse_options(options._replace(rows=None))
        if options.rows:
            numbered = enumerate(itertools.islice(source, max(s.stop for s in options.rows) - 1), 1)
            source = (row for i, row in numbered if options.wants(i))
        rows = len(source) if isinstance(source, Sized) else None
        yield Opened(_rows_or_one(source, samples, expected), notes, rows)
    else:
        raise TypeError(
            f"source must be a function, rows, a Path or a method's name, not {checks.show(source)}"
        )


def _from_any_array(array: LabelArray, expected: Expected) -> Iterator[Batch]:
    """Read rows, or one permutation, which may stand in a column."""
    if array.ndim == 2 and array.shape[1] == 1 and not expected.hand:
        array = array[:, 0]
    if array.ndim != 1 or not len(array):
        return from_array(array)
    if expected.hand in (None, len(array)) and are_labels(
        array[:_ENTRIES_JUDGED].tolist(), expected.items
    ):
        return from_array(array[np.newaxis])
    return _rows_or_one(array.tolist(), None, expected)


def _rows_or_one(source: Iterable[Any], samples: int | None, expected: Expected) -> Iterator[Batch]:
    """Read rows, or labels that make one permutation, as a data loader's sampler yields."""
    entries, (items, _, hand) = iter(source), expected
    first = list(itertools.islice(entries, 1))
    if is_text := bool(first) and isinstance(first[0], str):  # Other rows may be reused.
        first += itertools.islice(entries, min(samples or _ENTRIES_JUDGED, _ENTRIES_JUDGED) - 1)
    every = itertools.chain(first, entries)
    if first and hand == 1 and (is_text or are_labels(first, items)):
        return from_iterable([label] for label in itertools.islice(every, samples))
    if first and not (hand and is_text) and are_labels(first, items):
        return from_array(_one_row(every)[np.newaxis])
    cut = word_cutter(list(map(str, first)), items, "source") if is_text else list
    return from_iterable(itertools.islice(every, samples), cut)


def _one_row(labels: Iterator[Any]) -> LabelArray:
    parts = []
    while len(part := np.array(list(itertools.islice(labels, _PART)))):
        parts.append(part)
        checks.integer("the number of items in source", sum(map(len, parts)), limit=LONGEST_ROW)
    return np.concatenate(parts)


def refuse_options(options: Options) -> None:
    """Refuse any option for reading, as the source is no log."""
    for name, value in options._asdict().items():
        if value is not None:
            raise ValueError(f"{name} says how to read a log, and this source is none")
