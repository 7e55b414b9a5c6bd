"""The rules of Memory in SIMD lanes, for a `Fading` player who is alone on a small board.

Every lane makes one move a round, from one block of words, so all lanes share a *clock*. It is a
byte, and so is each card's *expiry*: the card is held while the clock is less. An expiry that would
not fit is stored as `_FAR`, with its true value beside it, and is renewed with the clock.
"""

from typing import NamedTuple

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import Int32Array, Int64Array, UInt8Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, uint64
from fastcore._core.compiler.simd import Vector
from fastcore._core.compiler.structs import struct
from fastcore.memory._backends.lanes.rows import (
    LANES,
    NONE,
    every,
    least,
    new_rows,
    ones,
    read,
    read_at,
    write,
    write_at,
    write_where,
)
from fastcore.memory._backends.lanes.table import BLOCK, LaneTable, LaneWords
from fastcore.memory._players.lifetimes import Lifetimes

_GONE, _FAR, _LAST_TICK = 255, 254, 252


@struct
class FadingLanes(NamedTuple):
    """Each array's last index is the lane. Cards are known by their codes."""

    lifetimes: Lifetimes
    clock: Int64Array
    """One number."""
    expiries: UInt8Array
    """[position, lane]."""
    far_expiries: Int32Array
    """[code, lane]."""
    free: UInt8Array
    """The number of cards that are neither held nor gone."""
    sure: UInt8Array
    """The newer card of a pair that is held, or `NONE`."""
    lives: Int32Array
    """[flip, lane]: the lifetimes of this move's cards."""
    turned: UInt8Array
    """A row through which a vector of cards reaches a loop over the lanes."""

    def restart(self, table: LaneTable, lanes: Vector) -> None:
        kept = simd.where(lanes, every(0), every(255))
        for row in range(len(self.expiries)):
            write_at(self.expiries, row, read_at(self.expiries, row) & kept)
        write_where(lanes, self.free, len(self.expiries))
        write_where(lanes, self.sure, NONE)

    def play_round(self, table: LaneTable) -> None:
        self.draw_ranks(table)
        self.draw_lives(table.words)
        first, second = self.picked_cards(table)
        sure = read(self.sure)
        first = simd.where(sure != NONE, sure, first)
        after_first, after_second = self.partners_expiries(table, first, second)
        is_pair = (after_first > self.clock[0]) | (second == first ^ 1)
        second = simd.where(is_pair, first ^ 1, second)
        self.clock[0] += 1
        first_expiry = simd.where(is_pair, _GONE, self.expiry_of(first, 0))
        second_expiry = simd.where(is_pair, _GONE, self.expiry_of(second, 1))
        self.set_expiries(table, (first, first_expiry), (second, second_expiry))
        holds_pair = (least(second_expiry, after_second) > self.clock[0]) & (second_expiry != _GONE)
        write(self.sure, simd.where(holds_pair, second, NONE))
        pairs_left = read(table.pairs_left)
        write(table.pairs_left, pairs_left - ones(is_pair & (pairs_left != 0)))
        table.add_moves(every(1))
        if simd.rarely(self.clock[0] == _LAST_TICK):
            self.renew(table)

    def draw_ranks(self, table: LaneTable) -> None:
        """Make the block of this move. Its first two words pick a rank each. Seat 0 draws them."""
        words, free = table.words, simd.astype(read(self.free), np.uint32)
        write(words.blocks, read(table.moves))
        words.make_words()
        margin = simd.full(LANES, -1, np.uint32)
        for w in range(2):  # As in `LaneWords.make_blocks`, with a bound for each lane.
            product = (read(words.words[w]) >> 8) * (free - w)
            margin = least(margin, simd.where(free > w, product + 128 << 8, margin))
            write(words.picks[w], simd.astype(product >> 24, np.uint8))
        if simd.rarely(simd.count(margin <= 128 << 8) > 0):
            self.redraw_ranks(table)

    def redraw_ranks(self, table: LaneTable) -> None:
        words = table.words
        for lane in range(LANES):
            game, start = int64(words.games[lane]), BLOCK * int64(table.moves[lane])
            for w in range(min(2, self.free[lane])):
                bound, word = self.free[lane] - w, words.words[w, lane]
                word = philox.accepted(words.seed, game, philox.CHOOSING, start + w, word, bound)
                words.picks[w, lane] = word * uint64(bound) >> uint64(32)

    def draw_lives(self, words: LaneWords) -> None:
        """The last two words of the block give the lifetimes."""
        for flip in range(2):
            lives, drawn = self.lives[flip], words.words[2 + flip]
            for lane in range(LANES):
                lives[lane] = self.lifetimes.guess(drawn[lane])
            in_doubt = simd.bits(read(lives) < 0)
            while in_doubt:
                lane, in_doubt = uint64(simd.lowest_bit(in_doubt)), in_doubt & in_doubt - 1
                lives[lane] = self.lifetimes.settled(drawn[lane])

    def picked_cards(self, table: LaneTable) -> tuple[Vector, Vector]:
        """Return the free cards with the two ranks. The second rank passes over the first card."""
        first_rank, second_rank = read(table.words.picks[0]), read(table.words.picks[1])
        second_rank += ones(second_rank >= first_rank)
        first = second = before = every(0)
        clock = every(self.clock[0])
        for row in range(len(self.expiries)):
            card = read_at(table.codes, row)
            first = simd.where(before == first_rank, card, first)
            second = simd.where(before == second_rank, card, second)
            before += ones(read_at(self.expiries, row) <= clock)
        return first, second

    def partners_expiries(
        self, table: LaneTable, first: Vector, second: Vector
    ) -> tuple[Vector, Vector]:
        """Return those of the two cards' partners, and 0 for a decoy."""
        of_first = of_second = every(0)
        first, second = first ^ 1, second ^ 1
        for row in range(len(self.expiries)):
            card, expiry = read_at(table.codes, row), read_at(self.expiries, row)
            of_first |= simd.where(card == first, expiry, 0)
            of_second |= simd.where(card == second, expiry, 0)
        return of_first, of_second

    def expiry_of(self, card: Vector, flip: int) -> Vector:
        """Return the expiry that a card gets if it is missed, and note any that is far off."""
        lives, clock = self.lives[flip], self.clock[0]
        capped = least(read(lives) + clock, simd.full(LANES, _FAR, np.int32))
        expiry = simd.astype(capped, np.uint8)
        is_far = simd.bits(expiry == _FAR)
        write(self.turned, card)
        while is_far:
            lane, is_far = uint64(simd.lowest_bit(is_far)), is_far & is_far - 1
            self.far_expiries[self.turned[lane], lane] = lives[lane] + clock
        return expiry

    def set_expiries(
        self, table: LaneTable, first: tuple[Vector, Vector], second: tuple[Vector, Vector]
    ) -> None:
        """Give two cards their expiries, and count the cards that are then free."""
        free, clock = every(0), every(self.clock[0])
        for row in range(len(self.expiries)):
            card, expiry = read_at(table.codes, row), read_at(self.expiries, row)
            expiry = simd.where(card == first[0], first[1], expiry)
            expiry = simd.where(card == second[0], second[1], expiry)
            write_at(self.expiries, row, expiry)
            free += ones(expiry <= clock)
        write(self.free, free)

    def renew(self, table: LaneTable) -> None:
        """Set the clock back to 0, and every expiry with it."""
        self.clock[0] = 0
        for row in range(len(self.expiries)):
            for lane in range(LANES):
                expiry, card = int64(self.expiries[row, lane]), table.codes[row, lane]
                if expiry == _FAR:
                    self.far_expiries[card, lane] -= _LAST_TICK
                    self.expiries[row, lane] = min(self.far_expiries[card, lane], _FAR)
                elif expiry != _GONE:
                    self.expiries[row, lane] = max(expiry - _LAST_TICK, 0)


def fading_lanes(lifetimes: Lifetimes, cards: int) -> FadingLanes:
    """Allocate for one thread."""
    return FadingLanes(
        lifetimes,
        clock=np.zeros(1, np.int64),
        expiries=new_rows(cards),
        far_expiries=np.empty((NONE + 1, LANES), np.int32),
        free=new_rows(),
        sure=new_rows(),
        lives=simd.aligned((2, LANES), np.int32),
        turned=new_rows(),
    )
