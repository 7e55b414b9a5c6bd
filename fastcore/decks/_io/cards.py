"""A table with a card on each row, and the doubts that only a deck's proportions raise."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from fastcore._core.checks import show
from fastcore._core.text import listed
from fastcore._tables.body import Body
from fastcore._tables.cells import Rows, commonest, counts_from_0_or_1, counts_up, mostly
from fastcore._tables.frame import Frame
from fastcore._tables.kinds import Edge, Kind, pair_error
from fastcore._tables.options import Options, ask
from fastcore._tables.table import Table
from fastcore.decks._deck import MAX_CARDS, MAX_SYMBOLS_PER_CARD, Deck
from fastcore.decks._pairs import count_faults

_FEWEST_CARDS, _CARDS_JUDGED, _MOST_AT_AN_END, _FAR_FEWER = 6, 60, 5, 4
_AS_IT_IS = {"layout": "rows"}


class Reading(NamedTuple):
    """Cards, and notes of which the first names the layout."""

    cards: Rows
    notes: list[str]


def faults(cards: Rows) -> float:
    """Count the faults that a check would find."""
    fits = 0 < len(cards) <= MAX_CARDS and all(0 < len(c) <= MAX_SYMBOLS_PER_CARD for c in cards)
    return count_faults(Deck(cards)) if fits else math.inf


class _Cards(Kind):
    def __init__(self, may_ask: bool) -> None:
        self._may_ask, self._in_doubt = may_ask, Edge.ASK if may_ask else Edge.KEEP

    def may_be_long(self, frame: Frame) -> bool:
        return super().may_be_long(frame) and len(frame.columns) > 2 and self._may_ask

    def judge_counting(self, cells: Sequence[str], below: Rows) -> Edge:
        size, used = commonest(map(len, below)), set[str]().union(*below)
        sizes = {str(number) for number in (len(below), len(used), size, size - 1)}
        is_header = counts_from_0_or_1(cells) if len(cells) >= size else sizes.issuperset(cells)
        if not is_header or len(below) < 3 or faults([cells, *below]) == faults(below):
            return Edge.KEEP
        if set(cells) in map(set, below[1:]):
            return self._in_doubt
        is_full = len(below) == size * (size - 1) + 1
        return Edge.SKIP if is_full or cells[0] not in used else self._in_doubt

    def judge_stranger(self, cells: Sequence[str], others: Rows) -> Edge:
        is_card = len(cells) == len(others[0]) and any(set(cells) & set(other) for other in others)
        return Edge.KEEP if is_card or len(others) < 4 or len(others[0]) == 1 else self._in_doubt


def read_rows(table: Table, options: Options, *, may_ask: bool) -> Reading:
    """Read a card a row. Unless it `may_ask`, whatever is in doubt is part of the deck."""
    body, source = Body(table, options, _Cards(may_ask)), table.source
    frame = body.only_frame()
    if body.gatherer:
        found = [row.tolist() for b in body.batches(lambda row: row.cells, None) for row in b.rows]
        turned = [list(filter(None, column)) for column in itertools.zip_longest(*found)]
        is_turned = len(found) < len(turned) and pair_error(turned) < pair_error(found)
        return Reading(turned if is_turned else found, ["a symbol a line", *body.notes()])
    is_open = frame.places and not (options.columns or frame.numbered or table.has_lists)
    if is_open and frame.places[0] == 0 and _has_labels(frame, options, source):
        frame.drop([0])
    rows = list(itertools.chain.from_iterable(body.parts()))
    cards = [frame.content(row.cells) for row in rows]
    if len(cards) > 2 and max(map(len, cards)) == 1 and options.separator is None:
        doubt = "each card has one symbol; say with --separator what parts them."
        raise ask(source, rows[0].line, doubt, {"each character is one": {"separator": ""}})
    if may_ask and is_open and body.header and len(cards) > 2 * len(frame.columns) ** 2:
        doubt = "it has too many rows; if each is one symbol, give --layout pairs with --columns."
        raise ask(source, None, doubt, {"each is a card": _AS_IT_IS})
    if may_ask and not table.has_lists and _FEWEST_CARDS <= len(cards) <= MAX_CARDS:
        if is_open:
            _doubt_columns([frame.cells(row.cells) for row in rows[:_CARDS_JUDGED]], frame, source)
        for row in (rows[i] for i in _strangers(cards) if 0 < i < len(cards) - 1):
            doubt = f"{show(' '.join(row.filled))} is unlike the cards: is it one?"
            raise ask(source, row.line, doubt, {"not": body.rows_but(row), "so": _AS_IT_IS})
    notes = ["a card on each row", *body.notes()]
    if len(cards) == 1:
        notes.append("found one card only; if that is several, give each a line")
    return Reading(cards, notes)


def _has_labels(frame: Frame, options: Options, source: str) -> bool:
    """Judge a first column that stage two has kept: it may give each card's size, or its name."""
    first, rest, size = frame.columns[0], frame.without([0]), len(frame.columns)
    if options.labels is not None or len(first) < 3:
        return bool(options.labels)
    if set(first) == {str(size - 1)}:
        return pair_error(rest) < pair_error(frame.sample) / _FAR_FEWER
    others = set[str]().union(*rest)
    if len(set(first)) < len(first) or not others.isdisjoint(first) or pair_error(rest):
        return False
    # A label is on one card only, so the deck is as valid with it as without.
    is_crowded = len(others) + len(first) > size * (size - 1) + 1
    if is_crowded != counts_up(first) and (is_crowded or sum(map(counts_up, frame.columns)) == 1):
        choices = {"labels": {"labels": True}, "symbols": {"labels": False}}
        raise ask(source, None, "is the first column labels or symbols?", choices)
    return is_crowded


def _doubt_columns(rows: list[list[str]], frame: Frame, source: str) -> None:
    """Ask about columns without which the cards have far fewer faults."""

    def faults_in(kept: list[int]) -> float:
        return faults([[row[i] for i in kept if i < len(row) and row[i]] for row in rows])

    columns = list(itertools.zip_longest(*rows, fillvalue=""))
    every = [i for i, column in enumerate(columns) if any(column)]
    if not 0 < (found := faults_in(every)) < math.inf:
        return
    ends = itertools.product(range(_MOST_AT_AN_END + 1), repeat=2)
    choices = [every[a : len(every) - b] for a, b in ends if a + b < len(every)]
    choices += [[i for i in every if i != dropped] for dropped in every]
    choices = [kept for kept in choices if len(kept) > 2 and kept[-1] < len(frame.places)]
    kept = min(choices, key=lambda kept: (faults_in(kept), len(kept)), default=every)
    others = [i for i in every if i not in kept]
    # A few cells right after their cards are surplus symbols, for the check to report.
    are_surplus = all(i - 1 in every and not mostly(columns[i]) for i in others)
    if not are_surplus and _FAR_FEWER * faults_in(kept) < found:
        cells = listed(repr(max(columns[i])) for i in others)
        doubt = f"the cards fit far better without the columns of {cells}: are those part of them?"
        raise ask(source, None, doubt, {"not": {"columns": frame.span(kept)}, "so": _AS_IT_IS})


def _strangers(cards: Rows) -> list[int]:
    """Find the few rows, if few, that are mostly words which no card has, and meet few cards."""
    copies = Counter(itertools.chain.from_iterable(map(set, cards)))

    def is_strange(card: Sequence[str]) -> bool:
        is_new = 2 * sum(copies[symbol] == 1 for symbol in card) > len(card) > 1
        return is_new and 2 * sum(copies[symbol] - 1 for symbol in card) < len(cards)

    strange = [i for i, card in enumerate(cards) if is_strange(card)]
    return strange if _FAR_FEWER * len(strange) <= len(cards) else []
