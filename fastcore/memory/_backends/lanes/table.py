"""What each SIMD lane has, whoever plays: a block of random words, and cards, by their codes."""

from typing import NamedTuple, Protocol

import numpy as np

from fastcore._core import philox
from fastcore._core.arrays import UInt8Array, UInt32Array, UInt64Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._core.compiler.simd import Vector
from fastcore._core.compiler.structs import struct
from fastcore.memory._backends.lanes.rows import (
    LANES,
    NONE,
    every,
    least,
    new_rows,
    ones,
    read,
    read_at,
    write,
    write_at,
    write_where,
)
from fastcore.memory._players.compiled import Setup

BLOCK = 4
"""The words in a block."""
_MOST_SCANNED = 2 * LANES
"""With more cards than this, a look-up is quicker lane by lane than by reading every row."""
_AT_ONCE = philox.BLOCKS_AT_ONCE


@struct
class LaneWords(NamedTuple):
    """Lanes may be at different games, seats and blocks, and Philox still runs across them."""

    seed: int
    cards: int
    games: UInt64Array
    drawer: UInt8Array
    """The seat whose block it is."""
    blocks: UInt32Array
    """Which of that seat's blocks it is."""
    words: UInt32Array
    """[word of the block, lane]."""
    picks: UInt8Array

    def make_words(self) -> None:
        """Fill `words`. Any other work in this loop can make LLVM order Philox's steps badly."""
        for lane in range(0, LANES, _AT_ONCE):
            games = simd.load(self.games, lane, _AT_ONCE)
            numbers = simd.load(self.blocks, lane, _AT_ONCE)
            seats = simd.astype(simd.load(self.drawer, lane, _AT_ONCE), np.uint32)
            block = philox.blocks(self.seed, games, numbers, seats + philox.CHOOSING)
            for w in range(BLOCK):
                simd.store(self.words, w * LANES + lane, block[w])

    def make_blocks(self) -> None:
        """Fill `words` and `picks`.

        A word's top 24 bits decide its pick, unless their product lies close to a whole number.
        Only then can the word be rejected, too.
        """
        self.make_words()
        cards, margin = self.cards, simd.full(LANES, -1, np.uint32)
        for w in range(BLOCK):
            product = (read(self.words[w]) >> 8) * cards
            margin = least(margin, product + cards << 8)
            write(self.picks[w], simd.astype(product >> 24, np.uint8))
        if simd.rarely(simd.count(margin <= cards << 8) > 0):
            for w in range(BLOCK):
                self.redraw(w)

    def redraw(self, w: int) -> None:
        """Pick exactly, again if a word is rejected. The word stays: it may not be used to pick."""
        for lane in range(LANES):
            game, purpose = int64(self.games[lane]), philox.CHOOSING + int64(self.drawer[lane])
            number, word = BLOCK * int64(self.blocks[lane]) + w, self.words[w, lane]
            word = philox.accepted(self.seed, game, purpose, number, word, self.cards)
            self.picks[w, lane] = word * uint64(self.cards) >> uint64(32)


def _new_words(seed: int, cards: int) -> LaneWords:
    """Allocate for one thread."""
    return LaneWords(
        uint64(seed),
        cards,
        games=simd.aligned((LANES,), np.uint64),
        drawer=new_rows(),
        blocks=simd.aligned((LANES,), np.uint32),
        words=simd.aligned((BLOCK, LANES), np.uint32),
        picks=new_rows(BLOCK),
    )


@struct
class LaneTable(NamedTuple):
    """Each array's last index is the lane. Lanes cannot each take their own index into an array,
    so a look-up reads every row and selects, or else leaves SIMD.
    """

    words: LaneWords
    codes: UInt8Array
    """[position, lane], padded to a multiple of four positions."""
    gone: UInt8Array
    """A bit for each face, eight to a row."""
    scratch: UInt8Array
    first: UInt8Array
    """The card that is face up."""
    pairs_left: UInt8Array
    """0 once the game is finished."""
    moves: UInt32Array
    scores: UInt8Array
    """[seat, lane]. Only matches keep them."""

    def lay_board(self, lane: int, board: UInt8Array) -> None:
        for position in range(len(board)):
            self.codes[uint64(position), lane] = board[position]

    def turn_all_down(self, lanes: Vector) -> None:
        write_where(lanes, self.first, NONE)
        write_where(lanes, self.moves, 0)
        for row in range(len(self.gone)):
            write_where(lanes, self.gone[row], 0)

    def card_at(self, position: Vector) -> Vector:
        if len(self.codes) > _MOST_SCANNED:
            write(self.scratch, position)
            for lane in range(LANES):
                self.scratch[lane] = self.codes[self.scratch[lane], lane]
            return read(self.scratch)
        codes, is_odd, is_late = self.codes, position & 1 != 0, position & 2 != 0
        card = start = every(0)
        for i in range(len(self.codes) >> 2):
            early = simd.where(is_odd, read_at(codes, 4 * i + 1), read_at(codes, 4 * i))
            late = simd.where(is_odd, read_at(codes, 4 * i + 3), read_at(codes, 4 * i + 2))
            card = simd.where(position >= start, simd.where(is_late, late, early), card)
            start += 4
        return card

    def is_left(self, card: Vector) -> Vector:
        gone, start = read(self.gone[0]), every(0)
        for row in range(1, len(self.gone)):
            start += 16
            gone = simd.where(card >= start, read_at(self.gone, row), gone)
        return gone & _bit_of(card) == 0

    def take_pair(self, lanes: Vector, card: Vector) -> None:
        write(self.pairs_left, read(self.pairs_left) - ones(lanes))
        bit, row_of_card = simd.where(lanes, _bit_of(card), 0), card >> 4
        for row in range(len(self.gone)):
            write_at(
                self.gone, row, read_at(self.gone, row) | simd.where(row_of_card == row, bit, 0)
            )

    def add_moves(self, moves: Vector) -> None:
        write(self.moves, read(self.moves) + simd.astype(moves, np.uint32))


class LaneRules(Protocol):
    """A struct that plays at a `LaneTable`, and keeps what its players remember."""

    def restart(self, table: LaneTable, lanes: Vector) -> None:
        """Start a game in some lanes."""

    def play_round(self, table: LaneTable) -> None:
        """Make a block of words for each lane, and play on with it."""


def new_lane_table(setup: Setup, faces: int, seed: int) -> LaneTable:
    """Allocate for one thread, with every game finished."""
    return LaneTable(
        _new_words(seed, setup.cards),
        codes=new_rows(-(-setup.cards // 4) * 4),
        gone=new_rows(-(-faces // 8)),
        scratch=new_rows(),
        first=new_rows(),
        pairs_left=new_rows(),
        moves=simd.aligned((LANES,), np.uint32),
        scores=new_rows(setup.seats),
    )


@kernel
def _bit_of(card: Vector) -> Vector:
    return 1 << (card >> 1 & 7)
