"""A player of the user's own, in two functions that are compiled."""

import inspect
import pickle
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from fastcore._core import checks, philox
from fastcore._core.arrays import Int64Array, UInt32Array
from fastcore._core.compiler.jit import int64, uint64
from fastcore._core.compiler.structs import records, struct
from fastcore._core.compiler.user_kernels import bounds_checked_copy, call_at
from fastcore._core.fingerprint import fingerprint, first_change
from fastcore._core.words import Cursor
from fastcore._run import interruptibly
from fastcore.memory._game.rules import Move
from fastcore.memory._game.seat import NO_CARD, Seat
from fastcore.memory._game.view import Flip, State, View
from fastcore.memory._players import check_own_key
from fastcore.memory._players.compiled import Compiled, Setup
from fastcore.memory._players.strategy_calls import Arguments, Entries, entries_to

_MAX_MIND = 10**8
NO_FACE = -1
_WORK_PER_FLIP = 8  # In random words. It is a guess, as is the cost of a move.


@struct
class StrategyMind(NamedTuple):
    """Each seat has a picture of the table to itself, which holds no hidden face."""

    entries: Entries
    arguments: Sequence[Arguments]
    minds: Int64Array
    states: Int64Array
    faces: Int64Array
    scores: Int64Array
    cursors: Sequence[Cursor]
    buffers: UInt32Array

    def begin(self, seat: Seat) -> None:
        at = seat.number
        given, cursor = self.arguments[uint64(at)], self.cursors[at]
        seat.account.uses_memory = False
        self.minds[at], self.scores[at] = 0, 0
        self.states[at], self.faces[at] = State.HIDDEN.value, NO_FACE
        given.first, given.mover, given.pairs_left = NO_CARD, 0, seat.standing.pairs_left
        given.seed, given.purpose = seat.words.seed, seat.words.purpose
        cursor.sample, cursor.drawn = seat.words.cursor.sample, 0

    def choose(self, seat: Seat, first: int) -> int:
        self.show_first(seat, first)
        return self.ask(seat, self.entries.choose)

    def after_move(self, seat: Seat, move: Move) -> None:
        at, given = uint64(seat.number), self.arguments[uint64(seat.number)]
        self.show_first(seat, move.first)
        self.show(seat, move.second)
        for card in uint64(move.first), uint64(move.second):
            self.states[at, card] = State.REMOVED.value if move.is_pair else State.HIDDEN.value
            self.faces[at, card] = self.faces[at, card] if move.is_pair else NO_FACE
        self.scores[at, uint64(given.mover)] += move.is_pair
        given.first, given.pairs_left = NO_CARD, given.pairs_left - move.is_pair
        if not move.is_pair:
            given.mover = given.mover + 1 if given.mover + 1 < given.seats else 0

    def show_first(self, seat: Seat, card: int) -> None:
        """The mover is shown it before choosing again, and the others when the move ends."""
        if self.arguments[uint64(seat.number)].first != card:
            self.arguments[uint64(seat.number)].first = card
            self.show(seat, card)

    def show(self, seat: Seat, card: int) -> None:
        at = uint64(seat.number)
        self.states[at, uint64(card)] = State.REVEALED.value
        self.faces[at, uint64(card)] = seat.faces[uint64(card)]
        self.arguments[uint64(seat.number)].position = card
        seat.standing.observing = 1
        self.ask(seat, self.entries.observe)
        seat.standing.observing = 0

    def ask(self, seat: Seat, entry: int) -> int:
        seat.standing.asked = seat.number
        seat.standing.work += _WORK_PER_FLIP
        return int64(call_at(entry, self.arguments[uint64(seat.number)]))


class Strategy(Compiled):
    """A player of your own, as two functions that Numba compiles. It goes wherever a player does.

    Parameters
    ----------
    choose : callable
        ``choose(mind, view, rng)`` returns the position to turn. `rng` has ``below(n)`` and
        ``uniform()``.
    observe : callable
        ``observe(mind, view, position, face)`` sees every seat's flips, while the card is face up.
    key : str
        Its name in results. It may not be a built-in player's.
    mind : int or callable, optional
        The length of `mind`, an int64 array that is zeroed for each game and seat: a number, or a
        function of the number of cards. By default, four times that number.

    Notes
    -----
    The functions may be plain or ``@njit``. `view` has the read-only arrays ``.states``, ``.faces``
    and ``.scores``, and ``.first`` (-1 for none), ``.seat`` and ``.pairs_left``. They play with
    the values that their global variables have when the strategy is made.

    Examples
    --------
    >>> from fastcore import memory
    >>> def choose(mind, view, rng):
    ...     while True:
    ...         position = rng.below(len(view.states))
    ...         if view.states[position] == 0:
    ...             return position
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
    ) -> None:
        _check_function("choose", choose, "mind", "view", "rng")
        _check_function("observe", observe, "mind", "view", "position", "face")
        if not isinstance(key, str):
            raise TypeError(f"key must be text, not {checks.show(key)}")
        if not key or not key.isprintable():
            raise ValueError(f"key must be a printable name, not {checks.show(key)}")
        if mind is not None and not callable(mind):
            mind = checks.integer("mind", mind, 0, limit=_MAX_MIND, also="a function or None")
        self.key, self._mind, copies = check_own_key(key), mind, dict[object, Any]()
        self.jitted = bounds_checked_copy(choose, copies), bounds_checked_copy(observe, copies)
        """Copies, which Numba knows again when they are unpickled, so workers compile once."""
        self._as_made = fingerprint((self.jitted, self._mind))

    def _require_unchanged(self) -> None:
        """The copies have variables of their own, but share any array, and the function `mind`."""
        now = fingerprint((self.jitted, self._mind))
        if change := first_change(self._as_made, now, f"the strategy {self.key}"):
            raise ValueError(f"{change} has changed since the strategy was made; make it again")

    def __fingerprint__(self) -> object:
        return {name: value for name, value in self._between_games().items() if name != "_as_made"}

    def __getstate__(self) -> bytes:
        """Leave out any game in progress, which holds addresses. A copy starts with `reset`."""
        import cloudpickle  # Unlike pickle, it takes lambdas and the functions of a notebook.

        self._require_unchanged()
        return bytes(cloudpickle.dumps(self._between_games()))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))
        self._as_made = fingerprint((self.jitted, self._mind))  # A worker may lack the source.

    def choose(self, view: View, rng: object = None) -> int:
        return interruptibly(super().choose, view, rng)

    def observe(self, flip: Flip) -> None:
        interruptibly(super().observe, flip)

    def traits(self) -> tuple[object, ...]:
        return self.jitted, self._mind

    def check_setup(self, setup: Setup) -> None:
        self._require_unchanged()
        checks.memory("the mind of a strategy", 8 * setup.seats * self.mind_length(setup))
        entries_to(*self.jitted, self.key)

    @property
    def fixed_mind_length(self) -> int | None:
        """The length of `mind`, if that is the same on every board."""
        return self._mind if isinstance(self._mind, int) else None

    def mind_length(self, setup: Setup) -> int:
        """Return the length of `mind` in a game."""
        if callable(self._mind):
            return checks.integer(
                f"mind({setup.cards})", self._mind(setup.cards), 0, limit=_MAX_MIND
            )
        return 4 * setup.cards if self._mind is None else self._mind

    def new_mind(self, setup: Setup) -> StrategyMind:
        seats, cards, length = setup.seats, setup.cards, self.mind_length(setup)
        arguments, cursors = records(Arguments, seats), records(Cursor, seats)
        minds, scores = np.zeros((seats, length), np.int64), np.zeros((seats, seats), np.int64)
        states, faces = np.zeros((2, seats, cards), np.int64)
        buffers = np.empty((seats, philox.WORDS_AT_ONCE), np.uint32)
        arguments["mind_length"], arguments["cards"], arguments["seats"] = length, cards, seats
        arguments["mind_at"] = _row_addresses(minds)
        arguments["scores_at"] = _row_addresses(scores)
        arguments["states_at"] = _row_addresses(states)
        arguments["faces_at"] = _row_addresses(faces)
        arguments["cursor_at"] = _row_addresses(cursors)
        arguments["buffer_at"] = _row_addresses(buffers)
        entries = entries_to(*self.jitted, self.key)
        return StrategyMind(entries, arguments, minds, states, faces, scores, cursors, buffers)

    def move_cost(self, setup: Setup) -> int:
        """Its functions may well look at every card, and its mind is zeroed for each game."""
        return 4 + setup.cards // 8 + self.mind_length(setup) // (64 * setup.cards)


def _row_addresses(array: NDArray[Any]) -> Int64Array:
    return np.asarray(array.ctypes.data + array.strides[0] * np.arange(len(array)))


def _check_function(name: str, function: object, *parameters: str) -> None:
    wanted = f"{name} must be a plain or @njit function of ({', '.join(parameters)})"
    if not (inspect.isfunction(function) or numba.extending.is_jitted(function)):
        raise TypeError(f"{wanted}, not {checks.show(function)}")
    given = inspect.signature(getattr(function, "py_func", function)).parameters  # type: ignore[arg-type]
    if len(given) != len(parameters):
        raise TypeError(f"{wanted}, not of ({', '.join(given)})")
