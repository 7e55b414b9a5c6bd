"""The player who keeps only the cards seen most recently."""

from typing import NamedTuple, Self, cast

from fastcore._core import checks, simd
from fastcore._core.simd import Vector
from fastcore._core.structs import struct
from fastcore.memory._game.lanes import NONE, Lanes
from fastcore.memory._game.rules import Move
from fastcore.memory._game.seat import Seat
from fastcore.memory._players.compiled import Compiled, Setup, number_in


@struct
class LimitedMind(NamedTuple):
    capacity: int

    def begin(self, seat: Seat) -> None:
        pass

    def choose(self, seat: Seat, first: int) -> int:
        return seat.sure_or_random_card(first)

    def after_move(self, seat: Seat, move: Move) -> None:
        while seat.account.cards_held > self.capacity:
            seat.forget(seat.queue.oldest())


@struct
class LimitedLanes(NamedTuple):
    capacity: int

    def begin_lanes(self, lanes: Lanes, fresh: Vector) -> None:
        lanes.restart(fresh, self.capacity)

    def use_word(self, lanes: Lanes, word: Vector, card: Vector) -> None:
        turned = lanes.turn(card, card != NONE, self.capacity)
        # A miss pushes the queue back by two, and the card's partner may stay in it.
        follows = turned.missed & (turned.partner_at < max(0, self.capacity - 2))
        taken_at = simd.where(turned.recalled, turned.partner_at, NONE)
        taken_at = simd.where(follows, turned.partner_at + 2, taken_at)
        lanes.settle(card, turned, taken_at, follows, self.capacity)


class Limited(Compiled):
    """Keeps the `capacity` cards seen most recently. Its name is "limited:4", for 4 of them.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.Limited(4)
    <player limited:4>
    """

    kind, usage = "limited", "limited:M (cards kept)"

    def __init__(self, capacity: int) -> None:
        self.setting = checks.integer("capacity", capacity, 0, 10**9)
        self.key = f"limited:{self.setting}"

    @classmethod
    def parse(cls, setting: str | None) -> Self | None:
        capacity = number_in(setting)
        return None if capacity is None else cls(cast(int, capacity))  # Whole floats count.

    def new_mind(self, setup: Setup) -> LimitedMind:
        return LimitedMind(self.setting)

    def new_lane_mind(self, faces: int) -> LimitedLanes:
        return LimitedLanes(min(self.setting, faces + 1))  # It never holds more.


PLAYER = Limited
