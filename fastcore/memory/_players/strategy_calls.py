"""Compiling the two functions of a `Strategy`, and calling them from kernels."""

from functools import cache, partial
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types

from fastcore._core.arrays import FloatArray, Int64Array
from fastcore._core.compiler.jit import int64, jit_enabled
from fastcore._core.compiler.sealed import Sealed
from fastcore._core.compiler.structs import struct
from fastcore._core.compiler.user_kernels import UserCode, calls_user_code, compiled_for
from fastcore._core.words import Stream, Words, new_words
from fastcore.errors import LimitError
from fastcore.memory._game.card_sets import GROUP
from fastcore.memory._game.held import new_held_queue
from fastcore.memory._players.strategy_sets import HeldPositions, Positions

MAX_DRAWS = 10**8
_TOO_MANY_DRAWS = (
    f"choose drew more than {MAX_DRAWS:,} random numbers in one call; "
    "it may be looking for a kind of card of which none is left"
)


@struct
class LimitedWords(NamedTuple):
    """The words for one call of `choose`, which end a search that cannot succeed."""

    words: Words
    end: int

    def word(self) -> int:
        self.require_words_left()
        return self.words.word()

    def below(self, bound: int) -> int:
        self.require_words_left()
        return self.words.below(bound)

    def require_words_left(self) -> None:
        if self.words.cursor.drawn >= self.end:
            raise LimitError(_TOO_MANY_DRAWS)


class StrategyView(NamedTuple):
    """What a person at the table sees, and the strategy's own parameters and held cards."""

    states: Int64Array
    faces: Int64Array
    scores: Int64Array
    first: int
    seat: int
    pairs_left: int
    hidden: object
    held: object
    parameters: FloatArray


_MIND = types.Array(types.int64, 1, "C")
_RNG = numba.typeof(Stream(LimitedWords(new_words(0, 0), 0)))
_HINT = (
    f"Note that view is read-only and has {', '.join(StrategyView._fields)}; "
    "held has add, discard and sure_card; "
    "rng has below, uniform, normal, exponential and choice; list(s) lists a set of positions"
)
_checked: set[tuple[UserCode, object]] = set()
"""The code that has passed every check, with each type of view."""


@cache
def _view_type(cards: int) -> Any:
    queue, shown = new_held_queue(cards), _MIND.copy(readonly=True)
    hidden = Sealed(numba.typeof(Positions(queue.held, queue.held, 0)))
    held = Sealed(numba.typeof(HeldPositions(queue.held, queue, np.empty(0, np.int64), 0)))
    fields = [shown] * 3 + [types.int64] * 3 + [hidden, held, shown.copy(dtype=types.float64)]
    view = types.NamedTuple(fields, StrategyView)
    numba.extending.lower_setattr_generic(view)(_refuse_to_set)
    return view


def _refuse_to_set(*_: object) -> None:
    """Numba refuses too, but names no line."""
    raise numba.TypingError("the view cannot be changed")


def compile_strategy(code: UserCode, key: str, cards: int) -> None:
    """Compile a strategy's functions for boards of this kind, or say what is wrong with them."""
    choose, observe = code.functions
    view = _view_type(1 if cards <= GROUP else GROUP + 1)
    if (code, view) in _checked:
        return
    compiled = partial(compiled_for, names={view: "view", _RNG: "rng"}, hint=_HINT)
    with jit_enabled():
        chooses = compiled(choose, (_MIND, view, _RNG), f"choose of the strategy {key}")
        if not isinstance(returned := chooses.signature.return_type, types.Integer):
            wanted = f"choose of the strategy {key} must return an integer on every path"
            if isinstance(returned, types.Optional):
                raise ValueError(
                    f"{wanted}; end it with `return -1`, even if that is never reached"
                )
            raise ValueError(f"{wanted}, not {returned}")
        compiled(observe, (_MIND, view, types.int64, types.int64), f"observe of the strategy {key}")
    _checked.add((code, view))


@calls_user_code
def call_choose(code: Any, mind: Any, view: Any, rng: Any) -> Any:
    """Return the position that a strategy chooses."""
    choose, _ = UserCode.of_type(code).functions
    return lambda code, mind, view, rng: int64(choose(mind, view, rng))


@calls_user_code
def call_observe(code: Any, mind: Any, view: Any, position: Any, face: Any) -> Any:
    """Show a strategy a flip, and free anything that it returns."""
    _, observe = UserCode.of_type(code).functions

    def observe_only(code: Any, mind: Any, view: Any, position: int, face: int) -> None:
        observe(mind, view, position, face)

    return observe_only
