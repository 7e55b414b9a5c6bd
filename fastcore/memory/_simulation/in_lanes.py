"""Playing boards alone in lanes: each lane's words, and a new game for it when one ends."""

from typing import NamedTuple

import numpy as np

from fastcore._core import philox, simd
from fastcore._core.arrays import Int64Array, UInt8Array, UInt32Array, UInt64Array
from fastcore._core.jit import int64, kernel, uint64
from fastcore._core.simd import Vector
from fastcore._core.structs import struct
from fastcore.memory._game.lanes import LANES, LaneMind, Lanes, new_lanes, read, write
from fastcore.memory._simulation.games import Boards, Played

_BLOCKS = LANES // 2  # Made at once, each in a lane of 64 bits.
_IDLE = -1
_EVERY_LANE = int(np.uint64(2**LANES - 1).view(np.int64))


@struct
class LaneWords(NamedTuple):
    """Each lane's place in the random stream, and the block of words that it is playing."""

    seed: int
    games: UInt64Array
    blocks: UInt64Array
    words: UInt32Array
    """[word of the block, lane]."""
    picks: UInt8Array
    """The positions that those words pick."""

    def draw_block(self, cards: int) -> None:
        purposes = simd.full(_BLOCKS, philox.CHOOSING, np.uint64)
        for lane in range(0, LANES, _BLOCKS):
            numbers = simd.load(self.blocks, lane, _BLOCKS)
            block = philox.block(self.seed, simd.load(self.games, lane, _BLOCKS), numbers, purposes)
            simd.store(self.blocks, lane, numbers + 1)
            for w in range(4):
                simd.store(self.words[w], lane, simd.astype(block[w], np.uint32))
                picks = block[w] * (cards & 255) >> 32  # The mask allows a narrower product.
                simd.store(self.picks[w], lane, simd.astype(picks, np.uint8))
        for w in range(4):
            if simd.count(simd.load(self.words[w], 0, LANES) * cards < cards):
                self.redraw(w, cards)

    def redraw(self, w: int, cards: int) -> None:
        """Pick again where a word is rejected. The word stays, as it may not be used to pick."""
        for lane in range(LANES):
            number = 4 * (int64(self.blocks[lane]) - 1) + w
            word, game = self.words[w, lane], int64(self.games[lane])
            word = philox.accepted(self.seed, game, philox.CHOOSING, number, word, cards)
            self.picks[w, lane] = word * uint64(cards) >> uint64(32)


@struct
class LaneBoards(NamedTuple):
    """What each lane is playing."""

    numbers: Int64Array
    """The index of its board, or `_IDLE`."""
    codes: UInt8Array
    """[position // 4, position % 4, lane]."""
    moves: UInt32Array
    last_with: UInt8Array

    def lay_board(self, lane: int, boards: Boards, number: int) -> None:
        """Give each card twice its face, and the later of a pair one more."""
        faces = boards.faces[number]
        for card in range(len(faces)):
            self.last_with[faces[card]] = card
        for card in range(len(faces)):
            is_later = self.last_with[faces[card]] == card
            self.codes[card >> 2, card & 3, uint64(lane)] = 2 * faces[card] + is_later
        self.numbers[lane], self.moves[lane] = number, 0

    def code_at(self, position: Vector) -> Vector:
        """Find each lane's card, by a sweep down the boards, four positions at a time."""
        is_odd, is_late, group = position & 1 != 0, position & 2 != 0, position >> 2
        code = simd.full(LANES, 0, np.uint8)
        for i in range(len(self.codes)):
            rows = self.codes[i]
            early = simd.where(is_odd, read(rows[1]), read(rows[0]))
            late = simd.where(is_odd, read(rows[3]), read(rows[2]))
            code = simd.where(group == i, simd.where(is_late, late, early), code)
        return code

    def collect_moves(self, lanes: Lanes) -> Vector:
        """Add up each game's moves, before their byte overflows."""
        moves = simd.load(self.moves, 0, LANES) + simd.astype(read(lanes.moves), np.uint32)
        simd.store(self.moves, 0, moves)
        write(lanes.moves, simd.full(LANES, 0, np.uint8))
        return moves


class _Job(NamedTuple):
    boards: Boards
    max_moves: int
    played: Played


def play_in_lanes(
    mind: LaneMind, boards: Boards, faces: int, seed: int, max_moves: int, played: Played
) -> None:
    """Play boards, whose faces are below `faces`, and fill in their moves and if they finished."""
    words = LaneWords(
        uint64(seed),
        games=simd.aligned((LANES,), np.uint64),
        blocks=simd.aligned((LANES,), np.uint64),
        words=simd.aligned((4, LANES), np.uint32),
        picks=simd.aligned((4, LANES), np.uint8),
    )
    laid = LaneBoards(
        numbers=np.full(LANES, _IDLE),
        codes=simd.aligned((-(-boards.faces.shape[1] // 4), 4, LANES), np.uint8),
        moves=simd.aligned((LANES,), np.uint32),
        last_with=np.empty(faces, np.uint8),
    )
    _play(mind, new_lanes(faces), words, laid, _Job(boards, max_moves, played))


@kernel
def _play(mind: LaneMind, lanes: Lanes, words: LaneWords, laid: LaneBoards, job: _Job) -> None:
    """Between blocks, report the games that are over and start others. At first, all lanes are."""
    (boards, max_moves, played), started = job, 0
    games, cards = boards.faces.shape
    idle = 0  # A bit for each lane for which no game is left.
    while idle != _EVERY_LANE:
        over = (read(lanes.pairs_left) == 0) | (laid.collect_moves(lanes) >= max_moves)
        mind.begin_lanes(lanes, over)
        waiting = simd.bits(over) & ~idle
        while waiting:
            lane = simd.lowest_bit(waiting)
            waiting &= waiting - 1
            number, moves = laid.numbers[lane], laid.moves[lane]
            if number != _IDLE:
                played.moves[number] = min(moves, max_moves)
                played.finished[number] = (lanes.pairs_left[lane] == 0) & (moves <= max_moves)
            if started < games:
                laid.lay_board(lane, boards, started)
                lanes.pairs_left[lane] = boards.pairs[started]
                words.games[lane], words.blocks[lane] = boards.first_game + started, 0
                started += 1
            else:
                idle |= 1 << lane
        words.draw_block(cards)
        for w in range(4):
            mind.use_word(
                lanes, simd.load(words.words[w], 0, LANES), laid.code_at(read(words.picks[w]))
            )
