"""Counting the symbols that each two cards share, in time proportional to the matches."""

from typing import NamedTuple

import numpy as np

from fastcore._core.jit import Array, kernel
from fastcore.decks._deck import Deck

_MATCHES_AT_ONCE = 2**27


class _Index(NamedTuple):
    """Card `i` has ``symbols[starts[i]:starts[i + 1]]``; `holders` lists each symbol's cards."""

    starts: Array
    symbols: Array
    holder_starts: Array
    holders: Array


class Tally(NamedTuple):
    """What one pass over a deck finds."""

    bad_pairs: Array
    """The first of those that share no symbol or several."""
    n_bad_pairs: int
    faults_by_card: Array
    """The bad pairs that each card is in."""
    cards_by_symbol: Array
    has_repeat: Array


def tally(deck: Deck, most: int) -> Tally:
    """Compare all pairs of cards, and keep up to `most` bad ones."""
    n, (starts, symbols) = len(deck), deck._numbered()
    holder_starts = np.cumsum([0, *np.bincount(symbols)])
    index = _Index(starts, symbols, holder_starts, np.empty(len(symbols), np.uint32))
    ends, has_repeat = holder_starts[:-1].copy(), np.zeros(n, bool)
    _list_holders(index, ends, has_repeat)
    pairs, faults, found = np.empty((most, 2), np.int64), np.zeros(n, np.int64), 0
    cursors, shares = holder_starts[:-1].copy(), np.zeros(n, np.uint8)
    step = max(1, _MATCHES_AT_ONCE // len(symbols))
    for start in range(0, n, step):
        stop = min(n, start + step)
        found = _compare(index, start, stop, cursors, ends, shares, faults, pairs, found)
    return Tally(pairs[:found], found, faults, ends - holder_starts[:-1], has_repeat)


@kernel
def _list_holders(index: _Index, ends: Array, has_repeat: Array) -> None:
    for card in range(len(has_repeat)):
        for symbol in index.symbols[index.starts[card] : index.starts[card + 1]]:
            end = ends[symbol]
            if end > index.holder_starts[symbol] and index.holders[end - 1] == card:
                has_repeat[card] = True
            else:
                index.holders[end], ends[symbol] = card, end + 1


@kernel
def _compare(
    index: _Index,
    start: int,
    stop: int,
    cursors: Array,
    ends: Array,
    shares: Array,
    faults: Array,
    pairs: Array,
    found: int,
) -> int:
    """Compare each card with the later ones. A symbol's cursor is at its first unvisited holder."""
    for card in range(start, stop):
        for symbol in index.symbols[index.starts[card] : index.starts[card + 1]]:
            if cursors[symbol] < ends[symbol] and index.holders[cursors[symbol]] == card:
                cursors[symbol] += 1
                for other in index.holders[cursors[symbol] : ends[symbol]]:
                    shares[other] += 1
        for other in range(card + 1, len(shares)):
            if shares[other] != 1:
                if found < len(pairs):
                    pairs[found, 0], pairs[found, 1] = card, other
                found += 1
                faults[card] += 1
                faults[other] += 1
            shares[other] = 0
    return found
