"""What a compiled player has to play with: its memory, its random words and the open facts."""

from typing import NamedTuple, Protocol

from fastcore._core.arrays import IntArray
from fastcore._core.compiler.jit import int64
from fastcore._core.compiler.structs import struct
from fastcore._core.words import Words
from fastcore.memory._game.card_sets import CardSet
from fastcore.memory._game.held import NO_CARD as NO_CARD
from fastcore.memory._game.held import Account, HeldQueue
from fastcore.memory._game.rules import Move


class SharedState:
    """The state of a game that all seats share. Seats and tables hold it as `standing`."""

    cards: int
    cards_left: int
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
    queue: HeldQueue
    words: Words

    def remember(self, card: int) -> None:
        """Hold a card as the newest, unless it is held already."""
        if not self.held.has(card):
            self.queue.append(card)

    def forget(self, card: int) -> None:
        """Drop a card, if it is held."""
        self.queue.forget(card)

    def sure_card(self, first: int) -> int:
        """Return the partner of `first` or, to open, the newest card of a pair; else `NO_CARD`."""
        return self.queue.sure_card(first)

    def sure_or_random_card(self, first: int) -> int:
        """Return a sure card, or else a random one."""
        card = self.sure_card(first)
        return self.random_card(first) if card == NO_CARD else card

    def random_card(self, first: int) -> int:
        """Return any card that lies face down and is not held."""
        while True:
            self.standing.work += 1
            card = self.words.below(self.standing.cards)
            if not (self.gone.has(card) | self.held.has(card) | (card == first)):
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
        """Return a card that lies face down, or `PASS`. `first` is face up, or `NO_CARD`."""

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
