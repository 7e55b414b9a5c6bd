"""Making a deck."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from fastcore import planes
from fastcore._core import checks, philox
from fastcore._core.arrays import IntArray, LabelArray
from fastcore._core.text import listed
from fastcore.decks._deck import MAX_SYMBOLS_PER_CARD, Deck, names_of
from fastcore.planes import nearest_prime_powers

_MAX_NAMES = 10**6


def make_deck(
    symbols_per_card: int = 8,
    *,
    n_cards: int | None = None,
    symbols: Iterable[str | int] | None = None,
    rng: philox.Rng = None,
) -> Deck:
    """Make a deck in which any two cards share exactly one symbol.

    Parameters
    ----------
    symbols_per_card : int
        From 2 to 140. Unless it is 2 or one more than a prime power there is no full deck, and
        `n_cards` is needed: each card of the next smaller deck then gets symbols of its own.
    n_cards : int, optional
        By default all s² - s + 1 for s symbols a card. Fewer are chosen to use symbols evenly.
    symbols : iterable of str, optional
        Their names; by default "1", "2" and so on. Any beyond those needed are left out.
    rng : int or numpy.random.Generator, optional
        If given, shuffle the symbols, the cards and each card.

    Examples
    --------
    >>> from fastcore import decks
    >>> decks.make_deck(8, n_cards=55)
    Deck(55 cards, 57 symbols, 8 a card)
    >>> decks.make_deck(7, n_cards=31)
    Deck(31 cards, 62 symbols, 7 a card)
    >>> decks.make_deck(3, symbols=list("ABCDEFG")).cards[:2]
    (('A', 'C', 'E'), ('B', 'D', 'E'))
    """
    size = checks.integer("symbols_per_card", symbols_per_card, 2, limit=MAX_SYMBOLS_PER_CARD)
    n_cards = None if n_cards is None else checks.integer("n_cards", n_cards)
    lines = full_deck(_full_size(size, n_cards))
    first_own = len(lines)
    if n_cards is not None:
        lines = lines[_even_choice(lines, checks.integer("n_cards", n_cards, 1, len(lines)))]
    own = np.arange(len(lines) * (size - lines.shape[1])).reshape(len(lines), size - lines.shape[1])
    lines = np.hstack([lines, first_own + own])
    used, cards = np.unique(lines, return_inverse=True)
    names = _names(symbols, len(used), f"{len(lines):,} cards of {size}")
    if rng is not None:
        seed = philox.seed_from(rng)
        symbol_keys, card_keys, place_keys = (
            philox.long_words(seed, i, philox.MAKING_DECKS, cards.size) for i in range(3)
        )
        names = names[np.argsort(symbol_keys[: len(names)])]
        cards = cards[np.argsort(card_keys[: len(cards)])]
        cards = np.take_along_axis(cards, np.argsort(place_keys.reshape(cards.shape)), axis=1)
    return Deck(names[cards].tolist())


def _full_size(size: int, n_cards: int | None) -> int:
    """Return the symbols a card of the full deck to start from, or say why none will do."""
    if size == 2 or (existence := planes.exists(size - 1)).answer:
        return size
    below, above = nearest_prime_powers(size - 1)
    most = below * below + below + 1
    if n_cards is None or n_cards > most:
        raise ValueError(
            f"symbols_per_card={size} needs a projective plane of order {size - 1}, and "
            f"{existence.reason}; the nearest sizes are {below + 1} and {above + 1}. Or ask for up "
            f"to {most:,} cards with --cards (n_cards=), which then get symbols of their own"
        )
    return below + 1


def full_deck(size: int) -> IntArray:
    """Return a full deck as numbers from 0. There must be one."""
    if size == 2:
        return np.array([[0, 1], [0, 2], [1, 2]])
    return planes.projective_plane(size - 1).lines


def _even_choice(lines: IntArray, count: int) -> IntArray:
    """Choose lines one by one, each time that whose points' uses have the least sum of squares."""
    through = np.argsort(lines, axis=None, kind="stable").reshape(lines.shape) // lines.shape[1]
    uses, load = np.zeros(len(lines)), np.zeros(len(lines))
    for _ in range(count):
        line = np.argmin(load)
        points = lines[line]
        load[through[points]] += 2 * uses[points, None] + 1  # Only `line` is indexed twice.
        uses[points] += 1
        load[line] = np.inf
    return np.flatnonzero(load == np.inf)


def _names(symbols: Iterable[str | int] | None, needed: int, deck: str) -> LabelArray:
    names = names_of("symbols", range(1, needed + 1) if symbols is None else symbols, _MAX_NAMES)
    repeated = [repr(name) for name, count in Counter(names).items() if count > 1]
    cause = f"{deck} need {needed:,} different symbols, and symbols"
    if repeated:
        raise ValueError(f"{cause} repeats {listed(repeated)}")
    if len(names) < needed:
        raise ValueError(f"{cause} has {len(names):,}")
    return np.array(names[:needed], object)
