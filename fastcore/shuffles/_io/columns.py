"""Settling the columns of a log that its form leaves open, by what shuffles have in common."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache

from fastcore import _tables as tables
from fastcore._core import checks
from fastcore._core.text import fault
from fastcore._tables import Frame, Row
from fastcore.shuffles._io.batches import LONG_ROW

_MIN_ITEMS_FOR_HEADER = 8  # With fewer, 0, 1, 2, ... may well be a shuffle.
_MIN_ROWS = 3


def is_header(source: str, first: Row, below: Sequence[Row]) -> bool:
    """Settle a first row that counts 0, 1, 2, or that has words which no other row has."""
    if first.is_numbers:
        is_shuffle = set(first.filled) <= {cell for row in below for cell in row.cells}
        is_unlikely = len(first.filled) >= _MIN_ITEMS_FOR_HEADER and first.cells != below[0].cells
        if is_unlikely and is_shuffle and len(first.cells) > LONG_ROW:
            doubt = "is this a header, or an epoch that was not shuffled? If a header, delete it"
            raise fault(source, first.line, doubt)
        if is_shuffle and not is_unlikely and _is_odd_but_recurs(first, below):
            doubt = "is this a header that comes again, or a shuffle with a wrong item?"
            raise fault(source, first.line, f"{doubt} If a header, delete it everywhere")
        return is_unlikely or not is_shuffle
    if any(sorted(first.filled[-1]) == sorted(row.filled[-1]) for row in below[:3]):
        return False
    spread = Counter(word for row in below for word in tables.words_of(row.cells))
    common = {word for word, rows in spread.items() if 2 * rows > len(below)}
    if tables.is_mostly([cell.casefold() in common for cell in first.filled]):
        return False  # It is a shuffle, however broken.
    if _is_stuck_place(first, below):
        return False
    has_digits = any(all(row.filled[end][-1].isdigit() for row in below) for end in (0, -1))
    if has_digits and len(below) > 10 and not re.search(r"\d", "".join(first.cells)):
        return True
    return bool(common) and 2 * len(common & tables.words_of(first.cells)) <= len(common) - 1


def _is_odd_but_recurs(first: Row, below: Sequence[Row]) -> bool:
    """Say whether all rows but its copies are shuffles of some other labels."""
    others = [row.filled for row in below if row.cells != first.cells]
    labels = set[str]().union(*others)
    are_sound = all(len(set(row)) == len(row) == len(labels) for row in others)
    return 2 * len(others) > len(below) and are_sound and not labels.issuperset(first.filled)


def _is_stuck_place(first: Row, below: Sequence[Row]) -> bool:
    """Say whether, with a shuffle in each column, the row could be an item that never moves."""
    cells = first.filled[1:]  # The first may be a label.
    are_turned = tables.is_mostly([len(set(row.filled)) < len(row.filled) for row in below])
    return are_turned and len(cells) > 3 and len(set(cells)) == 1


def settle(frame: Frame, items: Collection[str], source: str) -> None:
    """Drop the columns that are no part of the shuffle. `items`, if any are known, help."""
    frame.drop(_surplus(frame, source))
    rows = [[cell for cell in row if cell] for row in frame.sample]
    if agree(rows):
        if len(rows) >= _MIN_ROWS:
            _settle_constants(frame, items, source)
    elif len(rows) > 10 and not (frame.numbered or are_hands(rows) or _share_labels(rows)):
        advice = f"name them with {tables.option('columns')} or {tables.option('separator')}"
        if are_apart(rows):
            advice += "; if the rows are batches of one permutation, save it with an item a line"
        raise fault(source, None, f"no columns hold the same items on most rows; {advice}")


def drop_counter(frame: Frame) -> None:
    """Drop a number that counts the lists of a log from inside them, as a query's rows have."""
    columns = frame.columns
    counts = (
        len(frame.sample) > 10 and len(columns) > 2 and tables.is_running(columns[0], gaps=True)
    )
    if counts and not agree(frame.sample):  # In rotations, the first item counts too.
        frame.drop([0])


def are_hands(rows: Sequence[Sequence[str]]) -> bool:
    """Say whether rows differ in their labels, though each column draws on those of another."""
    if agree(rows) or _share_labels(rows):
        return False
    columns = list(map(set, zip(*rows, strict=False)))
    spread = Counter(label for column in columns for label in column)
    return all(any(spread[label] > 1 for label in column) for column in columns)


def are_apart(rows: Sequence[Sequence[str]]) -> bool:
    """Say whether several rows have no label twice, like the batches of one permutation."""
    return len(rows) > 1 and len(rows) < len(set().union(*rows)) == sum(map(len, rows))


def _share_labels(rows: Sequence[Sequence[str]]) -> bool:
    """Rows that disagree, but draw on one set of labels, are for the audit to report."""
    return len(set().union(*rows)) <= max(map(len, rows)) + 1


def agree(rows: Sequence[Sequence[str]]) -> bool:
    """Say whether most rows hold the same labels."""
    [(usual, count)] = Counter(tuple(sorted(row)) for row in rows).most_common(1)
    return len(usual) > 1 and 2 * count > len(rows)


def _surplus(frame: Frame, source: str) -> list[int]:
    """Find the columns that vary, and hold something beyond what nearly every row holds."""
    columns = frame.columns
    rows = list(zip(*columns, strict=True))
    counts = [Counter(row) for row in rows]
    flawed_rows = max(len(rows) // 10, int(len(rows) >= _MIN_ROWS))

    @cache
    def usual(label: str) -> int:
        return sorted(count[label] for count in counts)[flawed_rows]

    def is_surplus(column: Sequence[str]) -> bool:
        both = zip(column[:30], counts, strict=False)
        return tables.is_mostly([label and count[label] > usual(label) for label, count in both])

    surplus = [i for i, column in enumerate(columns) if is_surplus(column)]
    rest_agree = agree([[cell for i, cell in enumerate(row) if i not in surplus] for row in rows])

    def is_other(i: int) -> bool:
        """With no heading, a column of the items themselves may be an extra item on each row."""
        if "".join(frame.headings[i : i + 1]) in frame.numbered:
            return False
        if tables.is_running(columns[i], gaps=len(rows) > 10):
            return True
        if any(frame.headings[i : i + 1]) or not all(map(usual, columns[i])):
            return rest_agree
        is_narrow = 1 < len(set(columns[i])) <= min(len(columns) // 2, len(rows) // 10)
        if rest_agree and is_narrow and frame.file_columns:
            every = range(len(columns))
            if_note, if_item = (frame.as_option(c) for c in (sorted({*every} - {*surplus}), every))
            what = f"{frame.column_name(i)} holds a few of the items again: is that a fault?"
            ways = f"If it is a note, give {if_note}; if an item, {if_item}"
            raise fault(source, None, f"{what} {ways}")
        return False

    return list(filter(is_other, surplus))


def _settle_constants(frame: Frame, items: Collection[str], source: str) -> None:
    """A column that never changes may be a note, or an item that a faulty shuffle never moves."""
    columns = frame.columns
    fixed = {
        i: column[0] for i, column in enumerate(columns) if column[0] and len(set(column)) == 1
    }
    moving = [i for i, column in enumerate(columns) if i not in fixed and any(column)]
    labels = {label for i in moving for label in columns[i] if label}
    if not labels:
        if frame.width >= 2 * len(columns) and frame.file_columns:
            way = f"name those of the shuffle with {tables.option('columns')}"
            raise fault(source, None, f"only a few columns are alike on all rows; {way}")
        return
    verdicts = {i: _is_item(frame, i, labels, items, spare=len(fixed)) for i in fixed}
    kept = sorted([*moving, *(i for i in fixed if verdicts[i] is not False)])

    def advice(columns: list[int], items: str) -> str:
        return frame.as_option(columns) if frame.file_columns else f"--items {items} it"

    for i, value in fixed.items():
        what = f"{frame.column_name(i)} always holds {checks.show(value)}"
        if verdicts[i] is None:
            if_note = advice([j for j in kept if j in moving or verdicts[j]], "without")
            ways = f"If it is a note, give {if_note}; if an item, {advice(kept, 'with')}"
            raise fault(source, None, f"{what}: is that an item which never moves? {ways}")
        if verdicts[i]:
            if_not = advice([j for j in kept if j != i], "without")
            frame.notes.append(f"{what}, taken as an item that never moves; if not, give {if_not}")
    frame.drop([i for i in fixed if not verdicts[i]])


def _is_item(
    frame: Frame, i: int, labels: set[str], items: Collection[str], *, spare: int
) -> bool | None:
    """Judge a constant column. None is for one that could well be either."""
    value, heading = frame.columns[i][0], "".join(frame.headings[i : i + 1])
    if value in items or str(tables.whole_number(value)) in items or heading in frame.numbered:
        return True
    if tables.is_hole(value):
        return bool(items) or None
    if items or value.endswith((":", "=")):
        return False
    if tables.is_like(value, labels, spare):
        return None if frame.numbered or _stands_apart(frame, i) else True
    sides = frame.columns[:i], frame.columns[i:]
    is_amid = not heading and all(labels & set().union(*side) for side in sides)
    are_numbers = all(tables.whole_number(label) is not None for label in labels)
    return False if are_numbers and (value[0].isalnum() or not is_amid) else None


def _stands_apart(frame: Frame, i: int) -> bool:
    """Say whether, in the file, a column that was dropped stood between this and all the others."""
    if not frame.file_columns:
        return False
    return all(abs(number - frame.file_columns[i]) != 1 for number in frame.filled_columns)
