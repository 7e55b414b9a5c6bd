"""The random numbers that users' compiled code draws."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numba import extending
from numpy.typing import NDArray

from fastcore._core import philox
from fastcore._core.compiler.jit import int64, uint64
from fastcore._core.compiler.structs import struct
from fastcore._core.words import Words
from fastcore.errors import LimitError

MAX_BOUND = 2**32
_PERIOD = 2**34

# A stream's state, which serves as its `Cursor` too. As a field of a tuple the seed would come
# back from compiled code as a Python integer, which Numba then takes for an int64.
_FIELDS = [
    ("seed", np.uint64),
    ("sample", np.int64),
    ("drawn", np.int64),
    ("workspace", np.uint32, philox.WORDS_AT_ONCE),
]
_STATE = np.dtype((np.record, np.dtype(_FIELDS, align=True)))


class WordSource(Protocol):
    """A struct that a `Stream` draws from, as from `Words`."""

    def word(self) -> int: ...

    def below(self, bound: int) -> int: ...


@struct
class OwnedWords(NamedTuple):
    """Words of the users' purpose, which may be returned and stored like any other value.

    `Words` may not: Numba copies its record on return, and a record keeps no array alive.
    """

    states: NDArray[Any]
    """Just one."""

    def word(self) -> int:
        state = self.states[0]
        self.require_words_left()
        return Words(state.seed, philox.USERS, state, state.workspace[:]).word()

    def below(self, bound: int) -> int:
        state = self.states[0]
        self.require_words_left()
        return Words(state.seed, philox.USERS, state, state.workspace[:]).below(bound)

    def require_words_left(self) -> None:
        if self.states[0].drawn >= _PERIOD:
            raise LimitError("a stream would repeat after 2**34 words; start one for each sample")


@struct
class Stream(NamedTuple):
    """Random numbers, drawn in turn. It comes from `stream`, or is handed to a strategy.

    Examples
    --------
    >>> from fastcore import kernels
    >>> rng = kernels.stream(1, 0)
    >>> rng.below(6), rng.uniform()
    (4, 0.2225540719752147)
    """

    words: WordSource

    def below(self, n: int) -> int:
        """Draw an integer from 0 to ``n - 1``, exactly uniformly. `n` is from 1 to 2**32."""
        if not 1 <= n <= MAX_BOUND or n != int64(n):
            raise ValueError("rng.below(n) needs a whole n from 1 to 2**32")
        return int(self.words.below(int64(n)))

    def uniform(self) -> float:
        """Draw a float that is at least 0 and below 1, with 53 random bits."""
        low = self.words.word()
        return float((self.words.word() << uint64(32) | low) >> uint64(11)) / 2.0**53


@extending.register_jitable  # type: ignore[untyped-decorator]
def new_stream(seed: int, sample: int) -> Stream:
    """Start a sample's stream, in Python or in code that may allocate."""
    states = np.empty(1, _STATE)
    states[0].seed, states[0].sample, states[0].drawn = seed, sample, 0
    return Stream(OwnedWords(states))
