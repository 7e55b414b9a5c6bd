"""Finding the cards that a deck lacks."""

import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from fastcore import planes
from fastcore._core import checks
from fastcore.decks._check import require_valid
from fastcore.decks._cover import BudgetError, Search, members
from fastcore.decks._deck import Card, Deck, as_deck, placeholders
from fastcore.decks._make import full_deck

BUDGET = 10**8
_VERDICT_BY_WAYS = {
    0: ("impossible", "an exhaustive search finds no full deck that holds these cards"),
    1: ("unique", "an exhaustive search finds no other way"),
    2: ("ambiguous", "there is more than one way"),
}


@dataclass(frozen=True)
class Completion:
    """The cards that make a deck full.

    Attributes
    ----------
    status : {"unique", "ambiguous", "impossible", "unknown"}
        "unknown" means that the budget ran out.
    cards : tuple of tuples of str
        A completion, if one was found; empty for a full deck.
    reason : str
    placeholders : tuple of str
        The names given to symbols that are on no card of the deck. Exchanging them does not
        count as another completion.

    Examples
    --------
    >>> from fastcore import decks
    >>> decks.missing_cards([["a", "b"], ["a", "c"]]).cards
    (('b', 'c'),)
    """

    status: str
    cards: tuple[Card, ...]
    reason: str
    placeholders: tuple[str, ...] = ()


def missing_cards(
    deck: Deck | Iterable[Iterable[str | int]], *, budget: int = BUDGET
) -> Completion:
    """Find the cards that complete a deck, and whether they are the only possibility.

    Parameters
    ----------
    deck : Deck, or its cards
        An invalid deck raises `ValueError`.
    budget : int
        The most steps to search for. The default is about ten seconds' worth.

    Examples
    --------
    >>> from fastcore import decks
    >>> full = decks.make_deck(8)
    >>> found = decks.missing_cards(full.cards[2:])
    >>> found.status, set(map(frozenset, found.cards)) == set(map(frozenset, full.cards[:2]))
    ('unique', True)
    """
    deck, budget = as_deck(deck), checks.integer("budget", budget)
    require_valid(deck, "complete")
    size = deck.symbols_per_card
    total = size * (size - 1) + 1
    if obstacle := _obstacle(deck, size, total):
        return Completion("impossible", (), obstacle)
    if len(deck) == total:
        return Completion("unique", (), "the deck is full")
    extra = tuple(itertools.islice(placeholders(deck), total - len(deck.symbols)))
    names = deck.symbols + extra
    if len(deck) == 1 and (size == 2 or planes.exists(size - 1).answer):
        return _around_one_card(names, size)
    number = {name: i for i, name in enumerate(names)}
    search = Search([[number[name] for name in card] for card in deck], budget)
    found: dict[object, list[int]] = {}
    try:
        for lines in search.completions():
            found.setdefault(_signature(lines, len(deck.symbols)), lines)
            if len(found) == 2:
                break
        status, reason = _VERDICT_BY_WAYS[len(found)]
    except BudgetError:
        question = "there is another way" if found else "there is a way"
        status = "unknown"
        reason = f"the budget of {budget:,} steps ran out before the search knew whether {question}"
    first_way = next(iter(found.values()), [])
    cards = tuple(tuple(names[i] for i in members(line)) for line in first_way)
    return Completion(status, cards, reason, extra if cards else ())


def _obstacle(deck: Deck, size: int, total: int) -> str | None:
    """Name what rules out a completion without any search."""
    if size > 2 and (existence := planes.exists(size - 1)).answer is False:
        return f"a full deck would be a plane of order {size - 1}, and {existence.reason}"
    if len(deck.symbols) > total:
        return f"a full deck has {total:,} symbols, and this one has {len(deck.symbols):,}"
    symbol, count = Counter(itertools.chain.from_iterable(deck)).most_common(1)[0]
    if count > size:
        return f"in a full deck each symbol is on {size} cards, and {symbol} is on {count}"
    return None


def _around_one_card(names: Card, size: int) -> Completion:
    """Complete a single card, whose symbols are the first names, from the plane over a field."""
    *lines, last = full_deck(size).tolist()
    points = [*last, *sorted(set(range(len(names))) - set(last))]
    name = dict(zip(points, names, strict=True))
    cards = tuple(tuple(name[point] for point in line) for line in lines)
    # Up to order 4 there is one plane, and its symmetries permute a line's points in every way.
    if size <= 5:
        return Completion("unique", cards, "all ways differ only in placeholders", names[size:])
    return Completion("ambiguous", cards, "there is more than one way", names[size:])


def _signature(lines: list[int], known: int) -> object:
    """Describe a completion so that exchanging the points from `known` on changes nothing.

    Such a point is told by the known points on each of its lines, given two cards or more.
    """
    mask = (1 << known) - 1
    pencils: dict[int, set[int]] = {}
    for line in lines:
        for point in members(line & ~mask):
            pencils.setdefault(point, set()).add(line & mask)
    told = {point: frozenset(parts) for point, parts in pencils.items()}
    return frozenset(
        (line & mask, frozenset(told[point] for point in members(line & ~mask))) for line in lines
    )
