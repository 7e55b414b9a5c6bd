"""Reading a table that lists each card's symbols by name."""

import re
import string
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fastcore import _tables as tables
from fastcore._core.text import fault, listed
from fastcore._tables import Row
from fastcore.decks._io.headers import HEADING, has_header, symbol_columns, without_titles
from fastcore.decks._io.reading import Hints, Reading, reading, skipped

_PREFIX = re.compile(r"([^:]*:|\D*\d+\s*(?:[.)=]|\s-)(?=\s|$))\s*(.*)")
_LABEL_HEADING = re.compile(r"(card[\s_]*)?(card|id|no\.?|number|name|index|#)", re.IGNORECASE)


class _Labelled(NamedTuple):
    """The labels taken off the rows, and the reading of what is left."""

    labels: list[str]
    reading: Reading


def read_lists(rows: list[Row], source: str, hints: Hints, *, turned: bool = False) -> Reading:
    """Read a card a row. If the table was `turned`, these rows were the file's columns."""
    header, labels = hints
    notes = ["a card in each column" if turned else "a card on each row"]
    unit = "column" if turned else "line"
    if header is not False:
        rows, titles = without_titles(rows)
        notes += skipped(titles, "a title or comment", unit)
    heading = []
    if has_header(rows, source) if header is None else header:
        notes += skipped(rows[:1], "a header", unit)
        heading, rows = rows[0].cells, rows[1:]
    if not rows:
        raise fault(source, None, "there are no cards below the header")
    if labels is None and (columns := symbol_columns(heading)):
        cards = [Row(row.line, row.cells[columns]).filled for row in rows]
        return reading(cards, *notes, f"read the columns {listed(heading[columns], 2)}")
    if labels is None and _ends_in_notes(rows):
        notes.append(f"dropped the last column, which holds {rows[0].filled[-1]!r}")
        rows = [Row(row.line, row.filled[:-1]) for row in rows]
    plain = reading([row.filled for row in rows], *notes)
    if labels is False:
        return plain
    options = [
        _Labelled(names, reading(cards, *notes, f"dropped labels such as {names[0]!r}"))
        for names, cards in _labellings(rows, insist=bool(labels))
    ]
    if not options:
        return plain
    best = min(options, key=lambda option: option.reading.faults)
    return best.reading if labels or _are_labels(best, plain, heading, source) else plain


def read_pairs(rows: list[Row], header: bool | None) -> Reading:
    """Read rows of a card's label and one of its symbols, in either order."""
    rows, titles = (rows, []) if header is False else without_titles(rows)
    first = rows[0].filled
    if header or (header is None and all(map(HEADING.fullmatch, first))):
        rows, titles = rows[1:], [*titles, rows[0]]
        is_reversed = first[0].lower().startswith("symbol")
    else:
        has_digits = [all(row.filled[end][-1].isdigit() for row in rows) for end in (0, -1)]
        is_reversed = has_digits == [False, True]
    cards: dict[str, list[str]] = {}
    for row in rows:
        label, *symbols = reversed(row.filled) if is_reversed else row.filled
        cards.setdefault(label, []).extend(symbols)
    note = "a card's label and one symbol on each row"
    return reading(list(cards.values()), note, *skipped(titles, "a title or header"))


def _ends_in_notes(rows: list[Row]) -> bool:
    """Say whether the last column numbers the cards, or says the same of all that are longest."""
    cards = [row.filled for row in rows]
    last = [card[-1] for card in cards]
    if len(cards) < 4 or min(map(len, cards)) < 3:
        return False
    if tables.is_running(last) and last[0].lower().startswith("card"):
        return True
    is_monotonous = 2 * Counter(last).most_common(1)[0][1] >= len(last) and len(set(last)) <= 2
    return (
        is_monotonous and reading([card[:-1] for card in cards]).faults < reading(cards).faults / 4
    )


def _labellings(rows: list[Row], *, insist: bool) -> Iterator[tuple[list[str], list[list[str]]]]:
    """Yield the labels and cards of each way to take a distinct label off every row."""
    for words in 1, 2:  # Between spaces, "Card 1" is two cells.
        fronts = [" ".join(row.filled[:words]) for row in rows]
        parts = [_PREFIX.fullmatch(front) for front in fronts]
        split = [(part[1], part[2]) for part in parts if part]
        if len(split) < len(rows):
            split = [(front, "") for front in fronts]
        names = [name for name, _ in split]
        cards = [
            [rest, *row.filled[words:]] if rest else row.filled[words:]
            for row, (_, rest) in zip(rows, split, strict=True)
        ]
        is_distinct = len(set(names)) == len(rows)
        if (insist and words == 1) or (is_distinct and (words == 1 or _counts_up(names))):
            yield names, cards


def _counts_up(names: list[str]) -> bool:
    letters = "".join(names).lower()
    is_alphabet = len(letters) == len(names) and string.ascii_lowercase.startswith(letters)
    return is_alphabet or tables.is_running(names, gaps=True)


def _are_labels(option: _Labelled, plain: Reading, heading: list[str], source: str) -> bool:
    """Decide whether the first column labels the cards, or holds their first symbols."""
    names, labelled = option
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
    full = size * (size - 1) + 1
    is_crowded = (not plain.faults or _counts_up(names)) and len(others) + len(names) > full
    if not (is_crowded or (len(names) > 2 and _counts_up(names) and not plain.faults)):
        return False
    is_unlike = names[0].isdigit() != all(map(str.isdigit, others))
    if _counts_up(names) and (is_crowded or is_unlike):
        return True
    cause = "is the first column labels or symbols? Say with --labels or --no-labels (labels=)"
    raise fault(source, None, cause)
