"""Checking a deck, and finding the one change that mends it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fastcore._core.text import counted, listed
from fastcore.decks._deck import Card, Deck, placeholders
from fastcore.decks._io.files import as_deck
from fastcore.decks._pairs import compare_cards

MAX_BAD_PAIRS = 100_000


class BadPair(NamedTuple):
    """Two cards, as indices into `Deck.cards`, that share no symbol or several.

    Examples
    --------
    >>> from fastcore import decks
    >>> decks.check([["a", "b"], ["c", "d"]]).bad_pairs
    (BadPair(first=0, second=1, shared=()),)
    """

    first: int
    second: int
    shared: Card

    def __str__(self) -> str:
        shared = listed(self.shared) if self.shared else "nothing"
        return f"cards {self.first + 1} and {self.second + 1} share {shared}"


class Suggestion(NamedTuple):
    """A change to one card that makes the whole deck valid. None means add or remove a symbol.

    Examples
    --------
    >>> from fastcore import decks
    >>> print(decks.check([["a", "b"], ["a", "c"], ["b", "b"]]).suggestions[0])
    on card 3, change b to c
    """

    card: int
    old: str | None
    new: str | None

    def __str__(self) -> str:
        if not self.old:
            change = f"add {self.new}"
        elif not self.new:
            change = f"remove {self.old}"
        else:
            change = f"change {self.old} to {self.new}"
        return f"on card {self.card + 1}, {change}"


@dataclass(frozen=True, repr=False)
class DeckReport:
    """What is wrong with a deck. It is true when nothing is. Cards are indices from 0.

    Attributes
    ----------
    bad_pairs : tuple of BadPair
        The first 100,000 of the `n_bad_pairs`.
    n_bad_pairs : int
    repeats : tuple of (card, symbol)
        Each symbol that is twice on a card.
    uneven : tuple of (card, size)
        Each card that is not of the commonest size.
    symbol_counts : dict
        The number of cards that each symbol is on.
    suggestions : tuple of Suggestion
        Each change of one symbol that alone mends the deck.

    Examples
    --------
    >>> from fastcore import decks
    >>> decks.check([["a", "b"], ["a", "b"], ["a", "c", "d"]])
    DeckReport(not valid: 1 bad pair, 1 uneven card)
    """

    bad_pairs: tuple[BadPair, ...]
    n_bad_pairs: int
    repeats: tuple[tuple[int, str], ...]
    uneven: tuple[tuple[int, int], ...]
    symbol_counts: Mapping[str, int]
    suggestions: tuple[Suggestion, ...]

    @property
    def ok(self) -> bool:
        """Whether the cards are of one size, and any two share exactly one symbol."""
        return not (self.n_bad_pairs or self.repeats or self.uneven)

    @property
    def summary(self) -> str:
        """The verdict in a few words."""
        faults = {
            "bad pair": self.n_bad_pairs,
            "repeated symbol": len(self.repeats),
            "uneven card": len(self.uneven),
        }
        found = [counted(count, noun) for noun, count in faults.items() if count]
        return f"not valid: {', '.join(found)}" if found else "valid"

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"DeckReport({self.summary})"


def check(deck: Deck | Iterable[Iterable[str | int]]) -> DeckReport:
    """Find everything that is wrong with a deck. It need not be complete.

    Parameters
    ----------
    deck : Deck, or its cards

    Examples
    --------
    >>> from fastcore import decks
    >>> decks.check(decks.make_deck(8))
    DeckReport(valid)
    """
    deck = as_deck(deck)
    cards, found = deck.cards, compare_cards(deck, MAX_BAD_PAIRS)
    repeats = tuple(
        (card, symbol)
        for card in np.flatnonzero(found.has_repeat).tolist()
        for symbol, count in Counter(cards[card]).items()
        if count > 1
    )
    size = deck.symbols_per_card
    uneven = tuple((i, len(card)) for i, card in enumerate(cards) if len(card) != size)
    # A card that is to blame takes part in every fault.
    suspects = set(np.flatnonzero(found.faults_by_card == found.n_bad_pairs).tolist())
    for card, _ in repeats + uneven:
        suspects &= {card}
    repairable = sorted(suspects) if found.n_bad_pairs or repeats or uneven else []
    pairs = found.bad_pairs.tolist()
    return DeckReport(
        bad_pairs=tuple(BadPair(a, b, _shared(cards[a], cards[b])) for a, b in pairs),
        n_bad_pairs=found.n_bad_pairs,
        repeats=repeats,
        uneven=uneven,
        symbol_counts=dict(zip(deck.symbols, found.cards_by_symbol.tolist(), strict=True)),
        suggestions=tuple(suggestion for card in repairable for suggestion in _repairs(deck, card)),
    )


def require_valid(deck: Deck, purpose: str) -> None:
    """Refuse a deck that `check` would."""
    if not (report := check(deck)):
        example = f" ({report.bad_pairs[0]})" if report.bad_pairs else ""
        raise ValueError(f"cannot {purpose} a deck that is {report.summary}{example}; check it")


def _shared(a: Card, b: Card) -> Card:
    return tuple(dict.fromkeys(filter(set(b).__contains__, a)))


def _repairs(deck: Deck, suspect: int) -> Iterator[Suggestion]:
    """Try taking each symbol off a card. The cards then left unmatched name the one to put on."""
    card, size = deck.cards[suspect], deck.symbols_per_card
    holders: dict[str, set[int]] = {symbol: set() for symbol in deck.symbols}
    for i, other in enumerate(deck):
        if i != suspect:
            for symbol in other:
                holders[symbol].add(i)
    others = set(range(len(deck))) - {suspect}
    for old in [None] if len(card) < size else dict.fromkeys(card):
        kept = list(card)
        if old is not None:
            kept.remove(old)
        matched = [i for symbol in kept for i in holders[symbol]]
        unmatched = others.difference(matched)
        if len(set(kept)) < len(kept) or len(matched) + len(unmatched) > len(others):
            continue
        if len(kept) == size and not unmatched:
            yield Suggestion(suspect, old, None)
        elif len(kept) == size - 1 and not unmatched:
            yield Suggestion(suspect, old, next(placeholders(deck)))
        elif len(kept) == size - 1:
            for new in deck.cards[min(unmatched)]:
                if holders[new] == unmatched:
                    yield Suggestion(suspect, old, new)
