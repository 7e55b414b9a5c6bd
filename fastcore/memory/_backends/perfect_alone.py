"""Kernels for the perfect player, alone at the board.

The player turns unseen cards from left to right, so a game is one pass over the board with two
states: the next card either opens a move or closes one.

* An opening card costs a move. If its partner is known the pair is taken and the next card
  opens again; otherwise the next card closes.
* A closing card whose partner is known costs one more move, to take that pair, unless the
  partner is the card that opened.

Small boards are played by SIMD in *tiles*: 128 boards stored place by place, a board in each lane.
"""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import Int32Array, Int64Array, IntArray, UInt8Array, UInt32Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._core.compiler.structs import struct
from fastcore.memory._backends.games import Counts, Played
from fastcore.memory._game.boards import TileEncoder, encode, tile_encoder
from fastcore.shuffles._dealing import (
    LANES,
    Dealer,
    Shuffles,
    TileKernel,
    copy_front,
    new_tile,
)

_STEP = 64
_BITS = 32
_EVEN = 0x5555555555555555
_HISTOGRAMS = 4


def count(shuffles: Shuffles, max_moves: int, start: int, stop: int) -> Counts:
    """Deal and play some games, and return their totals."""
    cards = shuffles.n
    histograms = np.zeros((_HISTOGRAMS, cards), np.int64)
    if tiles := shuffles.tiles():
        both = new_tile(2 * cards)
        _count_by_tiles(tiles, start, stop, both[:cards], both[cards:], histograms)
    else:
        player, board = _new_row_player(cards), np.empty(cards, np.uint32)
        _count_by_rows(shuffles.dealer(), player, start, stop, board, histograms[0])
    histograms[:, max_moves + 1 :] = 0
    return {"moves": histograms.sum(axis=0)}


def play(boards: IntArray, max_moves: int) -> Played | None:
    """Play boards of faces, or return None unless they hold only pairs."""
    games, cards = boards.shape
    played, encoder = Played.empty(games, 1), tile_encoder(boards)
    if not (encoder and _play_by_tiles(encoder, new_tile(cards), played.moves)):
        codes, pairs = encode(boards)
        if (2 * pairs != cards).any():
            return None
        _play_by_rows(_new_row_player(cards), codes.astype(np.uint32, copy=False), played.moves)
    np.less_equal(played.moves, max_moves, out=played.finished)
    return played


@struct
class RowPlayer(NamedTuple):
    """Plays one board at a time, 32 cards to a step."""

    last_at: UInt32Array
    """For each face."""
    partner_at: UInt32Array
    """For each card, and then zeros. Both count places from 1, and 0 is none so far."""

    def moves_on(self, board: UInt32Array) -> int:
        """Count from the known cards that close a move: those after an odd run of new ones."""
        self.last_at[:] = 0
        for place in range(len(board)):
            face = board[place] >> uint64(1)
            self.partner_at[place], self.last_at[face] = self.last_at[face], place + 1
        known_closers = lucky = is_open = 0
        for start in range(0, len(board), _BITS):
            partner_at = simd.load(self.partner_at, start, _BITS)
            ends = _ends_of_odd_runs(simd.bits(partner_at == 0) << 1 | is_open) >> 1
            closers, is_open = ends & 2**_BITS - 1, ends >> _BITS
            follows_partner = simd.bits(partner_at == simd.arange(_BITS, np.uint32) + start)
            known_closers += simd.ones_in(closers)
            lucky += simd.ones_in(closers & follows_partner)
        pairs = len(board) >> 1
        # One move takes each pair, and a move that opens on a new card is extra unless it is lucky.
        # Each of those is closed by another new card or by a known one.
        new_openers = (pairs + known_closers) // 2
        return pairs + new_openers - lucky


@kernel
def _ends_of_odd_runs(bits: int) -> int:
    """Mark the 0 above each odd run of 1s. Adding the first bit of a run carries to there."""
    starts = bits & ~(bits << 1)
    from_even, from_odd = bits + (starts & _EVEN), bits + (starts & ~_EVEN)
    return (from_even & ~_EVEN | from_odd & _EVEN) & ~bits


def _new_row_player(cards: int) -> RowPlayer:
    return RowPlayer(np.empty(cards, np.uint32), np.zeros(cards + _BITS, np.uint32))


@kernel
def _play_by_rows(player: RowPlayer, boards: UInt32Array, moves: Int32Array) -> None:
    for game in range(len(boards)):
        moves[game] = player.moves_on(boards[game])


@kernel
def _play_by_tiles(encoder: TileEncoder, known: UInt8Array, moves: Int32Array) -> bool:
    lengths = encoder.rows  # It is free between tiles.
    for first in range(0, len(moves), LANES):
        results, is_encoded = moves[first : first + LANES], encoder.encode_tile(first)
        fewest = len(known)
        for lane in range(len(results)):
            fewest = min(fewest, encoder.pairs[lane])
        if not is_encoded or 2 * fewest != len(known):
            return False
        for at in range(0, known.size, _STEP):  # The encoder marks the later card of each pair.
            simd.store(known, at, simd.load(encoder.codes, at, _STEP) & 1)
        for lane in range(0, LANES, _STEP):
            _play_lanes(encoder.codes, lane, known, lengths)
        copy_front(lengths, results)
    return True


@kernel
def _count_by_rows(
    dealer: Dealer,
    player: RowPlayer,
    start: int,
    stop: int,
    board: UInt32Array,
    histogram: Int64Array,
) -> None:
    """Deal and play games one at a time."""
    for game in range(start, stop):
        dealer.deal(game, board)
        histogram[player.moves_on(board)] += 1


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
    moves = known[0]  # The first card is never known, so its row is spare.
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
    """Run the two states in every lane. The first card opens, and is never known."""
    moves, opens = simd.full(_STEP, 1, np.uint8), simd.full(_STEP, 0, np.uint8)
    previous = simd.load(tile[0], lane, _STEP)
    for place in range(1, len(tile)):
        item = simd.load(tile[uint64(place)], lane, _STEP)
        is_new = simd.load(known[uint64(place)], lane, _STEP) == 0
        moves += simd.where(is_new | ((item ^ previous) == 1), opens, 1)
        opens, previous = simd.where(is_new, opens ^ 1, 1), item
    simd.store(out, lane, moves)
