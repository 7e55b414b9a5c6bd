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
from fastcore.memory._game.card_sets import GROUP, CardSet
from fastcore.memory._game.held import HeldQueue
from fastcore.memory._game.view import State

_REVEALED = State.REVEALED.value
_ONLY_HIDDEN, _ONLY_HELD, _BOTH = 1, 2, 4
HIDDEN, HELD = _ONLY_HIDDEN | _BOTH, _ONLY_HELD | _BOTH


@struct
class Positions(NamedTuple):
    """A set, as a `Collection` from left to right.

    Every set is made from the hidden cards and those held, so it is some of the three parts of
    their Venn diagram. Nothing is copied, and the compiler usually knows `parts`.
    """

    hidden: CardSet
    held: CardSet
    parts: int

    def as_positions(self) -> "Positions":
        return self

    def members_among(self, hidden: int, held: int) -> int:
        """Take a bit for each of some cards from the two sets, and return those of this one."""
        members = hidden & ~held if self.parts & _ONLY_HIDDEN else 0
        members |= held & ~hidden if self.parts & _ONLY_HELD else 0
        return members | (hidden & held if self.parts & _BOTH else 0)

    def bits(self, group: int) -> int:
        return self.members_among(self.hidden.bits(group), self.held.bits(group))

    def size(self) -> int:
        size = 0
        for group in range(self.hidden.groups()):
            size += simd.ones_in(self.bits(group))
        return size

    def contains(self, number: int) -> bool:
        if uint64(number) >= uint64(GROUP * self.hidden.groups()):
            return False
        return bool(self.members_among(int(self.hidden.has(number)), int(self.held.has(number))))

    def nth(self, index: int) -> int:
        group, bits = 0, self.bits(0)
        while group + 1 < self.hidden.groups() and index >= simd.ones_in(bits):
            group, index = group + 1, index - simd.ones_in(bits)
            bits = self.bits(group)
        return int(GROUP * group + simd.lowest_bit(simd.deposit(1 << index, bits)))

    def following(self, member: int) -> int:
        wanted = -1 << (member + 1) % GROUP
        for group in range((member + 1) // GROUP, self.hidden.groups()):
            bits, wanted = self.bits(group) & wanted, -1
            if bits:
                return int(GROUP * group + simd.lowest_bit(bits))
        return END

    def drawn_by(self, rng: Stream) -> int:
        """Counting takes time on a large board, so as long is first spent on guessing."""
        for _ in range(self.hidden.groups() - 1):
            card = rng.below(GROUP * self.hidden.groups())
            if self.contains(card):
                return card
        size = self.size()
        if not size:
            raise ValueError(NOTHING_TO_CHOOSE)
        return self.nth(rng.below(size))


@struct
class HeldPositions(NamedTuple):
    """The cards that a strategy has chosen to hold, as a `Collection` from the oldest on."""

    hidden: CardSet
    queue: HeldQueue
    states: Int64Array
    first: int

    def as_positions(self) -> Positions:
        return Positions(self.hidden, self.queue.held, HELD)

    def size(self) -> int:
        return int64(self.queue.account.cards_held)

    def contains(self, number: int) -> bool:
        return self.as_positions().contains(number)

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
        while card != END and not self.queue.held.has(card):
            card = self.queue.after(card)
        return card

    def drawn_by(self, rng: Stream) -> int:
        return self.as_positions().drawn_by(rng)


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
def _difference(left: Sealed, right: Sealed) -> object:
    hidden, held, parts = unseal(left).as_positions()
    return seal(Positions(hidden, held, parts & ~unseal(right).as_positions().parts))


@operation(operator.and_, Sealed)
def _intersection(left: Sealed, right: Sealed) -> object:
    hidden, held, parts = unseal(left).as_positions()
    return seal(Positions(hidden, held, parts & unseal(right).as_positions().parts))


@operation(operator.or_, Sealed)
def _union(left: Sealed, right: Sealed) -> object:
    hidden, held, parts = unseal(left).as_positions()
    return seal(Positions(hidden, held, parts | unseal(right).as_positions().parts))
