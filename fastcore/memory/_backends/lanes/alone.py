"""The rules of Memory in SIMD lanes, for a player who is alone and picks at random.

Each lane is a machine that uses up exactly one random word a step. A word that picks a card which
may not be turned changes nothing. A move that needs no word, taking a known pair, is made in the
step before it, so between moves no lane holds a pair.
"""

from typing import NamedTuple, Protocol

import numpy as np

from fastcore._core.arrays import Int64Array, UInt8Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import kernel, uint64
from fastcore._core.compiler.simd import Vector
from fastcore._core.compiler.structs import struct
from fastcore.memory._backends.lanes.rows import (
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
from fastcore.memory._backends.lanes.table import BLOCK, LaneRules, LaneTable
from fastcore.memory._players.policy import Policy

_LAG = 2
"""The rows that `rearrange` reads ahead of the one that it writes."""


class Turned(NamedTuple):
    """What turning a card does in each lane. All but `partner_at` are masks."""

    opened: Vector
    """It is the first of a move, and its partner is not held."""
    recalled: Vector
    """It is the first of a move, and its partner is held."""
    lucky: Vector
    """It is the second, and the partner of the first."""
    missed: Vector
    partner_at: Vector
    """Where its partner is in the queue."""


class Step(NamedTuple):
    """What a word leads to."""

    card: Vector
    turned: Turned
    gap_at: Vector
    """A place to take out of the queue, after any miss has entered it."""
    follows: Vector
    """Where a further move takes the pair of `card`, which is the newest."""


@struct
class LaneQueue(NamedTuple):
    """The cards held, the newest first, and then `NONE`. Methods look at `depth` rows.

    Unlike a `LaneMemory` it has no gaps, so that a step can name the one card that it draws for.
    """

    rows: UInt8Array

    def turn(self, table: LaneTable, card: Vector, is_picking: Vector, depth: int) -> Turned:
        """Say what turning a card would do, in the lanes that are picking one and may turn it."""
        first, partner = read(table.first), card ^ 1
        nearest, partner_at, place = every(NONE), every(NONE), every(0)
        for row in range(depth):
            distance = read_at(self.rows, row) ^ card
            nearest = least(nearest, distance)
            partner_at = simd.where(distance == 1, place, partner_at)
            place += 1
        may_turn = is_picking & (nearest != 0) & (card != first) & table.is_left(card)
        may_turn &= read(table.pairs_left) != 0
        opens, closes = may_turn & (first == NONE), may_turn & (first != NONE)
        return Turned(
            opened=opens & (partner_at == NONE),
            recalled=opens & (partner_at != NONE),
            lucky=closes & (first == partner),
            missed=closes & (first != partner),
            partner_at=partner_at,
        )

    def settle(self, table: LaneTable, step: Step, depth: int) -> Vector:
        """Score what was turned, remember a miss, and return the number of moves made."""
        (card, turned, _, follows), first = step, read(table.first)
        takes, closed = turned.recalled | turned.lucky | follows, turned.lucky | turned.missed
        write(table.first, simd.where(turned.opened, card, simd.where(closed, NONE, first)))
        table.take_pair(takes, card)
        self.rearrange(first, step, depth)
        return ones(takes) + ones(turned.missed)

    def rearrange(self, first: Vector, step: Step, depth: int) -> None:
        """Push a miss on, close the gap, and pop the newest where a move follows.

        It is one pass down the queue, in which each stage runs a row behind the one before. Cards
        that are pushed past `depth` are lost.
        """
        two_back, one_back, place = step.card, first, every(0)
        pushed = closed = every(NONE)
        for row in range(depth + _LAG):
            held = read_at(self.rows, row)
            now_pushed = simd.where(step.turned.missed, two_back, held) if row < depth else held
            now_closed = simd.where(step.gap_at < place, now_pushed, pushed)
            if row >= _LAG:
                write_at(self.rows, row - _LAG, simd.where(step.follows, now_closed, closed))
            two_back, one_back, pushed, closed = one_back, held, now_pushed, now_closed
            place += 1

    def drop_all(self, lanes: Vector, depth: int) -> None:
        for row in range(depth):
            write_where(lanes, self.rows[uint64(row)], NONE)


@struct
class LimitedAlone(NamedTuple):
    queue: LaneQueue
    capacity: int

    def restart(self, table: LaneTable, lanes: Vector) -> None:
        write_where(lanes, table.words.blocks, 0)
        self.queue.drop_all(lanes, self.capacity)

    def play_round(self, table: LaneTable) -> None:
        _use_block(self, table)

    def use_word(self, table: LaneTable, word: Vector, card: Vector) -> Vector:
        turned = self.queue.turn(table, card, card != NONE, self.capacity)
        # A miss pushes the queue back by two, and the card's partner may stay in it.
        follows = turned.missed & (turned.partner_at < max(0, self.capacity - 2))
        gap_at = simd.where(turned.recalled, turned.partner_at, NONE)
        gap_at = simd.where(follows, turned.partner_at + 2, gap_at)
        return self.queue.settle(table, Step(card, turned, gap_at, follows), self.capacity)


@struct
class ForgetfulAlone(NamedTuple):
    """After each move a lane spends a step on each card that it holds, the oldest first."""

    queue: LaneQueue
    loss: int
    held: UInt8Array
    """How many cards each lane holds."""
    to_draw: UInt8Array
    """How many of them, the newest, it has still to draw for."""
    pair_at: UInt8Array
    """Where the partner of the newest is, if it holds both."""
    depth: Int64Array
    """One number: the rows of the queue that the next round may need in any lane."""

    def restart(self, table: LaneTable, lanes: Vector) -> None:
        write_where(lanes, table.words.blocks, 0)
        self.queue.drop_all(lanes, self.depth[0])
        write_where(lanes, self.held, 0)
        write_where(lanes, self.to_draw, 0)
        write_where(lanes, self.pair_at, NONE)

    def play_round(self, table: LaneTable) -> None:
        _use_block(self, table)
        needed = read(self.held) + 2  # Room for a miss: a round has no time for two.
        if simd.count(needed > self.depth[0]):
            self.depth[0] = min(self.depth[0] + 2, len(self.queue.rows) - _LAG)
        elif not simd.count(needed == self.depth[0]):
            self.depth[0] -= 1

    def use_word(self, table: LaneTable, word: Vector, card: Vector) -> Vector:
        to_draw, pair_at, depth = read(self.to_draw), read(self.pair_at), self.depth[0]
        at, is_drawing = to_draw - 1, to_draw != 0
        lost = is_drawing & (word < self.loss)
        pair_at = simd.where(lost & ((at == pair_at) | (at == 0)), NONE, pair_at)
        pair_at -= ones(lost & (at < pair_at) & (pair_at != NONE))
        follows = (at == 0) & (pair_at != NONE)

        turned = self.queue.turn(table, card, to_draw == 0, depth)
        taken_at = simd.where(turned.recalled, turned.partner_at, NONE)
        gap_at = simd.where(lost, at, simd.where(follows, pair_at, taken_at))
        card = simd.where(follows, read(self.queue.rows[0]), card)
        moves = self.queue.settle(table, Step(card, turned, gap_at, follows), depth)

        held = read(self.held) + (ones(turned.missed) - ones(follows)) * 2
        held -= ones(turned.recalled | lost)
        saw_pair = turned.missed & (turned.partner_at != NONE)
        pair_at = simd.where(saw_pair, turned.partner_at + 2, simd.where(follows, NONE, pair_at))
        write(self.held, held)
        write(self.to_draw, simd.where(moves != 0, held, to_draw - ones(is_drawing)))
        write(self.pair_at, pair_at)
        return moves


class _Stepping(Protocol):
    def use_word(self, table: LaneTable, word: Vector, card: Vector) -> Vector:
        """Use up a word, which picks `card` if it is to pick one. Return the moves made."""


@kernel
def _use_block(player: _Stepping, table: LaneTable) -> None:
    words, moves = table.words, every(0)
    words.make_blocks()
    write(words.blocks, read(words.blocks) + 1)
    for w in range(BLOCK):
        moves += player.use_word(table, read(words.words[w]), table.card_at(read(words.picks[w])))
    table.add_moves(moves)


def rules_alone(policy: Policy, faces: int) -> LaneRules | None:
    """Allocate for one thread, if these rules cover the player."""
    if policy.in_order:
        return None
    most = faces + 1  # Each face, and the partner of the newest.
    queue = LaneQueue(new_rows(most + 1 + _LAG))  # A miss adds two cards to one of each face.
    queue.rows[:] = NONE
    if policy.loss:
        return ForgetfulAlone(queue, policy.loss, new_rows(), new_rows(), new_rows(), np.array([2]))
    return LimitedAlone(queue, min(policy.capacity, most))
