"""Telling titles, comments and a header from the body. A faulty row is never taken for one."""

import itertools
import re
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeAlias

from fastcore._tables.cells import MAX_TITLES, Row, is_hole, is_running, whole_number
from fastcore._tables.headings import HEADING, LABEL_HEADING, numbered_families
from fastcore._tables.labels import are_mostly_numbers, is_mostly

HeaderJudge: TypeAlias = Callable[[Row, Sequence[Row]], bool]
"""Says if a row above a body is a header, where its form does not tell. It may raise to ask."""

_TYPE = re.compile(r"<[a-z]{3,4}>|(u?int|float|[iuf])(8|16|32|64)|varchar|integer|double|str")
_NUMBERED_LABEL = re.compile(r"([^\W\d]+) \d+:")
_MARKS_TO_SPACES = str.maketrans(",;:|", "    ")


def words_of(cells: Sequence[str]) -> set[str]:
    """Return the words in some cells, whatever their case."""
    return set(" ".join(cells).casefold().translate(_MARKS_TO_SPACES).split())


class Usual:
    """What the rows of a table are like."""

    def __init__(self, rows: Sequence[Row]) -> None:
        sizes = [len(row.cells) - row.cells.count("") for row in rows]
        self.width = statistics.median_high(sizes)
        self._as_wide = [row for row, size in zip(rows, sizes, strict=True) if size == self.width]
        self._usual = [row for row in self._as_wide if not self._is_marked(row)] or self._as_wide
        self._rows = len(rows)
        self._label = _label_of(self._usual[len(self._usual) // 2])
        self.are_numbers = is_mostly([are_mostly_numbers(row.filled) for row in self._usual[:9]])

    @cached_property
    def _inner(self) -> set[str]:
        return {cell for row in self._as_wide for cell in row.filled[1:]}

    @cached_property
    def _known(self) -> Counter[str]:
        """How many rows hold each word."""
        return Counter(itertools.chain.from_iterable(words_of(row.cells) for row in self._usual))

    def is_foreign(self, row: Row) -> bool:
        """Say whether a row has little in common with them. One of numbers or holes never is."""
        words = words_of(row.cells)
        if all(whole_number(word) is not None or is_hole(word) for word in words):
            return False
        known = self._known
        names = [w for w in words if w[0].isalpha() and w[1:] and 2 * known[w] <= self._rows + 1]
        if names and 2 * sum(word in known for word in words) <= len(words):
            return 2 * sum(name in known for name in names) < len(names)
        return words.isdisjoint(known)

    def is_title(self, row: Row) -> bool:
        """Say whether a row is unlike them both in length and in content, and in any label."""
        if self._rows <= 3 or len(row.filled) == self.width:
            return False
        return self.is_foreign(row) and not (self._label and _label_of(row) == self._label)

    def is_comment(self, row: Row) -> bool:
        """Say whether a row starts with ``#`` because it is a comment."""
        if not self._is_marked(row):
            return False
        if row.filled[0] != "#":
            return self.is_foreign(row)
        return len(row.filled) != self.width or (self.is_foreign(row) and not names_columns(row))

    def _is_marked(self, row: Row) -> bool:
        """A first cell that stands further along in other rows is data, like ``#f00``."""
        return row.is_comment and row.filled[0] not in self._inner


def _label_of(row: Row) -> str:
    """Return the word of a label such as ``Card 3:``, if the row starts with one."""
    found = _NUMBERED_LABEL.match(" ".join(row.filled[:2]))
    return found[1] if found else ""


def count_titles(rows: Sequence[Row], usual: Usual, total: int | None) -> int:
    """Count the rows above the header or the body. `total` is the number of rows, if known."""
    titles = 0
    for i, row in enumerate(rows[: len(rows) - 1]):
        if usual.is_comment(row):
            continue
        if titles == MAX_TITLES or not (usual.is_title(row) or _gives_sizes(row, usual, total, i)):
            return i if 2 * titles < len(rows) else 0
        titles += 1
    return len(rows) - 1 if not titles else 0


def _gives_sizes(row: Row, usual: Usual, total: int | None, at: int) -> bool:
    """Say whether a row such as ``57 8`` counts the rows below it and their cells."""
    numbers, width = list(map(whole_number, row.filled)), usual.width
    if len(numbers) >= width or None in numbers:
        return False
    rows = max(filter(None, numbers), default=0) if total is None else total - at - 1
    return numbers in ([rows, width], [width, rows], [rows, rows, width]) or (
        width > 3 and numbers in ([rows], [width], [width - 1])
    )


def is_header(first: Row, body: Sequence[Row], judge: HeaderJudge) -> bool:
    """Say whether a row names or numbers the columns below it."""
    cells = first.filled
    if not body:
        return bool(
            HEADING.fullmatch(cells[0]) or LABEL_HEADING.fullmatch(cells[0])
        ) and is_running(cells[1:])
    if first.is_numbers and first.cells[0] and len(cells) > 1 and not is_running(cells):
        return False  # The usual case, which needs no look at the body.
    known = words_of([cell for row in body for cell in row.cells])
    is_known = [words_of([cell]) <= known for cell in cells]
    counts_columns = whole_number(cells[0]) in (0, 1) and is_running(cells)
    is_numbered = is_running([row.filled[0] for row in body[:4]])
    if cells == ["0"] and len(first.cells) > 1 and first.cells[-1]:
        return True  # As pandas writes above a Series.
    if not first.cells[0] and body[0].cells[0] and (counts_columns or not any(is_known)):
        return True  # The corner above the labels is empty.
    if counts_columns and is_numbered and len(cells) == len(body[0].filled) - 1:
        return True  # It was left out.
    if all(map(is_hole, cells)):
        return False
    if _continues_upwards(first, body) and not counts_columns:
        return False
    is_corner = LABEL_HEADING.fullmatch(cells[0]) and not is_known[0]
    if is_corner and (is_running(cells[1:]) or is_numbered):
        return True
    if all(whole_number(cell) is not None for cell in cells):
        return counts_columns and judge(first, body)
    if all(map(_TYPE.fullmatch, cells)) and not any(is_known):
        return True
    others = [cell for cell, is_in in zip(cells, is_known, strict=True) if is_in]
    if all(map(LABEL_HEADING.fullmatch, others)) and (
        is_corner or names_columns(first) or _are_numbers(body)
    ):
        return True
    return not all(is_known) and judge(first, body)


def _continues_upwards(first: Row, body: Sequence[Row]) -> bool:
    """Say whether the row starts with the label that comes before those below it."""
    fronts = (row.filled[0] for row in itertools.chain([first], body[:3]))
    return is_running([re.sub(r"(?<=[0-9])[^0-9].*", "", front) for front in fronts])


def names_columns(row: Row) -> bool:
    """Say whether a row's cells are like headings, such as ``card`` or ``p1, p2, p3``."""
    cells = [] if row.is_comment and row.filled[0] != "#" else row.filled
    named = sum(bool(HEADING.fullmatch(cell)) for cell in cells)
    return 2 * named > len(cells) > 1 or bool(numbered_families(cells))


def _are_numbers(body: Sequence[Row]) -> bool:
    cells = [cell for row in body[:3] for cell in row.filled]
    return len(body[0].filled) > 1 and are_mostly_numbers(cells)
