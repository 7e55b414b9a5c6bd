"""Keeping the SIMD lanes busy: each is given the next board as soon as its game is over."""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import Int64Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import kernel, uint64
from fastcore.memory._backends.games import Boards, Played
from fastcore.memory._backends.lanes.alone import rules_alone
from fastcore.memory._backends.lanes.fading import fading_lanes
from fastcore.memory._backends.lanes.matches import rules_of_matches
from fastcore.memory._backends.lanes.rows import LANES, MAX_FACES, read
from fastcore.memory._backends.lanes.table import LaneRules, LaneTable, new_lane_table
from fastcore.memory._game.boards import renumbered
from fastcore.memory._players.config import GameConfig

_IDLE = -1
_EVERY_LANE = int(np.uint64(2**LANES - 1).view(np.int64))


class _Job(NamedTuple):
    boards: Boards
    max_moves: int
    played: Played
    boards_at: Int64Array
    """The index of each lane's board, or `_IDLE`."""


def play_in_lanes(config: GameConfig, boards: Boards, seed: int) -> Played:
    """Play boards that have at most `MAX_FACES` faces each."""
    codes, faces = boards.codes, int(boards.codes.max()) // 2 + 1
    if faces > MAX_FACES:
        codes = renumbered(codes)
        faces = int(codes.max()) // 2 + 1
    boards = boards._replace(codes=codes.astype(np.uint8, copy=False))
    played = Played.empty(len(codes), config.setup.seats)
    job = _Job(boards, config.max_moves, played, np.full(LANES, _IDLE))
    _play(_rules(config, faces), new_lane_table(config.setup, faces, seed), job)
    return played


def _rules(config: GameConfig, faces: int) -> LaneRules:
    if (lifetimes := config.lifetimes) is not None:
        return fading_lanes(lifetimes, config.setup.cards)
    alone = rules_alone(config.policies[0], faces) if config.setup.seats == 1 else None
    return alone or rules_of_matches(config.policies, config.setup)


@kernel
def _play(rules: LaneRules, table: LaneTable, job: _Job) -> None:
    simd.assume_no_overlap()
    boards, started = job.boards, 0
    idle = 0  # A bit for each lane for which no game is left.
    while idle != _EVERY_LANE:
        is_over = (read(table.pairs_left) == 0) | (read(table.moves) >= job.max_moves)
        waiting = simd.bits(is_over) & ~idle
        while waiting:
            lane, bit = uint64(simd.lowest_bit(waiting)), waiting & -waiting
            waiting ^= bit
            if job.boards_at[lane] != _IDLE:
                _report(table, lane, job)
            if started < len(boards.codes):
                table.lay_board(lane, boards.codes[uint64(started)])
                table.pairs_left[lane] = boards.pairs[uint64(started)]
                table.words.games[lane], job.boards_at[lane] = boards.first_game + started, started
                started += 1
            else:
                table.pairs_left[lane] = 0
                idle |= bit
        if simd.count(is_over):
            table.turn_all_down(is_over)
            rules.restart(table, is_over)
        rules.play_round(table)


@kernel
def _report(table: LaneTable, lane: int, job: _Job) -> None:
    """A round of several moves may have gone past the limit."""
    played, number, moves = job.played, uint64(job.boards_at[lane]), table.moves[lane]
    played.moves[number] = min(moves, job.max_moves)
    played.finished[number] = (table.pairs_left[lane] == 0) & (moves <= job.max_moves)
    for seat in range(len(table.scores)):
        played.scores[number, seat] = table.scores[seat, lane]
