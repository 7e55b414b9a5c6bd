"""How the scalar simulator reaches the two functions of a `Strategy`, and what they are shown."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numba
from numba import types

from fastcore._core import philox
from fastcore._core.arrays import Int64Array, UInt32Array
from fastcore._core.compiler.jit import int64, jit_enabled, jitable, uint64
from fastcore._core.compiler.structs import records, struct
from fastcore._core.compiler.user_kernels import address_of, array_at, compiled_for
from fastcore._core.words import Cursor, Stream, Words
from fastcore.errors import LimitError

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


@numba.extending.register_jitable(inline="always")  # type: ignore[untyped-decorator]
def rng_for_a_call(seed: int, purpose: int, cursor: Cursor, workspace: UInt32Array) -> Stream:
    """Make what one call of `choose` draws from."""
    words = Words(seed, purpose, cursor, workspace)
    return Stream(LimitedWords(words, cursor.drawn + MAX_DRAWS))


class StrategyView(NamedTuple):
    """What a person at the table sees. The arrays are read-only."""

    states: Int64Array
    faces: Int64Array
    scores: Int64Array
    first: int
    seat: int
    pairs_left: int


class Arguments:
    """All that is passed to a strategy at one seat. A name that ends in `_at` is an address."""

    mind_at: int
    mind_length: int
    states_at: int
    faces_at: int
    cards: int
    scores_at: int
    seats: int
    first: int
    mover: int
    pairs_left: int
    position: int
    """The card to observe."""
    seed: int
    purpose: int
    cursor_at: int
    buffer_at: int


class Entries(NamedTuple):
    """The addresses of two functions that each take the `Arguments`."""

    choose: int
    observe: int


# The types of the arrays that a strategy is handed.
WRITABLE = types.Array(types.int64, 1, "C")
READ_ONLY = WRITABLE.copy(readonly=True)
_CURSORS = numba.typeof(records(Cursor, 1))
BUFFER = types.Array(types.uint32, 1, "C")
_VIEW = types.NamedTuple([READ_ONLY] * 3 + [types.int64] * 3, StrategyView)
_ARGUMENTS = numba.typeof(records(Arguments, 1)[0])
_HINT = (
    f"Note that view is read-only and has {', '.join(StrategyView._fields)}; "
    "rng has below and uniform"
)


@numba.extending.lower_setattr_generic(_VIEW)  # type: ignore[untyped-decorator]
def _refuse_to_set(*_: object) -> None:
    """Numba refuses too, but names no line."""
    raise numba.TypingError("the view cannot be changed")


@jitable
def _mind_and_view(given: Arguments) -> tuple[Int64Array, StrategyView]:
    return array_at(given.mind_at, given.mind_length, WRITABLE), StrategyView(
        array_at(given.states_at, given.cards, READ_ONLY),
        array_at(given.faces_at, given.cards, READ_ONLY),
        array_at(given.scores_at, given.seats, READ_ONLY),
        given.first,
        given.mover,
        given.pairs_left,
    )


@cache
@jit_enabled()
def entries_to(choose: Any, observe: Any, key: str) -> Entries:
    """Compile a strategy's jitted functions, once in a process."""
    rng_type = numba.typeof(
        rng_for_a_call(uint64(0), 0, records(Cursor, 1)[0], philox.word_buffer(1))
    )
    compiled = partial(compiled_for, names={_VIEW: "view", rng_type: "rng"}, hint=_HINT)
    chooses = compiled(choose, (WRITABLE, _VIEW, rng_type), f"choose of the strategy {key}")
    if not isinstance(returned := chooses.signature.return_type, types.Integer):
        wanted = f"choose of the strategy {key} must return an integer on every path"
        if isinstance(returned, types.Optional):
            raise ValueError(f"{wanted}; end it with `return -1`, even if that is never reached")
        raise ValueError(f"{wanted}, not {returned}")
    observed = WRITABLE, _VIEW, types.int64, types.int64
    compiled(observe, observed, f"observe of the strategy {key}")

    def choose_at(given: Arguments) -> int:
        mind, view = _mind_and_view(given)
        cursor = array_at(given.cursor_at, 1, _CURSORS)[0]
        workspace = array_at(given.buffer_at, philox.WORDS_AT_ONCE, BUFFER)
        rng = rng_for_a_call(uint64(given.seed), given.purpose, cursor, workspace)
        return int64(choose(mind, view, rng))

    def observe_at(given: Arguments) -> int:
        mind, view = _mind_and_view(given)
        observe(mind, view, given.position, view.faces[given.position])
        return 0

    return Entries(_address(choose_at), _address(observe_at))


@jit_enabled()
def discarding(observe: Any) -> Any:
    """Wrap `observe` for a kernel, which could not free an array that it returned."""

    def observe_only(mind: Int64Array, view: StrategyView, position: int, face: int) -> None:
        observe(mind, view, position, face)

    compiled = numba.njit(observe_only, forceinline=True)
    compiled.compile((WRITABLE, _VIEW, types.int64, types.int64))
    return compiled


def _address(function: Callable[[Arguments], int]) -> int:
    return address_of(numba.njit(types.int64(_ARGUMENTS))(function).overloads[_ARGUMENTS,])
