"""The sets of positions that a `Strategy` is given, such as ``view.hidden`` and ``view.held``."""

import operator
from typing import NamedTuple

from numba import types

from fastcore._core.arrays import Int64Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, uint64
from fastcore._core.compiler.sealed import END, Sealed, method, operation, seal, unseal
from fastcore._core.compiler.structs import struct
from fastcore._core.words import NOTHING_TO_CHOOSE, Stream
from fastcore.memory._game.card_sets import GROUP, Cards
from fastcore.memory._game.held import HeldQueue
from fastcore.memory._game.view import State

_REVEALED = State.REVEALED.value


@struct
class Positions(NamedTuple):
    """A set, as a `Collection` from left to right."""

    cards: Cards

    def size(self) -> int:
        size = 0
        for group in range(self.cards.groups()):
            size += simd.ones_in(self.cards.bits(group))
        return size

    def contains(self, number: int) -> bool:
        return uint64(number) < uint64(GROUP * self.cards.groups()) and self.cards.has(number)

    def nth(self, index: int) -> int:
        group, bits = 0, self.cards.bits(0)
        while group + 1 < self.cards.groups() and index >= simd.ones_in(bits):
            group, index = group + 1, index - simd.ones_in(bits)
            bits = self.cards.bits(group)
        return int(GROUP * group + simd.lowest_bit(simd.deposit(1 << index, bits)))

    def following(self, member: int) -> int:
        wanted = -1 << (member + 1) % GROUP
        for group in range((member + 1) // GROUP, self.cards.groups()):
            bits, wanted = self.cards.bits(group) & wanted, -1
            if bits:
                return int(GROUP * group + simd.lowest_bit(bits))
        return END

    def drawn_by(self, rng: Stream) -> int:
        """Counting takes time on a large board, so as long is first spent on guessing."""
        for _ in range(self.cards.groups() - 1):
            card = rng.below(GROUP * self.cards.groups())
            if self.cards.has(card):
                return card
        size = self.size()
        if not size:
            raise ValueError(NOTHING_TO_CHOOSE)
        return self.nth(rng.below(size))


@struct
class Filtered(NamedTuple):
    """The cards of one set that are in another, or those that are not. It copies neither."""

    cards: Cards
    others: Cards
    keeps_others: bool

    def has(self, card: int) -> bool:
        return self.cards.has(card) & (self.others.has(card) == self.keeps_others)

    def groups(self) -> int:
        return self.cards.groups()

    def bits(self, group: int) -> int:
        others = self.others.bits(group)
        return self.cards.bits(group) & (others if self.keeps_others else ~others)


@struct
class HeldPositions(NamedTuple):
    """The cards that a strategy has chosen to hold, as a `Collection` from the oldest on."""

    cards: Cards
    queue: HeldQueue
    states: Int64Array
    first: int

    def size(self) -> int:
        return int64(self.queue.account.cards_held)

    def contains(self, number: int) -> bool:
        return Positions(self.cards).contains(number)

    def nth(self, index: int) -> int:
        if index and index == self.size() - 1:
            return self.queue.newest()
        card = self.queue.oldest()
        for _ in range(index):
            card = self.queue.after(card)
        return card

    def following(self, member: int) -> int:
        """A loop may have discarded this card, and then the next too."""
        card = self.queue.after(member)
        while card != END and not self.cards.has(card):
            card = self.queue.after(card)
        return card

    def drawn_by(self, rng: Stream) -> int:
        return Positions(self.cards).drawn_by(rng)


@method(HeldPositions, "add", types.Integer)
def _add(sealed: Sealed, position: int) -> None:
    """Any other card could be one that it has not seen, and `sure_card` would give that away."""
    held, card = unseal(sealed), int64(position)
    is_face_up = uint64(card) < uint64(len(held.states)) and held.states[uint64(card)] == _REVEALED
    if not is_face_up and not held.contains(card):
        raise ValueError("view.held.add(position) needs a card that is face up, or already held")
    held.queue.append(card)


@method(HeldPositions, "discard", types.Integer)
def _discard(sealed: Sealed, position: int) -> None:
    held, card = unseal(sealed), int64(position)
    if held.contains(card):
        held.queue.forget(card)


@method(HeldPositions, "sure_card")
def _sure_card(sealed: Sealed) -> int:
    held = unseal(sealed)
    return int64(held.queue.sure_card(held.first))


@operation(operator.sub, Sealed)
def _difference(ours: Sealed, theirs: Sealed) -> object:
    return seal(Positions(Filtered(unseal(ours).cards, unseal(theirs).cards, False)))


@operation(operator.and_, Sealed)
def _intersection(ours: Sealed, theirs: Sealed) -> object:
    return seal(Positions(Filtered(unseal(ours).cards, unseal(theirs).cards, True)))
