"""Sets of the cards on a board, by their positions, for kernels that play one game at a time."""

from typing import NamedTuple, Protocol, Self

import numpy as np

from fastcore._core.arrays import Int64Array, UInt8Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import uint64
from fastcore._core.compiler.structs import struct

GROUP = 64
"""The cards that one int64 has bits for."""


class CardSet(Protocol):
    """Some of the cards of a board, or a stack of such sets."""

    def has(self, card: int) -> bool:
        """Say whether a card is among them."""

    def groups(self) -> int:
        """Return the number of groups of 64 cards that cover the board."""

    def bits(self, group: int) -> int:
        """Return a bit for each card of a group, with the first card as the lowest."""

    def put(self, card: int, is_in: bool) -> None:
        """Put a card in, or take it out."""

    def clear(self) -> None:
        """Take every card out."""

    def fill(self, cards: int) -> None:
        """Put in every card of the board, which has so many."""

    def of(self, index: int) -> Self:
        """Return one of a stack of sets."""


@struct
class CardBits(NamedTuple):
    """A set on a board of up to 64 cards, which can stay in a register."""

    word: Int64Array
    """Just one."""

    def has(self, card: int) -> bool:
        return bool(self.word[0] & 1 << card)

    def put(self, card: int, is_in: bool) -> None:
        self.word[0] = self.word[0] & ~(1 << card) | is_in << card

    def clear(self) -> None:
        self.word[0] = 0

    def fill(self, cards: int) -> None:
        self.word[0] = (2 << cards - 1) - 1

    def groups(self) -> int:
        return 1

    def bits(self, group: int) -> int:
        return int(self.word[0])

    def of(self, index: int) -> "CardBits":
        return CardBits(self.word[index])


@struct
class CardBytes(NamedTuple):
    """A set on a larger board. A byte in memory is quicker to test and to change than a bit."""

    flags: UInt8Array
    """In whole groups."""

    def has(self, card: int) -> bool:
        return bool(self.flags[uint64(card)])

    def put(self, card: int, is_in: bool) -> None:
        self.flags[uint64(card)] = is_in

    def clear(self) -> None:
        for card in range(len(self.flags)):
            self.flags[card] = 0

    def fill(self, cards: int) -> None:
        for card in range(cards):
            self.flags[card] = 1

    def groups(self) -> int:
        return len(self.flags) // GROUP

    def bits(self, group: int) -> int:
        return int(simd.bits(simd.load(self.flags, group * GROUP, GROUP) != 0))

    def of(self, index: int) -> "CardBytes":
        return CardBytes(self.flags[index])


def new_card_sets(cards: int, *stack: int) -> CardSet:
    """Allocate an empty set for a board, or a stack of them."""
    if cards <= GROUP:
        return CardBits(np.zeros((*stack, 1), np.int64))
    return CardBytes(np.zeros((*stack, -(-cards // GROUP) * GROUP), np.uint8))
