"""The memory of `limited` and `memoryless`: a ring of cards."""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import UInt8Array, UInt32Array
from fastcore._core.compiler.jit import uint64
from fastcore._core.compiler.structs import records, struct
from fastcore.memory._backends.policy_alone.picks import LARGE_BOARD, LARGE_BUFFER, Picks


class _RingCursor:
    head: int
    tail: int
    cards_held: int


@struct
class RingMemory(NamedTuple):
    """The cards held lie from `head` to `tail`, the oldest first, among some that have gone."""

    picks: Picks
    capacity: int
    ends: _RingCursor
    ring: UInt32Array
    """Its length is a power of 2."""
    barred: UInt8Array
    gone: UInt8Array

    def clear(self) -> None:
        self.ends.head = self.ends.tail = self.ends.cards_held = 0
        for card in range(len(self.gone)):
            self.barred[card] = self.gone[card] = 0

    def is_barred(self, card: int) -> bool:
        return bool(self.barred[card])

    def any_card(self) -> int:
        while self.picks.is_used_up():
            self.picks.refill()
            if self.picks.cards > LARGE_BOARD:
                self.skip_gone()
        return self.picks.next_pick()

    def skip_gone(self) -> None:
        """Most picks that fail are of cards that are gone, and a branch on that is a coin toss."""
        picked, kept = self.picks.picked, 0
        for i in range(LARGE_BUFFER):
            card = picked[i]
            picked[uint64(kept)] = card
            kept += 1 - self.gone[card]
        self.picks.cursor.end = kept

    def hold_miss(self, first: int, second: int) -> None:
        at = uint64(self.ends.tail & len(self.ring) - 1)
        self.ring[at], self.ring[at + uint64(1)] = first, second
        self.barred[first] = self.barred[second] = 1
        self.ends.tail += 2
        self.ends.cards_held += 2

    def remove_card(self, card: int) -> None:
        self.ends.cards_held -= self.barred[card]
        self.barred[card] = self.gone[card] = 1

    def forget_some(self) -> None:
        ends = self.ends
        while ends.cards_held > self.capacity:
            card = self.ring[uint64(ends.head & len(self.ring) - 1)]
            self.barred[card] = self.gone[card]
            ends.cards_held -= 1 - self.gone[card]
            ends.head += 1


def new_ring_memory(picks: Picks, capacity: int) -> RingMemory:
    """Allocate for one thread. No card is in the ring twice."""
    ring = np.empty(1 << picks.cards.bit_length(), np.uint32)
    barred, gone = np.empty((2, picks.cards), np.uint8)
    return RingMemory(picks, capacity, records(_RingCursor, 1)[0], ring, barred, gone)
