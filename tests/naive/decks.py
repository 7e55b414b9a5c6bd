"""Decks as Python sets."""

from itertools import combinations


def bad_pairs(cards):
    sets = [set(card) for card in cards]
    return [(i, j) for (i, a), (j, b) in combinations(enumerate(sets), 2) if len(a & b) != 1]


def is_valid(cards):
    sizes = {len(card) for card in cards} | {len(set(card)) for card in cards}
    return len(sizes) == 1 and not bad_pairs(cards)


def completions(cards):
    """Every full deck that holds these cards, which must use every symbol."""
    cards = [frozenset(card) for card in cards]
    symbols = sorted(set().union(*cards))
    fits = [
        frozenset(card)
        for card in combinations(symbols, len(cards[0]))
        if all(len(other.intersection(card)) == 1 for other in cards)
    ]

    def extend(chosen, options):
        if len(cards) + len(chosen) == len(symbols):
            yield set(chosen)
        for i, card in enumerate(options):
            yield from extend([*chosen, card], [o for o in options[i + 1 :] if len(o & card) == 1])

    return list(extend([], fits))
