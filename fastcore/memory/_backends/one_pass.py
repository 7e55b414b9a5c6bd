"""Players who forget nothing, with decoys or in matches: many games in one SIMD pass.

A *tile* is 128 boards stored place by place, so that a vector holds one place of many boards.

They draw no words and turn unseen cards from left to right, so the next card either opens a move or
closes one, as for the perfect player alone. Every other move is decided by what is known: a known
pair is taken at once, and a pass, or a move that ends on a known card, comes before the next card.

A card is *known* if its partner lies earlier on the board, and partners' items differ only in their
lowest bit. In each lane, `closes` is 1 if the next card is the second of a move, and `new_cards` is
how many unseen cards the mover means to turn: 0 to pass, 1 or 2. A *lead* is the first seat's score
minus the best of the others', and a winner of `seats` stands for a draw.
"""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import UInt8Array, UInt16Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._core.compiler.structs import struct
from fastcore.memory._backends.games import Counts, Histograms
from fastcore.memory._backends.lanes.matches import DuelTables, new_duel_tables
from fastcore.memory._backends.lanes.rows import LANES, new_rows, next_seat, ones, read, write
from fastcore.memory._backends.perfect_alone import mark_known
from fastcore.memory._players.config import GameConfig
from fastcore.memory._players.policy import mind_of
from fastcore.shuffles._dealing import LANES as TILE_LANES
from fastcore.shuffles._dealing import TileKernel, new_tile

MAX_PAIRS = 127  # So that a lead, counted from -pairs, fits in a byte.


@struct
class OnePassGames(NamedTuple):
    """Games in progress, a lane each."""

    pairs: int
    max_moves: int
    duels: DuelTables
    winners: UInt8Array
    leads: UInt8Array
    scores: UInt8Array
    """[seat, lane]."""
    moves: UInt16Array

    def play_tile(self, tile: UInt8Array, known: UInt8Array, lane: int) -> None:
        """Play the games of some lanes of a tile. After two passes running, no pairs are `left`."""
        seats = len(self.scores)
        mover = held = previous = closes = simd.full(LANES, 0, np.uint8)
        left, moves = simd.full(LANES, self.pairs, np.uint8), simd.full(LANES, 0, np.uint16)
        for seat in range(seats):
            write(self.scores[seat], mover)
        for place in range(len(tile)):
            new_cards, passes = simd.full(LANES, 2, np.uint8), simd.full(LANES, 0, np.uint8)
            if len(self.duels.tables):
                for _ in range(2):
                    new_cards = self.duels.new_cards(mover, left, held)
                    is_pass = (left != 0) & (closes == 0) & (new_cards == 0)
                    mover, passes = next_seat(mover, is_pass, seats), passes + ones(is_pass)
                left = simd.where(passes == 2, 0, left)
            item = simd.load(tile[uint64(place)], lane, LANES)
            is_known = simd.load(known[uint64(place)], lane, LANES) != 0
            is_opening, is_closing = (left != 0) & (closes == 0), closes != 0
            is_lucky = is_closing & is_known & (item ^ previous == 1)
            is_missed = is_closing & (is_lucky == 0)
            is_new_opening = is_opening & (is_known == 0)
            mover = next_seat(mover, is_missed | (is_new_opening & (new_cards == 1)), seats)
            takes = (left != 0) & is_known
            for seat in range(seats):
                scores = self.scores[uint64(seat)]
                write(scores, read(scores) + ones(takes & (mover == seat)))
            made = passes + ones(is_opening) + ones(is_missed & is_known)
            moves += simd.astype(made, np.uint16)
            held += 1 - 2 * ones(is_known)
            left -= ones(takes)
            closes, previous = ones(is_new_opening & (new_cards == 2)), item
        simd.store(self.moves, 0, moves)


def count(config: GameConfig, tiles: TileKernel, start: int, stop: int) -> Counts:
    """Deal and play some games."""
    (pairs, _, seats), cards = config.setup, config.setup.cards
    games = OnePassGames(
        pairs,
        config.max_moves,
        new_duel_tables(mind_of(config.policies, pairs)),
        winners=new_rows(),
        leads=new_rows(),
        scores=new_rows(seats),
        moves=simd.aligned((LANES,), np.uint16),
    )
    totals = Histograms.empty(2 * cards + 1, pairs, seats)  # Each card, and a pass before it.
    _count(games, tiles, start, stop, new_tile(cards), new_tile(cards), totals)
    return totals.counts(pairs)


@kernel
def _count(
    games: OnePassGames,
    tiles: TileKernel,
    start: int,
    stop: int,
    tile: UInt8Array,
    known: UInt8Array,
    totals: Histograms,
) -> None:
    for first in range(start, stop, TILE_LANES):
        tiles.shuffle_tile(first, tile)
        mark_known(tile, games.pairs, known)
        for lane in range(0, min(TILE_LANES, stop - first), LANES):
            games.play_tile(tile, known, lane)
            _add(games, min(LANES, stop - first - lane), totals)


@kernel
def _add(games: OnePassGames, lanes: int, totals: Histograms) -> None:
    """Count the games of the first few lanes, as `count_played` would one by one."""
    seats, winners, leads = len(games.scores), games.winners, games.leads
    first, winner = read(games.scores[0]), simd.full(LANES, 0, np.uint8)
    best, best_other = first, winner
    for seat in range(1, seats):
        score = read(games.scores[uint64(seat)])
        winner = simd.where(score > best, seat, simd.where(score == best, seats, winner))
        best = simd.where(score > best, score, best)
        best_other = simd.where(score > best_other, score, best_other)
    write(winners, winner)
    write(leads, first + games.pairs - best_other)
    for lane in range(lanes):
        if games.moves[lane] <= games.max_moves:
            totals.moves[games.moves[lane]] += 1
            if seats > 1:
                totals.wins[winners[lane]] += 1
                totals.leads[leads[lane]] += 1
                for seat in range(seats):
                    totals.scores[seat, games.scores[seat, lane]] += 1
