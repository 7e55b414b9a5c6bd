"""Kernels for the perfect player, alone at the board.

The player turns unseen cards from left to right, so a game is one pass over the board with two
states: the next card either opens a move or closes one.

* An opening card costs a move. If its partner is known the pair is taken and the next card
  opens again; otherwise the next card closes.
* A closing card whose partner is known costs one more move, to take that pair, unless the
  partner is the card that opened.
"""

import numpy as np

from fastcore._core import simd
from fastcore._core.arrays import Int64Array, IntArray, UInt8Array, UInt32Array
from fastcore._core.jit import int64, kernel, uint64
from fastcore.shuffles._dealing import LANES, Dealer, Shuffles, TileKernel, new_tile

_STEP = 64
_HISTOGRAMS = 4


def histogram_of(shuffles: Shuffles, start: int, stop: int) -> Int64Array:
    """Deal and play some games, and return the histogram of their moves."""
    cards = shuffles.n
    histograms = np.zeros((_HISTOGRAMS, cards), np.int64)
    if tiles := shuffles.tiles():
        _count_by_tiles(tiles, start, stop, new_tile(cards), new_tile(cards), histograms)
    else:
        board, seen = np.empty(cards, np.uint32), np.zeros(cards, np.uint8)
        _count_by_rows(shuffles.dealer(), start, stop, board, seen, histograms[0])
    return np.asarray(histograms.sum(axis=0))


def play(boards: UInt32Array) -> Int64Array:
    """Return the moves that each board takes."""
    moves = np.empty(len(boards), np.int64)
    _play_rows(boards, np.zeros(boards.shape[1], np.uint8), moves)
    return moves


@kernel
def play_row(faces: IntArray, seen: UInt8Array) -> int:
    """Count the moves on one board. `seen` has a zero for each face, and is left so."""
    moves, opens, previous = 0, 1, -1
    for face in faces:
        known = seen[uint64(face)]
        seen[uint64(face)] = known ^ 1
        moves += opens | (known & (face != previous))
        opens, previous = known | (opens ^ 1), int64(face)
    return moves


@kernel
def _play_rows(boards: UInt32Array, seen: UInt8Array, moves: Int64Array) -> None:
    """Count the moves on each board."""
    for game in range(len(boards)):
        moves[game] = play_row(boards[game], seen)


@kernel
def _count_by_rows(
    dealer: Dealer,
    start: int,
    stop: int,
    board: UInt32Array,
    seen: UInt8Array,
    histogram: Int64Array,
) -> None:
    """Deal and play games one at a time."""
    for game in range(start, stop):
        dealer.deal(game, board)
        for place in range(len(board)):
            board[place] >>= 1
        histogram[play_row(board, seen)] += 1


@kernel
def _count_by_tiles(
    tiles: TileKernel,
    start: int,
    stop: int,
    tile: UInt8Array,
    known: UInt8Array,
    histograms: Int64Array,
) -> None:
    """Deal and play games a tile at a time, counting into several histograms in turn.

    With one histogram each count would wait for the last, as most games are equally long.
    """
    moves = known[0]
    for first in range(start, stop, LANES):
        tiles.shuffle_tile(first, tile)
        for lane in range(0, LANES, _STEP):
            _mark_known(tile, lane, len(tile) // 2, known)
            _play_lanes(tile, lane, known, moves)
        if stop - first >= LANES:
            for lane in range(0, LANES, _HISTOGRAMS):
                for turn in range(_HISTOGRAMS):
                    histograms[turn, moves[uint64(lane + turn)]] += 1
        else:
            for lane in range(stop - first):
                histograms[0, moves[lane]] += 1


@kernel
def mark_known(tile: UInt8Array, pairs: int, known: UInt8Array) -> None:
    """Make `known` nonzero for each card that comes after its partner. Decoys have none."""
    for lane in range(0, LANES, _STEP):
        _mark_known(tile, lane, pairs, known)
    if len(tile) > 2 * pairs:
        for place in range(len(tile)):
            for lane in range(0, LANES, _STEP):
                is_decoy = simd.load(tile[place], lane, _STEP) >= 2 * pairs
                marks = simd.where(is_decoy, 0, simd.load(known[place], lane, _STEP))
                simd.store(known[place], lane, marks)


@kernel
def _mark_known(tile: UInt8Array, lane: int, pairs: int, known: UInt8Array) -> None:
    """A byte holds the set of faces seen, so each pass follows eight faces: sixteen items."""
    for group in range((pairs + 7) // 8):
        seen = simd.full(_STEP, 0, np.uint8)
        for place in range(len(tile)):
            item = simd.load(tile[place], lane, _STEP)
            bit = simd.where(item >> 4 == group, 1 << ((item >> 1) & 7), 0)
            marks = seen & bit
            if group:
                marks |= simd.load(known[place], lane, _STEP)
            simd.store(known[place], lane, marks)
            seen |= bit


@kernel
def _play_lanes(tile: UInt8Array, lane: int, known: UInt8Array, out: UInt8Array) -> None:
    """Run `play_row`'s two states in every lane. The first card opens, and is never known."""
    moves, opens = simd.full(_STEP, 1, np.uint8), simd.full(_STEP, 0, np.uint8)
    previous = simd.load(tile[0], lane, _STEP)
    for place in range(1, len(tile)):
        item = simd.load(tile[uint64(place)], lane, _STEP)
        is_new = simd.load(known[uint64(place)], lane, _STEP) == 0
        moves += simd.where(is_new | ((item ^ previous) == 1), opens, 1)
        opens, previous = simd.where(is_new, opens ^ 1, 1), item
    simd.store(out, lane, moves)
