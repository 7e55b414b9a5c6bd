"""What a kernel keeps for a `Strategy`: its own picture of the table, with no hidden face."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import FloatArray, Int64Array, IntArray
from fastcore._core.compiler.jit import uint64
from fastcore._core.compiler.sealed import seal
from fastcore._core.compiler.structs import inlined, struct
from fastcore._core.compiler.user_kernels import borrowed, read_only
from fastcore._core.words import Stream, Words
from fastcore.memory._game.card_sets import CardSet
from fastcore.memory._game.held import NO_CARD, HeldQueue
from fastcore.memory._game.rules import Move
from fastcore.memory._game.seat import Seat, SharedState
from fastcore.memory._game.view import State
from fastcore.memory._players.strategy_calls import (
    MAX_DRAWS,
    LimitedWords,
    StrategyView,
    call_choose,
    call_observe,
)
from fastcore.memory._players.strategy_sets import HIDDEN, HeldPositions, Positions

_NO_FACE = -1
_HIDDEN, _REVEALED, _REMOVED = State.HIDDEN.value, State.REVEALED.value, State.REMOVED.value
_WORK_PER_MOVE = 24  # In random words. It is a guess.


class SeatState:
    """The turn as one seat sees it, and how much of its arrays is in use."""

    first: int
    mover: int
    pairs_left: int
    mind_length: int
    parameter_count: int


@struct
class StrategySeat(NamedTuple):
    """One seat of a `StrategyMind`."""

    code: np.void
    """The token of its `UserCode`."""
    state: SeatState
    mind: Int64Array
    parameters: FloatArray
    states: Int64Array
    faces: Int64Array
    scores: Int64Array
    hidden: CardSet
    queue: HeldQueue
    words: Words
    standing: SharedState

    def new_game(self, pairs: int) -> None:
        """Start a game."""
        self.state.first, self.state.mover, self.state.pairs_left = NO_CARD, 0, pairs
        for i in range(len(self.mind)):
            self.mind[i] = 0
        for card in range(len(self.states)):
            self.states[card], self.faces[card] = _HIDDEN, _NO_FACE
        for seat in range(len(self.scores)):
            self.scores[seat] = 0
        self.hidden.fill(len(self.states))

    def shown(self) -> StrategyView:
        state = self.state
        return StrategyView(
            read_only(self.states),
            read_only(self.faces),
            read_only(self.scores),
            state.first,
            state.mover,
            state.pairs_left,
            seal(Positions(self.hidden, self.queue.held, HIDDEN)),
            seal(HeldPositions(self.hidden, self.queue, self.states, state.first)),
            read_only(self.parameters),
        )

    def chosen_card(self) -> int:
        seed, purpose, cursor, buffer = self.words
        words = LimitedWords(
            Words(seed, purpose, cursor, borrowed(buffer)), cursor.drawn + MAX_DRAWS
        )
        return int(call_choose(self.code, borrowed(self.mind), self.shown(), Stream(words)))

    def turn_up(self, card: int, face: int) -> None:
        """Turn a hidden card, and have it observed."""
        self.states[uint64(card)], self.faces[uint64(card)] = _REVEALED, face
        self.hidden.put(card, False)
        self.standing.observing = 1
        call_observe(self.code, borrowed(self.mind), self.shown(), card, face)
        self.standing.observing = 0

    def show_first(self, card: int, faces: IntArray) -> None:
        """Turn up the first card of a move, if there is one that it has not been shown."""
        if card != self.state.first:
            self.state.first = card
            self.turn_up(card, faces[uint64(card)])

    def close_move(self, first: int, second: int, is_pair: bool) -> None:
        """Take two cards away, or turn them back."""
        state = self.state
        state.first = NO_CARD
        if is_pair:
            self.states[uint64(first)] = self.states[uint64(second)] = _REMOVED
            self.queue.forget(first)
            self.queue.forget(second)
            self.scores[uint64(state.mover)] += 1
            state.pairs_left -= 1
        else:
            for card in first, second:
                self.states[uint64(card)], self.faces[uint64(card)] = _HIDDEN, _NO_FACE
                self.hidden.put(card, True)
            state.mover = state.mover + 1 if state.mover + 1 < len(self.scores) else 0


@struct
class StrategyMind(NamedTuple):
    """Plays the seats of all strategies with one code. Each array has an entry a seat."""

    code: np.void
    """The token of its `UserCode`."""
    seat_states: Sequence[SeatState]
    minds: Int64Array
    parameters: FloatArray
    states: Int64Array
    faces: Int64Array
    scores: Int64Array
    hidden: CardSet

    @inlined
    def seated(
        self, number: int, queue: HeldQueue, words: Words, standing: SharedState
    ) -> StrategySeat:
        at = uint64(number)
        state = self.seat_states[at]
        return StrategySeat(
            self.code,
            state,
            self.minds[at][: state.mind_length],
            self.parameters[at][: state.parameter_count],
            self.states[at],
            self.faces[at],
            self.scores[at],
            self.hidden.of(at),
            queue,
            words,
            standing,
        )

    def begin(self, seat: Seat) -> None:
        seat.account.uses_memory = False
        own = self.seated(seat.number, seat.queue, seat.words, seat.standing)
        own.new_game(seat.standing.pairs_left)

    def choose(self, seat: Seat, first: int) -> int:
        own = self.seated(seat.number, seat.queue, seat.words, seat.standing)
        seat.standing.asked = seat.number
        own.show_first(first, seat.faces)
        return own.chosen_card()

    def after_move(self, seat: Seat, move: Move) -> None:
        """The mover was shown the first card before it chose again. The others see both now."""
        own = self.seated(seat.number, seat.queue, seat.words, seat.standing)
        seat.standing.asked = seat.number
        seat.standing.work += _WORK_PER_MOVE
        own.show_first(move.first, seat.faces)
        own.turn_up(move.second, seat.faces[uint64(move.second)])
        own.close_move(move.first, move.second, move.is_pair)
