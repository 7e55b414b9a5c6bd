"""A `Strategy` that plays alone, one game at a time.

With one seat, what the strategy is shown is the whole state of the game, so there is no table to
keep beside it.
"""

from typing import NamedTuple, cast

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import Int64Array, UInt32Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._core.compiler.structs import records
from fastcore._core.words import Words, new_words
from fastcore._run import time_slices
from fastcore.memory._backends.games import Boards, Played
from fastcore.memory._backends.in_python import (
    IllegalFlip,
    blame_player,
    refused_flip,
    refused_pass,
)
from fastcore.memory._game.boards import find_partners
from fastcore.memory._game.held import HeldQueue, new_held_queue
from fastcore.memory._game.seat import SharedState
from fastcore.memory._game.view import PASS
from fastcore.memory._players.config import GameConfig
from fastcore.memory._players.strategy_seat import StrategyMind, StrategySeat

_FIRST_SLICE = 2**7  # In moves, which may be slow.


class _Job(NamedTuple):
    boards: Boards
    max_moves: int
    played: Played
    queue: HeldQueue
    words: Words
    standing: SharedState
    scratch: UInt32Array
    refused: Int64Array
    """One number: the position that `IllegalFlip` was raised for."""


def play(config: GameConfig, boards: Boards, seed: int) -> Played:
    """Play boards with a strategy that has the only seat."""
    (strategy,), (games, cards) = config.players, boards.codes.shape
    mind = cast(StrategyMind, config.new_mind())
    job = _Job(
        boards.standardized(),
        config.max_moves,
        Played.empty(games, 1),
        new_held_queue(cards),
        new_words(seed, philox.CHOOSING),
        records(SharedState, 1)[0],
        scratch=np.empty(2 * cards, np.uint32),
        refused=np.empty(1, np.int64),
    )
    done, slices, cursor = 0, time_slices(_FIRST_SLICE), job.words.cursor
    while done < games:
        budget = next(slices)
        try:
            done = _play(mind, job, done, budget)
        except IllegalFlip:
            position = int(job.refused[0])
            if position == PASS:
                raise refused_pass(strategy, cursor.sample, 1, is_second=False) from None
            raise refused_flip(strategy, cursor.sample, position, mind.states[0]) from None
        except Exception as error:
            blame_player(error, strategy, cursor.sample, observing=bool(job.standing.observing))
            raise
    return job.played


@kernel
def _play(mind: StrategyMind, job: _Job, start: int, budget: int) -> int:
    """Play until the boards or the `budget` of moves run out. Return the board to go on with."""
    simd.assume_no_overlap()
    boards, played = job.boards, job.played
    seat = mind.seated(0, job.queue, job.words, job.standing)
    for i in range(start, len(boards.codes)):
        codes, moves = boards.codes[i], int64(played.moves[i])
        if moves == 0:
            find_partners(codes, boards.pairs[i], job.scratch, seat.queue.partners)
            seat.queue.clear()
            seat.words.start(boards.first_game + i)
            seat.new_game(boards.pairs[i])
        last_move = min(job.max_moves, moves + budget)
        budget += moves
        while seat.state.pairs_left and moves < last_move:
            first = seat.state.first = _legal_card(seat, job.refused)
            seat.turn_up(first, int64(codes[uint64(first)] >> 1))
            second = _legal_card(seat, job.refused)
            seat.turn_up(second, int64(codes[uint64(second)] >> 1))
            seat.close_move(first, second, seat.queue.partners[uint64(first)] == second)
            moves += 1
        budget -= moves
        played.moves[i], played.finished[i] = moves, seat.state.pairs_left == 0
        if seat.state.pairs_left and moves < job.max_moves:
            return i
    return len(boards.codes)


@kernel
def _legal_card(seat: StrategySeat, refused: Int64Array) -> int:
    card = seat.chosen_card()
    if uint64(card) >= uint64(len(seat.states)) or not seat.hidden.has(card):
        refused[0] = card
        raise IllegalFlip
    return card
