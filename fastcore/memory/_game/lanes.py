"""The rules of Memory for many games of solitaire at once, one in each byte of a vector.

Each lane is a machine that uses up exactly one random word a step, so that Philox runs across the
lanes. A word that picks a card which may not be turned changes nothing. A move that needs no word,
taking a known pair, is made in the step before it. So between steps no lane holds a pair.

A card is known by its *code*, twice its face plus 0 or 1, and its partner's is ``code ^ 1``.
"""

from typing import NamedTuple, Protocol

import numpy as np

from fastcore._core import simd
from fastcore._core.arrays import UInt8Array
from fastcore._core.jit import kernel, uint64
from fastcore._core.simd import Vector
from fastcore._core.structs import struct

LANES = simd.REGISTER
NONE = 255
"""No card, or no place in a queue."""
MAX_FACES = 127  # So that neither a code nor its partner's is `NONE`.


class Turned(NamedTuple):
    """What turning a card did in each lane. All but `partner_at` are masks."""

    opened: Vector
    """It is the first of a move, and its partner is not held."""
    recalled: Vector
    """It is the first of a move, and its partner is held."""
    lucky: Vector
    """It is the second, and the partner of the first."""
    missed: Vector
    partner_at: Vector
    """Where its partner is in the queue."""


@struct
class Lanes(NamedTuple):
    """Games in progress. Each array's last index is the lane."""

    first: UInt8Array
    """The card that is face up."""
    pairs_left: UInt8Array
    moves: UInt8Array
    """Those made since they were last collected."""
    gone: UInt8Array
    """A bit for each face, eight to a row."""
    queue: UInt8Array
    """The cards held, the newest first, and then `NONE`. Only `depth` rows are ever in use."""

    def restart(self, fresh: Vector, depth: int) -> None:
        """Lay every card face down, in the lanes of a mask."""
        reset(self.first, fresh, NONE)
        for row in range(len(self.gone)):
            reset(self.gone[row], fresh, 0)
        for row in range(depth):
            reset(self.queue[row], fresh, NONE)

    def turn(self, card: Vector, is_picking: Vector, depth: int) -> Turned:
        """Say what turning a card would do, in the lanes that are picking one and may turn it."""
        first, partner = read(self.first), card ^ 1
        partner_at, gone = simd.full(LANES, NONE, np.uint8), read(self.gone[0])
        for row in range(1, len(self.gone)):
            gone = simd.where(card >> 4 == row, read(self.gone[uint64(row)]), gone)
        may_turn = is_picking & (card != first) & (gone & _bit_of(card) == 0)
        may_turn &= read(self.pairs_left) != 0
        for row in range(depth):
            held = read(self.queue[uint64(row)])
            may_turn &= held != card
            partner_at = simd.where(held == partner, row, partner_at)
        opens, closes = may_turn & (first == NONE), may_turn & (first != NONE)
        return Turned(
            opened=opens & (partner_at == NONE),
            recalled=opens & (partner_at != NONE),
            lucky=closes & (first == partner),
            missed=closes & (first != partner),
            partner_at=partner_at,
        )

    def settle(
        self, card: Vector, turned: Turned, dropped_at: Vector, follows: Vector, depth: int
    ) -> None:
        """Score what was turned, remember a miss, and lose any cards past `depth`.

        Where `follows` holds, a further move takes the pair of `card`, which is the newest.
        `dropped_at` is another place to take out of the queue, after any miss has entered it.
        """
        first, takes = read(self.first), turned.recalled | turned.lucky | follows
        closed = turned.lucky | turned.missed
        write(self.first, simd.where(turned.opened, card, simd.where(closed, NONE, first)))
        write(self.moves, read(self.moves) + ones(takes) + ones(turned.missed))
        write(self.pairs_left, read(self.pairs_left) - ones(takes))
        bit = simd.where(takes, _bit_of(card), 0)
        for row in range(len(self.gone)):
            gone = self.gone[uint64(row)]
            write(gone, read(gone) | simd.where(card >> 4 == row, bit, 0))
        self.rearrange(card, first, turned.missed, dropped_at, follows, depth)

    def rearrange(
        self, card: Vector, first: Vector, missed: Vector, at: Vector, follows: Vector, depth: int
    ) -> None:
        """Push a miss on, close the gap at `at`, and pop the newest where a move follows.

        It is one pass down the queue, in which each stage runs a row behind the one before.
        """
        two_back, one_back = card, first
        pushed = closed = none = simd.full(LANES, NONE, np.uint8)
        for row in range(depth + 2):
            held = read(self.queue[uint64(row)])
            now_pushed = simd.where(missed, two_back, held) if row < depth else none
            now_closed = simd.where(at < row, now_pushed, pushed)
            if row >= 2:
                write(self.queue[uint64(row - 2)], simd.where(follows, now_closed, closed))
            two_back, one_back, pushed, closed = one_back, held, now_pushed, now_closed


class LaneMind(Protocol):
    """A struct that plays in `Lanes` as a player's `Mind` does alone at a `Table`."""

    def begin_lanes(self, lanes: Lanes, fresh: Vector) -> None:
        """Start a game in the lanes of a mask."""

    def use_word(self, lanes: Lanes, word: Vector, card: Vector) -> None:
        """Use up one word in each lane. `card` is the one that it picks, if it is to pick one."""


def new_row() -> UInt8Array:
    """Allocate a byte for each lane."""
    return simd.aligned((LANES,), np.uint8)


def new_lanes(faces: int) -> Lanes:
    """Allocate for one thread. A queue has room for each face and a miss, and two rows to spare."""
    queue = simd.aligned((faces + 4, LANES), np.uint8)
    queue[:] = NONE
    gone = simd.aligned((-(-faces // 8), LANES), np.uint8)
    return Lanes(new_row(), new_row(), new_row(), gone, queue)


@kernel
def read(row: UInt8Array) -> Vector:
    return simd.load(row, 0, LANES)


@kernel
def write(row: UInt8Array, values: Vector) -> None:
    simd.store(row, 0, values)


@kernel
def reset(row: UInt8Array, mask: Vector, value: int) -> None:
    write(row, simd.where(mask, value, read(row)))


@kernel
def ones(mask: Vector) -> Vector:
    return simd.astype(mask, np.uint8)


@kernel
def _bit_of(card: Vector) -> Vector:
    return 1 << (card >> 1 & 7)
