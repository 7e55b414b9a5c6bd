"""Drawing the words of a sample in turn, inside a kernel."""

from typing import NamedTuple

from fastcore._core import philox
from fastcore._core.arrays import UInt32Array
from fastcore._core.compiler import simd
from fastcore._core.compiler.jit import int64, uint64
from fastcore._core.compiler.structs import records, struct

_AT_ONCE = philox.WORDS_AT_ONCE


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
        if at == 0:
            philox.words_of_sample(self.seed, self.cursor.sample, self.purpose, w >> 2, self.buffer)
        return uint64(self.buffer[at])

    def fraction(self, bound: int) -> int:
        """Draw a word whose product with `bound` has an exactly uniform high half."""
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
