"""A player of the user's own, in two functions that are compiled."""

import inspect
import pickle
import uuid
from collections.abc import Callable, Mapping
from typing import Any, Self

import numba
import numpy as np
from numpy.typing import ArrayLike

from fastcore._core import checks
from fastcore._core.arrays import Int64Array
from fastcore._core.compiler.checked_copies import CheckedCopies
from fastcore._core.compiler.structs import records
from fastcore._core.compiler.user_kernels import UserCode
from fastcore._core.fingerprint import OPAQUE, WHOLE, Fingerprint, fingerprint, first_change
from fastcore._run import interruptibly
from fastcore.memory._game.card_sets import new_card_sets
from fastcore.memory._game.view import Flip, View
from fastcore.memory._players import check_own_key, label
from fastcore.memory._players.compiled import Compiled, Setup
from fastcore.memory._players.strategy_calls import compile_strategy
from fastcore.memory._players.strategy_seat import SeatState, StrategyMind

_MAX_MIND, _MAX_PARAMETERS = 10**8, 10**5


class Strategy(Compiled):
    """A player of your own, as two functions that Numba compiles. It goes wherever a player does.

    Parameters
    ----------
    choose : callable
        ``choose(mind, view, rng)`` returns the position to turn. `rng` has ``below(n)``,
        ``uniform()`` and ``choice(population)``.
    observe : callable
        ``observe(mind, view, position, face)`` sees every seat's flips, while the card is face up.
    key : str
        Its name in results. It may not be a built-in player's.
    mind : int or callable, optional
        The length of `mind`, an int64 array that is zeroed for each game and seat: a number, or a
        function of the number of cards. By default, four times that number.
    parameters : float or sequence of float
        Up to 100,000 finite numbers, which the functions read as ``view.parameters``.

    Notes
    -----
    The functions may be plain or ``@njit``. `view` has the read-only arrays ``.states``,
    ``.faces``, ``.scores`` and ``.parameters``; ``.first`` (-1 for none), ``.seat`` and
    ``.pairs_left``; and the sets of positions ``.hidden`` and ``.held``. The functions play with
    the values that their global variables have when the strategy is made.

    Examples
    --------
    >>> from fastcore import memory
    >>> def choose(mind, view, rng):
    ...     return rng.choice(view.hidden)
    >>> guesser = memory.Strategy(choose, lambda mind, view, position, face: None, key="guesser")
    >>> round(memory.simulate(3, 10**4, player=guesser, rng=1).mean)
    9
    """

    def __init__(
        self,
        choose: Callable[[Int64Array, Any, Any], int],
        observe: Callable[[Int64Array, Any, int, int], object],
        *,
        key: str,
        mind: int | Callable[[int], int] | None = None,
        parameters: ArrayLike = (),
    ) -> None:
        _check_function("choose", choose, "mind", "view", "rng")
        _check_function("observe", observe, "mind", "view", "position", "face")
        if not isinstance(key, str):
            raise TypeError(f"key must be text, not {checks.show(key)}")
        if not key or not key.isprintable():
            raise ValueError(f"key must be a printable name, not {checks.show(key)}")
        if mind is not None and not callable(mind):
            mind = checks.integer("mind", mind, 0, limit=_MAX_MIND, also="a function or None")
        self.key, self._mind, copies = check_own_key(key), mind, CheckedCopies()
        self.jitted = copies.of([choose, observe])
        """Copies, which keep the values that their variables have now."""
        self._parameters, self._as_made = _check_parameters(parameters), self._fingerprints()
        self._shares_code, self._serial = copies.can_share_code, uuid.uuid4().hex

    @property
    def parameters(self) -> tuple[float, ...]:
        """The numbers that its functions read as ``view.parameters``."""
        return self._parameters

    def with_parameters(self, values: ArrayLike) -> Self:
        """Return the same strategy with other parameters. Playing it compiles nothing anew.

        Examples
        --------
        >>> from fastcore import memory
        >>> def choose(mind, view, rng):
        ...     return rng.choice(view.hidden)
        >>> mine = memory.Strategy(choose, lambda mind, view, position, face: None, key="mine")
        >>> mine.with_parameters([2, 0.5])
        <player mine(2, 0.5)>
        """
        twin = object.__new__(type(self))
        vars(twin).update(self._between_games(), _parameters=_check_parameters(values))
        return twin

    def _fingerprints(self) -> tuple[Fingerprint, Fingerprint]:
        return fingerprint(self.jitted), fingerprint((self._mind,))

    def _require_unchanged(self) -> None:
        """The copies have variables of their own, but share any array, and the function `mind`."""
        for old, new in zip(self._as_made, self._fingerprints(), strict=True):
            if change := first_change(old, new, f"the strategy {self.key}"):
                raise ValueError(f"{change} has changed since the strategy was made; make it again")

    def __fingerprint__(self) -> object:
        left_out = {"_as_made", "_shares_code", "_serial"}
        if not self._parameters:  # Its hash is in checkpoints, so having none must not change that.
            left_out.add("_parameters")
        return {name: x for name, x in self._between_games().items() if name not in left_out}

    def __repr__(self) -> str:
        return f"<player {label(self.key, self._parameters)}>"

    def __getstate__(self) -> bytes:
        """Leave out any game in progress. A copy starts with `reset`."""
        import cloudpickle  # Unlike pickle, it takes lambdas and the functions of a notebook.

        self._require_unchanged()
        return bytes(cloudpickle.dumps(self._between_games()))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))
        self._as_made = self._fingerprints()  # A worker's source and modules may differ.

    def choose(self, view: View, rng: object = None) -> int:
        return interruptibly(super().choose, view, rng)

    def observe(self, flip: Flip) -> None:
        interruptibly(super().observe, flip)

    def traits(self) -> tuple[object, ...]:
        return (self._identity(),)

    def _identity(self) -> str:
        """Strategies that agree in this share compiled code. A serial is only for its copies."""
        code, _ = self._as_made
        return code[WHOLE] if self._shares_code and OPAQUE not in code else self._serial

    def check_setup(self, setup: Setup) -> None:
        self._require_unchanged()
        checks.memory("the mind of a strategy", 8 * setup.seats * self.mind_length(setup))
        self._compiled(setup)

    def _compiled(self, setup: Setup) -> UserCode:
        identity = self._identity()
        code = UserCode.of(self.jitted, identity, is_saved=identity != self._serial)
        try:
            compile_strategy(code, self.key, setup.cards)
        except ValueError:
            code.forget()
            raise
        return code

    def mind_length(self, setup: Setup) -> int:
        """Return the length of `mind` in a game."""
        if callable(self._mind):
            return checks.integer(
                f"mind({setup.cards})", self._mind(setup.cards), 0, limit=_MAX_MIND
            )
        return 4 * setup.cards if self._mind is None else self._mind

    def new_mind(self, setup: Setup) -> StrategyMind:
        return self.shared_mind({0: self}, setup)

    @classmethod
    def shared_mind(cls, by_seat: Mapping[int, Self], setup: Setup) -> StrategyMind:
        """The strategies may differ in their parameters, and in the lengths of their minds."""
        seats, seat_states = setup.seats, records(SeatState, setup.seats)
        parameters = np.zeros((seats, max(len(each.parameters) for each in by_seat.values())))
        for seat, strategy in by_seat.items():
            seat_states[seat].mind_length = strategy.mind_length(setup)
            seat_states[seat].parameter_count = len(strategy.parameters)
            parameters[seat, : len(strategy.parameters)] = strategy.parameters
        return StrategyMind(
            by_seat[min(by_seat)]._compiled(setup).token,
            seat_states,
            minds=np.zeros((seats, seat_states["mind_length"].max()), np.int64),
            parameters=parameters,
            states=np.zeros((seats, setup.cards), np.int64),
            faces=np.zeros((seats, setup.cards), np.int64),
            scores=np.zeros((seats, seats), np.int64),
            hidden=new_card_sets(setup.cards, seats),
        )

    def move_cost(self, setup: Setup) -> int:
        """Its functions may look at the whole board, and its mind is zeroed for each game."""
        return 4 + setup.cards // 64 + self.mind_length(setup) // (64 * setup.cards)


def _check_parameters(given: ArrayLike) -> tuple[float, ...]:
    return tuple(checks.reals("parameters", given, limit=_MAX_PARAMETERS).tolist())


def _check_function(name: str, function: object, *parameters: str) -> None:
    wanted = f"{name} must be a plain or @njit function of ({', '.join(parameters)})"
    if not (inspect.isfunction(function) or numba.extending.is_jitted(function)):
        raise TypeError(f"{wanted}, not {checks.show(function)}")
    given = inspect.signature(getattr(function, "py_func", function)).parameters  # type: ignore[arg-type]
    if len(given) != len(parameters):
        raise TypeError(f"{wanted}, not of ({', '.join(given)})")
