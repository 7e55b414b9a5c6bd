"""Users' shuffles in batches of bounded size."""

import itertools
import numbers
import re
import string
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import LabelArray
from fastcore._tables.cells import Batch, commonest, mostly
from fastcore._tables.options import ask

_ITEMS_PER_BATCH, _FIRST_ROWS, _FEWEST_WORDS = 2**18, 200, 30
LONGEST_ROW = 10**8
LONG_ROW = 2_000
"""Longer rows come a few at a time, and arrays of them are never made into lists."""


def rows_per_batch(n: int) -> int:
    """Return how many rows of `n` items to handle at once."""
    return max(_FIRST_ROWS if n <= LONG_ROW else 1, _ITEMS_PER_BATCH // max(1, n))


def from_array(rows: LabelArray) -> Iterator[Batch]:
    """Yield parts of an array."""
    if rows.ndim != 2:
        raise ValueError(
            f"source must be one permutation or have a shuffle a row, not shape {rows.shape}"
        )
    step = rows_per_batch(rows.shape[1])
    return (Batch(rows[start : start + step]) for start in range(0, len(rows), step))


def are_shuffled_words(words: Sequence[str], items: Collection[str]) -> bool:
    """Say whether words are shuffles of their letters, or of `items` joined, and are no labels.

    They are if most have the same letters, or as many as all have together and are no numbers.
    """
    distinct, letters = set(words), set("".join(items or words))
    if items:
        shortest = min(map(len, items))
        return mostly(len(w) > 2 * shortest and set(w) <= letters and w not in items for w in words)
    size = commonest(map(len, words))
    if size < 3 or len(distinct) < 3 or mostly(re.search(r"[-\s.,/:]", word) for word in words):
        return False
    [(_, count)] = Counter("".join(sorted(word)) for word in distinct).most_common(1)
    are_numbers = letters <= set(string.hexdigits)
    is_as_long = abs(len(letters) - size) <= 1 and len(distinct) > 10 and not are_numbers
    return 2 * count > len(distinct) or is_as_long


def word_cutter(
    words: Sequence[str], items: Collection[str], source: str
) -> Callable[[str], list[str]]:
    """Return the way to cut words: into `items`, or into letters if that is the one reading."""
    for size in (2, 3) if len(set(words)) > 2 and not items else ():
        pieces = [sorted(re.findall("." * size, word)) for word in set(words)]
        if len(pieces[0]) > 2 and mostly(some == pieces[0] for some in pieces):
            doubt = f"is {checks.show(words[0])} made of pieces or letters? Spaces would say."
            choices = {"pieces": {"items": pieces[0]}, "letters": {"items": sorted(words[0])}}
            raise ask(source, None, doubt, choices)
    return re.compile(f".{{1,{min(map(len, items), default=1)}}}", re.DOTALL).findall


def are_labels(entries: Sequence[Any], items: Collection[str]) -> bool:
    """Say whether the first entries of a source are labels, rather than whole shuffles."""
    if not isinstance(entries[0], str):
        return isinstance(entries[0], numbers.Number) or getattr(entries[0], "ndim", None) == 0
    are_lines = any(" " in word or "," in word for word in map(str, entries))
    are_many = len(entries) >= _FEWEST_WORDS and 2 * len(set(entries)) > len(entries)
    return are_many and not are_lines and not are_shuffled_words(list(map(str, entries)), items)


def from_iterable(rows: Iterable[Any], cut: Callable[[str], list[str]] = list) -> Iterator[Batch]:
    """Yield copies of the rows, because a generator may reuse one list."""
    copies = (_copy(row, cut) for row in rows)
    for first in copies:
        yield Batch([first, *itertools.islice(copies, rows_per_batch(len(first)) - 1)])


def _copy(row: Any, cut: Callable[[str], list[str]]) -> list[Any] | LabelArray:
    if isinstance(row, str) and any(c.isspace() or c == "," for c in row):
        raise TypeError("source holds lines of text; pass the log's Path, or the open file")
    if isinstance(row, str):
        return cut(row)
    if hasattr(row, "__array__"):
        row = checks.plain_array("source", row)
        if row.ndim == 1 and len(row) > LONG_ROW:
            return np.array(row)
    try:
        return list(row.tolist() if hasattr(row, "tolist") else row)
    except TypeError:
        raise TypeError(f"source must give shuffles as lists, not {checks.show(row)}") from None
