"""One way to read a table as a deck, and how well it fits."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from fastcore import _tables as tables
from fastcore._core import checks
from fastcore._core.text import listed
from fastcore.decks._check import count_faults
from fastcore.decks._deck import MAX_CARDS, MAX_SYMBOLS_PER_CARD, Deck


class Hints(NamedTuple):
    """What the user said of a table. None leaves it to be worked out."""

    header: bool | None = None
    labels: bool | None = None


class Reading(NamedTuple):
    """Cards, what was done to get them, and the number of their faults."""

    cards: Sequence[Sequence[str]]
    notes: list[str]
    """The first names the layout."""
    faults: float

    @property
    def misfit(self) -> float:
        """The faults for each pair of cards, which compares decks of different lengths."""
        return self.faults / max(1, len(self.cards) * (len(self.cards) - 1) / 2)


def reading(cards: Sequence[Sequence[str]], *notes: str) -> Reading:
    """Weigh cards. Spellings of one name are merged only if that makes an invalid deck valid."""
    sizes = list(map(len, cards))
    if not 0 < len(cards) <= MAX_CARDS or not 0 < min(sizes) <= max(sizes) <= MAX_SYMBOLS_PER_CARD:
        return Reading(cards, list(notes), float("inf"))
    faults = count_faults(Deck(cards))
    if faults and (usual := _usual_spellings(cards)):
        merged = [[usual.get(name, name) for name in card] for card in cards]
        if not count_faults(Deck(merged)):
            changes = listed((f"{odd} into {name}" for odd, name in usual.items()), 20)
            return Reading(merged, [*notes, f"merged {changes}"], 0)
    return Reading(cards, list(notes), faults)


def _usual_spellings(cards: Sequence[Sequence[str]]) -> dict[str, str]:
    """Map each rarer spelling, in letter case or leading zeros, to the commonest."""
    commonest: dict[object, str] = {}
    usual = {}
    for name, _ in Counter(name for card in cards for name in card).most_common():
        number = tables.whole_number(name)
        first = commonest.setdefault(name.casefold() if number is None else number, name)
        if first != name:
            usual[name] = first
    return usual


def skipped(rows: Sequence[tables.Row], what: str, unit: str = "line") -> list[str]:
    """Note rows that are not cards. The `unit` is what a row was in the file."""
    if not rows:
        return []
    places = listed((f"{row.line} ({checks.show(' '.join(row.filled))})" for row in rows), 4)
    units = unit if len(rows) == 1 else f"{unit}s"
    return [f"skipped {units} {places} as {what}"]
