"""Drawing the words of a sample in turn, inside a kernel, and the `Stream` that users draw from."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numba import TypingError, extending, types
from numpy.typing import NDArray

from fastcore._core import philox, ziggurat
from fastcore._core.arrays import UInt32Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import AS_CALLEE, NUMBERS, int64, uint64
from fastcore._core.compiler.sealed import Sealed, operation, unseal
from fastcore._core.compiler.structs import records, struct
from fastcore.errors import LimitError

_AT_ONCE = philox.WORDS_AT_ONCE
MAX_BOUND = 2**32
_PERIOD = 2**34
NOTHING_TO_CHOOSE = "rng.choice(population) needs a population that is not empty"

# A stream's state, which serves as its `Cursor` too. As a field of a tuple the seed would come
# back from compiled code as a Python integer, which Numba then takes for an int64.
_FIELDS = [
    ("seed", np.uint64),
    ("sample", np.int64),
    ("drawn", np.int64),
    ("workspace", np.uint32, philox.WORDS_AT_ONCE),
]
_STATE = np.dtype((np.record, np.dtype(_FIELDS, align=True)))


class Cursor:
    """Which word comes next."""

    sample: int
    drawn: int


@struct
class Words(NamedTuple):
    """The words of one purpose, for one sample after another."""

    seed: int
    purpose: int
    cursor: Cursor
    buffer: UInt32Array
    """Where words wait, as Philox makes a vector of blocks at a time."""

    def start(self, sample: int) -> None:
        """Go to the first word of a sample."""
        self.cursor.sample, self.cursor.drawn = sample, 0

    def word(self) -> int:
        """Draw 32 bits, as a uint64."""
        w = self.cursor.drawn
        self.cursor.drawn = w + 1
        at = uint64(w & (_AT_ONCE - 1))
        if simd.rarely(at == 0):
            philox.words_of_sample(self.seed, self.cursor.sample, self.purpose, w >> 2, self.buffer)
        return uint64(self.buffer[at])

    def fraction(self, bound: int) -> int:
        """Draw a word that, as a fraction of 2**32, times `bound` has an exactly uniform floor."""
        w = self.cursor.drawn
        return philox.accepted(self.seed, self.cursor.sample, self.purpose, w, self.word(), bound)

    def fractions(self, bounds: UInt32Array, out: UInt32Array) -> None:
        """Draw a `fraction` for each bound, as the first words of a sample."""
        whole, sample = len(bounds) & -_AT_ONCE, self.cursor.sample
        philox.words_of_sample(self.seed, sample, self.purpose, 0, out[:whole])
        for start in range(0, whole, _AT_ONCE):
            some = simd.load(bounds, start, _AT_ONCE)
            if simd.count(simd.load(out, start, _AT_ONCE) * some < some):
                for w in range(start, start + _AT_ONCE):
                    out[w] = philox.accepted(self.seed, sample, self.purpose, w, out[w], bounds[w])
        self.cursor.drawn = whole
        for w in range(whole, len(bounds)):
            out[w] = self.fraction(bounds[w])

    def below(self, bound: int) -> int:
        """Draw an integer from 0 up to `bound`."""
        return int64(self.fraction(bound) * uint64(bound) >> uint64(32))


def new_words(seed: int, purpose: int) -> Words:
    """Allocate what one thread needs to draw words."""
    return Words(uint64(seed), purpose, records(Cursor, 1)[0], philox.word_buffer(1))


class WordSource(Protocol):
    """A struct that a `Stream` draws from, as from `Words`."""

    def word(self) -> int: ...

    def below(self, bound: int) -> int: ...


@struct
class OwnedWords(NamedTuple):
    """Words for users that own their state, so they may be returned and stored like any value.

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
        return ziggurat.fraction_of(ziggurat.long_word(self.words))

    def normal(self) -> float:
        """Draw from the normal distribution with mean 0 and standard deviation 1."""
        return ziggurat.normal(self.words)

    def exponential(self) -> float:
        """Draw from the exponential distribution with mean 1."""
        return ziggurat.exponential(self.words)

    def choice(self, population: Any) -> Any:
        """Draw one of a flat array or list of numbers, or of a strategy's set, uniformly."""
        return _chosen(population, self)


def _chosen(population: Any, rng: Stream) -> Any:
    if len(population) == 0:
        raise ValueError(NOTHING_TO_CHOOSE)
    return population[rng.below(len(population))]


@operation(_chosen, types.BaseNamedTuple)
def _chosen_from_a_set(population: Sealed, rng: Stream) -> int:
    return int64(unseal(population).drawn_by(rng))


@extending.overload(_chosen, AS_CALLEE | {"_nrt": True})  # type: ignore[untyped-decorator]
def _chosen_from_numbers(population: Any, rng: Stream) -> Any:
    """`Stream.choice` counts no references, so it could return nothing but a number."""
    is_flat = isinstance(population, types.List | types.UniTuple | types.Array)
    if is_flat and getattr(population, "ndim", 1) == 1 and population.dtype in NUMBERS:
        return _chosen
    raise TypingError("rng.choice(population) needs a flat array or list of numbers, or a set")


@extending.register_jitable  # type: ignore[untyped-decorator]
def new_stream(seed: int, sample: int) -> Stream:
    """Start a sample's stream, in Python or in code that may allocate."""
    states = np.zeros(1, _STATE)
    states[0].seed, states[0].sample, states[0].drawn = seed, sample, 0
    return Stream(OwnedWords(states))
