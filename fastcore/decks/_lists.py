"""Reading a table that lists each card's symbols by name."""

import itertools
import re
import statistics
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fastcore._core import tables
from fastcore._core.tables import Row
from fastcore._core.text import fault
from fastcore.decks._reading import Reading, reading, skipped

_PREFIX = re.compile(r"([^:]*:|\D*\d+\s*(?:[.)=]|\s-)(?=\s|$))\s*(.*)")
_HEADING = re.compile(r"(cards?|symbols?|id|no\.?|number|name|index|#)[\s_#]*\d*", re.IGNORECASE)
_LABEL_HEADING = re.compile(r"(card[\s_]*)?(card|id|no\.?|number|name|index|#)", re.IGNORECASE)
_MAX_TITLES = 10


class _Labelled(NamedTuple):
    """Rows with a label taken off each."""

    labels: list[str]
    rows: list[Row]


def read_lists(
    rows: list[Row], source: str, note: str, header: bool | None, labels: bool | None
) -> Reading:
    """Read a card a row. `header` and `labels` settle what is otherwise decided here."""
    notes = [note]
    if header is not False:
        rows, titles = _without_titles(rows)
        notes += skipped(titles, "titles or comments")
    has_header = _has_header(rows, source) if header is None else header
    heading = rows[0].cells if has_header else []
    if has_header:
        notes += skipped(rows[:1], "a header")
        rows = rows[1:]
    if not rows:
        raise fault(source, None, "there are no cards below the header")
    plain = reading([row.filled for row in rows], *notes)
    if labels is False:
        return plain
    options = [
        (
            reading(
                [row.filled for row in option.rows],
                *notes,
                f"dropped labels such as {option.labels[0]!r}",
            ),
            option.labels,
        )
        for option in _labellings(rows, insist=bool(labels))
    ]
    if not options:
        return plain
    labelled, names = min(options, key=lambda option: option[0].faults)
    return labelled if labels or _are_labels(names, heading, plain, labelled, source) else plain


def read_pairs(rows: list[Row], header: bool | None) -> Reading:
    """Read rows of a card's label and one of its symbols."""
    rows, titles = (rows, []) if header is False else _without_titles(rows)
    if header or (header is None and all(map(_HEADING.fullmatch, rows[0].filled))):
        rows, titles = rows[1:], [*titles, rows[0]]
    cards: dict[str, list[str]] = {}
    for row in rows:
        cards.setdefault(row.filled[0], []).extend(row.filled[1:])
    note = "a card's label and one symbol on each row"
    return reading(list(cards.values()), note, *skipped(titles, "titles"))


def _without_titles(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """Set aside comments, and rows at either end that are unlike cards in length and content."""
    width = statistics.median_high(len(row.filled) for row in rows)
    known = Counter(cell for row in rows for cell in set(row.filled))

    def is_title(row: Row) -> bool:
        cells = row.filled
        matches = sum(known[cell] - 1 for cell in cells)  # A card matches each other card.
        if row is rows[0] and len(cells) < min(width, 4):
            counts = {len(rows) - 1, width, width - 1, width * (width - 1) + 1}
            if set(map(tables.whole_number, cells)) <= counts:
                return True
        if len(cells) == width or len(rows) < 4:
            return False
        is_short = 2 * len(cells) <= width and any(known[cell] == 1 for cell in cells)
        return is_short or 4 * matches < len(rows)

    ends = rows[:_MAX_TITLES], rows[: -_MAX_TITLES - 1 : -1]
    titles = {id(row) for end in ends for row in itertools.takewhile(is_title, end)}
    for row in rows:
        if row.is_comment and 2 * sum(known[cell] > 1 for cell in row.filled[1:]) < width - 1:
            titles.add(id(row))
    body = [row for row in rows if id(row) not in titles]
    if 2 * len(body) <= len(rows):
        return rows, []
    return body, [row for row in rows if id(row) in titles]


def _has_header(rows: list[Row], source: str) -> bool:
    """Say whether the first row names or numbers the columns."""
    first, body = rows[0], [row.filled for row in rows[1:]]
    cells, used = first.filled, Counter(cell for card in body for cell in card)
    numbered = [tables.whole_number(cell) for cell in cells]
    if not body:
        return False
    if not any(cell in used for cell in cells):
        is_dense = len(body) > 5 and 2 * len(used) < used.total()
        if all(map(_HEADING.fullmatch, cells)) or (is_dense and None in numbered):
            return True
    has_corner = bool(_HEADING.fullmatch(cells[0])) or (
        not first.cells[0] and bool(rows[1].cells[0])
    )
    if has_corner and cells[0] not in used and tables.is_running(cells[1:]):
        return True
    if numbered[0] not in (0, 1) or not tables.is_running(cells):
        return False
    if not reading([cells, *body]).faults or (has_corner and len(cells) < len(body[0])):
        return has_corner
    if reading(body).faults:
        return False
    if (numbered[0] == 0 and "0" not in used) or len(body) == len(cells) * (len(cells) - 1) + 1:
        return True
    cause = "is this a header or a faulty card? Say with --header or --no-header (header=)"
    raise fault(source, first.line, cause)


def _labellings(rows: list[Row], *, insist: bool) -> Iterator[_Labelled]:
    """Yield each way to take a distinct label off the front of every row."""
    for words in 1, 2:  # Between spaces, "Card 1" is two cells.
        fronts = [" ".join(row.filled[:words]) for row in rows]
        parts = [_PREFIX.fullmatch(front) for front in fronts]
        split = [(part[1], part[2]) for part in parts if part]
        if len(split) < len(rows):
            split = [(front, "") for front in fronts]
        names = [name for name, _ in split]
        cards = [
            Row(row.line, [rest] * bool(rest) + row.filled[words:])
            for row, (_, rest) in zip(rows, split, strict=True)
        ]
        is_distinct = len(set(names)) == len(rows)
        if (insist and words == 1) or (is_distinct and (words == 1 or _counts_up(names))):
            yield _Labelled(names, cards)


def _counts_up(names: list[str]) -> bool:
    return tables.is_running(names, gaps=True)


def _are_labels(
    names: list[str], heading: list[str], plain: Reading, labelled: Reading, source: str
) -> bool:
    """Decide whether the first column labels the cards, or holds their first symbols."""
    others = {symbol for card in labelled.cards for symbol in card}
    if not others.isdisjoint(names) and plain.faults != labelled.faults:
        return labelled.faults < plain.faults
    if heading and (not heading[0] or _LABEL_HEADING.fullmatch(heading[0])):
        return True
    if all(name.endswith(":") or name.lower().startswith("card") for name in names):
        return True
    if plain.faults != labelled.faults:
        return labelled.faults < plain.faults
    # A label is on one card only, so the deck is as valid with it as without.
    size = max(map(len, plain.cards))
    is_crowded = (not plain.faults or _counts_up(names)) and len(others) + len(names) > size * (
        size - 1
    ) + 1
    if not (is_crowded or (len(names) > 2 and tables.is_running(names))):
        return False
    is_unlike = names[0].isdigit() != all(map(str.isdigit, others))
    if _counts_up(names) and (is_crowded or is_unlike):
        return True
    cause = "is the first column labels or symbols? Say with --labels or --no-labels (labels=)"
    raise fault(source, None, cause)
