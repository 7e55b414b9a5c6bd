"""The play loop: once for compiled players, and once for those written in Python."""

import copy
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fastcore._core import checks, philox
from fastcore._core.jit import Array, kernel
from fastcore.memory import _minds
from fastcore.memory._game import Game
from fastcore.memory._lineup import is_compiled, key_of
from fastcore.memory._minds import LEFT, PASSED, WORK, Minds
from fastcore.memory._players import Compiled, Optimal, Player, minds_of
from fastcore.memory._view import Flip, Outcome

MAX_MOVES = 10**9
GAMES_A_COPY = 64
"""Players written in Python are copied afresh at each multiple of this many games."""

_FUEL = 2**23
_BOARD, _SEAT, _PASSES = range(3)


def move_cap(max_moves: int | None, cards: int) -> int:
    """Return a user's ``max_moves=``. The default is far beyond what random play needs."""
    if max_moves is None:
        return min(20 * cards**2 + 100, 10**7)
    return checks.integer("max_moves", max_moves, limit=MAX_MOVES)


class Played(NamedTuple):
    """How some games went."""

    moves: Array
    scores: Array
    finished: Array
    flips: list[list[int]]
    """The positions turned in each game, if they were asked for."""


def play_games(
    players: Sequence[Player],
    boards: Array,
    pairs: Array,
    first: int,
    seed: int,
    cap: int,
    *,
    record: bool = False,
) -> Played:
    """Play boards, whose faces count from 0, as the games of a run from `first` on."""
    games, cards = boards.shape
    moves, scores = np.zeros(games, np.int64), np.zeros((games, len(players)), np.int64)
    played = Played(moves, scores, np.zeros(games, bool), [])
    if not all(map(is_compiled, players)):
        _play_in_python(players, boards, first, seed, cap, played)
        return played
    minds, clock = minds_of(players, cards, int(pairs[0]), seed), np.zeros(3, np.int64)
    boards, trail = boards.astype(np.int64, copy=False), np.empty(2 * cap * record, np.int32)
    for stop in range(1, games + 1) if record else [games]:
        while clock[_BOARD] < stop:
            _play(minds, boards[:stop], pairs, first, cap, clock, played[:3], trail)
        if record:
            played.flips.append(trail[: 2 * moves[stop - 1]].tolist())
    return played


@kernel
def _play(
    minds: Minds,
    boards: Array,
    pairs: Array,
    first_game: int,
    cap: int,
    clock: Array,
    results: tuple[Array, ...],
    trail: Array,
) -> None:
    """Play until the boards or the fuel run out. `clock` is where to go on from."""
    moves, scores, finished = results
    minds.shared[WORK] = 0
    while clock[_BOARD] < len(boards) and minds.shared[WORK] < _FUEL:
        game, seat, first = clock[_BOARD], clock[_SEAT], -1
        if moves[game] == 0:
            _minds.begin(minds, first_game + game, pairs[game])
        for flip in range(2):
            position = _minds.choose(minds, seat, first)
            _minds.see(minds, position, boards[game, position])
            if len(trail):
                trail[2 * moves[game] + flip] = position
            first = first if flip else position
        if _minds.end_move(minds, first, position):
            scores[game, seat] += 1
        else:
            clock[_SEAT] = seat + 1 if seat + 1 < len(minds.kinds) else 0
        moves[game] += 1
        clock[_PASSES] = (clock[_PASSES] + 1) * minds.shared[PASSED]
        finished[game] = minds.shared[LEFT] == 0 or clock[_PASSES] == 2
        if finished[game] or moves[game] == cap:
            clock[_BOARD], clock[_SEAT], clock[_PASSES] = game + 1, 0, 0


def _play_in_python(
    players: Sequence[Player], boards: Array, first: int, seed: int, cap: int, played: Played
) -> None:
    for i, board in enumerate(boards):
        if i == 0 or (first + i) % GAMES_A_COPY == 0:
            seated = [copy.deepcopy(player) for player in players]
        game = Game.from_board(board, seats=len(players))
        played.flips.append([flip.position for flip in flips(game, seated, seed, first + i, cap)])
        played.moves[i], played.scores[i] = game.moves, game.view.scores
        played.finished[i] = game.is_over


def flips(
    game: Game, players: Sequence[Player], seed: int, number: int, cap: int
) -> Iterator[Flip]:
    """Play game `number` of a run, yielding each flip while its card is still face up."""
    view, generators, passes = game.view, [], 0
    for seat, player in enumerate(players):
        counter = [0, 0, number, philox.CHOOSING + seat]
        generators.append(np.random.Generator(np.random.Philox(counter=counter, key=seed)))
        if not is_compiled(player):
            player.reset(view)
        if isinstance(player, Compiled):  # Last, in case a subclass's reset drew a fresh seed.
            Compiled.reset(player, view, rng=seed, game=number, seat=seat)
    while not game.is_over and game.moves < cap and passes < 2:
        view = game.view
        mover = players[view.seat]
        position = mover.choose(view, generators[view.seat])
        try:
            flip = game.flip(position)
        except (TypeError, ValueError) as error:
            raise type(error)(
                f"the player {key_of(mover)} made an illegal flip in game {number}: {error}"
            ) from None
        for player in players:
            player.observe(flip)
        yield flip
        if flip.outcome != Outcome.FIRST:
            passes = passes + 1 if isinstance(mover, Optimal) and mover.passed else 0
            game.hide_unmatched()
