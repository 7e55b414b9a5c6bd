"""A `Fading` player who is alone on a large board, one game at a time."""

from typing import NamedTuple

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import Int64Array, UInt32Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._core.compiler.structs import records, struct
from fastcore._core.words import Cursor
from fastcore._run import time_slices
from fastcore.memory._backends.games import Boards, Played
from fastcore.memory._game.boards import find_partners
from fastcore.memory._game.held import NO_CARD
from fastcore.memory._players.fading_mind import FadingMemory, new_fading_memory
from fastcore.memory._players.lifetimes import Lifetimes

_FIRST_SLICE = 2**16  # In random words.
_BUFFER = 256


@struct
class BulkWords(NamedTuple):
    """Gives what `Words` gives a first seat, from a buffer that only long games use up."""

    seed: int
    cursor: Cursor
    buffer: UInt32Array

    def word(self) -> int:
        w, game = self.cursor.drawn, self.cursor.sample
        self.cursor.drawn, at = w + 1, uint64(w & (_BUFFER - 1))
        if simd.rarely(at == 0):
            philox.words_in_bulk(self.seed, game, philox.CHOOSING, w >> 2, self.buffer)
        return uint64(self.buffer[at])

    def below(self, bound: int) -> int:
        w, game = self.cursor.drawn, self.cursor.sample
        word = philox.accepted(self.seed, game, philox.CHOOSING, w, self.word(), bound)
        return int64(word * uint64(bound) >> uint64(32))


class _Job(NamedTuple):
    boards: Boards
    max_moves: int
    played: Played
    lifetimes: Lifetimes
    words: BulkWords
    partners: UInt32Array
    scratch: UInt32Array
    cards_left: Int64Array
    """One number."""


def play(lifetimes: Lifetimes, boards: Boards, max_moves: int, seed: int) -> Played:
    """Play boards with the player that has these lifetimes."""
    games, cards = boards.codes.shape
    job = _Job(
        boards.standardized(),
        max_moves,
        Played.empty(games, 1),
        lifetimes,
        BulkWords(uint64(seed), records(Cursor, 1)[0], philox.word_buffer(_BUFFER)),
        partners=np.empty(cards, np.uint32),
        scratch=np.empty(2 * cards, np.uint32),
        cards_left=np.empty(1, np.int64),
    )
    memory, done, slices = new_fading_memory(cards), 0, time_slices(_FIRST_SLICE)
    while done < games:
        done = _play(memory, job, done, next(slices))
    return job.played


@kernel
def _play(memory: FadingMemory, job: _Job, start: int, budget: int) -> int:
    """Play until the boards or the `budget` of words run out. Return the board to go on with."""
    simd.assume_no_overlap()
    boards, played, cursor, cards = job.boards, job.played, job.words.cursor, len(job.partners)
    for i in range(start, len(boards.codes)):
        moves, decoys = int64(played.moves[i]), cards - 2 * boards.pairs[i]
        if moves == 0:
            find_partners(boards.codes[i], boards.pairs[i], job.scratch, job.partners)
            job.cards_left[0] = cards
            memory.clear()
            cursor.sample, cursor.drawn = boards.first_game + i, 0
        last_word = cursor.drawn + budget
        while job.cards_left[0] > decoys and moves < job.max_moves:
            if cursor.drawn >= last_word:
                played.moves[i] = moves
                return i
            moves = _play_move(memory, job, moves)
        budget = last_word - cursor.drawn
        played.moves[i] = min(moves, job.max_moves)
        played.finished[i] = job.cards_left[0] == decoys and moves <= job.max_moves
    return len(boards.codes)


@kernel
def _play_move(memory: FadingMemory, job: _Job, now: int) -> int:
    """Make a move, and the next if it takes a pair that this one showed. Return the new `now`."""
    first = memory.pick_from_list(job.words, job.cards_left[0], int64(NO_CARD), now)
    second = partner = int64(job.partners[uint64(first)])
    if not memory.holds(partner, now):
        second = memory.pick_from_list(job.words, job.cards_left[0], first, now)
    now += 1
    if simd.rarely(second == partner):
        _take_pair(memory, job, first)
        return now
    memory.hold_for(first, now, job.lifetimes.lifetime(job.words.word()))
    memory.hold_for(second, now, job.lifetimes.lifetime(job.words.word()))
    partner = int64(job.partners[uint64(second)])
    if simd.rarely(memory.holds(partner, now) & memory.holds(second, now) & (partner != second)):
        _take_pair(memory, job, second)
        return now + 1
    return now


@kernel
def _take_pair(memory: FadingMemory, job: _Job, card: int) -> None:
    memory.strike_off(card, job.cards_left[0])
    memory.strike_off(int64(job.partners[uint64(card)]), job.cards_left[0] - 1)
    job.cards_left[0] -= 2
