"""Finding the shuffles among a log's titles, header and other columns."""

import itertools
import re
from collections import Counter
from collections.abc import Collection
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from fastcore import _tables as tables
from fastcore._core import checks
from fastcore._core.text import fault
from fastcore._tables import Row

_MAX_TITLES = 10
_MAX_OTHER_COLUMNS = 4
_MIN_ITEMS_FOR_HEADER = 8  # With fewer, 0, 1, 2, ... may well be a shuffle.
_ELLIPSIS = re.compile(r"(\.\.\.|…)( \d+ more items?)?")


_Label: TypeAlias = int | str | None
"""In a log of numbers, None stands for a cell that holds anything else."""


class Packing(Enum):
    """How a row holds its shuffle."""

    CELLS = auto()
    """An item in each cell."""
    AFTER_COLON = auto()
    """The same, but the first cell starts with a label, as in ``run 1: 5``."""
    WORDS = auto()
    """All in the last cell, with spaces or the like between items."""
    LETTERS = auto()
    """All in the last cell, a character each."""


class Layout(NamedTuple):
    """How to turn a row of a log into a shuffle."""

    packing: Packing = Packing.CELLS
    left: int = 0
    right: int = 0
    """The other columns on each side."""
    width: int = 0
    labels: frozenset[_Label] = frozenset()
    numeric: bool = False
    titles: tuple[list[str], ...] = ()

    def cells(self, row: Row) -> list[str]:
        """Return the cells that hold the shuffle."""
        cells = row.filled
        if self.packing is Packing.AFTER_COLON:
            return [cells[0].rpartition(":")[2].strip(), *cells[1:]]
        if self.packing is Packing.WORDS:
            return re.split(r"[\s,;|]+|(?<=\w)-", cells[-1])
        if self.packing is Packing.LETTERS:
            return list(cells[-1])
        return cells[self.left : len(cells) - self.right]

    def read(self, row: Row) -> list[_Label]:
        """Return a row's labels."""
        cells = self.cells(row)
        return list(_numbers(cells) if self.numeric else cells)

    def shuffle(self, row: Row, source: str) -> list[_Label] | None:
        """Return a row's labels, or None for a title or a comment."""
        labels = self.read(row)
        if self.labels.issuperset(labels) and len(labels) == self.width:
            return labels
        if row.is_comment or row.cells in self.titles:
            return None
        if None in labels:
            cell = checks.show(self.cells(row)[labels.index(None)])
            raise fault(source, row.line, f"{cell} is not a whole number")
        if 2 * sum(label in self.labels for label in labels) < max(1, len(labels)):
            text = checks.show(" ".join(row.filled))
            raise fault(source, row.line, f"{text} is not a shuffle like those before")
        return labels


def _numbers(cells: list[str]) -> list[int | None]:
    if "".join(cells).isdecimal() and 0 < min(map(len, cells)) <= max(map(len, cells)) < 19:
        return list(map(int, cells))
    return list(map(tables.whole_number, cells))


def find_layout(table: tables.Table, items: Collection[str]) -> tuple[Layout, list[Row]]:
    """Work out the layout from a log's first rows, and return those that follow its titles."""
    rows = [row for row in table.head if not row.is_comment] or table.head
    above = rows[: min(_MAX_TITLES, len(rows) // 2)]
    sample = rows[len(above) :][:100]
    _require_whole(sample, table)
    layout = Layout() if table.has_lists else _columns(sample, rows[0], items, table.source)
    shuffles = [layout.cells(row) for row in sample]
    width = Counter(map(len, shuffles)).most_common(1)[0][0]
    if width < 2:
        raise fault(table.source, sample[0].line, "a shuffle needs two items or more on each row")
    numeric = 2 * sum(None not in _numbers(cells) for cells in shuffles) > len(shuffles)
    layout = layout._replace(width=width, numeric=numeric)
    layout = layout._replace(labels=frozenset().union(*map(layout.read, sample)) - {None})
    pairs = itertools.pairwise(rows[: _MAX_TITLES + 1])
    titles = [row.cells for row, _ in itertools.takewhile(lambda p: _is_title(layout, *p), pairs)]
    return layout._replace(titles=tuple(titles)), rows[len(titles) :]


def _require_whole(sample: list[Row], table: tables.Table) -> None:
    """Refuse rows that were shortened for display, or that have holes."""
    holes = [
        {i for i, cell in enumerate(row.cells) if not cell and any(row.cells[i:])} for row in sample
    ]
    spacers = set.intersection(*holes)
    is_holed = 2 * sum(empty != spacers for empty in holes) > len(sample)
    for row, empty in zip(sample, holes, strict=True):
        if any(map(_ELLIPSIS.fullmatch, row.cells)):
            raise fault(table.source, row.line, "the program shortened this with '...'; log it all")
        if table.has_lists and "" in row.cells:
            raise fault(table.source, row.line, "the shuffle holds a null")
        if is_holed and empty != spacers:
            raise fault(table.source, row.line, f"cell {min(empty - spacers) + 1} is empty")


def _columns(sample: list[Row], first: Row, items: Collection[str], source: str) -> Layout:
    """Find the widest span of columns in which most rows hold the same labels."""
    spans = sorted(itertools.product(range(_MAX_OTHER_COLUMNS + 1), repeat=2), key=sum)
    whole, *narrower = (Layout(left=left, right=right) for left, right in spans)
    packed = [Layout(Packing.WORDS), Layout(Packing.LETTERS)]
    for layout in [whole, Layout(Packing.AFTER_COLON), *narrower, *packed]:
        shuffles = [layout.cells(row) for row in sample]
        usual, count = Counter(tuple(sorted(cells)) for cells in shuffles).most_common(1)[0]
        if len(usual) > 1 and 2 * count > len(sample):
            if layout.packing is not Packing.CELLS:
                return layout
            if not _hides_an_item(layout, sample, usual, first):
                return _without_constants(layout, shuffles, first, items)
    # The rows disagree. If they still draw on one set of labels, the audit will report it.
    is_numbered = tables.is_running([row.filled[0] for row in sample])
    layout = Layout(left=1 if is_numbered else 0)
    shuffles = [layout.cells(row) for row in sample]
    if len(sample) > 10 and len(set().union(*shuffles)) > max(map(len, shuffles)) + 1:
        raise fault(
            source, None, "no columns hold the same items on most rows; log a shuffle a row"
        )
    return layout


def _hides_an_item(layout: Layout, sample: list[Row], labels: Collection[str], first: Row) -> bool:
    """Say whether a column with no heading, just outside the span, holds labels at random."""
    if len(sample) < 10 or not set(layout.cells(first)) <= set(labels):
        return False
    edges = []
    if layout.left:
        edges.append(layout.left - 1)
    if layout.right:
        edges.append(-layout.right)
    rows = [row.filled for row in sample if len(row.filled) > layout.left + layout.right]
    columns = [[cells[edge] for cells in rows] for edge in edges]
    return any(
        len(set(c)) > 1 and set(c) <= set(labels) and not tables.is_running(c) for c in columns
    )


def _without_constants(
    layout: Layout, shuffles: list[list[str]], first: Row, items: Collection[str]
) -> Layout:
    """Narrow the span past columns that never change and are plainly not items.

    Any other such column stays, as it may be an item that a faulty shuffle never moves.
    """
    width = len(shuffles[-1])
    columns = list(zip(*(cells for cells in shuffles if len(cells) == width), strict=True))
    moving = [i for i, column in enumerate(columns) if len(set(column)) > 1]
    if len(shuffles) < 3 or not moving:
        return layout
    cells, heads = shuffles[-1], layout.cells(first)
    start, stop = moving[0], moving[-1] + 1
    spare = width - (stop - start)

    def is_item(i: int) -> bool:
        inside = cells[start:stop]
        if items:
            return cells[i] in items or str(tables.whole_number(cells[i])) in items
        if (
            len(heads) == width
            and heads[start:stop] != inside
            and tables.is_running(heads[start:stop])
        ):
            return tables.is_running(heads[min(i, start) : max(i + 1, stop)])
        numbers, number = _numbers(inside), tables.whole_number(cells[i])
        if None in numbers:
            return not cells[i].endswith((":", "="))
        known = [n for n in numbers if n is not None]
        return number is not None and min(known) - spare <= number <= max(known) + spare

    while start > 0 and is_item(start - 1):
        start -= 1
    while stop < width and is_item(stop):
        stop += 1
    return Layout(left=layout.left + start, right=layout.right + width - stop)


def _is_title(layout: Layout, row: Row, following: Row) -> bool:
    """Say whether a row numbers the columns, or holds few of the log's labels."""
    labels = layout.read(row)
    is_shuffle = len(labels) == layout.width and layout.labels.issuperset(labels)
    numbers = row.filled[: len(row.filled) - layout.right][-layout.width :]
    if len(numbers) == layout.width and numbers[0] in "01" and tables.is_running(numbers):
        is_word = layout.left > 0 and tables.whole_number(row.cells[0]) is None
        has_corner = is_word and row.cells[0][:3] != following.cells[0][:3]
        is_unlikely = layout.width >= _MIN_ITEMS_FOR_HEADER and labels != layout.read(following)
        return has_corner or is_unlikely or not is_shuffle
    return 2 * sum(label in layout.labels for label in labels) <= min(len(labels), layout.width - 1)
