"""What the form of a table's cells says: which are labels, and which hold a whole row."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from fastcore._tables.cells import MAX_DIGITS, NUMBERED, is_hole, is_like, is_running, whole_number
from fastcore._tables.headings import LABEL_WORD
from fastcore._tables.steps import LETTERS, Split, Unlabel

Cells = Sequence[list[str]]

_BEFORE_COLON = re.compile(r"(.*[:=]\**)(?:\s+|$)(.*)", re.DOTALL)
_NUMBERING = re.compile(
    rf"(\D*\d+(?:\s*[.)]|\s-|\s*[-=]>)(?=\s|$)|\D*\d+:|(?:{LABEL_WORD.pattern})\d+(?=\s|$))\s*(.*)",
    re.IGNORECASE | re.DOTALL,
)
_BULLET = re.compile(r"([-*\u2022]|\[\d+,?])(?:\s+|$)(.*)", re.DOTALL)
_GLUED = re.compile(r"(.*(?:[\s=]|(?<!\d):))([^\s:=]+)", re.DOTALL)
_TIME = re.compile(
    r"\[?(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?:\d\d)([T :.,].*)?]?"
)
_BETWEEN_WORDS = re.compile(r"(?<=\W)|(?=\W)")
_SPLITS = [Split(re.compile(marks)) for marks in (r"[,;|\n]", r"\s+-\s+", r"\s+", r"(?<=\w)[-/]")]
_LONGEST_CELL = 200
MIN_ROWS = 4
"""With fewer, a column's form may be chance."""


def is_mostly(truths: Sequence[object]) -> bool:
    """Say whether more than half hold."""
    return 2 * sum(map(bool, truths)) > len(truths)


def are_mostly_numbers(cells: Sequence[str]) -> bool:
    """Say whether more than half are whole numbers."""
    is_plain = all(cells) and "".join(cells).isdecimal() and max(map(len, cells)) <= MAX_DIGITS
    return is_plain or is_mostly([whole_number(cell) is not None for cell in cells])


def are_digits(rows: Cells) -> bool:
    """Say whether they hold nothing else, and so nothing whose form could mark a label."""
    return all("".join(cells).isdecimal() for cells in rows)


def columns_of(rows: Cells) -> list[tuple[str, ...]]:
    """Return the columns of the rows that have the commonest length."""
    [(width, _)] = Counter(map(len, rows)).most_common(1)
    return list(zip(*(row for row in rows if len(row) == width), strict=True))


def label_in_front(rows: Cells) -> Unlabel | None:
    """Find a label that ends in a colon, numbers the rows as ``3.`` does, or is a bullet."""
    for pattern, most_cells in (_BEFORE_COLON, 5), (_NUMBERING, 3), (_BULLET, 1):
        may_count_rows = pattern is _NUMBERING and len(rows) >= MIN_ROWS
        if _is_on_every_cell(pattern, rows) and not may_count_rows:
            continue
        for count in range(most_cells, 0, -1):
            step = Unlabel(pattern, count)
            found = ((step.parts(row), len(row) > count) for row in rows)
            labels = [parts[0] for parts, has_more in found if parts and (has_more or parts[1])]
            is_usual = 4 * len(labels) > 3 * len(rows)
            if is_usual and (pattern is not _NUMBERING or is_running(labels, gaps=True)):
                return step
    return None


def _is_on_every_cell(label: re.Pattern[str], rows: Cells) -> bool:
    """Say whether every cell starts as a label would, so that none stands out as one."""
    return all(len(row) > 1 and all(map(label.fullmatch, row)) for row in rows)


def glued_label(rows: Cells) -> Unlabel | None:
    """Find a label that shares a cell with a row's first value, as in ``INFO:root:5``."""
    columns = columns_of(rows)
    for count in range(1, min(5, len(columns) - 1)):
        step = Unlabel(_GLUED, count)
        firsts = [(parts[1], row[count:]) for row in rows[:30] if (parts := step.parts(row))]
        if not firsts or len(rows) < MIN_ROWS:
            continue
        others = {cell for column in columns[count:] for cell in column if cell}
        if not others or any(map(_GLUED.fullmatch, others)):
            continue
        is_value = cache(lambda cell, others=others: cell in others or is_like(cell, others))
        fitting = sum(is_value(first) and first not in rest for first, rest in firsts)
        if 10 * fitting >= 9 * len(rows[:30]):
            return step
    return None


def may_be_content(column: Sequence[str], others: set[str]) -> bool:
    """Say whether a column holds what others do, or might be one of theirs that never moves."""
    values = set(filter(None, column))
    if len(values) == 1 and others:
        (value,) = values
        return value in others or is_hole(value) or is_like(value, others)
    return not is_running(column) and is_mostly([value in others for value in column])


def label_columns(rows: Cells) -> list[int]:
    """Find the columns that are plainly unlike the others, and share no value with them."""
    if are_digits(rows) or _is_on_every_cell(_NUMBERING, rows):
        return []
    columns = columns_of(rows)
    spread = Counter(itertools.chain.from_iterable(map(set, columns)))
    shared = {value for value, count in spread.items() if count > 1}
    is_numeric = [are_mostly_numbers(column[:9]) for column in columns]
    is_among_numbers = is_mostly(is_numeric)
    is_among_times = is_mostly([_TIME.fullmatch(column[0]) for column in columns])

    def is_label(i: int, column: tuple[str, ...]) -> bool:
        if not shared.isdisjoint(column) or not all(column):
            return False
        numbered = NUMBERED.fullmatch(column[0])
        if numbered and LABEL_WORD.fullmatch(numbered[1]) and is_running(column, gaps=True):
            return True
        if len(column) < MIN_ROWS:
            return False
        names_rows = len(set(column)) == len(column) and is_numeric[i] != is_among_numbers
        if names_rows and len(columns) > 2 and (not is_numeric[i] or is_running(column, gaps=True)):
            return True
        return not is_among_times and all(map(_TIME.fullmatch, column))

    return [i for i, column in enumerate(columns) if is_label(i, column)]


def start_with_sizes(rows: Cells) -> bool:
    """Say whether each row starts with the count of its other cells, a number that they use too."""
    if len(rows) < MIN_ROWS or not all(row and row[0] == str(len(row) - 1) for row in rows):
        return False
    return any(row[0] in row[1:] for row in rows)


def packing_of(column: Sequence[str]) -> Split | None:
    """Find how to split cells that each hold a whole row: words that move from place to place."""
    if "".join(column[:9]).isalnum():
        return _letters_of(column)
    if is_mostly([_TIME.fullmatch(cell) and len(cell.split()) < 3 for cell in column[:9]]):
        return None
    for split in _SPLITS:
        if not is_mostly([split.between.search(cell) for cell in column[:9]]):
            continue
        places = columns_of([split.apply([cell]) for cell in column])
        spread = Counter(word for place in places for word in set(place))
        moves = [is_mostly([spread[word] > 1 for word in place]) for place in places]
        is_numbers = all(whole_number(word) is not None for word in spread)
        is_listed = split is _SPLITS[0] or is_numbers
        if (len(places) > 2 and is_listed) or (len(places) > 1 and is_mostly(moves)):
            return split
    return _letters_of(column)


def count_alike(columns: Sequence[Sequence[str]], packed: Sequence[str]) -> int:
    """Count the columns whose cells split into as many words as a packed one's do."""
    split = packing_of(packed)
    if split is None or split is LETTERS:
        return 1
    words = len(split.apply([packed[0]]))
    return sum(all(len(split.apply([cell])) == words for cell in column[:9]) for column in columns)


def _letters_of(column: Sequence[str]) -> Split | None:
    """Find out if the cells are mostly orders of the same letters."""
    if len(set(map(frozenset, column[:9]))) > 6:  # A quick way out, as most columns are not.
        return None
    [(letters, count)] = Counter("".join(sorted(cell)) for cell in column).most_common(1)
    orders = {cell for cell in column if "".join(sorted(cell)) == letters}
    return LETTERS if len(orders) > 2 and 2 * count > len(column) else None


def stuck_text(rows: Cells) -> str | None:
    """Find a first or last cell like ``[sun``, if most rows have other text stuck to a value."""
    inner = {cell for row in rows for cell in row[1:-1]}

    def holds_value(cell: str) -> bool:
        cuts = [match.start() for match in _BETWEEN_WORDS.finditer(cell[:_LONGEST_CELL])]
        parts = (part.strip("'") for at in cuts for part in (cell[:at], cell[at:]))
        return cell not in inner and not inner.isdisjoint(filter(None, parts))

    for end in 0, -1:
        stuck = [row[end] for row in rows if row and holds_value(row[end])]
        if len(stuck) >= MIN_ROWS and 4 * len(stuck) > len(rows):
            return stuck[0]
    return None
