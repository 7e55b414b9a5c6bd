"""The player who may lose any card on any move."""

import decimal
from typing import NamedTuple, Self

import numpy as np

from fastcore._core import checks, simd
from fastcore._core.arrays import Int64Array, UInt8Array
from fastcore._core.simd import Vector
from fastcore._core.structs import struct
from fastcore.memory._game.lanes import NONE, Lanes, new_row, ones, read, reset, write
from fastcore.memory._game.rules import Move
from fastcore.memory._game.seat import Seat
from fastcore.memory._players.compiled import Compiled, Setup, number_in


@struct
class ForgetfulMind(NamedTuple):
    loss: int
    """The chance of losing a card on a move, in 2**32."""

    def begin(self, seat: Seat) -> None:
        pass

    def choose(self, seat: Seat, first: int) -> int:
        return seat.sure_or_random_card(first)

    def after_move(self, seat: Seat, move: Move) -> None:
        card = seat.queue.oldest()
        for _ in range(seat.account.cards_held):
            following = seat.queue.after(card)
            if seat.word() < self.loss:
                seat.forget(card)
            card = following


@struct
class ForgetfulLanes(NamedTuple):
    """After each move a lane spends a step on each card that it holds, the oldest first."""

    loss: int
    held: UInt8Array
    """How many cards each lane holds."""
    to_draw: UInt8Array
    """How many of them, the newest, it has still to draw for."""
    pair_at: UInt8Array
    """Where the partner of the newest is, if it holds both."""
    depth: Int64Array
    """One number: the rows of the queue that the next step may need in any lane."""

    def begin_lanes(self, lanes: Lanes, fresh: Vector) -> None:
        lanes.restart(fresh, self.depth[0])
        reset(self.held, fresh, 0)
        reset(self.to_draw, fresh, 0)
        reset(self.pair_at, fresh, NONE)

    def use_word(self, lanes: Lanes, word: Vector, card: Vector) -> None:
        to_draw, pair_at, depth = read(self.to_draw), read(self.pair_at), self.depth[0]
        at, is_drawing = to_draw - 1, to_draw != 0
        lost = is_drawing & (word < self.loss)
        pair_at = simd.where(lost & ((at == pair_at) | (at == 0)), NONE, pair_at)
        pair_at -= ones(lost & (at < pair_at) & (pair_at != NONE))
        follows = (at == 0) & (pair_at != NONE)

        turned = lanes.turn(card, to_draw == 0, depth)
        taken_at = simd.where(turned.recalled, turned.partner_at, NONE)
        dropped_at = simd.where(lost, at, simd.where(follows, pair_at, taken_at))
        card = simd.where(follows, read(lanes.queue[0]), card)
        lanes.settle(card, turned, dropped_at, follows, depth)

        held = read(self.held) + (ones(turned.missed) - ones(follows)) * 2
        held -= ones(turned.recalled | lost)
        moved = turned.recalled | turned.lucky | turned.missed | follows
        saw_pair = turned.missed & (turned.partner_at != NONE)
        pair_at = simd.where(saw_pair, turned.partner_at + 2, simd.where(follows, NONE, pair_at))
        write(self.held, held)
        write(self.to_draw, simd.where(moved, held, to_draw - ones(is_drawing)))
        write(self.pair_at, pair_at)
        grows, stays = simd.count(held + 2 > depth) != 0, simd.count(held + 2 >= depth) != 0
        self.depth[0] = min(depth + 2 * grows - (not stays), len(lanes.queue) - 2)


class Forgetful(Compiled):
    """Loses each card with probability 1 - 2**(-1/half_life) a move. Its name is "forgetful:6".

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.Forgetful(2.5)
    <player forgetful:2.5>
    """

    kind, usage = "forgetful", "forgetful:H (half-life in moves)"

    def __init__(self, half_life: float) -> None:
        moves = checks.number("half_life", half_life, 0.01, 10**6)
        exactly = decimal.Context(40)  # A float's power could differ between machines.
        kept = exactly.power(2, exactly.divide(-1, decimal.Decimal(moves)))
        self.setting = int(exactly.multiply(exactly.subtract(1, kept), 2**32))
        self.key = f"forgetful:{moves!r}".removesuffix(".0")

    @classmethod
    def parse(cls, setting: str | None) -> Self | None:
        half_life = number_in(setting)
        return None if half_life is None else cls(half_life)

    def new_mind(self, setup: Setup) -> ForgetfulMind:
        return ForgetfulMind(self.setting)

    def new_lane_mind(self, faces: int) -> ForgetfulLanes:
        return ForgetfulLanes(self.setting, new_row(), new_row(), new_row(), depth=np.array([2]))


PLAYER = Forgetful
