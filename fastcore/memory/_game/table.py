"""The rules of Memory, for kernels that play one game at a time. `rules.py` has them in Python."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import IntArray, UInt32Array
from fastcore._core.compiler.jit import int64, uint64
from fastcore._core.compiler.structs import inlined, records, struct
from fastcore._core.words import Cursor, Words
from fastcore.memory._game.rules import Move
from fastcore.memory._game.seat import NO_CARD, Account, CardQueue, CardSet, Mind, Seat, SharedState


@struct
class Table(NamedTuple):
    """A game in progress. From `accounts` on, each field is a stack with an entry a seat."""

    seed: int
    purpose: int
    """That of the first seat's words."""
    standing: SharedState
    faces: IntArray
    partners: IntArray
    """The position of each card's partner, or its own if it has none."""
    seen: CardSet
    gone: CardSet
    accounts: Sequence[Account]
    held: CardSet
    queues: CardQueue
    cursors: Sequence[Cursor]
    buffers: UInt32Array

    @inlined
    def seat(self, number: int) -> Seat:
        at = uint64(number)
        return Seat(
            number=number,
            standing=self.standing,
            account=self.accounts[at],
            faces=self.faces,
            partners=self.partners,
            seen=self.seen,
            gone=self.gone,
            held=self.held.of(at),
            queue=self.queues.of(at),
            words=Words(self.seed, self.purpose + number, self.cursors[at], self.buffers[at]),
        )

    def lay_cards(self, codes: IntArray, last_with: IntArray) -> None:
        """Fill `faces` and `partners`. `last_with` is scratch, with room for each face."""
        for card in range(len(codes)):
            self.faces[card] = codes[card] >> 1
            last_with[uint64(codes[card] >> 1)] = card
        for card in range(len(codes) - 1, -1, -1):
            last = last_with[uint64(self.faces[uint64(card)])]
            self.partners[uint64(card)], self.partners[last] = last, card

    def start_game(self, mind: Mind, game: int, pairs: int) -> None:
        """Lay every card face down, for game `game` of a run."""
        standing = self.standing
        standing.cards, standing.pairs_left = len(self.partners), pairs
        standing.moves = standing.mover = standing.passing = standing.passes = 0
        standing.all_seen_before = 0
        self.seen.clear()
        self.gone.clear()
        for number in range(len(self.accounts)):
            seat = self.seat(number)
            seat.account.score = seat.account.cards_held = seat.account.pairs_held = 0
            seat.account.uses_memory = True
            seat.held.clear()
            seat.queue.clear()
            seat.words.start(game)
            mind.begin(seat)

    def next_card(self, mind: Mind, first: int) -> int:
        """Ask the mover for a card."""
        if first == NO_CARD:
            self.standing.passing = 0
        return mind.choose(self.seat(int64(self.standing.mover)), first)

    def end_move(self, mind: Mind, first: int, second: int) -> None:
        """Score two cards and show them to every seat. After a mismatch the next seat moves."""
        standing, seats = self.standing, len(self.accounts)
        is_pair = self.partners[uint64(first)] == second
        move = Move(int64(standing.mover), first, second, is_pair)
        for card in first, second:
            self.seen.put(card, True)
            self.gone.put(card, is_pair)
        standing.moves += 1
        standing.passes = (standing.passes + 1) * standing.passing
        standing.work += seats
        if is_pair:
            standing.pairs_left -= 1
            self.accounts[uint64(move.seat)].score += 1
        else:
            standing.mover = move.seat + 1 if move.seat + 1 < seats else 0
        for number in range(seats):
            seat = self.seat(number)
            if seat.account.uses_memory:
                seat.forget(first)
                seat.forget(second)
                if not is_pair:
                    seat.remember(first)
                    seat.remember(second)
            mind.after_move(seat, move)

    def play_move(self, mind: Mind) -> tuple[int, int, bool]:
        """Return the mover's last two choices, and whether they were legal and so were played."""
        first = second = int64(NO_CARD)
        for _ in range(2):  # A loop, so that the mind's code is compiled in once.
            first, second = second, self.next_card(mind, second)
            if not 0 <= second < len(self.partners) or second == first or self.gone.has(second):
                return first, second, False
        self.end_move(mind, first, second)
        return first, second, True

    def is_finished(self) -> bool:
        """Say whether the last pair is taken, or two passes running have ended the game."""
        return (self.standing.pairs_left == 0) | (self.standing.passes == 2)


def new_table(cards: int, seats: int, seed: int, first_seat: int = 0) -> Table:
    """Allocate a table for one thread. Its seats draw the words of those from `first_seat` on."""
    return Table(
        seed=uint64(seed),
        purpose=philox.CHOOSING + first_seat,
        standing=records(SharedState, 1)[0],
        faces=np.zeros(cards, np.int64),
        partners=np.arange(cards, dtype=np.uint32),
        seen=CardSet(np.zeros(cards, bool)),
        gone=CardSet(np.zeros(cards, bool)),
        accounts=records(Account, seats),
        held=CardSet(np.zeros((seats, cards), bool)),
        queues=CardQueue(*np.zeros((2, seats, cards + 1), np.uint32)),
        cursors=records(Cursor, seats),
        buffers=np.empty((seats, philox.WORDS_AT_ONCE), np.uint32),
    )
