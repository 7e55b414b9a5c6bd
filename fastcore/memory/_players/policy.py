"""The ways to play that every kind of kernel knows, and the one mind that plays them all."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from fastcore._core.arrays import Int8Array
from fastcore._core.compiler.jit import uint64
from fastcore._core.compiler.structs import records, struct
from fastcore.memory._game.rules import Move
from fastcore.memory._game.seat import NO_CARD, Seat
from fastcore.memory._game.view import PASS


class Policy(NamedTuple):
    """The parameters of a way to play. Any such player takes a pair as soon as it can.

    It has only one of: a capacity below the number of cards, a loss, and `in_order`. With a loss
    it has no `new_cards`.
    """

    capacity: int
    """It keeps at most this many cards, the newest."""
    loss: int = 0
    """The chance, in 2**32, that it loses each of them after a move."""
    in_order: bool = False
    """Whether it forgets nothing and turns new cards from the left, rather than at random."""
    new_cards: Int8Array | None = None
    """How many new cards it turns, by [pairs left, cards held]. 0 is a pass; None is always 2."""

    def checked(self, cards: int) -> Self:
        """Refuse a mix that the kernels would play wrongly."""
        traits = [self.capacity < cards, self.loss > 0, self.in_order]
        if traits.count(True) > 1 or (self.new_cards is not None and self.loss):
            raise NotImplementedError(f"no kernel plays {self}")
        return self


class SeatPolicy:
    """As in `Policy`."""

    capacity: int
    loss: int
    in_order: int


@struct
class PolicyMind(NamedTuple):
    """Plays any seats by their policies, so that a new mix of players compiles nothing."""

    policies: Sequence[SeatPolicy]
    new_cards: Int8Array
    """[seat, pairs left, cards held]. Empty if all always turn two."""

    def begin(self, seat: Seat) -> None:
        pass

    def choose(self, seat: Seat, first: int) -> int:
        card, new_cards = seat.sure_card(first), 2
        if card != NO_CARD:
            return card
        if len(self.new_cards):
            left, held = seat.standing.pairs_left, seat.account.cards_held
            new_cards = self.new_cards[seat.number, left, min(held, left)]
        if new_cards == 0:
            return PASS
        if new_cards == 1 and first != NO_CARD:
            return seat.queue.newest()
        if self.policies[uint64(seat.number)].in_order:
            return seat.unseen_card(first)
        return seat.random_card(first)

    def after_move(self, seat: Seat, move: Move) -> None:
        policy = self.policies[uint64(seat.number)]
        while seat.account.cards_held > policy.capacity:
            seat.forget(seat.queue.oldest())
        if policy.loss:
            card = seat.queue.oldest()
            while card != NO_CARD:
                if seat.word() < policy.loss:
                    seat.forget(card)
                card = seat.queue.after(card)


def mind_of(policies: Sequence[Policy | None], pairs: int) -> PolicyMind:
    """Lay out each seat's policy for kernels. None is a seat that another mind plays."""
    by_seat = records(SeatPolicy, len(policies))
    has_tables = any(own and own.new_cards is not None for own in policies)
    tables = np.full((len(policies) if has_tables else 0, pairs + 1, pairs + 1), 2, np.int8)
    for seat, own in enumerate(policies):
        if own:
            by_seat[seat] = own.capacity, own.loss, own.in_order
            if own.new_cards is not None:
                tables[seat] = own.new_cards
    return PolicyMind(by_seat, tables)
