"""Counting the symbols that each two cards share, through an index from symbols to cards."""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import BoolArray, Int64Array, UInt8Array, UInt32Array
from fastcore._core.compiler.jit import kernel
from fastcore.decks._deck import Deck, numbered

_MATCHES_AT_ONCE = 2**27


class _InvertedIndex(NamedTuple):
    """The symbols of each card, and the cards that hold each symbol.

    Card `i` has ``symbols[starts[i]:starts[i + 1]]``. Symbol `s` is on the cards
    ``holders[holder_starts[s]:holder_ends[s]]``, in order and each once.
    """

    starts: Int64Array
    symbols: Int64Array
    holder_starts: Int64Array
    holder_ends: Int64Array
    holders: UInt32Array


class _Sweep(NamedTuple):
    """The state of the pass over the cards."""

    cursors: Int64Array
    """For each symbol, the place in `holders` of its first card not yet visited."""
    n_shared: UInt8Array
    """For each later card, the symbols that it shares with the current card."""
    faults_by_card: Int64Array
    bad_pairs: Int64Array


class PairCounts(NamedTuple):
    """What one pass over a deck finds."""

    bad_pairs: Int64Array
    """The first pairs of cards that share no symbol or several."""
    n_bad_pairs: int
    faults_by_card: Int64Array
    """The bad pairs that each card is in."""
    cards_by_symbol: Int64Array
    has_repeat: BoolArray


def compare_cards(deck: Deck, max_kept: int) -> PairCounts:
    """Compare all pairs of cards, and keep up to `max_kept` bad ones."""
    n = len(deck)
    starts, symbols = numbered(deck)
    holder_starts = np.cumsum([0, *np.bincount(symbols)])[:-1]
    index = _InvertedIndex(
        starts=starts,
        symbols=symbols,
        holder_starts=holder_starts,
        holder_ends=holder_starts.copy(),
        holders=np.empty(len(symbols), np.uint32),
    )
    has_repeat = np.zeros(n, bool)
    _list_holders(index, has_repeat)
    sweep = _Sweep(
        cursors=holder_starts.copy(),
        n_shared=np.zeros(n, np.uint8),
        faults_by_card=np.zeros(n, np.int64),
        bad_pairs=np.empty((max_kept, 2), np.int64),
    )
    found, step = 0, max(1, _MATCHES_AT_ONCE // len(symbols))
    for start in range(0, n, step):
        found = _compare(index, sweep, start, min(n, start + step), found)
    return PairCounts(
        bad_pairs=sweep.bad_pairs[:found],
        n_bad_pairs=found,
        faults_by_card=sweep.faults_by_card,
        cards_by_symbol=index.holder_ends - holder_starts,
        has_repeat=has_repeat,
    )


@kernel
def _list_holders(index: _InvertedIndex, has_repeat: BoolArray) -> None:
    """Add each card to its symbols' holders. If it is the last there already, it has a repeat."""
    for card in range(len(has_repeat)):
        for symbol in index.symbols[index.starts[card] : index.starts[card + 1]]:
            end = index.holder_ends[symbol]
            if end > index.holder_starts[symbol] and index.holders[end - 1] == card:
                has_repeat[card] = True
            else:
                index.holders[end], index.holder_ends[symbol] = card, end + 1


@kernel
def _compare(index: _InvertedIndex, sweep: _Sweep, start: int, stop: int, found: int) -> int:
    """Compare these cards with all later ones, and return the bad pairs `found` so far."""
    ends = index.holder_ends
    cursors, n_shared, faults_by_card, bad_pairs = sweep
    for card in range(start, stop):
        for symbol in index.symbols[index.starts[card] : index.starts[card + 1]]:
            if cursors[symbol] < ends[symbol] and index.holders[cursors[symbol]] == card:
                cursors[symbol] += 1
                for other in index.holders[cursors[symbol] : ends[symbol]]:
                    n_shared[other] += 1
        for other in range(card + 1, len(n_shared)):
            if n_shared[other] != 1:
                if found < len(bad_pairs):
                    bad_pairs[found, 0], bad_pairs[found, 1] = card, other
                found += 1
                faults_by_card[card] += 1
                faults_by_card[other] += 1
            n_shared[other] = 0
    return found


def count_faults(deck: Deck) -> int:
    """Count what `check` would list, without listing it."""
    found = compare_cards(deck, 0)
    uneven = sum(len(card) != deck.symbols_per_card for card in deck)
    return found.n_bad_pairs + int(found.has_repeat.sum()) + uneven
