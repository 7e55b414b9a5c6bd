"""One way to read a table as a deck, and whether it has a deck's proportions."""

import itertools
import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from fastcore import _tables as tables
from fastcore._core.text import listed
from fastcore.decks._check import count_faults
from fastcore.decks._deck import MAX_CARDS, MAX_SYMBOLS_PER_CARD, Deck
from fastcore.errors import FormatError

Cards: TypeAlias = Sequence[Sequence[str]]


class Reading(NamedTuple):
    """Cards, and what was done to get them."""

    cards: Cards
    notes: list[str]
    """The first names the layout."""
    doubt: Callable[[], FormatError | None] = lambda: None
    """Finds what to ask, unless the user or the file says that these are the cards."""

    @property
    def faults(self) -> float:
        """The faults that a check would find."""
        sizes = list(map(len, self.cards))
        fits = 0 < len(sizes) <= MAX_CARDS and 0 < min(sizes) <= max(sizes) <= MAX_SYMBOLS_PER_CARD
        return count_faults(Deck(self.cards)) if fits else math.inf

    def merged(self) -> "Reading":
        """Merge the spellings of a name, but only if that makes an invalid deck valid."""
        if (usual := _usual_spellings(self.cards)) and self.faults:
            changes = listed((f"{odd} into {name}" for odd, name in usual.items()), 20)
            cards = [[usual.get(name, name) for name in card] for card in self.cards]
            if not (merged := Reading(cards, [*self.notes, f"merged {changes}"])).faults:
                return merged
        return self


def misfit(cards: Cards) -> float:
    """Return how far symbols are from recurring as a deck's do: once for each pair of cards.

    It counts and does not check, so a few wrong symbols barely change it.
    """
    copies = Counter(itertools.chain.from_iterable(cards))
    pairs = math.comb(len(cards), 2)
    return abs(sum(math.comb(count, 2) for count in copies.values()) - pairs) / max(1, pairs)


def is_full(cards: Cards, size: int) -> bool:
    """Say whether there are as many cards as a deck with so many symbols on each can have."""
    return len(cards) == size * (size - 1) + 1


def _usual_spellings(cards: Cards) -> dict[str, str]:
    """Map each rarer spelling, in case, width, leading zeros or a stop, to the commonest."""
    commonest: dict[object, str] = {}
    usual = {}
    for name, _ in Counter(name for card in cards for name in card).most_common():
        plain = unicodedata.normalize("NFKC", name).casefold().rstrip(".,;") or name
        number = tables.whole_number(plain)
        first = commonest.setdefault(plain if number is None else number, name)
        if first != name:
            usual[name] = first
    return usual
