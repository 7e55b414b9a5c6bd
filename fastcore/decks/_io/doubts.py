"""Questions about a list of cards that is invalid only for a row or column which may be no part."""

import itertools
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence

from fastcore import _tables as tables
from fastcore._core import checks
from fastcore._core.text import fault, listed
from fastcore._tables import Frame, Row
from fastcore.decks._io.reading import Cards, Reading, misfit
from fastcore.errors import FormatError

_FEWEST_CARDS, _CARDS_JUDGED, _ROWS_JUDGED = 6, 60, 10_000
_MOST_AT_AN_END = 5
_FAR_FEWER = 4
_AS_IT_IS = "--layout rows (layout=)"


def doubt_about(cards: Cards, body: list[Row], frame: Frame, source: str) -> FormatError | None:
    """Return the question to ask, if any, about the cards that a frame makes of some rows."""
    if len(cards) < _FEWEST_CARDS or (misfit(cards) == 0 and len(set(map(len, cards))) == 1):
        return None
    if not (frame.is_settled or frame.numbered):
        if doubt := doubt_about_long_form(body, source):
            return doubt
        if cause := _about_columns(frame) or _about_stuck_text(frame):
            return fault(source, None, cause)
    for row in (body[i] for i in _strangers(cards)):
        if not row.filled[0].lower().startswith("card"):
            advice = f"If not, delete it or start it with #; if so, give {_AS_IT_IS}"
            text = checks.show(" ".join(row.filled))
            return fault(source, row.line, f"{text} is unlike the cards: is it one? {advice}")
    return None


def _strangers(cards: Cards) -> list[int]:
    """Find the rows with many words that no card has, which do not meet the cards as one does."""
    size = statistics.median_high(map(len, cards))
    usual = [card for card in cards if len(card) == size]
    copies = Counter(itertools.chain.from_iterable(map(set, usual)))

    def is_strange(card: Sequence[str]) -> bool:
        own = int(len(card) == size)
        met, others = sum(copies[symbol] - own for symbol in set(card)), len(usual) - own
        unknown = [symbol for symbol in card if copies[symbol] == own]
        lacks_separators = any(copies.keys() >= {*s.split()} for s in unknown if " " in s)
        is_apart = 2 * met < others if own else met != others
        return is_apart and 3 * len(unknown) >= len(card) and not lacks_separators

    strange = [i for i, card in enumerate(cards) if is_strange(card)]
    are_few = _FAR_FEWER * sum(len(cards[i]) == size for i in strange) <= len(usual)
    return strange if are_few else []


def _about_columns(frame: Frame) -> str:
    """Ask about columns without which the cards have far fewer faults."""
    rows = frame.sample[:_CARDS_JUDGED]
    columns = list(itertools.zip_longest(*rows, fillvalue=""))
    filled = [i for i, column in enumerate(columns) if any(column)]

    def faults(kept: list[int]) -> float:
        cards = [[row[i] for i in kept if i < len(row) and row[i]] for row in rows]
        return Reading(cards, []).faults

    kept = min(_choices(filled), key=lambda kept: (faults(kept), len(kept)), default=filled)
    others = [i for i in filled if i not in kept]
    # A few cells right after their cards are surplus symbols, for the check to report.
    are_surplus = all(i - 1 in filled and not tables.is_mostly(columns[i]) for i in others)
    if are_surplus or _FAR_FEWER * faults(kept) >= faults(filled):
        return ""
    names = listed(
        f"{frame.column_name(i)} ({checks.show(next(filter(None, columns[i])))})" for i in others
    )
    way = f"give {frame.as_option(kept)} (columns=)" if frame.file_columns else "delete it"
    advice = f"If not, {way}; if so, give {_AS_IT_IS}"
    return f"the cards fit far better without {names}: is that part of them? {advice}"


def _choices(columns: list[int]) -> Iterator[list[int]]:
    """Yield the columns less any one, and less a few at each end. Three at least are kept."""
    for front, back in itertools.product(range(_MOST_AT_AN_END + 1), repeat=2):
        if len(columns) - front - back > 2:
            yield columns[front : len(columns) - back]
    if len(columns) > 3:
        yield from ([i for i in columns if i != dropped] for dropped in columns)


def _about_stuck_text(frame: Frame) -> str:
    if not (stuck := tables.stuck_text(frame.sample)):
        return ""
    advice = f"If not, delete the rest; if so, give {_AS_IT_IS}"
    return f"is all of {checks.show(stuck)} a symbol, and of others like it? {advice}"


def doubt_about_long_form(body: list[Row], source: str) -> FormatError | None:
    """Ask about more rows than a deck can have, if two columns could be a card and its symbol."""
    columns = tables.columns_of([row.cells for row in body[:_ROWS_JUDGED]])
    if len(body) <= len(columns) ** 2 or len(columns) > 2 * _MOST_AT_AN_END:
        return None
    for label, symbol in itertools.permutations(range(len(columns)), 2):
        by_label: dict[str, list[str]] = {}
        for name, value in zip(columns[label], columns[symbol], strict=True):
            by_label.setdefault(name, []).append(value)
        cards = list(by_label.values())
        is_deck = tables.is_mostly([len(set(card)) == len(card) > 2 for card in cards])
        if is_deck and len(cards) >= _FEWEST_CARDS and misfit(cards) < 1 / _FAR_FEWER:
            way = f"--columns {label + 1},{symbol + 1} --layout pairs"
            advice = f"If so, give {way}; if not, give {_AS_IT_IS}"
            return fault(source, None, f"is each row one symbol of a card? {advice}")
    return None
