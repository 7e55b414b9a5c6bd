"""The rules of Memory for one such player, whatever its memory."""

from typing import NamedTuple, Protocol

import numpy as np

from fastcore._core.arrays import Int64Array, UInt32Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._run import time_slices
from fastcore.memory._backends.games import Boards, Played
from fastcore.memory._backends.policy_alone.forgetful import new_stamp_memory
from fastcore.memory._backends.policy_alone.limited import new_ring_memory
from fastcore.memory._backends.policy_alone.picks import Picks, new_picks
from fastcore.memory._game.boards import find_partners
from fastcore.memory._players.config import GameConfig

_FIRST_SLICE = 2**16  # In random words.


class _Memory(Protocol):
    """A struct that holds cards. They are passed to it as uint64."""

    @property
    def picks(self) -> Picks: ...

    def clear(self) -> None:
        """Start a game."""

    def is_barred(self, card: int) -> bool: ...

    def any_card(self) -> int:
        """Draw a card. It may skip those that are gone."""

    def hold_miss(self, first: int, second: int) -> None:
        """Hold two cards as the newest."""

    def remove_card(self, card: int) -> None:
        """Note that a card is gone."""

    def forget_some(self) -> None:
        """End a move."""


class _Job(NamedTuple):
    boards: Boards
    max_moves: int
    played: Played
    partners: UInt32Array
    scratch: UInt32Array
    pairs_left: Int64Array
    """One number."""


def play_alone(config: GameConfig, boards: Boards, seed: int) -> Played:
    """Play boards with a player that has the only seat, and a `Policy` that is not `in_order`."""
    (policy,), (games, cards) = config.policies, boards.codes.shape
    if policy.loss:
        memory: _Memory = new_stamp_memory(new_picks(seed, cards), policy.loss, config.max_moves)
    else:
        memory = new_ring_memory(new_picks(seed, cards), policy.capacity)
    played = Played.empty(games, 1)
    partners, scratch = np.empty(cards, np.uint32), np.empty(2 * cards, np.uint32)
    job = _Job(
        boards.standardized(), config.max_moves, played, partners, scratch, np.empty(1, np.int64)
    )
    done, slices = 0, time_slices(_FIRST_SLICE)
    while done < games:
        done = _play(memory, job, done, next(slices))
    return played


@kernel
def _play(memory: _Memory, job: _Job, start: int, budget: int) -> int:
    """Play until the boards or the `budget` of words run out. Return the board to go on with."""
    simd.assume_no_overlap()
    boards, played, cursor = job.boards, job.played, memory.picks.cursor
    for i in range(start, len(boards.codes)):
        moves = int64(played.moves[i])
        if moves == 0:
            find_partners(boards.codes[i], boards.pairs[i], job.scratch, job.partners)
            job.pairs_left[0] = boards.pairs[i]
            memory.clear()
            memory.picks.start(boards.first_game + i)
        last_word = cursor.words_made + budget
        while job.pairs_left[0] and moves < job.max_moves:
            if cursor.words_made >= last_word:
                played.moves[i] = moves
                return i
            moves += _play_move(memory, job)
        budget = last_word - cursor.words_made
        played.moves[i] = min(moves, job.max_moves)
        played.finished[i] = job.pairs_left[0] == 0 and moves <= job.max_moves
    return len(boards.codes)


@kernel
def _play_move(memory: _Memory, job: _Job) -> int:
    """Make a move, and the next if that takes a pair which this one showed. Return how many."""
    first = memory.any_card()
    while memory.is_barred(first):
        first = memory.any_card()
    partner = second = uint64(job.partners[first])
    if not memory.is_barred(partner):
        second = memory.any_card()
        while memory.is_barred(second) or second == first:
            second = memory.any_card()
    if second == partner:
        _take_pair(memory, job, first)
        return 1
    memory.hold_miss(first, second)
    memory.forget_some()
    partner = uint64(job.partners[second])
    if memory.is_barred(partner) and memory.is_barred(second) and partner != second:
        _take_pair(memory, job, second)
        return 2
    return 1


@kernel
def _take_pair(memory: _Memory, job: _Job, card: int) -> None:
    memory.remove_card(card)
    memory.remove_card(uint64(job.partners[card]))
    memory.forget_some()
    job.pairs_left[0] -= 1
