"""A `Strategy` that plays alone, in a loop that is compiled around its two functions.

With one seat, what the strategy is shown is the whole state of the game. So there is no table to
keep, and no call: this takes about two thirds of the scalar simulator's time.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, cast

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import Int64Array, UInt32Array
from fastcore._core.compiler.jit import int64, kernel, uint64, uncached_kernel
from fastcore._core.compiler.structs import records
from fastcore._core.compiler.user_kernels import array_at
from fastcore._core.words import Cursor
from fastcore._run import time_slices
from fastcore.memory._backends.games import Boards, Played
from fastcore.memory._backends.in_python import IllegalFlip, blame_player, refused_flip
from fastcore.memory._game.seat import NO_CARD
from fastcore.memory._game.view import State
from fastcore.memory._players.config import GameConfig
from fastcore.memory._players.strategy import NO_FACE, Strategy
from fastcore.memory._players.strategy_calls import (
    BUFFER,
    READ_ONLY,
    WRITABLE,
    StrategyView,
    discarding,
    rng_for_a_call,
)

_FIRST_SLICE = 2**7  # In moves, which may be slow.
_HIDDEN, _REVEALED, _REMOVED = State.HIDDEN.value, State.REVEALED.value, State.REMOVED.value


class _Trace:
    """What explains an error."""

    observing: int
    refused: int


class _GameState(NamedTuple):
    """A game in progress."""

    mind: Int64Array
    states: Int64Array
    faces: Int64Array
    scores: Int64Array
    seed: int
    cursor: Cursor
    workspace: UInt32Array
    """For random words."""
    trace: _Trace


def play(config: GameConfig, boards: Boards, seed: int) -> Played:
    """Play boards with a strategy that has the only seat."""
    strategy, setup, max_moves = cast(Strategy, config.players[0]), config.setup, config.max_moves
    played = Played.empty(len(boards.codes), 1)
    lengths = strategy.mind_length(setup), setup.cards, setup.cards, 1
    mind, states, faces, scores = (np.zeros(length, np.int64) for length in lengths)
    cursor, trace = records(Cursor, 1)[0], records(_Trace, 1)[0]
    workspace = philox.word_buffer(1)
    game = _GameState(mind, states, faces, scores, uint64(seed), cursor, workspace, trace)
    boards = boards._replace(codes=boards.codes.astype(np.uint32, copy=False))
    done, slices = 0, time_slices(_FIRST_SLICE)
    while done < len(boards.codes):
        loop, budget = _loop_around(*strategy.jitted, strategy.fixed_mind_length), next(slices)
        try:
            done = loop(game, boards, played, max_moves, done, budget)
        except IllegalFlip:
            raise refused_flip(strategy, cursor.sample, trace.refused, states) from None
        except Exception as error:
            blame_player(error, strategy, cursor.sample, observing=bool(trace.observing))
            raise
    return played


@cache
def _loop_around(choose: Any, observe: Any, fixed_length: int | None) -> Callable[..., int]:
    """Make the loop. A mind's length, where it is fixed, spares most checks of its indices."""
    length = fixed_length or 0
    observe = discarding(observe)

    def loop(
        game: _GameState, boards: Boards, played: Played, max_moves: int, start: int, budget: int
    ) -> int:
        """Play until the boards or the `budget` of moves run out. Return the next board."""
        states, faces, scores, trace = (game.states, game.faces, game.scores, game.trace)
        # These views count no references, which would take a fifth of the time.
        mind_length = length or len(game.mind)
        mind = array_at(game.mind.ctypes.data, mind_length, WRITABLE)
        states_shown = array_at(states.ctypes.data, len(states), READ_ONLY)
        faces_shown = array_at(faces.ctypes.data, len(states), READ_ONLY)
        scores_shown = array_at(scores.ctypes.data, 1, READ_ONLY)
        workspace = array_at(game.workspace.ctypes.data, philox.WORDS_AT_ONCE, BUFFER)
        for i in range(start, len(boards.codes)):
            codes, moves = boards.codes[i], int64(played.moves[i])
            if moves == 0:
                _begin(game, boards.first_game + i)
            left = boards.pairs[i] - scores[0]
            while left and moves < max_moves:
                view = StrategyView(states_shown, faces_shown, scores_shown, NO_CARD, 0, left)
                rng = rng_for_a_call(game.seed, philox.CHOOSING, game.cursor, workspace)
                first = int64(choose(mind, view, rng))
                view = StrategyView(states_shown, faces_shown, scores_shown, first, 0, left)
                face = _turn(game, codes, first)
                trace.observing = 1
                observe(mind, view, first, face)
                trace.observing = 0
                rng = rng_for_a_call(game.seed, philox.CHOOSING, game.cursor, workspace)
                second = int64(choose(mind, view, rng))
                other = _turn(game, codes, second)
                trace.observing = 1
                observe(mind, view, second, other)
                trace.observing = 0
                is_pair = face == other
                for card in uint64(first), uint64(second):
                    states[card] = _REMOVED if is_pair else _HIDDEN
                    faces[card] = face if is_pair else NO_FACE
                scores[0] += is_pair
                left, moves, budget = left - is_pair, moves + 1, budget - 1
                if budget == 0:
                    played.moves[i] = moves
                    return i
            played.moves[i], played.scores[i, 0], played.finished[i] = moves, scores[0], left == 0
        return len(boards.codes)

    return uncached_kernel(loop)


@kernel
def _begin(game: _GameState, number: int) -> None:
    game.mind[:], game.scores[0] = 0, 0
    game.states[:], game.faces[:] = _HIDDEN, NO_FACE
    game.cursor.sample, game.cursor.drawn = number, 0


@kernel
def _turn(game: _GameState, codes: UInt32Array, card: int) -> int:
    """Turn a card face up, and return its face."""
    at = uint64(card)
    if at >= uint64(len(codes)) or game.states[at] != _HIDDEN:
        game.trace.refused = card
        raise IllegalFlip
    face = int64(codes[at] >> 1)
    game.states[at], game.faces[at] = _REVEALED, face
    return face
