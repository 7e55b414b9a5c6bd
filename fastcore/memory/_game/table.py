"""The rules of Memory, for kernels that play one game at a time. `rules.py` has them in Python."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import Int32Array, IntArray, UInt32Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, uint64
from fastcore._core.compiler.structs import inlined, records, struct
from fastcore._core.words import Cursor, Words
from fastcore.memory._game.boards import find_partners
from fastcore.memory._game.card_sets import CardSet, new_card_sets
from fastcore.memory._game.held import NO_CARD, Account, HeldQueue
from fastcore.memory._game.rules import Move
from fastcore.memory._game.seat import Mind, Seat, SharedState
from fastcore.memory._game.view import PASS


@struct
class Table(NamedTuple):
    """A game in progress. From `accounts` on, each field is a stack with an entry a seat."""

    seed: int
    purpose: int
    """That of the first seat's words."""
    is_match: bool
    standing: SharedState
    faces: IntArray
    partners: UInt32Array
    """The position of each card's partner, or its own if it has none."""
    seen: CardSet
    last_flip: Int32Array
    """For each card that has been seen, the flips that came before its last."""
    gone: CardSet
    accounts: Sequence[Account]
    held: CardSet
    older: UInt32Array
    newer: UInt32Array
    cursors: Sequence[Cursor]
    buffers: UInt32Array

    @inlined
    def seat(self, number: int) -> Seat:
        at = uint64(number)
        account, held = self.accounts[at], self.held.of(at)
        return Seat(
            number=number,
            standing=self.standing,
            account=account,
            faces=self.faces,
            partners=self.partners,
            seen=self.seen,
            gone=self.gone,
            held=held,
            queue=HeldQueue(held, account, self.older[at], self.newer[at], self.partners),
            words=Words(self.seed, self.purpose + number, self.cursors[at], self.buffers[at]),
        )

    def lay_cards(self, codes: IntArray, pairs: int, scratch: UInt32Array) -> None:
        """Fill `faces` and `partners`."""
        for card in range(len(codes)):
            self.faces[card] = codes[card] >> 1
        find_partners(codes, pairs, scratch, self.partners)

    def start_game(self, mind: Mind, game: int, pairs: int) -> None:
        """Lay every card face down, for game `game` of a run."""
        standing = self.standing
        standing.cards = standing.cards_left = len(self.partners)
        standing.pairs_left = pairs
        standing.moves = standing.mover = standing.passing = standing.passes = 0
        standing.all_seen_before = 0
        self.seen.clear()
        self.gone.clear()
        for number in range(len(self.accounts)):
            seat = self.seat(number)
            seat.account.score = 0
            seat.account.uses_memory = True
            seat.queue.clear()
            seat.words.start(game)
            mind.begin(seat)

    def next_card(self, mind: Mind, first: int) -> int:
        """Ask the mover for a card. A pass becomes the cards that it turns, if it is legal."""
        standing = self.standing
        if first == NO_CARD:
            standing.passing = 0
        elif simd.rarely(standing.passing != 0):
            return self.last_seen_but(first)
        card = mind.choose(self.seat(int64(standing.mover)), first)
        if simd.rarely(card == PASS) and first == NO_CARD and self.is_match:
            newest = self.last_seen_but(int64(NO_CARD))
            if newest != NO_CARD and self.last_seen_but(newest) != NO_CARD:
                standing.passing = 1
                return newest
        return card

    def last_seen_but(self, card: int) -> int:
        """Return the card that was seen last, of those left but for this one and its partner."""
        newest, flip = int64(NO_CARD), -1
        for other in range(len(self.partners)):
            is_known = self.seen.has(other) and not self.gone.has(other)
            if (
                is_known
                and card not in (other, int64(self.partners[other]))
                and self.last_flip[other] > flip
            ):
                newest, flip = other, self.last_flip[other]
        self.standing.work += len(self.partners) >> 2
        return newest

    def end_move(self, mind: Mind, first: int, second: int) -> None:
        """Score two cards and show them to every seat. After a mismatch the next seat moves."""
        standing, seats = self.standing, len(self.accounts)
        is_pair = self.partners[uint64(first)] == second
        move = Move(int64(standing.mover), first, second, is_pair)
        self.seen.put(first, True)
        self.seen.put(second, True)
        self.last_flip[uint64(first)] = 2 * standing.moves
        self.last_flip[uint64(second)] = 2 * standing.moves + 1
        standing.moves += 1
        standing.passes = (standing.passes + 1) * standing.passing
        standing.work += seats
        if is_pair:
            self.gone.put(first, True)
            self.gone.put(second, True)
            standing.cards_left -= 2
            standing.pairs_left -= 1
            self.accounts[uint64(move.seat)].score += 1
        else:
            standing.mover = move.seat + 1 if move.seat + 1 < seats else 0
        for number in range(seats):
            seat = self.seat(number)
            if seat.account.uses_memory and is_pair:
                seat.forget(first)
                seat.forget(second)
            elif seat.account.uses_memory:
                seat.queue.append(first)
                seat.queue.append(second)
            mind.after_move(seat, move)

    def play_move(self, mind: Mind) -> tuple[int, int, bool]:
        """Return the mover's last two choices, and whether they were legal and so were played."""
        first = self.next_card(mind, int64(NO_CARD))
        if not self.is_there(first):
            return NO_CARD, first, False
        second = self.next_card(mind, first)
        if not self.is_there(second) or second == first:
            return first, second, False
        self.end_move(mind, first, second)
        return first, second, True

    def is_there(self, card: int) -> bool:
        return uint64(card) < uint64(len(self.partners)) and not self.gone.has(card)

    def is_finished(self) -> bool:
        """Say whether the last pair is taken, or two passes running have ended the game."""
        return (self.standing.pairs_left == 0) | (self.standing.passes == len(self.accounts))


def new_table(cards: int, players: int, seed: int, only_seat: int | None = None) -> Table:
    """Allocate a table for one thread. With `only_seat`, that player alone sits at it."""
    seats = players if only_seat is None else 1
    return Table(
        seed=uint64(seed),
        purpose=philox.CHOOSING + (only_seat or 0),
        is_match=players > 1,
        standing=records(SharedState, 1)[0],
        faces=np.zeros(cards, np.int64),
        partners=np.arange(cards, dtype=np.uint32),
        seen=new_card_sets(cards),
        last_flip=np.empty(cards, np.int32),
        gone=new_card_sets(cards),
        accounts=records(Account, seats),
        held=new_card_sets(cards, seats),
        older=np.zeros((seats, cards + 1), np.uint32),
        newer=np.zeros((seats, cards + 1), np.uint32),
        cursors=records(Cursor, seats),
        buffers=np.empty((seats, philox.WORDS_AT_ONCE), np.uint32),
    )
