"""Finding the shuffles among a log's titles, header and other columns."""

import re
from collections import Counter
from typing import Any, NamedTuple

from fastcore._core import checks, tables
from fastcore._core.tables import Row
from fastcore._core.text import fault

_MAX_TITLES = 10
_MAX_OTHER_COLUMNS = 4
_MIN_ITEMS_FOR_HEADER = 8  # With fewer, 0, 1, 2, ... may well be a shuffle.
_PREFIX = re.compile(r"^[^:=]*[:=]\s*")


class Layout(NamedTuple):
    """How to turn a row of a log into a shuffle."""

    packing: str
    """How the last cell holds the whole shuffle: as "words", as "letters", or "" for not."""
    left: int = 0
    right: int = 0
    """The other columns on each side."""
    width: int = 0
    labels: frozenset[Any] = frozenset()
    numeric: bool = False
    titles: tuple[list[str], ...] = ()

    def cells(self, row: Row) -> list[str]:
        """Return the cells that hold the shuffle."""
        cells = row.filled
        if self.packing:
            return re.split(r"[\s,;|]+", cells[-1]) if self.packing == "words" else list(cells[-1])
        if ":" in cells[0] and (rest := _PREFIX.sub("", cells[0])) and self.left == -1:
            return [rest, *cells[1:]]
        return cells[self.left : len(cells) - self.right]

    def shuffle(self, row: Row, source: str) -> list[Any] | None:
        """Return a row's labels, or None for a title or a comment."""
        if row.is_comment and row.filled[0] not in self.labels:
            return None
        cells: list[Any] = self.cells(row)
        labels = _numbers(cells) if self.numeric else cells
        if self.labels.issuperset(labels) and len(labels) == self.width:
            return labels
        if row.cells in self.titles:
            return None
        if self.numeric and None in labels:
            raise fault(
                source, row.line, f"{checks.show(cells[labels.index(None)])} is not a whole number"
            )
        if 2 * sum(label in self.labels for label in labels) < max(1, len(labels)):
            raise fault(
                source,
                row.line,
                f"{checks.show(' '.join(row.filled))} is not a shuffle like those before",
            )
        return labels


def _numbers(cells: list[str]) -> list[int | None]:
    if "".join(cells).isdecimal() and max(map(len, cells)) < 19:
        return list(map(int, cells))
    return list(map(tables.whole_number, cells))


def find_layout(head: list[Row], source: str) -> tuple[Layout, list[Row]]:
    """Work out the layout from a log's first rows, and return those that follow its titles."""
    rows = [row for row in head if not row.is_comment] or head
    sample = rows[min(_MAX_TITLES, len(rows) // 2) :][:100]
    layout = _columns(sample, rows[: len(rows) - len(sample)])
    shuffles = [layout.cells(row) for row in sample]
    if len(shuffles[-1]) < 2 and len(shuffles[0]) < 2:
        raise fault(source, sample[0].line, "a shuffle needs two items or more on each row")
    cells = [cell for shuffle in shuffles for cell in shuffle]
    numeric = (
        10 * _numbers(cells).count(None) < len(cells) / len(shuffles[0])
        and _numbers(shuffles[-1]).count(None) < 2
    )
    known: list[Any] = [n for n in _numbers(cells) if n is not None] if numeric else cells
    width = Counter(map(len, shuffles)).most_common(1)[0][0]
    layout = layout._replace(width=width, labels=frozenset(known), numeric=numeric)
    start = 0
    while start < min(_MAX_TITLES, len(rows) - 1) and _is_title(layout, *rows[start : start + 2]):
        start += 1
    titles = tuple(row.cells for row in rows[:start])
    return layout._replace(titles=titles), rows[start:]


def _columns(sample: list[Row], above: list[Row]) -> Layout:
    """Find the widest span of columns in which most rows hold the same labels."""
    spans = sorted(
        (
            (left, right)
            for left in range(_MAX_OTHER_COLUMNS + 1)
            for right in range(_MAX_OTHER_COLUMNS + 1)
        ),
        key=sum,
    )
    options = [Layout("", left, right) for left, right in spans]
    for layout in [options[0], Layout("", -1), *options[1:], Layout("words"), Layout("letters")]:
        shuffles = [layout.cells(row) for row in sample]
        usual, count = Counter(tuple(sorted(cells)) for cells in shuffles).most_common(1)[0]
        if len(usual) > 1 and 2 * count > len(sample):
            return layout if layout.packing else _without_constants(layout, shuffles, above)
    # The rows disagree, which the audit will report.
    return Layout("", int(tables.is_running([row.filled[0] for row in sample])))


def _without_constants(layout: Layout, shuffles: list[list[str]], above: list[Row]) -> Layout:
    """Narrow the span past columns that never change and are plainly not items.

    Any other such column stays, as it may be an item that a faulty shuffle never moves.
    """
    for edge, side in (0, "left"), (-1, "right"):
        while len(shuffles) > 2 and len(shuffles[-1]) > 2 and layout.left >= 0:
            rest = [cells[1:] if edge == 0 else cells[:-1] for cells in shuffles]
            constant = {cells[edge] for cells in shuffles if cells}
            heads = layout.cells(above[-1 if len(above) == 1 else 0]) if above else []
            if len(constant) > 1 or not _is_foreign(constant.pop(), rest[-1], heads, edge):
                break
            layout, shuffles = layout._replace(**{side: getattr(layout, side) + 1}), rest
    return layout


def _is_foreign(cell: str, others: list[str], heads: list[str], edge: int) -> bool:
    numbers, number = _numbers(others), tables.whole_number(cell)
    if len(heads) == len(others) + 1 and not tables.is_running(heads):
        return tables.is_running(heads[1:] if edge == 0 else heads[:-1])
    if None in numbers:
        return cell.endswith((":", "="))
    ordered = sorted(n for n in numbers if n is not None)
    is_range = ordered == list(range(ordered[0], ordered[0] + len(ordered)))
    return number is None or (is_range and number not in (ordered[0] - 1, ordered[-1] + 1))


def _is_title(layout: Layout, row: Row, following: Row) -> bool:
    cells: list[Any] = layout.cells(row)
    labels = _numbers(cells) if layout.numeric else cells
    is_shuffle = len(labels) == layout.width and layout.labels.issuperset(labels)
    numbers = row.filled[-layout.width :]
    if len(numbers) == layout.width and numbers[0] in "01" and tables.is_running(numbers):
        has_corner = (
            layout.left > 0
            and tables.whole_number(row.cells[0]) is None
            and row.cells[0][:3] != following.cells[0][:3]
        )
        is_unlikely = layout.width >= _MIN_ITEMS_FOR_HEADER and cells != layout.cells(following)
        return has_corner or is_unlikely or not is_shuffle
    return 2 * sum(label in layout.labels for label in labels) <= min(len(labels), layout.width - 1)
