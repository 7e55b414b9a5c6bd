"""Gilbert-Shannon-Reeds riffles."""

import math
import re
from typing import NamedTuple

import numpy as np

from fastcore._core import checks
from fastcore._core.arrays import FloatArray, IntArray, UInt8Array
from fastcore._core.jit import int64, uint64
from fastcore._core.structs import struct
from fastcore._core.words import Words
from fastcore.shuffles import _orderings
from fastcore.shuffles._methods.method import Method

_MAX_RIFFLES = 64
_NAME = re.compile(r"riffle:-?[0-9]{1,20}")


@struct
class RiffleRows(NamedTuple):
    """Tosses a coin for each place. Tails places take the top packet in order, heads the rest."""

    riffles: int

    def shuffle_row(self, words: Words, row: IntArray, scratch: IntArray) -> None:
        n = len(row)
        for _ in range(self.riffles):
            heads = 0
            for start in range(0, n, 32):  # The items move to `scratch`, and leave their coins.
                coins = int64(words.word())
                for toss in range(min(32, n - start)):
                    place, coin = uint64(start + toss), coins >> toss & 1
                    scratch[place], row[place] = row[place], coin
                    heads += coin
            top, bottom = 0, n - heads
            for place in range(n):
                coin = int64(row[uint64(place)])
                row[uint64(place)] = scratch[uint64(top + coin * (bottom - top))]
                top, bottom = top + 1 - coin, bottom + coin


class Riffle(Method):
    usage = "riffle:7"

    def __init__(self, name: str, argument: str) -> None:
        super().__init__(name, argument)
        riffles = int(name.removeprefix("riffle:"))
        self.riffles = checks.integer(
            f"the number of riffles in {argument}", riffles, limit=_MAX_RIFFLES
        )
        self.passes = max(1, riffles // 2)

    @classmethod
    def is_named(cls, text: str) -> bool:
        return bool(_NAME.fullmatch(text))

    def row_kernel(self, n: int) -> RiffleRows:
        return RiffleRows(self.riffles)

    def distribution(self, orderings: UInt8Array) -> FloatArray:
        n, places = orderings.shape[1], _orderings.inverses(orderings)
        chances = np.array([ways / 2 ** (self.riffles * n) for ways in tosses_for(n, self.riffles)])
        return np.asarray(chances[(places[:, 1:] < places[:, :-1]).sum(axis=1)])


def tosses_for(n: int, riffles: int) -> list[int]:
    """Count the tosses that give any one ordering with 1, 2, ... rising sequences."""
    ways = [math.comb(2**riffles + n - 1, n)]
    for top in range(2**riffles + n - 1, 2**riffles, -1):
        ways.append(ways[-1] * max(0, top - n) // top)
    return ways


METHOD = Riffle
