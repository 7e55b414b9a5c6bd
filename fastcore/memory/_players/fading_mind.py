"""The mind of `Fading`, and the memory that it keeps: the move in which each card is lost.

Its draws depend on the board. On a small one it picks by rank among the cards that it may turn,
and each move has one block of words. On a large one it draws from a list of the cards that are
left until it meets one that it may turn, and uses its words in turn.
"""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import Int32Array, Int64Array, UInt32Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, uint64
from fastcore._core.compiler.structs import struct
from fastcore._core.words import WordSource
from fastcore.memory._game.card_sets import GROUP
from fastcore.memory._game.rules import Move
from fastcore.memory._game.seat import NO_CARD, Seat
from fastcore.memory._players.compiled import Setup
from fastcore.memory._players.lifetimes import Lifetimes

SMALL_BOARD = 2 * GROUP
"""The most cards on a small board. It is part of the random stream."""
_GONE = 2**31 - 1
_WORDS_PER_MOVE, _WORDS_FOR_PICKS = 4, 2


@struct
class FadingMemory(NamedTuple):
    """One seat's memory, or a stack of them. `now` is always the number of moves made."""

    lost_at: Int32Array
    """For each position: its card is held while `now` is less. It is `_GONE` where none lies."""
    left: UInt32Array
    """It begins with the cards that are not gone."""
    place_in_left: UInt32Array

    def of(self, index: int) -> "FadingMemory":
        return FadingMemory(self.lost_at[index], self.left[index], self.place_in_left[index])

    def clear(self) -> None:
        for card in range(len(self.left)):
            self.lost_at[card], self.left[card], self.place_in_left[card] = 0, card, card

    def holds(self, card: int, now: int) -> bool:
        """Say whether a card is held, or is gone."""
        return bool(self.lost_at[uint64(card)] > now)

    def hold_for(self, card: int, now: int, lifetime: int) -> None:
        self.lost_at[uint64(card)] = now + lifetime

    def strike_off(self, card: int, cards_left: int) -> None:
        """Note that one of so many cards is gone. The last in the list takes its place."""
        place, last = self.place_in_left[uint64(card)], self.left[uint64(cards_left - 1)]
        self.left[place], self.place_in_left[last] = last, place
        self.lost_at[uint64(card)] = _GONE

    def pick_from_list(self, words: WordSource, cards_left: int, first: int, now: int) -> int:
        card = int64(self.left[uint64(words.below(cards_left))])
        while simd.rarely(self.holds(card, now) | (card == first)):
            card = int64(self.left[uint64(words.below(cards_left))])
        return card

    def pick_by_rank(self, words: WordSource, first: int, now: int) -> int:
        low, high = self.free_cards(0, first, now), self.free_cards(GROUP, first, now)
        rank = words.below(simd.ones_in(low) + simd.ones_in(high))
        if rank < simd.ones_in(low):
            return int(simd.lowest_bit(simd.deposit(1 << rank, low)))
        return GROUP + int(simd.lowest_bit(simd.deposit(1 << rank - simd.ones_in(low), high)))

    def free_cards(self, start: int, first: int, now: int) -> int:
        """Return a bit for each of 64 positions whose card may be picked."""
        free = simd.bits(simd.load(self.lost_at, start, GROUP) <= now)
        return int(free & ~(1 << first - start) if start <= first < start + GROUP else free)


def new_fading_memory(cards: int, *stack: int) -> FadingMemory:
    """Allocate one memory, or a stack of them."""
    left, place_in_left = np.empty((2, *stack, cards), np.uint32)
    lost_at = np.full((*stack, max(cards, SMALL_BOARD)), _GONE, np.int32)
    return FadingMemory(lost_at, left, place_in_left)


@struct
class FadingMind(NamedTuple):
    """Plays the seats that have one curve."""

    lifetimes: Lifetimes
    memories: FadingMemory
    pairs: Int32Array
    """[seat, i]: the newer card of each pair that was held when that was seen, the newest last."""
    pair_counts: Int64Array

    def begin(self, seat: Seat) -> None:
        seat.account.uses_memory = False
        self.memories.of(seat.number).clear()
        self.pair_counts[seat.number] = 0

    def choose(self, seat: Seat, first: int) -> int:
        memory, now = self.memories.of(seat.number), seat.standing.moves
        if first != NO_CARD:
            if self.holds_partner_of(seat, first):
                return int64(seat.partners[uint64(first)])
        else:
            for top in range(self.pair_counts[seat.number] - 1, -1, -1):
                card = int64(self.pairs[seat.number, top])
                if self.holds_pair_of(seat, card):
                    return card
                self.pair_counts[seat.number] = top
        if seat.standing.cards <= SMALL_BOARD:
            return memory.pick_by_rank(seat.words, first, now)
        drawn = seat.words.cursor.drawn
        card = memory.pick_from_list(seat.words, seat.standing.cards_left, first, now)
        seat.standing.work += seat.words.cursor.drawn - drawn
        return card

    def holds_partner_of(self, seat: Seat, card: int) -> bool:
        partner = int64(seat.partners[uint64(card)])
        return partner != card and self.memories.of(seat.number).holds(partner, seat.standing.moves)

    def holds_pair_of(self, seat: Seat, card: int) -> bool:
        is_held = self.memories.of(seat.number).holds(card, seat.standing.moves)
        return is_held and self.holds_partner_of(seat, card) and not seat.gone.has(card)

    def note_pair(self, seat: Seat, card: int) -> None:
        """Put a card last in `pairs`, and take out any earlier entry for its pair."""
        pairs, kept = self.pairs[seat.number], 0
        for other in pairs[: self.pair_counts[seat.number]]:
            if other != card and other != seat.partners[uint64(card)]:
                pairs[kept], kept = other, kept + 1
        pairs[kept], self.pair_counts[seat.number] = card, kept + 1

    def after_move(self, seat: Seat, move: Move) -> None:
        memory, now = self.memories.of(seat.number), seat.standing.moves
        self.skip_to(seat, _WORDS_PER_MOVE * (now - 1) + _WORDS_FOR_PICKS)
        if move.is_pair:
            memory.strike_off(move.first, seat.standing.cards_left + 2)
            memory.strike_off(move.second, seat.standing.cards_left + 1)
        else:
            for card in move.first, move.second:
                memory.hold_for(card, now, self.lifetimes.lifetime(seat.word()))
                if self.holds_pair_of(seat, card):
                    self.note_pair(seat, card)
        self.skip_to(seat, _WORDS_PER_MOVE * now)

    def skip_to(self, seat: Seat, word: int) -> None:
        """On a small board, pass over the words that a move did not need."""
        while seat.standing.cards <= SMALL_BOARD and seat.words.cursor.drawn < word:
            seat.word()


def new_fading_mind(lifetimes: Lifetimes, setup: Setup) -> FadingMind:
    """Allocate for one thread."""
    memories = new_fading_memory(setup.cards, setup.seats)
    pairs = np.empty((setup.seats, setup.cards // 2), np.int32)
    return FadingMind(lifetimes, memories, pairs, np.zeros(setup.seats, np.int64))
