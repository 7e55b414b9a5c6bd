"""Playing one game in Python, by asking each player for each card."""

from collections.abc import Iterator

import numpy as np

from fastcore._core import philox
from fastcore.memory._game.game import Game
from fastcore.memory._game.view import Flip, Outcome
from fastcore.memory._players.compiled import Compiled
from fastcore.memory._players.lineup import Lineup, is_compiled, key_of
from fastcore.memory._players.player import Player


class Host:
    """Runs a game between any players, as game `number` of the run from `seed`."""

    def __init__(self, game: Game, lineup: Lineup, seed: int, number: int) -> None:
        self._game, self._lineup, self._number, self._passes = game, lineup, number, 0
        self._generators = []
        view = game.view
        for seat, player in enumerate(lineup.players):
            bits = np.random.Philox(counter=[0, 0, number, philox.CHOOSING + seat], key=seed)
            self._generators.append(np.random.Generator(bits))
            if not is_compiled(player):
                player.reset(view)
            if isinstance(player, Compiled):  # Last, in case a subclass's reset drew a fresh seed.
                Compiled.reset(player, view, rng=seed, game=number, seat=seat)

    @property
    def is_finished(self) -> bool:
        """Whether the last pair is taken, or two passes running have ended the game."""
        return self._game.is_over or self._passes == 2

    def flips(self) -> Iterator[Flip]:
        """Play, yielding each flip while its card is still face up."""
        game, players = self._game, self._lineup.players
        while not self.is_finished and game.moves < self._lineup.max_moves:
            view = game.view
            mover = players[view.seat]
            flip = self._turn(mover, mover.choose(view, self._generators[view.seat]))
            for player in players:
                player.observe(flip)
            yield flip
            if flip.outcome != Outcome.FIRST:
                passed = isinstance(mover, Compiled) and mover.passed
                self._passes = self._passes + 1 if passed else 0
                game.hide_unmatched()

    def _turn(self, mover: Player, position: int) -> Flip:
        try:
            return self._game.flip(position)
        except (TypeError, ValueError) as error:
            raise type(error)(
                f"the player {key_of(mover)} made an illegal flip in game {self._number}: {error}"
            ) from None
