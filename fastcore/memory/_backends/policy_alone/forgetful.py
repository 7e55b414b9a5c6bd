"""The memory of `forgetful`: a row of bits, which loses cards up to 64 at a time.

Each card of a miss gets the next *stamp*, and a bit for each stamp says whether that card is still
held. Forgetting clears bits, and never has to know whose they were.
"""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import Int64Array, UInt32Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, uint64
from fastcore._core.compiler.structs import records, struct
from fastcore.memory._backends.policy_alone.picks import Picks

_UNSEEN, _GONE, _FIRST_STAMP = 0, 1, 64
"""The bit of `_GONE` is always set, so that one test bars all that may not be picked."""


class _StampRange:
    next_stamp: int
    oldest: int
    """No entry of `held` before this one has a card's bit."""


@struct
class StampMemory(NamedTuple):
    picks: Picks
    loss: int
    span: _StampRange
    stamps: UInt32Array
    """For each card."""
    held: Int64Array
    """A bit for each stamp."""
    losses: Int64Array
    """A bit for each word of `picks`, set if it loses a card. Then two spare entries."""

    def clear(self) -> None:
        for card in range(len(self.stamps)):
            self.stamps[card] = _UNSEEN
        self.held[0], self.held[1] = 1 << _GONE, 0
        self.span.next_stamp, self.span.oldest = _FIRST_STAMP, 1

    def is_barred(self, card: int) -> bool:
        stamp = int64(self.stamps[card])
        return bool(self.held[uint64(stamp >> 6)] & 1 << (stamp & 63))

    def any_card(self) -> int:
        if self.picks.is_used_up():
            self.refill()
        return self.picks.next_pick()

    def refill(self) -> None:
        self.picks.refill()
        for i in range(len(self.picks.words) >> 6):
            self.losses[i] = simd.bits(simd.load(self.picks.words, 64 * i, 64) < self.loss)

    def hold_miss(self, first: int, second: int) -> None:
        stamp = self.span.next_stamp
        self.stamps[first], self.stamps[second] = stamp, stamp + 1
        self.held[uint64(stamp >> 6)] |= 3 << (stamp & 63)
        self.held[uint64((stamp >> 6) + 1)] = 0
        self.span.next_stamp = stamp + 2

    def remove_card(self, card: int) -> None:
        stamp, self.stamps[card] = int64(self.stamps[card]), _GONE
        self.held[uint64(stamp >> 6)] &= ~(1 << (stamp & 63))

    def forget_some(self) -> None:
        span, newest = self.span, self.span.next_stamp >> 6
        span.oldest += (self.held[uint64(span.oldest)] == 0) & (span.oldest < newest)
        for at in range(span.oldest, newest + 1):
            held = self.held[uint64(at)]
            self.held[uint64(at)] = held ^ simd.deposit(self.next_losses(simd.ones_in(held)), held)

    def next_losses(self, count: int) -> int:
        """Use up to 64 words, and return their bits of `losses`, and any others above those."""
        cursor = self.picks.cursor
        at, shift, waiting = cursor.next >> 6, cursor.next & 63, cursor.end - cursor.next
        low, high = self.losses[uint64(at)], self.losses[uint64(at + 1)]
        bits = int64(uint64(low) >> uint64(shift)) | high << 1 << (63 - shift)
        if simd.rarely(count > waiting):
            self.refill()
            cursor.next = count - waiting
            return int(bits & (1 << waiting) - 1 | self.losses[0] << waiting)
        cursor.next += count
        return int(bits)


def new_stamp_memory(picks: Picks, loss: int, max_moves: int) -> StampMemory:
    """Allocate for one thread. Games touch only as much of `held` as their length needs."""
    return StampMemory(
        picks,
        loss,
        records(_StampRange, 1)[0],
        stamps=np.empty(picks.cards, np.uint32),
        held=np.empty((_FIRST_STAMP + 2 * max_moves) // 64 + 2, np.int64),
        losses=np.zeros(len(picks.words) // 64 + 2, np.int64),
    )
