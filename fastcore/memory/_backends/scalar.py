"""The scalar simulator: one game at a time, between any compiled players."""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import Int32Array, Int64Array, UInt32Array
from fastcore._core.compiler.jit import kernel
from fastcore._run import time_slices
from fastcore.memory._backends.games import Boards, Played
from fastcore.memory._backends.in_python import IllegalFlip, blame_player, refused_flip
from fastcore.memory._game.seat import Mind
from fastcore.memory._game.table import Table, new_table
from fastcore.memory._game.view import State
from fastcore.memory._players.config import GameConfig

_FIRST_SLICE = 2**12  # A strategy or a large LSTM may be far slower than its count of work says.


class _Job(NamedTuple):
    boards: Boards
    max_moves: int
    played: Played
    trail: Int32Array
    """Room for the cards turned in one game, or none if they are not wanted."""
    scratch: UInt32Array
    refused: Int64Array
    """One number: the position that `IllegalFlip` was raised for."""


def play(config: GameConfig, boards: Boards, seed: int, flips: list[list[int]] | None) -> Played:
    """Play boards. If there is a list for `flips`, add the positions turned in each game."""
    games, cards = boards.codes.shape
    played = Played.empty(games, config.setup.seats)
    table, mind = new_table(cards, config.setup.seats, seed), config.new_mind()
    trail = np.empty(0 if flips is None else 2 * config.max_moves, np.int32)
    boards = boards.standardized()
    job = _Job(
        boards,
        config.max_moves,
        played,
        trail,
        np.empty(2 * cards, np.uint32),
        np.empty(1, np.int64),
    )
    done, slices = 0, time_slices(_FIRST_SLICE)
    for stop in [games] if flips is None else range(1, games + 1):
        while done < stop:
            most_work = next(slices)
            try:
                done = _play(table, mind, job, done, stop, most_work)
            except IllegalFlip:
                raise _refused_flip(config, table, int(job.refused[0])) from None
            except Exception as error:
                player, game = config.players[table.standing.asked], table.cursors[0].sample
                blame_player(error, player, game, observing=bool(table.standing.observing))
                raise
        if flips is not None:
            flips.append(trail[: 2 * played.moves[stop - 1]].tolist())
    return played


def _refused_flip(config: GameConfig, table: Table, position: int) -> Exception:
    cards, mover = range(len(table.faces)), config.players[table.standing.mover]
    states = [State.REMOVED if table.gone.has(card) else State.REVEALED for card in cards]
    return refused_flip(mover, table.cursors[0].sample, position, states)


@kernel
def _play(table: Table, mind: Mind, job: _Job, start: int, stop: int, most_work: int) -> int:
    """Play until the boards run out or `most_work` is done, and return the board to go on with."""
    boards, played, standing = job.boards, job.played, table.standing
    standing.work = 0
    for i in range(start, stop):
        if played.moves[i] == 0:
            table.lay_cards(boards.codes[i], boards.pairs[i], job.scratch)
            table.start_game(mind, boards.first_game + i, boards.pairs[i])
        while not table.is_finished() and standing.moves < job.max_moves:
            if standing.work >= most_work:
                played.moves[i] = standing.moves
                return i
            flip = 2 * standing.moves
            first, second, is_legal = table.play_move(mind)
            if not is_legal:
                job.refused[0] = second
                raise IllegalFlip
            if len(job.trail):
                job.trail[flip], job.trail[flip + 1] = first, second
        played.moves[i], played.finished[i] = standing.moves, table.is_finished()
        for seat in range(len(table.accounts)):
            played.scores[i, seat] = table.accounts[seat].score
    return stop
