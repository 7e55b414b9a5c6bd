"""Telling titles and headers from cards. A row that could be a faulty card is never dropped."""

import itertools
import re
import statistics
from collections import Counter

from fastcore import _tables as tables
from fastcore._core.text import fault
from fastcore._tables import Row
from fastcore.decks._io.reading import reading

HEADING = re.compile(
    r"(cards?|symbols?|id|no\.?|number|name|index|#|first|second|third)[\s_#]*(\d*|id|name)",
    re.IGNORECASE,
)
_MAX_TITLES = 10
_SAMPLE = 2000


def _words(row: Row) -> set[str]:
    return set(re.findall(r"[^\s,;:]+", " ".join(row.cells).casefold()))


def without_titles(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """Set aside comments, and rows at either end that are unlike cards in length and content."""
    width = statistics.median_high(len(row.filled) for row in rows)
    usual = [row for row in rows[:_SAMPLE] if len(row.filled) == width and not row.is_comment]
    known = Counter(word for row in usual for word in _words(row))

    def is_foreign(row: Row) -> bool:
        words = _words(row)
        names = [w for w in words if w[0].isalpha() and w[1:] and 2 * known[w] <= len(rows) + 1]
        if names and 2 * sum(word in known for word in words) <= len(words):
            return 2 * sum(name in known for name in names) < len(names)
        return words.isdisjoint(known)

    def is_title(row: Row) -> bool:
        numbers = list(map(tables.whole_number, row.filled))
        if row is rows[0] and len(numbers) < width and None not in numbers:
            cards = len(rows) - 1
            return numbers in ([cards, width], [width, cards], [cards, cards, width]) or (
                width > 3 and numbers in ([cards], [width], [width - 1])
            )
        return len(row.filled) != width and len(rows) > 3 and is_foreign(row)

    ends = rows[:_MAX_TITLES], rows[: -_MAX_TITLES - 1 : -1]
    titles = {id(row) for end in ends for row in itertools.takewhile(is_title, end)}
    titles |= {id(row) for row in rows if row.is_comment and is_foreign(row)}
    if 2 * len(titles) >= len(rows):
        return rows, []
    kept = [row for row in rows if id(row) not in titles]
    return kept, [row for row in rows if id(row) in titles]


def has_header(rows: list[Row], source: str) -> bool:
    """Say whether the first row names or numbers the columns."""
    first, body = rows[0], [row.filled for row in rows[1:]]
    cells, used = first.filled, Counter(cell.casefold() for card in body for cell in card)
    if not body:
        return all(map(HEADING.fullmatch, cells[:1])) and tables.is_running(cells[1:])
    fronts = [re.sub(r"(?<=[0-9])[^0-9].*", "", card[0]) for card in [cells, *body[:3]]]
    numbers = list(map(tables.whole_number, cells))
    counts_columns = numbers[0] in (0, 1) and tables.is_running(cells)
    is_card = (
        None not in numbers or tables.is_running(fronts) or (len(cells) == 1 and " " in cells[0])
    )
    if first.cells[0] and is_card and not counts_columns:
        return False
    if not any(cell.casefold() in used for cell in cells):
        if 2 * sum(bool(HEADING.fullmatch(cell)) for cell in cells) > len(cells):
            return True
        if len(body) < 4 or 2 * len(used) > used.total() + len(body):  # Too few cards to tell.
            return False
        if _is_full(body, len(body[0])) or _is_full(body, len(body[0]) - 1) or _running_span(cells):
            return True
    elif (not first.cells[0] and rows[1].cells[0]) or HEADING.fullmatch(cells[0]):
        return cells[0].casefold() not in used or not first.cells[0]
    else:
        if not counts_columns or not reading([cells, *body]).faults or reading(body).faults:
            return False
        if _is_full(body, len(cells)) or cells[0] not in used:
            return True
    cause = "is this a header or a faulty card? Say with --header or --no-header (header=)"
    raise fault(source, first.line, cause)


def _is_full(cards: list[list[str]], size: int) -> bool:
    return len(cards) == size * (size - 1) + 1


def symbol_columns(heading: list[str]) -> slice | None:
    """Return the columns that a header numbers, such as s1 to s8, if it has others after them."""
    span = _running_span(heading)
    return span if span and any(heading[span.stop :]) else None


def _running_span(cells: list[str]) -> slice | None:
    """Return the longest run of cells that count up, if it is at least half of them."""
    for length in range(len(cells), max(1, (len(cells) - 1) // 2, len(cells) - 8), -1):
        for start in range(min(4, len(cells) - length + 1)):
            if tables.is_running(cells[start : start + length]):
                return slice(start, start + length)
    return None
