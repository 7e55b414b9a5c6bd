"""Players who forget nothing, with decoys or in matches: a tile of games in one pass.

They draw no words and turn unseen cards from left to right, so the next card either opens a move or
closes one, as for the perfect player alone. Every other move is decided by what is known: a known
pair is taken at once, and a pass, or a move that ends on a known card, comes before the next card.
"""

from typing import NamedTuple

import numpy as np

from fastcore._core import simd
from fastcore._core.arrays import Int8Array, UInt8Array, UInt16Array
from fastcore._core.jit import kernel, uint64
from fastcore._core.simd import Vector
from fastcore._core.structs import struct
from fastcore.memory._game.lanes import LANES, new_row, ones, read, write
from fastcore.memory._players.lineup import Lineup
from fastcore.memory._players.perfect_alone import mark_known
from fastcore.memory._simulation.games import Counts, Histograms
from fastcore.shuffles import _dealing
from fastcore.shuffles._dealing import TileKernel, new_tile

_MAX_PAIRS = 127  # So that a lead, counted from -pairs, fits in a byte.


@struct
class OnePassGames(NamedTuple):
    """Games in progress, a lane each."""

    pairs: int
    max_moves: int
    tables: Int8Array
    """[seat, pairs left, cards held]: the unseen cards to turn. Empty if all always turn two."""
    scratch: tuple[UInt8Array, ...]
    """Four rows, through which vectors reach loops over the lanes."""
    scores: UInt8Array
    """[seat, lane]."""
    moves: UInt16Array

    def look_up(self, mover: Vector, left: Vector, held: Vector) -> Vector:
        seats, lefts, helds, answers = self.scratch
        write(seats, mover)
        write(lefts, left)
        write(helds, simd.where(held < left, held, left))
        for lane in range(LANES):
            answers[lane] = self.tables[seats[lane], lefts[lane], helds[lane]]
        return read(answers)

    def next_seat(self, mover: Vector, moves_on: Vector) -> Vector:
        mover += ones(moves_on)
        return simd.where(mover == len(self.scores), 0, mover)

    def play_tile(self, tile: UInt8Array, known: UInt8Array, lane: int) -> None:
        """Play the games of some lanes of a tile. A game that passes end has no pairs `left`."""
        mover = held = previous = closes = simd.full(LANES, 0, np.uint8)
        left, moves = simd.full(LANES, self.pairs, np.uint8), simd.full(LANES, 0, np.uint16)
        for seat in range(len(self.scores)):
            write(self.scores[seat], mover)
        for place in range(len(tile)):
            new_cards, passes = simd.full(LANES, 2, np.uint8), simd.full(LANES, 0, np.uint8)
            if len(self.tables):
                for _ in range(2):
                    new_cards = self.look_up(mover, left, held)
                    is_pass = (left != 0) & (closes == 0) & (new_cards == 0)
                    mover, passes = self.next_seat(mover, is_pass), passes + ones(is_pass)
                left = simd.where(passes == 2, 0, left)
            item = simd.load(tile[uint64(place)], lane, LANES)
            is_known = simd.load(known[uint64(place)], lane, LANES) != 0
            is_opening, is_closing = (left != 0) & (closes == 0), closes != 0
            is_lucky = is_closing & is_known & (item ^ previous == 1)
            is_missed = is_closing & (is_lucky == 0)
            is_new_opening = is_opening & (is_known == 0)
            mover = self.next_seat(mover, is_missed | (is_new_opening & (new_cards == 1)))
            takes = (left != 0) & is_known
            for seat in range(len(self.scores)):
                scores = self.scores[uint64(seat)]
                write(scores, read(scores) + ones(takes & (mover == seat)))
            made = passes + ones(is_opening) + ones(is_missed & is_known)
            moves += simd.astype(made, np.uint16)
            held += simd.where(is_known, 255, simd.full(LANES, 1, np.uint8))
            left -= ones(takes)
            closes, previous = ones(is_new_opening & (new_cards == 2)), item
        simd.store(self.moves, 0, moves)


def serves(lineup: Lineup) -> bool:
    """Say whether every player can play this way."""
    players = lineup.compiled
    fits = lineup.setup.pairs <= _MAX_PAIRS
    return fits and bool(players) and all(player.plays_in_one_pass for player in players)


def count_in_one_pass(lineup: Lineup, tiles: TileKernel, start: int, stop: int) -> Counts:
    """Deal and play some games."""
    (pairs, _, seats), cards = lineup.setup, lineup.setup.cards
    given = [player.new_cards(lineup.setup) for player in lineup.compiled]
    needs_tables = any(table is not None for table in given)
    tables = np.full((seats if needs_tables else 0, pairs + 1, pairs + 1), 2, np.int8)
    for seat, table in enumerate(given):
        if table is not None:
            tables[seat] = table
    games = OnePassGames(
        pairs,
        lineup.max_moves,
        tables,
        scratch=tuple(new_row() for _ in range(4)),
        scores=simd.aligned((seats, LANES), np.uint8),
        moves=simd.aligned((LANES,), np.uint16),
    )
    totals = Histograms(
        moves=np.zeros(2 * cards + 2, np.int64),  # Each card, and a pass before it.
        wins=np.zeros(seats + 1, np.int64),  # The last takes the draws.
        leads=np.zeros(2 * pairs + 1, np.int64),
        scores=np.zeros((seats, pairs + 1), np.int64),
    )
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
    for first in range(start, stop, _dealing.LANES):
        tiles.shuffle_tile(first, tile)
        mark_known(tile, games.pairs, known)
        for lane in range(0, min(_dealing.LANES, stop - first), LANES):
            games.play_tile(tile, known, lane)
            _add(games, min(LANES, stop - first - lane), totals)


@kernel
def _add(games: OnePassGames, lanes: int, totals: Histograms) -> None:
    """Count the games of the first few lanes."""
    seats, (winners, leads, _, _) = len(games.scores), games.scratch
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
