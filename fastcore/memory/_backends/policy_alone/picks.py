"""A player's random words, made a buffer at a time, with the card that each would pick."""

from typing import NamedTuple

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import UInt32Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import uint64
from fastcore._core.compiler.structs import records, struct

LARGE_BOARD = 64
"""With more cards than this, games are long enough to use up a large buffer."""
LARGE_BUFFER, _SMALL_BUFFER = 256, 64
_AT_ONCE = philox.WORDS_AT_ONCE


class _BufferCursor:
    game: int
    words_made: int
    next: int
    end: int
    """The picks that wait lie from `next` up to `end`."""


@struct
class Picks(NamedTuple):
    seed: int
    cards: int
    cursor: _BufferCursor
    words: UInt32Array
    picked: UInt32Array

    def start(self, game: int) -> None:
        cursor = self.cursor
        cursor.game, cursor.words_made, cursor.next, cursor.end = game, 0, 0, 0

    def is_used_up(self) -> bool:
        return simd.rarely(self.cursor.next == self.cursor.end)

    def refill(self) -> None:
        seed, cards, cursor = self.seed, self.cards, self.cursor
        game, block = cursor.game, cursor.words_made >> 2
        if len(self.words) == LARGE_BUFFER:
            philox.words_in_bulk(seed, game, philox.CHOOSING, block, self.words)
        else:
            philox.words_of_sample(seed, game, philox.CHOOSING, block, self.words)
        for start in range(0, len(self.words), _AT_ONCE):
            words = simd.load(self.words, start, _AT_ONCE)
            simd.store(self.picked, start, simd.high_product(words, cards))
            if simd.rarely(simd.count(words * cards < cards) > 0):
                self.redraw(start)
        cursor.words_made += len(self.words)
        cursor.next, cursor.end = 0, len(self.words)

    def redraw(self, start: int) -> None:
        """Pick again where a word is rejected. The word stays, as it may not be used to pick."""
        for i in range(start, start + _AT_ONCE):
            game, w = self.cursor.game, self.cursor.words_made + i
            word = philox.accepted(self.seed, game, philox.CHOOSING, w, self.words[i], self.cards)
            self.picked[i] = word * uint64(self.cards) >> uint64(32)

    def next_pick(self) -> int:
        self.cursor.next += 1
        return uint64(self.picked[uint64(self.cursor.next - 1)])


def new_picks(seed: int, cards: int) -> Picks:
    """Allocate for one thread."""
    words, picked = np.empty((2, LARGE_BUFFER if cards > LARGE_BOARD else _SMALL_BUFFER), np.uint32)
    return Picks(uint64(seed), cards, records(_BufferCursor, 1)[0], words, picked)
