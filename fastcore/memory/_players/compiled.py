"""What describes a player that runs in a kernel."""

import re
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Self

from fastcore._core import checks, philox
from fastcore._core.compiler.jit import kernel
from fastcore.memory._game.game import MAX_SEATS
from fastcore.memory._game.seat import NO_CARD, Mind
from fastcore.memory._game.table import Table, new_table
from fastcore.memory._game.view import Flip, Outcome, View
from fastcore.memory._players.policy import Policy, mind_of

_NUMBER = re.compile(r"-?[0-9]*\.?[0-9]+(e-?[0-9]+)?")


class Setup(NamedTuple):
    """The size of a game: its board, and the number of players."""

    pairs: int
    decoys: int
    seats: int

    @property
    def cards(self) -> int:
        return 2 * self.pairs + self.decoys


def _setup_in(view: View) -> Setup:
    pairs = int(view.pairs_left)
    return Setup(pairs, len(view.states) - 2 * pairs, len(view.scores))


class Compiled:
    """A player that runs in a kernel. It can also be driven flip by flip, like any `Player`."""

    kind: ClassVar[str]
    """Its name, up to any colon."""
    usage: ClassVar[str]
    """Its name in errors and in ``--help``."""
    key: str
    """Its name in results. A built-in player's must differ whenever its play does."""

    @classmethod
    def parse(cls, setting: str | None) -> Self | None:
        """Return the player that is named with this text after a colon, or None if none is."""
        return cls() if setting is None else None

    def traits(self) -> tuple[object, ...]:
        """Return all that decides its play. Seats that agree in this have a `shared_mind`."""
        return type(self), self.key

    def check_setup(self, setup: Setup) -> None:
        """Refuse a game that it cannot play."""

    def new_mind(self, setup: Setup) -> Mind:
        """Return its state and its kernels, for one thread. A player with a policy needs none."""
        if (policy := self.policy(setup)) is None:
            raise NotImplementedError(f"the player {self.key} needs a policy or a mind of its own")
        return mind_of([policy] * setup.seats, setup.pairs)

    @classmethod
    def shared_mind(cls, by_seat: Mapping[int, Self], setup: Setup) -> Mind:
        """Return one mind for players whose `traits` are equal."""
        return next(iter(by_seat.values())).new_mind(setup)

    def policy(self, setup: Setup) -> Policy | None:
        """Describe its play, if a `Policy` can. Many of its games are then played at once."""
        return None

    def move_cost(self, setup: Setup) -> int:
        """Return the time that it spends on anyone's move, where the simplest player spends 1."""
        return 1

    def reset(self, view: View, *, rng: philox.Rng = None, game: int = 0, seat: int = 0) -> None:
        """Start a game. Its choices are those of that `game` and `seat` in a run from `rng`."""
        seat = checks.integer("seat", seat, 0, MAX_SEATS - 1)
        game = checks.integer("game", game, 0, checks.MAX_SAMPLES)
        checks.integer("view.pairs_left", view.pairs_left, 0, len(view.states) // 2)
        self.check_setup(_setup_in(view))
        Compiled.start_game(self, view, philox.seed_from(rng), game, seat)

    def start_game(self, view: View, seed: int, game: int, seat: int) -> None:
        """Do as `reset` does, in a run that has checked its players already."""
        setup = _setup_in(view)
        # It keeps a table of its own, at which it alone sits and only seen cards have partners.
        # The names are mangled, to keep clear of those in users' subclasses.
        self.__table = new_table(setup.cards, setup.seats, seed, seat)
        self.__mind = self.new_mind(setup)
        self.__validator = _FlipValidator(setup.pairs + setup.decoys)
        self.__first = NO_CARD
        _start_game(self.__table, self.__mind, game, setup.pairs)

    def choose(self, view: View, rng: object = None) -> int:
        """Return the position to turn, also for a pass. The randomness was fixed by `reset`."""
        if (
            view.pairs_left <= 0
            or view.pairs_left != self.__table.standing.pairs_left
            or self.__first != (NO_CARD if view.first is None else view.first)
        ):
            raise ValueError("view must be of an unfinished game whose every flip was observed")
        return _next_card(self.__table, self.__mind, self.__first)

    def observe(self, flip: Flip) -> None:
        """See a card that anyone turns."""
        partners = self.__table.partners
        card = checks.integer("position", flip.position, 0, len(partners) - 1)
        is_first = flip.outcome == Outcome.FIRST
        if not is_first and self.__first == NO_CARD:
            raise ValueError("flip ends a move whose first flip was not observed")
        other = self.__validator.see(card, flip.face, None if is_first else self.__first)
        self.__table.faces[card] = flip.face
        partners[card], partners[other] = other, card
        if is_first:
            self.__first = card
        else:
            _end_move(self.__table, self.__mind, self.__first, card)
            self.__first = NO_CARD

    @property
    def passed(self) -> bool:
        """Whether its last move was a pass."""
        return bool(self.__table.standing.passing)

    @property
    def observe_raised(self) -> bool:
        """Whether a strategy's `observe` raised. It may be called as late as the next `choose`."""
        return bool(self.__table.standing.observing)

    def _between_games(self) -> dict[str, Any]:
        """Return its attributes, less those of any game in progress."""
        return {name: value for name, value in vars(self).items() if "_Compiled__" not in name}

    def __fingerprint__(self) -> object:
        return self._between_games()

    def __repr__(self) -> str:
        return f"<player {self.key}>"


class NamedBySettings(Compiled):
    """A player whose key spells out its settings as they are now, unless another key is set."""

    __key = ""

    def _name(self) -> str:
        """Return the name that stands for its settings."""
        raise NotImplementedError

    @property
    def key(self) -> str:
        """Its name in results."""
        return self.__key or self._name()

    @key.setter
    def key(self, key: str) -> None:
        self.__key = key


class _FlipValidator:
    """Checks the flips that a user reports to a compiled player, whose kernels trust the rules.

    It follows one game, on a board with so many different faces.
    """

    def __init__(self, faces: int) -> None:
        self._faces = faces
        self._face_of: dict[int, int] = {}
        self._cards_with: dict[int, list[int]] = {}
        self._taken: set[int] = set()

    def see(self, card: int, face: int, first: int | None) -> int:
        """Note a flip that follows `first`, if any. Return its known partner, or else the card."""
        if card == first or card in self._taken:
            raise ValueError(f"flip turns card {card}, which is not face down")
        if card not in self._face_of:
            self._add(card, face)
        elif self._face_of[card] != face:
            raise ValueError(f"flip shows face {face} on card {card}, which had another")
        cards = self._cards_with[face]
        if first in cards:
            self._taken.update(cards)
        return cards[-1] if cards[0] == card else cards[0]

    def _add(self, card: int, face: int) -> None:
        cards = self._cards_with.get(face, [])
        if len(cards) == 2:
            raise ValueError(f"flip shows face {face} on a third card")
        if not cards and len(self._cards_with) == self._faces:
            raise ValueError(f"flip shows a new face, but the board has only {self._faces:,}")
        self._face_of[card], self._cards_with[face] = face, [*cards, card]


def number_in(setting: str | None) -> float | None:
    """Read the number after the colon of a name, for `Compiled.parse`."""
    return float(setting) if setting and _NUMBER.fullmatch(setting) else None


def spelled(number: float) -> str:
    """Spell a setting for a name, so that `number_in` reads it back."""
    return repr(number).removesuffix(".0")


@kernel
def _start_game(table: Table, mind: Mind, game: int, pairs: int) -> None:
    table.start_game(mind, game, pairs)


@kernel
def _next_card(table: Table, mind: Mind, first: int) -> int:
    return table.next_card(mind, first)


@kernel
def _end_move(table: Table, mind: Mind, first: int, second: int) -> None:
    table.end_move(mind, first, second)
