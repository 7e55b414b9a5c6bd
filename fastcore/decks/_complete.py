"""Finding the cards that a deck lacks: completing some lines to a projective plane, by exact cover.

Cards are lines, and symbols are points. The missing lines must cover, exactly once, each pair of
points that no line holds. The search takes the most constrained such pair and tries each line
through it. Those lines are an exact cover too: their points must meet each line so far exactly
once. Points on no line yet are interchangeable, so only the lowest are tried. Sets of points are
bit masks.
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from fastcore import planes
from fastcore._core import checks
from fastcore.decks._check import require_valid
from fastcore.decks._deck import Card, Deck, placeholders
from fastcore.decks._io.files import as_deck
from fastcore.decks._make import full_deck

BUDGET = 10**8
_STATUS_BY_COUNT = {
    0: ("impossible", "an exhaustive search finds no full deck that holds these cards"),
    1: ("unique", "an exhaustive search finds no other way"),
    2: ("ambiguous", "there is more than one way"),
}
# Work is counted, not timed, so that an answer is the same on every machine. A step examines one
# mask. These weights were fitted to the time of searches with 8 to 140 points a line.
_STEPS_PER_CHOICE = 9
_STEPS_PER_POINT = 3
_LONG_MASK = 1800  # With this many points, work on masks takes twice as long.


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

    References
    ----------
    Knuth, "Dancing links", 2000. The search is its Algorithm X, on bit masks.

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
    if obstruction := _obstruction(deck, size, total):
        return Completion("impossible", (), obstruction)
    if len(deck) == total:
        return Completion("unique", (), "the deck is full")
    extra = tuple(itertools.islice(placeholders(deck), total - len(deck.symbols)))
    names = deck.symbols + extra
    if len(deck) == 1 and (size == 2 or planes.exists(size - 1).answer):
        return _complete_one_card(names, size)
    number = {name: i for i, name in enumerate(names)}
    search = ExactCover([[number[name] for name in card] for card in deck], budget)
    found: dict[object, list[int]] = {}
    try:
        for lines in search.completions():
            found.setdefault(_canonical_form(lines, len(deck.symbols)), lines)
            if len(found) == 2:
                break
        status, reason = _STATUS_BY_COUNT[len(found)]
    except _BudgetError:
        question = "there is another way" if found else "there is a way"
        status = "unknown"
        reason = f"the budget of {budget:,} steps ran out before the search knew whether {question}"
    first_way = next(iter(found.values()), [])
    cards = tuple(tuple(names[i] for i in _members(line)) for line in first_way)
    return Completion(status, cards, reason, extra if cards else ())


def _obstruction(deck: Deck, size: int, total: int) -> str | None:
    """Name what rules out a completion without any search."""
    if size > 2 and (existence := planes.exists(size - 1)).answer is False:
        return f"a full deck would be a plane of order {size - 1}, and {existence.reason}"
    if len(deck.symbols) > total:
        return f"a full deck has {total:,} symbols, and this one has {len(deck.symbols):,}"
    symbol, count = Counter(itertools.chain.from_iterable(deck)).most_common(1)[0]
    if count > size:
        return f"in a full deck each symbol is on {size} cards, and {symbol} is on {count}"
    return None


def _complete_one_card(names: Card, size: int) -> Completion:
    """Complete a single card, whose symbols are the first names, from the plane over a field."""
    *lines, last = full_deck(size).tolist()
    points = [*last, *sorted(set(range(len(names))) - set(last))]
    name = dict(zip(points, names, strict=True))
    cards = tuple(tuple(name[point] for point in line) for line in lines)
    # Up to order 4 there is one plane, and its symmetries permute a line's points in every way.
    if size <= 5:
        return Completion("unique", cards, "all ways differ only in placeholders", names[size:])
    return Completion("ambiguous", cards, "there is more than one way", names[size:])


def _canonical_form(lines: list[int], known: int) -> object:
    """Describe a completion so that exchanging the points from `known` on changes nothing.

    Such a point is identified by the known points on each of its lines, given two cards or more.
    """
    mask = (1 << known) - 1
    pencils: dict[int, set[int]] = {}
    for line in lines:
        for point in _members(line & ~mask):
            pencils.setdefault(point, set()).add(line & mask)
    key = {point: frozenset(parts) for point, parts in pencils.items()}
    return frozenset(
        (line & mask, frozenset(key[point] for point in _members(line & ~mask))) for line in lines
    )


class _BudgetError(Exception):
    """The search has used all of its steps."""


def _members(points: int) -> Iterator[int]:
    """Yield the points of a set, lowest first."""
    while points:
        lowest = points & -points
        yield lowest.bit_length() - 1
        points ^= lowest


class ExactCover:
    """A depth-first search for the planes that hold some lines, a valid deck that is not full."""

    def __init__(self, lines: list[list[int]], budget: int) -> None:
        self.size, self.budget = len(lines[0]), budget
        self.total = self.size * (self.size - 1) + 1
        self.steps = 0
        self.everything = (1 << self.total) - 1
        self.lines = [sum(1 << point for point in line) for line in lines]
        # For each point, the others that it shares no line with.
        self.uncovered = [self.everything ^ 1 << point for point in range(self.total)]
        for line, points in zip(self.lines, lines, strict=True):
            others = self.everything ^ line
            for point in points:
                self.uncovered[point] &= others

    def completions(self) -> Iterator[list[int]]:
        """Yield the missing lines of each completion, or raise `_BudgetError`."""
        given = len(self.lines)
        choices = [self._next_lines()]
        while choices:
            if len(self.lines) - given == len(choices):
                self._toggle(self.lines.pop())
            line = next(choices[-1], None)
            if line is None:
                choices.pop()
                continue
            self.lines.append(line)
            self._toggle(line)
            if len(self.lines) == self.total:
                yield self.lines[given:]
                self._spend(_STEPS_PER_POINT * self.size * (self.total - given))  # To read it.
            else:
                choices.append(self._next_lines())

    def _toggle(self, line: int) -> None:
        """Mark the pairs of points on a line as covered, or undo that."""
        for point in _members(line):
            self.uncovered[point] ^= line ^ 1 << point

    def _spend(self, steps: int) -> None:
        """Count one choice, which would take these steps if masks were short."""
        self.steps += _STEPS_PER_CHOICE + steps + steps * self.total // _LONG_MASK
        if self.steps > self.budget:
            raise _BudgetError

    def _next_lines(self) -> Iterator[int]:
        """Yield the possible lines through the most constrained pair that is not yet covered."""
        uncovered = self.uncovered
        counts = [others.bit_count() or self.total for others in uncovered]
        a = counts.index(min(counts))
        unfinished = self.total - counts.count(self.total)
        self._spend(len(self.lines) + self.total + unfinished + _STEPS_PER_POINT * counts[a])
        # A point on no line has all its pairs uncovered, so it is chosen only for want of another.
        of_a = uncovered[a]
        *_, b = min([((of_a & uncovered[p]).bit_count(), counts[p], p) for p in _members(of_a)])
        pair = 1 << a | 1 << b
        unmet = [line for line in self.lines if not line & pair]
        return self._extend(pair, of_a & uncovered[b], unmet)

    def _extend(self, chosen: int, candidates: int, unmet: list[int]) -> Iterator[int]:
        """Yield the lines that hold `chosen` and meet each of `unmet` in one of the candidates."""
        self._spend(len(unmet))
        needed = self.size - chosen.bit_count()
        if candidates.bit_count() < needed or (unmet and not needed):
            return
        if not unmet:  # Only points on no line are still candidates.
            yield chosen | sum(
                1 << point for point in itertools.islice(_members(candidates), needed)
            )
        else:
            for point in _members(_fewest_options(unmet, candidates)):
                bit = 1 << point
                rest = [line for line in unmet if not line & bit]
                yield from self._extend(chosen | bit, candidates & self.uncovered[point], rest)


def _fewest_options(lines: list[int], candidates: int) -> int:
    """Return the candidates on the first of the lines that holds fewest."""
    best, fewest = 0, candidates.bit_count() + 1
    for line in lines:
        options = line & candidates
        if not options:
            return 0
        if (count := options.bit_count()) < fewest:
            best, fewest = options, count
    return best
