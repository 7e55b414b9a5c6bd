"""The cards that a compiled player holds, in the order in which it saw them."""

from typing import NamedTuple

import numpy as np

from fastcore._core.arrays import UInt32Array
from fastcore._core.compiler.jit import int64, uint64
from fastcore._core.compiler.structs import records, struct
from fastcore.memory._game.card_sets import CardSet, new_card_sets

NO_CARD = -1


class Account:
    """The numbers of one seat."""

    score: int
    cards_held: int
    pairs_held: int
    uses_memory: int
    """A mind may clear this as it begins. The table then adds no card to those that it holds."""


@struct
class HeldQueue(NamedTuple):
    """The cards held, from the oldest to the newest, in a linked ring.

    Card c is node c + 1. Node 0 closes the ring, so past either end lies `NO_CARD`.
    """

    held: CardSet
    account: Account
    older: UInt32Array
    newer: UInt32Array
    partners: UInt32Array

    def clear(self) -> None:
        """Take every card out."""
        self.account.cards_held = self.account.pairs_held = self.older[0] = self.newer[0] = 0
        self.held.clear()

    def append(self, card: int) -> None:
        """Hold a card as the newest, whether or not it was held."""
        self.forget(card)
        self.account.cards_held += 1
        self.account.pairs_held += self.held.has(int64(self.partners[uint64(card)]))
        self.held.put(card, True)
        node, newest = uint64(card + 1), self.older[0]
        self.older[node], self.newer[node] = newest, 0
        self.newer[newest] = self.older[0] = node

    def forget(self, card: int) -> None:
        """Drop a card, if it is held. It keeps its links, so a walk can go on from it."""
        if self.held.has(card):
            self.held.put(card, False)
            self.account.cards_held -= 1
            self.account.pairs_held -= self.held.has(int64(self.partners[uint64(card)]))
            older, newer = self.older[uint64(card + 1)], self.newer[uint64(card + 1)]
            self.newer[older], self.older[newer] = newer, older

    def oldest(self) -> int:
        return self.after(int64(NO_CARD))

    def newest(self) -> int:
        return self.before(int64(NO_CARD))

    def before(self, card: int) -> int:
        """Return the next older card."""
        return int64(self.older[uint64(card + 1)]) - 1

    def after(self, card: int) -> int:
        """Return the next newer card."""
        return int64(self.newer[uint64(card + 1)]) - 1

    def holds_partner(self, card: int) -> bool:
        partner = int64(self.partners[uint64(card)])
        return (partner != card) & self.held.has(partner)

    def sure_card(self, first: int) -> int:
        """Return the partner of `first` or, to open, the newest card of a pair; else `NO_CARD`."""
        if first != NO_CARD:
            return int64(self.partners[uint64(first)]) if self.holds_partner(first) else NO_CARD
        if not self.account.pairs_held:
            return NO_CARD
        card = self.newest()
        while not self.holds_partner(card):
            card = self.before(card)
        return card


def new_held_queue(cards: int) -> HeldQueue:
    """Allocate for one seat, with an account and room for partners of its own."""
    older, newer = np.zeros((2, cards + 1), np.uint32)
    partners = np.empty(cards, np.uint32)
    return HeldQueue(new_card_sets(cards), records(Account, 1)[0], older, newer, partners)
