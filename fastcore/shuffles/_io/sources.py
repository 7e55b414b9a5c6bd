"""The kinds of source that can be audited, and reading those that hold rows."""

import itertools
import numbers
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

import numpy as np

from fastcore import _tables as tables
from fastcore._core import checks
from fastcore._core.arrays import LabelArray
from fastcore.shuffles._io.batches import (
    LONGEST_ROW,
    Batch,
    from_array,
    from_iterable,
    with_columns,
)
from fastcore.shuffles._io.layout import Expected
from fastcore.shuffles._io.logs import from_log

_PART = 2**16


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
    source: RowSource, options: tables.Options, expected: Expected, samples: int | None
) -> Iterator[Opened]:
    """Open a source, for its batches.

    No more than `samples` rows are taken from an iterable; other sources may give more.
    """
    notes: list[str] = []
    if isinstance(source, os.PathLike):
        with tables.opened(Path(source)) as log:
            yield Opened(from_log(log, options, expected, notes), notes)
    elif hasattr(source, "read"):
        log = tables.source_of(source, str(getattr(source, "name", "the log")))
        yield Opened(from_log(log, options, expected, notes), notes)
    elif isinstance(source, SupportsArray):
        refuse_options(options._replace(columns=None))
        array, headings = checks.plain_array("source", source), getattr(source, "columns", ())
        array = array[:, np.newaxis] if array.ndim == 1 and expected.hand == 1 else array
        batches = (with_columns(batch, options, "source", headings) for batch in from_array(array))
        yield Opened(batches, notes, len(array) if array.ndim == 2 else None)
    elif isinstance(source, Iterable):
        refuse_options(options)
        rows = len(source) if isinstance(source, Sized) else None
        yield Opened(_rows_or_one(source, samples, expected.hand), notes, rows)
    else:
        raise TypeError(
            f"source must be a function, rows, a Path or a method's name, not {checks.show(source)}"
        )


def _rows_or_one(source: Iterable[Any], samples: int | None, hand: int | None) -> Iterator[Batch]:
    """Read rows, or numbers that make one permutation, as a data loader's sampler yields."""
    entries = iter(source)
    for first in itertools.islice(entries, 1):
        every = itertools.chain([first], entries)
        if not isinstance(first, numbers.Number):
            yield from from_iterable(itertools.islice(every, samples))
        elif hand == 1:
            yield from from_iterable([label] for label in itertools.islice(every, samples))
        else:
            yield Batch(_one_row(every)[np.newaxis])


def _one_row(labels: Iterator[Any]) -> LabelArray:
    parts = []
    while len(part := np.array(list(itertools.islice(labels, _PART)))):
        parts.append(part)
        checks.integer("the number of items in source", sum(map(len, parts)), limit=LONGEST_ROW)
    return np.concatenate(parts)


def refuse_options(options: tables.Options) -> None:
    """Refuse any option for reading, as the source is no log."""
    for name, value in options._asdict().items():
        if value is not None:
            raise ValueError(f"{name} says how to read a log, and this source is none")
