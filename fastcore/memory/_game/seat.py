"""What a compiled player has to play with: its memory, its random words and the open facts."""

from typing import NamedTuple, Protocol

from fastcore._core.arrays import BoolArray, IntArray
from fastcore._core.compiler.jit import int64, uint64
from fastcore._core.compiler.structs import struct
from fastcore._core.words import Words
from fastcore.memory._game.rules import Move

NO_CARD = -1


@struct
class CardSet(NamedTuple):
    """Some of the cards of a board, with a byte for each card."""

    flags: BoolArray

    def has(self, card: int) -> bool:
        """Say whether a card is in the set."""
        return bool(self.flags[uint64(card)])

    def put(self, card: int, is_in: bool) -> None:
        """Put a card in, or take it out."""
        self.flags[uint64(card)] = is_in

    def clear(self) -> None:
        """Take every card out."""
        for card in range(len(self.flags)):
            self.flags[card] = False

    def of(self, index: int) -> "CardSet":
        """Return one of a stack of sets."""
        return CardSet(self.flags[index])


@struct
class CardQueue(NamedTuple):
    """Different cards, from the oldest to the newest, in a linked ring.

    A last entry, which is no card, closes the ring.
    """

    older: IntArray
    newer: IntArray

    def clear(self) -> None:
        """Take every card out."""
        end = len(self.older) - 1
        self.older[end] = self.newer[end] = end

    def append(self, card: int) -> None:
        """Add a card as the newest."""
        end, newest = len(self.older) - 1, self.newest()
        self.older[uint64(card)], self.newer[uint64(card)] = newest, end
        self.newer[uint64(newest)] = self.older[uint64(end)] = card

    def remove(self, card: int) -> None:
        """Take out a card that is in the queue."""
        older, newer = self.older[uint64(card)], self.newer[uint64(card)]
        self.newer[older], self.older[newer] = newer, older

    def oldest(self) -> int:
        return self.after(len(self.older) - 1)

    def newest(self) -> int:
        return self.before(len(self.older) - 1)

    def before(self, card: int) -> int:
        """Return the next older card. Past the end, the result means nothing."""
        return int64(self.older[uint64(card)])

    def after(self, card: int) -> int:
        """Return the next newer card. Past the end, the result means nothing."""
        return int64(self.newer[uint64(card)])

    def of(self, index: int) -> "CardQueue":
        """Return one of a stack of queues."""
        return CardQueue(self.older[index], self.newer[index])


class SharedState:
    """The state of a game that all seats share. Seats and tables hold it as `standing`."""

    cards: int
    pairs_left: int
    moves: int
    mover: int
    passing: int
    """1 if the last move, or the one being made, is a pass."""
    passes: int
    """The passes running."""
    all_seen_before: int
    """Every position below this one has been turned."""
    asked: int
    """The seat at which a user's code ran last."""
    observing: int
    """1 while a strategy's `observe` runs, and so after it has raised."""
    work: int
    """A measure of the time spent, in random words."""


class Account:
    """The numbers of one seat."""

    score: int
    cards_held: int
    pairs_held: int
    uses_memory: int
    """A mind with a memory of its own may clear this as it begins, and then holds no card."""


@struct
class Seat(NamedTuple):
    """One player's place at the table. It *holds* the cards that it remembers."""

    number: int
    standing: SharedState
    account: Account
    faces: IntArray
    partners: IntArray
    """Players may use this and `faces` only for the cards that they have seen."""
    seen: CardSet
    gone: CardSet
    held: CardSet
    queue: CardQueue
    """The cards held, from the oldest to the newest."""
    words: Words

    def holds_partner(self, card: int) -> bool:
        partner = int64(self.partners[uint64(card)])
        return (partner != card) & self.held.has(partner)

    def remember(self, card: int) -> None:
        """Hold a card as the newest, unless it is held already."""
        if not self.held.has(card):
            self.held.put(card, True)
            self.queue.append(card)
            self.account.cards_held += 1
            self.account.pairs_held += self.holds_partner(card)

    def forget(self, card: int) -> None:
        """Drop a card, if it is held."""
        if self.held.has(card):
            self.held.put(card, False)
            self.queue.remove(card)
            self.account.cards_held -= 1
            self.account.pairs_held -= self.holds_partner(card)

    def sure_card(self, first: int) -> int:
        """Return the partner of `first` or, to open, the newest card of a pair; else `NO_CARD`."""
        if first != NO_CARD:
            return int64(self.partners[uint64(first)]) if self.holds_partner(first) else NO_CARD
        if not self.account.pairs_held:
            return NO_CARD
        card = self.queue.newest()
        while not self.holds_partner(card):
            card = self.queue.before(card)
        return card

    def sure_or_random_card(self, first: int) -> int:
        """Return a sure card, or else any that lies face down and is not held."""
        card = self.sure_card(first)
        while card == NO_CARD:
            self.standing.work += 1
            card = self.words.below(self.standing.cards)
            if self.gone.has(card) | self.held.has(card) | (card == first):
                card = NO_CARD
        return card

    def unseen_card(self, first: int) -> int:
        """Return the leftmost card that nobody has turned."""
        card = int64(self.standing.all_seen_before)
        while self.seen.has(card) | (card == first):
            card += 1
        self.standing.all_seen_before = card
        return card

    def word(self) -> int:
        """Draw 32 random bits."""
        self.standing.work += 1
        return int64(self.words.word())


class Mind(Protocol):
    """A compiled player: a struct that plays one seat or several, on boards of one size."""

    def begin(self, seat: Seat) -> None:
        """Start a game. The seat holds nothing."""

    def choose(self, seat: Seat, first: int) -> int:
        """Return a card that lies face down. `first` is the one just turned, or `NO_CARD`."""

    def after_move(self, seat: Seat, move: Move) -> None:
        """Forget, after anyone's move. A pair has left memory; other cards are its newest."""


@struct
class Either(NamedTuple):
    """Two minds as one. Bit i of `seats` says whether `ours` plays seat i."""

    seats: int
    ours: Mind
    theirs: Mind

    def begin(self, seat: Seat) -> None:
        if self.seats >> seat.number & 1:
            self.ours.begin(seat)
        else:
            self.theirs.begin(seat)

    def choose(self, seat: Seat, first: int) -> int:
        if self.seats >> seat.number & 1:
            return self.ours.choose(seat, first)
        return self.theirs.choose(seat, first)

    def after_move(self, seat: Seat, move: Move) -> None:
        if self.seats >> seat.number & 1:
            self.ours.after_move(seat, move)
        else:
            self.theirs.after_move(seat, move)
