"""Users' shuffles in batches of bounded size."""

import itertools
import numbers
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from fastcore import _tables as tables
from fastcore._core import checks
from fastcore._core.arrays import IntArray, LabelArray
from fastcore._core.text import counted, fault

_ITEMS_A_BATCH = 2**18
_FIRST_ROWS, _FEWEST_WORDS = 200, 30
LONGEST_ROW = 10**8
LONG_ROW = 2_000
"""Longer rows come a few at a time, and arrays of them are never made into lists."""


class Batch(NamedTuple):
    """Some consecutive shuffles, and for a log the line of each."""

    rows: LabelArray | list[Any]
    lines: IntArray | list[int] | None = None

    @property
    def width(self) -> int:
        """The length of the first row."""
        return len(self.rows[0])

    def listed(self, start: int = 0, stop: int = _FIRST_ROWS) -> list[list[Any]]:
        """Return some rows as lists of Python values."""
        rows = self.rows[start:stop]
        return [row.tolist() if isinstance(row, np.ndarray) else row for row in rows]


def rows_a_batch(n: int) -> int:
    """Return how many rows of `n` items to handle at once."""
    return max(_FIRST_ROWS if n <= LONG_ROW else 1, _ITEMS_A_BATCH // max(1, n))


def require_width(batch: Batch, width: int | None, source: str) -> None:
    """Refuse a row that is not of this width, or if none is known yet, of the usual one."""
    sizes = [batch.width] if isinstance(batch.rows, np.ndarray) else list(map(len, batch.rows))
    width = width or int(np.median(sizes))
    for i, size in enumerate(sizes):
        if size != width:
            line = None if batch.lines is None else int(batch.lines[i])
            raise fault(source, line, f"a row has {counted(size, 'item')}, not {width}")


def from_array(rows: LabelArray) -> Iterator[Batch]:
    """Yield parts of an array."""
    if rows.ndim != 2:
        raise ValueError(
            f"source must be one permutation or have a shuffle a row, not shape {rows.shape}"
        )
    step = rows_a_batch(rows.shape[1])
    return (Batch(rows[start : start + step]) for start in range(0, len(rows), step))


def are_labels(entries: Sequence[Any]) -> bool:
    """Say whether the first entries of a source are labels, rather than whole shuffles.

    Words are shuffles of their letters if most have the same ones, or as many as all have together.
    """
    if not isinstance(entries[0], str):
        return isinstance(entries[0], numbers.Number) or getattr(entries[0], "ndim", None) == 0
    words = list(map(str, entries))
    [(usual, count)] = Counter("".join(sorted(word)) for word in words).most_common(1)
    is_as_long = abs(len(set("".join(words))) - len(usual)) <= 1
    are_paths = all("." in word or "/" in word for word in words)
    are_orders = 2 * count > len(words) or (is_as_long and not are_paths)
    return (
        not are_orders
        and len(words) >= _FEWEST_WORDS
        and not any(" " in w or "," in w for w in words)
    )


def with_columns(
    batch: Batch, options: tables.Options, source: str, headings: Iterable[object] = ()
) -> Batch:
    """Keep the columns of an array that the user named, if any."""
    if not options.columns:
        return batch
    rows, header = np.asarray(batch.rows), tables.Row(0, list(map(str, headings)))
    pick = tables.named_columns(
        options.columns, header if header.cells else None, rows.shape[1], source
    )
    return Batch(rows[:, list(pick.kept)])


def from_iterable(rows: Iterable[Any]) -> Iterator[Batch]:
    """Yield copies of the rows, because a generator may reuse one list."""
    copies = map(_copy, rows)
    for first in copies:
        yield Batch([first, *itertools.islice(copies, rows_a_batch(len(first)) - 1)])


def _copy(row: Any) -> list[Any] | LabelArray:
    if isinstance(row, str) and any(c.isspace() or c == "," for c in row):
        raise TypeError("source holds lines of text; pass the log's Path, or the open file")
    if hasattr(row, "__array__"):
        row = checks.plain_array("source", row)
        if row.ndim == 1 and len(row) > LONG_ROW:
            return np.array(row)
    try:
        return list(row.tolist() if hasattr(row, "tolist") else row)
    except TypeError:
        raise TypeError(f"source must give shuffles as lists, not {checks.show(row)}") from None
