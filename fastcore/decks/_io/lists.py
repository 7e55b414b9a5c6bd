"""Reading a table that lists each card's symbols by name."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from functools import partial

from fastcore import _tables as tables
from fastcore._core.text import fault
from fastcore._tables import Frame, Margins, Options, Row
from fastcore.decks._deck import MAX_SYMBOLS_PER_CARD
from fastcore.decks._io.doubts import doubt_about, doubt_about_long_form
from fastcore.decks._io.reading import Cards, Reading, is_full, misfit

_PAIR_HEADINGS = ("card", "symbol", "id", "name")


def card_label(number: int) -> str:
    """Return the label that is written before a card."""
    return f"Card {number}:"


def margins_of(rows: list[Row], source: str, options: Options) -> Margins:
    """Find a deck's titles and header."""
    return Margins(rows, options, partial(_is_header, source))


def read_lists(rows: list[Row], source: str, options: Options, *, turned: bool = False) -> Reading:
    """Read a card a row. If the table was `turned`, these rows were the file's columns."""
    margins = margins_of(rows, source, options)
    frame = tables.only_frame(tables.frames_of(margins, options, source), source)
    could_fit = len(frame.columns) <= 2 * MAX_SYMBOLS_PER_CARD  # Else spare the search.
    if options.labels is not False and not frame.is_settled and could_fit:
        _drop_other_columns(frame, source, is_labelled=bool(options.labels))
    body = list(margins.body(margins.rows))
    cards = [frame.content(row).cells for row in body]
    if len(cards) > 2 and max(map(len, cards)) == 1 and options.separator is None:
        if doubt := doubt_about_long_form(body, source):
            raise doubt
        cause = f"each card has one symbol; say what parts them with {tables.option('separator')}"
        raise fault(source, margins.rows[0].line, f"{cause}, which is '' for single characters")
    layout = "a card in each column" if turned else "a card on each row"
    notes = [layout, *margins.notes("column" if turned else "line"), *frame.notes]
    if len(cards) == 1:
        notes.append("found one card only; if that is several, give each a line")
    if turned:
        return Reading(cards, notes)
    return Reading(cards, notes, partial(doubt_about, cards, body, frame, source))


def read_pairs(rows: list[Row], options: Options) -> Reading:
    """Read rows of a card's label and one of its symbols, in either order."""
    margins = Margins(
        rows, options, lambda row, _: row.filled[0].lower().startswith(_PAIR_HEADINGS)
    )
    body = list(margins.body(margins.rows))
    if margins.header:
        is_reversed = margins.header.filled[0].lower().startswith("symbol")
    else:
        has_digits = [all(row.filled[end][-1].isdigit() for row in body) for end in (0, -1)]
        is_reversed = has_digits == [False, True]
    cards: dict[str, list[str]] = {}
    for row in body:
        label, *symbols = reversed(row.filled) if is_reversed else row.filled
        cards.setdefault(label, []).extend(symbols)
    notes = ["a card's label and one symbol on each row", *margins.notes()]
    return Reading(list(cards.values()), notes)


def _is_header(source: str, first: Row, below: Sequence[Row]) -> bool:
    """Settle a first row that counts 1, 2, 3, or that shares no symbol with any card."""
    cells, body = first.filled, [row.filled for row in below]
    used = Counter(cell.casefold() for card in body for cell in card)
    if first.is_numbers:
        is_only_fault = not Reading(body, []).faults and Reading([cells, *body], []).faults
        if not is_only_fault and _fits_as_a_card(cells, body):
            return False
        if is_full(body, len(cells)) or cells[0] not in used:
            return True
    elif (
        any(cell.casefold() in used for cell in cells)
        or len(cells) == 1
        or len(body) < 4
        or 2 * len(used) > used.total() + len(body)
    ):
        return False
    elif is_full(body, len(body[0])) or is_full(body, len(body[0]) - 1):
        return True
    cause = "is this a header or a faulty card? Say with --header or --no-header (header=)"
    raise fault(source, first.line, cause)


def _fits_as_a_card(cells: list[str], cards: Cards) -> bool:
    """Say whether a row is in proportion with the cards, or meets nearly each of them once."""
    is_in_proportion = misfit([cells, *cards]) <= misfit(cards)
    if is_full(cards, len(cells)):
        return is_in_proportion and any(cells[0] in card for card in cards)
    shared = [len(set(cells).intersection(card)) for card in cards]
    meets = 4 * shared.count(1) >= 3 * len(cards) and len(cells) not in shared
    return is_in_proportion or meets


def _drop_other_columns(frame: Frame, source: str, *, is_labelled: bool) -> None:
    """Drop the columns that look like symbols, but are labels or notes by how they recur."""
    has_labels = (
        not frame.file_columns or frame.file_columns[0] > 0 or len(frame.columns) < frame.width
    )
    for i in reversed(range(1, len(frame.columns))):
        column = frame.columns[i]
        may_label = (
            not (has_labels or frame.numbered) and len(column) > 3 and tables.is_running(column)
        )
        if may_label and _are_labels(frame, i):
            frame.drop([i])
            has_labels = True
        elif (not frame.numbered and _are_notes(frame, i)) or _is_beside_symbols(frame, i):
            frame.drop([i])
    if _is_beside_symbols(frame, 0):
        frame.drop([0])
    elif len(frame.columns) > 1 and all(frame.columns[0]) and not (has_labels or frame.numbered):
        are_labels = is_labelled or _are_labels(frame, 0)
        if are_labels is None:
            advice = "Say with --labels or --no-labels (labels=)"
            raise fault(source, None, f"is the first column labels or symbols? {advice}")
        if are_labels:
            frame.drop([0])


def _cards(frame: Frame, without: int | None = None) -> Cards:
    return [[cell for i, cell in enumerate(row) if cell and i != without] for row in frame.sample]


def _are_notes(frame: Frame, i: int) -> bool:
    """Say whether a column says much the same of every card, and the cards all meet without it."""
    column = frame.columns[i]
    if len(column) < 4 or len(frame.columns) < 3 or len(set(column)) > 2 or not all(column):
        return False
    rest = _cards(frame, without=i)
    is_apart = all(set(card).isdisjoint(column) for card in rest)
    is_alone = all(len(set(other)) > 1 for j, other in enumerate(frame.columns) if j != i)
    return is_apart and is_alone and misfit(rest) < min(0.25, misfit(_cards(frame)) / 4)


def _is_beside_symbols(frame: Frame, i: int) -> bool:
    """Say whether the header numbers the other columns, and the cards all meet without this one."""
    if not frame.numbered or "".join(frame.headings[i : i + 1]) in ["", *frame.numbered]:
        return False
    return misfit(_cards(frame, without=i)) < misfit(_cards(frame))


def _counts_up(names: Sequence[str]) -> bool:
    letters = "".join(names).lower()
    is_alphabet = len(letters) == len(names) and string.ascii_lowercase.startswith(letters)
    return is_alphabet or tables.is_running(names, gaps=True)


def _are_labels(frame: Frame, i: int) -> bool | None:
    """Say whether a column labels the cards or holds symbols, or None if it could do either."""
    names = frame.columns[i]
    if len(set(names)) < len(names):
        return False
    if all(name == card_label(number) for number, name in enumerate(names, 1)):
        return True
    cards, rest = _cards(frame), _cards(frame, without=i)
    others = {symbol for card in rest for symbol in card}
    if not others.isdisjoint(names):
        starts_afresh = re.sub(r"\D", "", names[0]) in ("0", "1")
        if len(names) < 3 or not _counts_up(names) or (i and not starts_afresh):
            return False
        return misfit(rest) < misfit(cards) or (
            misfit(rest) == misfit(cards) and any(len(set(card)) < len(card) for card in cards)
        )
    if all(name.lower().startswith("card") for name in names):
        return True
    # A label is on one card only, so the deck is as valid with it as without.
    size = max(map(len, cards))
    most, counts_up = size * (size - 1) + 1, _counts_up(names)
    is_crowded = len(others) + len(names) > most
    if counts_up and (is_crowded or (len(names) > 2 and _is_unlike(names[0], others, most))):
        return True
    is_doubtful = is_crowded or (counts_up and len(names) > 2 and not _share_a_stem(cards))
    return None if is_doubtful and misfit(rest) == 0 else False


def _share_a_stem(cards: Cards) -> bool:
    """Say whether every cell is the same text but for its number, as ``s1`` and ``s20`` are."""
    stems = {re.sub(r"\d+", "", cell) for card in cards for cell in card}
    return len(stems) == 1 and any(stems)


def _is_unlike(name: str, others: set[str], most: int) -> bool:
    """Say whether it is a number among words, the reverse, or a number far beyond the others."""
    if not all(map(str.isdecimal, others)):
        return name.isdecimal()
    return not name.isdecimal() or int(name) > 2 * max(most, *map(int, others))
