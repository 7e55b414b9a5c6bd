"""The scalar simulator: one game at a time, between any compiled players."""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import Int32Array, Int64Array, UInt32Array
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._run import time_slices
from fastcore.memory._backends.games import Boards, Flips, Played
from fastcore.memory._backends.in_python import (
    IllegalFlip,
    blame_player,
    refused_flip,
    refused_pass,
)
from fastcore.memory._game.seat import NO_CARD, Mind
from fastcore.memory._game.table import Table, new_table
from fastcore.memory._game.view import PASS, State
from fastcore.memory._players.config import GameConfig

_FIRST_SLICE = 2**12  # A strategy or a large LSTM may be far slower than its count of work says.
_TRAIL = 2**16


class _Job(NamedTuple):
    boards: Boards
    max_moves: int
    played: Played
    trail: Int32Array
    """[move, flip]: room for the cards that one call turns, or none if they are not wanted."""
    trail_length: Int64Array
    """One number."""
    scratch: UInt32Array
    refused: Int64Array
    """Any first card, and the position that `IllegalFlip` was raised for."""


def play(config: GameConfig, boards: Boards, seed: int, flips: Flips | None) -> Played:
    """Play boards. If there is a list for `flips`, add the positions that are turned."""
    games, cards = boards.codes.shape
    table, mind = new_table(cards, config.setup.seats, seed), config.new_mind()
    job = _Job(
        boards.standardized(),
        config.max_moves,
        Played.empty(games, config.setup.seats),
        trail=np.empty((0 if flips is None else _TRAIL, 2), np.int32),
        trail_length=np.zeros(1, np.int64),
        scratch=np.empty(2 * cards, np.uint32),
        refused=np.empty(2, np.int64),
    )
    done, slices = 0, time_slices(_FIRST_SLICE)
    while done < games:
        most_work = next(slices)
        try:
            done = _play(table, mind, job, done, most_work)
        except IllegalFlip:
            raise _refused_flip(config, table, *job.refused.tolist()) from None
        except Exception as error:
            player, game = config.players[table.standing.asked], table.cursors[0].sample
            blame_player(error, player, game, observing=bool(table.standing.observing))
            raise
        if flips is not None:
            flips.append(job.trail[: job.trail_length[0]].copy())
    return job.played


def _refused_flip(config: GameConfig, table: Table, first: int, position: int) -> Exception:
    mover, game = config.players[table.standing.mover], table.cursors[0].sample
    if position == PASS:
        return refused_pass(mover, game, config.setup.seats, is_second=first != NO_CARD)
    cards = range(len(table.faces))
    states = [State.REMOVED if table.gone.has(card) else State.REVEALED for card in cards]
    return refused_flip(mover, game, position, states)


@kernel
def _play(table: Table, mind: Mind, job: _Job, start: int, most_work: int) -> int:
    """Play until the boards, the trail or `most_work` run out. Return the board to go on with."""
    boards, played, standing = job.boards, job.played, table.standing
    standing.work = job.trail_length[0] = 0
    for i in range(start, len(boards.codes)):
        if played.moves[i] == 0:
            table.lay_cards(boards.codes[i], boards.pairs[i], job.scratch)
            table.start_game(mind, boards.first_game + i, boards.pairs[i])
        while not table.is_finished() and standing.moves < job.max_moves:
            if standing.work >= most_work or job.trail_length[0] == _TRAIL:
                played.moves[i] = standing.moves
                return i
            first, second, is_legal = table.play_move(mind)
            if not is_legal:
                job.refused[0], job.refused[1] = first, second
                raise IllegalFlip
            if len(job.trail):
                row = job.trail[uint64(job.trail_length[0])]
                row[0], row[1] = first, second
                job.trail_length[0] += 1
        played.moves[i], played.finished[i] = standing.moves, table.is_finished()
        for seat in range(len(table.accounts)):
            played.scores[i, seat] = table.accounts[seat].score
    return len(boards.codes)
