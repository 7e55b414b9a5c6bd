"""A deck, as its cards."""

import itertools
import numbers
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import Int64Array
from fastcore._core.text import counted
from fastcore.planes import Plane

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Card: TypeAlias = tuple[str, ...]

MAX_CARDS = 20_000
MAX_SYMBOLS_PER_CARD = 140


@dataclass(frozen=True, init=False, repr=False)
class Deck:
    """Cards of symbols. Only `check` tells whether they make a valid game.

    Parameters
    ----------
    cards : iterable of iterables of str or int
        Up to 20,000 cards of up to 140 symbols.

    Attributes
    ----------
    cards : tuple of tuples of str
    notes : tuple of str
        For a deck from `read_deck`: the layout that was read, and what was skipped or merged.

    Examples
    --------
    >>> from fastcore import decks
    >>> decks.Deck([["sun", "moon"], ["sun", "star"], ["moon", "star"]])
    Deck(3 cards, 3 symbols, 2 a card)
    """

    cards: tuple[Card, ...]
    notes: tuple[str, ...] = field(compare=False)

    def __init__(self, cards: Iterable[Iterable[str | int]], *, notes: Iterable[str] = ()) -> None:
        given = checks.listed("cards", cards, MAX_CARDS)
        checked = tuple(names_of("each of cards", card, MAX_SYMBOLS_PER_CARD) for card in given)
        vars(self).update(cards=checked, notes=tuple(notes))

    @classmethod
    def from_plane(cls, plane: Plane) -> "Deck":
        """Make a card of each line of a projective plane. Point 0 becomes symbol "1".

        Examples
        --------
        >>> from fastcore import decks, planes
        >>> decks.Deck.from_plane(planes.projective_plane(2)).cards[0]
        ('1', '3', '5')
        """
        if not isinstance(plane, Plane):
            raise TypeError(f"plane must be a Plane, not {checks.show(plane)}")
        if plane.affine:
            raise ValueError("plane must be projective: parallel lines would share no symbol")
        checks.integer("the number of lines in plane", plane.n_points, limit=MAX_CARDS)
        return cls((plane.lines + 1).tolist())

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """The distinct symbols, in order of first appearance."""
        return tuple(dict.fromkeys(itertools.chain.from_iterable(self.cards)))

    @cached_property
    def symbols_per_card(self) -> int:
        """The commonest size of a card."""
        return Counter(map(len, self.cards)).most_common(1)[0][0]

    def incidence(self) -> "csr_array[np.int32]":
        """Return how often each symbol is on each card: sparse int32, cards by `symbols`.

        Examples
        --------
        >>> from fastcore import decks
        >>> decks.Deck([["a", "b"], ["b", "c"]]).incidence().toarray().tolist()
        [[1, 1, 0], [0, 1, 1]]
        """
        from scipy.sparse import csr_array

        starts, symbols = numbered(self)
        shape = len(self.cards), len(self.symbols)
        matrix = csr_array((np.ones(len(symbols), np.int32), symbols, starts), shape=shape)
        matrix.sum_duplicates()
        return matrix

    def __len__(self) -> int:
        return len(self.cards)

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def __repr__(self) -> str:
        cards, symbols = counted(len(self), "card"), counted(len(self.symbols), "symbol")
        return f"Deck({cards}, {symbols}, {self.symbols_per_card} a card)"


class Numbered(NamedTuple):
    """Card `i` has ``symbols[starts[i]:starts[i + 1]]``, as indices into `Deck.symbols`."""

    starts: Int64Array
    symbols: Int64Array


def numbered(deck: Deck) -> Numbered:
    """Return a deck's cards as numbers."""
    number = dict(zip(deck.symbols, itertools.count()))
    symbols = map(number.__getitem__, itertools.chain.from_iterable(deck))
    return Numbered(np.cumsum([0, *map(len, deck)]), np.fromiter(symbols, np.int64))


def names_of(name: str, symbols: object, limit: int) -> Card:
    """Return some symbols as text."""
    given = checks.listed(name, symbols, limit)
    if set(map(type, given)) != {str}:
        for symbol in given:
            if isinstance(symbol, bool) or not isinstance(symbol, str | numbers.Integral):
                raise TypeError(f"{name} must hold text or integers, not {checks.show(symbol)}")
        given = tuple(map(str, sorted(given, key=str) if isinstance(symbols, set) else given))
    elif isinstance(symbols, set | frozenset):  # Their order differs from run to run.
        given = tuple(sorted(given))
    if not all(map(str.strip, given)):
        raise ValueError(f"{name} must not hold a blank symbol")
    return given


def placeholders(deck: Deck) -> Iterator[str]:
    """Yield names for symbols that are on no card: "?1", "?2" and so on."""
    taken = set(deck.symbols)
    return (name for i in itertools.count(1) if (name := f"?{i}") not in taken)
