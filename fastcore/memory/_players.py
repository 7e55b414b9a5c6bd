"""The players, as objects."""

import decimal
import os
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Protocol, runtime_checkable

import numpy as np

from fastcore._core import checks, philox
from fastcore._core.jit import Array
from fastcore.memory import _duel, _lstm, _minds
from fastcore.memory._game import MAX_SEATS
from fastcore.memory._view import Flip, Outcome, View


@runtime_checkable
class Player(Protocol):
    """What a player of your own must have. Give it a `key` string too, to use checkpoints.

    Examples
    --------
    >>> from fastcore import memory
    >>> class Guesser:
    ...     def reset(self, view): ...
    ...     def observe(self, flip): ...
    ...     def choose(self, view, rng):
    ...         return rng.choice(view.hidden)
    >>> memory.simulate(2, 100, player=Guesser(), rng=1).games
    100
    """

    def reset(self, view: View) -> None:
        """Start a game."""

    def choose(self, view: View, rng: np.random.Generator) -> int:
        """Return a hidden position to turn."""

    def observe(self, flip: Flip) -> None:
        """See a card that anyone turns."""


class Compiled:
    """A player that runs in a kernel. It can also be driven flip by flip, like any `Player`."""

    kind, setting = _minds.PERFECT, 0
    weights: _lstm.Weights | None = None
    key: str

    def reset(self, view: View, *, rng: philox.Rng = None, game: int = 0, seat: int = 0) -> None:
        """Start a game. Its choices are those of that `game` and `seat` in a run from `rng`."""
        seats = [Memoryless()] * checks.integer("seat", seat, 0, MAX_SEATS - 1) + [self]
        self._minds = minds_of(seats, len(view.states), view.pairs_left, philox.seed_from(rng))
        self._faces: dict[int, int] = {}
        self._first = -1
        _minds.begin(
            self._minds, checks.integer("game", game, 0, checks.MAX_SAMPLES), view.pairs_left
        )

    def choose(self, view: View, rng: object = None) -> int:
        """Return the position to turn. The randomness was fixed by `reset`."""
        if (
            view.pairs_left == 0
            or view.pairs_left != self._minds.shared[_minds.LEFT]
            or self._first != (-1 if view.first is None else view.first)
        ):
            raise ValueError("view must be of an unfinished game whose every flip was observed")
        return _minds.choose(self._minds, len(self._minds.kinds) - 1, self._first)

    def observe(self, flip: Flip) -> None:
        """See a card that anyone turns."""
        position = checks.integer("position", flip.position, 0, len(self._minds.gone) - 1)
        face = self._faces.setdefault(flip.face, len(self._faces))
        _minds.see(self._minds, position, face % len(self._minds.gone))
        if flip.outcome != Outcome.FIRST:
            _minds.end_move(self._minds, self._first, position)
        self._first = position if flip.outcome == Outcome.FIRST else -1

    @property
    def passed(self) -> bool:
        """Whether its last move was a pass."""
        return bool(self._minds.shared[_minds.PASSED])

    def __repr__(self) -> str:
        return f"<player {self.key}>"


class Perfect(Compiled):
    """Forgets nothing, and turns unseen cards from left to right. Its name is "perfect".

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.play([0, 1, 0, 1], player=memory.Perfect())
    3
    """

    key = "perfect"


class Memoryless(Compiled):
    """Turns cards at random, in n² moves on average. Its name is "memoryless".

    Examples
    --------
    >>> from fastcore import memory
    >>> round(memory.simulate(3, 10**4, player=memory.Memoryless(), rng=1).mean)
    9
    """

    kind, key = _minds.LIMITED, "memoryless"


class Limited(Compiled):
    """Keeps the `capacity` cards seen most recently. Its name is "limited:4", for 4 of them.

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.Limited(4)
    <player limited:4>
    """

    kind = _minds.LIMITED

    def __init__(self, capacity: int) -> None:
        self.setting = checks.integer("capacity", capacity, 0, 10**9)
        self.key = f"limited:{self.setting}"


class Forgetful(Compiled):
    """Loses each card with probability 1 - 2**(-1/half_life) a move. Its name is "forgetful:6".

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.Forgetful(2.5)
    <player forgetful:2.5>
    """

    kind = _minds.FORGETFUL

    def __init__(self, half_life: float) -> None:
        moves = checks.number("half_life", half_life, 0.01, 10**6)
        exactly = decimal.Context(40)  # A float's power could differ between machines.
        kept = exactly.power(2, exactly.divide(-1, decimal.Decimal(moves)))
        self.setting = int(exactly.multiply(exactly.subtract(1, kept), 2**32))
        self.key = f"forgetful:{moves!r}".removesuffix(".0")


class Lstm(Compiled):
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

    kind = _minds.LSTM
    weights: _lstm.Weights

    def __init__(self, path: str | os.PathLike[str] | _lstm.Weights | None = None) -> None:
        if not isinstance(path, _lstm.Weights):
            path = _lstm.load_weights(
                _lstm.DEFAULT_WEIGHTS if path is None else checks.path("path", path)
            )
        self.weights, self.trained_on = path, path.trained_on
        self.key = f"lstm:sha256:{path.digest[:16]}"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the weights as .npz.

        Examples
        --------
        >>> from fastcore import memory
        >>> memory.Lstm().save("copy.npz")
        >>> memory.Lstm("copy.npz").key == memory.Lstm().key
        True
        """
        self.weights.save(checks.path("path", path))


class Optimal(Compiled):
    """Plays `solve_duel`'s table against one opponent, with no decoys. Its name is "optimal".

    Examples
    --------
    >>> from fastcore import memory
    >>> memory.simulate_match(1, 10, players=[memory.Optimal(), "perfect"]).wins
    (10, 0)
    """

    kind, key = _minds.OPTIMAL, "optimal"

    def reset(self, view: View, *, rng: philox.Rng = None, game: int = 0, seat: int = 0) -> None:
        """Start a game."""
        require_duel(len(view.scores), view.pairs_left, len(view.states) - 2 * view.pairs_left)
        super().reset(view, rng=rng, game=game, seat=seat)


def require_duel(seats: int, pairs: int, decoys: int) -> None:
    """Refuse a game that the optimal player's table does not cover."""
    if seats != 2 or decoys:
        raise ValueError("the optimal player needs exactly two players and no decoys")
    checks.integer("pairs, for the optimal player,", pairs, limit=_duel.MAX_PAIRS)


def minds_of(players: Sequence[Any], cards: int, pairs: int, seed: int) -> _minds.Minds:
    """Seat compiled players for the kernels."""
    kinds, settings = [p.kind for p in players], [p.setting for p in players]
    duel = _duel_moves(pairs if _minds.OPTIMAL in kinds else 1)
    return _minds.new_minds(seed, cards, kinds, settings, duel, [p.weights for p in players])


@lru_cache(maxsize=4)
def _duel_moves(pairs: int) -> Array:
    return _duel.solve_duel(pairs).move.astype(np.int8)
