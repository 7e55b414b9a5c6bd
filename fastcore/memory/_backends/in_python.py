"""Playing games in Python, by asking each player for each card."""

import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from fastcore._core import philox, user_code
from fastcore._core.arrays import IntArray
from fastcore._run import stop_if_cancelled
from fastcore.memory._backends.games import Boards, Flips, Played
from fastcore.memory._game.game import Game
from fastcore.memory._game.rules import already
from fastcore.memory._game.view import PASS, Flip, Outcome, Player, State, View
from fastcore.memory._players.compiled import Compiled
from fastcore.memory._players.config import GameConfig, is_compiled, label_of
from fastcore.memory._players.strategy import Strategy

_Result = TypeVar("_Result")

GAMES_PER_COPY = 64
"""The players are copied afresh at each multiple of this many games."""


def play(config: GameConfig, boards: Boards, seed: int, flips: Flips | None) -> Played:
    """Play boards. If there is a list for `flips`, add the positions that are turned."""
    played = Played.empty(len(boards.codes), config.setup.seats)
    for i, board in enumerate(boards.faces()):
        number = boards.first_game + i
        if i == 0 or number % GAMES_PER_COPY == 0:
            copies = replace(config, players=tuple(map(copy.deepcopy, config.players)))
        game = Game.from_board(board, seats=config.setup.seats)
        driver = Driver(game, copies, seed, number)
        turned = [flip.position for flip in driver.flips()]
        played.moves[i], played.scores[i] = game.moves, game.view.scores
        played.finished[i] = driver.is_finished
        if flips is not None:
            flips.append(np.array(turned, np.int32).reshape(-1, 2))
    return played


class Driver:
    """Runs a game between any players, as game `number` of the run from `seed`."""

    def __init__(self, game: Game, config: GameConfig, seed: int, number: int) -> None:
        self._game, self._config, self._number, self._passes = game, config, number, 0
        self._generators = []
        self._seen: dict[int, int] = {}
        """The faces of the cards that were seen and are left, by position, the newest last."""
        view = game.view
        for seat, player in enumerate(config.players):
            bits = np.random.Philox(counter=[0, 0, number, philox.CHOOSING + seat], key=seed)
            self._generators.append(np.random.Generator(bits))
            if not is_compiled(player):
                player.reset(view)
            if isinstance(player, Compiled):  # Last, in case a subclass's reset drew a fresh seed.
                Compiled.start_game(player, view, seed, number, seat)

    @property
    def is_finished(self) -> bool:
        """Whether the last pair is taken, or every seat has passed in turn."""
        return self._game.is_over or self._passes == self._config.setup.seats

    def flips(self) -> Iterator[Flip]:
        """Play, yielding each flip while its card is still face up."""
        game, players = self._game, self._config.players
        while not self.is_finished and game.moves < self._config.max_moves:
            view = game.view
            mover = players[view.seat]
            first = self._choice(mover, view)
            if is_pass := _is_pass(first):
                first, second = self._cards_of_a_pass(mover)
            yield self._shown(mover, first)
            yield self._shown(mover, second if is_pass else self._choice(mover, game.view))
            is_pass = is_pass or (isinstance(mover, Compiled) and mover.passed)
            self._passes = self._passes + 1 if is_pass else 0
            game.hide_unmatched()

    def _choice(self, mover: Player, view: View) -> int:
        stop_if_cancelled()
        return self._ask(mover, mover.choose, view, self._generators[view.seat])

    def _cards_of_a_pass(self, mover: Player) -> tuple[int, int]:
        """Return the card that was seen last, and the last that does not match it."""
        seats = self._config.setup.seats
        if seats == 1 or len(set(self._seen.values())) < 2:
            raise refused_pass(mover, self._number, seats, is_second=False)
        first = next(reversed(self._seen))
        return first, next(c for c in reversed(self._seen) if self._seen[c] != self._seen[first])

    def _shown(self, mover: Player, position: int) -> Flip:
        """Turn a card, and show it to everyone."""
        flip = self._turn(mover, position)
        self._seen.pop(flip.position, None)
        self._seen[flip.position] = flip.face
        if flip.outcome in (Outcome.MATCH, Outcome.FINISHED):
            self._seen.popitem(), self._seen.popitem()
        for player in self._config.players:
            self._ask(player, player.observe, flip)
        return flip

    def _turn(self, mover: Player, position: int) -> Flip:
        if _is_pass(position):
            raise refused_pass(mover, self._number, self._config.setup.seats, is_second=True)
        try:
            return self._game.flip(position)
        except (TypeError, ValueError) as error:
            raise _illegal_flip(mover, self._number, error) from None

    def _ask(self, player: Player, method: Callable[..., _Result], *arguments: object) -> _Result:
        try:
            return method(*arguments)
        except Exception as error:
            observing = isinstance(player, Strategy) and player.observe_raised
            blame_player(error, player, self._number, observing or method == player.observe)
            raise


def _is_pass(choice: object) -> bool:
    """A player may have returned anything, such as an array."""
    return isinstance(choice, int | np.integer) and choice == PASS


class IllegalFlip(Exception):
    """What a kernel raises, as it cannot put numbers into words."""


def refused_flip(
    mover: Player, game: int, position: int, states: Sequence[int] | IntArray
) -> Exception:
    """Put an `IllegalFlip` into words. Of `states`, only the refused card's is read."""
    if 0 <= position < len(states):
        objection = already(position, State(states[position]))
    else:
        objection = f"position must be from 0 to {len(states) - 1:,}, not {position:,}"
    return _illegal_flip(mover, game, ValueError(objection))


def refused_pass(mover: Player, game: int, seats: int, *, is_second: bool) -> Exception:
    """Make the error for a `PASS` that the rules refuse."""
    if seats == 1:
        objection = "only a player in a match may pass"
    elif is_second:
        objection = "a pass takes the place of a first card, not of a second"
    else:
        objection = "a pass needs two cards that have been seen and do not match"
    return _illegal_flip(mover, game, ValueError(objection))


def _illegal_flip(mover: Player, game: int, objection: Exception) -> Exception:
    """Make the error for a flip that the rules refuse."""
    return type(objection)(
        f"the player {label_of(mover)} made an illegal flip in game {game}: {objection}"
    )


def blame_player(error: Exception, player: Player, game: int, observing: bool) -> None:
    """Note who raised an error, if it is a strategy, whose traceback would not tell.

    Numba raises `StopIteration` where Python has `ValueError`, which this raises in its place.
    """
    if isinstance(player, Strategy):
        function = "observe" if observing else "choose"
        culprit = f"{function} of the player {label_of(player)} in game {game}"
        if isinstance(error, StopIteration):
            plainer = ValueError("min, max or next was given something empty")
            user_code.blame(plainer, culprit)
            raise plainer from error
        user_code.blame(error, culprit)
