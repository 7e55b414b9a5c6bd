"""The player who recalls as a learned model says."""

import os
from typing import NamedTuple, Self

from fastcore._core import checks, suffixes
from fastcore._core.compiler.structs import struct
from fastcore.memory._game.rules import Move
from fastcore.memory._game.seat import Seat
from fastcore.memory._players.compiled import NamedBySettings, Setup
from fastcore.memory._players.lstm_model import (
    DEFAULT_WEIGHTS,
    Cells,
    Weights,
    load_weights,
    new_cells,
)

_WORK_PER_STEP = 20  # In random words.
_WEIGHTS_PER_MOVE = 4096  # Cells that use this many take as long as the simplest move.


@struct
class LstmMind(NamedTuple):
    """Runs each seen card's cell, and holds the card for the next move with its probability."""

    cells: Cells
    """One for each card of each seat."""

    def begin(self, seat: Seat) -> None:
        for card in range(seat.standing.cards):
            self.cells.erase(seat.number * seat.standing.cards + card)

    def choose(self, seat: Seat, first: int) -> int:
        return seat.sure_or_random_card(first)

    def after_move(self, seat: Seat, move: Move) -> None:
        for card in range(seat.standing.cards):
            if seat.seen.has(card) and not seat.gone.has(card):
                cell = seat.number * seat.standing.cards + card
                recall = self.cells.step(cell, card in (move.first, move.second), move.is_pair)
                if seat.word() < recall * 2.0**32:
                    seat.remember(card)
                else:
                    seat.forget(card)
                seat.standing.work += _WORK_PER_STEP


class Lstm(NamedBySettings):
    """Recalls each card with a learned probability. Its name is "lstm", or "lstm:FILE".

    Parameters
    ----------
    path : str or Path, optional
        Weights from `train`. The default were trained on simulated players with power-law
        forgetting, not on people.

    Examples
    --------
    >>> from fastcore import memory
    >>> "simulated" in memory.Lstm().trained_on
    True
    """

    kind, usage = "lstm", "lstm (trained on simulated players), lstm:FILE"
    weights: Weights

    def __init__(self, path: str | os.PathLike[str] | Weights | None = None) -> None:
        if not isinstance(path, Weights):
            path = load_weights(DEFAULT_WEIGHTS if path is None else checks.path("path", path))
        self.weights, self.trained_on = path, path.trained_on

    def _name(self) -> str:
        return f"lstm:sha256:{self.weights.digest[:16]}"

    def traits(self) -> tuple[object, ...]:
        return type(self), self.weights.digest

    @classmethod
    def parse(cls, setting: str | None) -> Self | None:
        if setting and setting.startswith("sha256:"):  # The key in a saved result.
            if (default := cls()).key != f"lstm:{setting}":
                raise ValueError(
                    f"lstm:{setting} is not the default LSTM; give its file, as lstm:FILE"
                )
            return default
        return None if setting == "" else cls(setting)

    def new_mind(self, setup: Setup) -> LstmMind:
        return LstmMind(new_cells(self.weights, setup.seats * setup.cards))

    def move_cost(self, setup: Setup) -> int:
        return 1 + setup.cards * self.weights.gates.size // _WEIGHTS_PER_MOVE

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the weights as .npz. Other weights of that name are kept, with a `BackupWarning`.

        Examples
        --------
        >>> from fastcore import memory
        >>> memory.Lstm().save("copy.npz")
        >>> memory.Lstm("copy.npz").key == memory.Lstm().key
        True
        """
        path = checks.path("path", path)
        suffixes.check_suffix(path, suffixes.WEIGHTS)
        self.weights.save(path)


PLAYER = Lstm
