"""Fisher-Yates, the fair shuffle: swap places n-1, ..., 1 each with one at or below it."""

import numpy as np

from fastcore._core.arrays import FloatArray, IntArray, UInt8Array
from fastcore.shuffles._methods.picks import tile_picks
from fastcore.shuffles._methods.swaps import DownwardRows, DownwardTiles, Swapping, after_swaps


class FisherYates(Swapping):
    usage = "fisher-yates"

    @staticmethod
    def bounds(n: int) -> IntArray:
        return np.arange(1, n + 1)

    def row_kernel(self, n: int) -> DownwardRows:
        return DownwardRows(self.plan(n))

    def tile_kernel(self, n: int, seed: int) -> DownwardTiles:
        return DownwardTiles(tile_picks(self.plan(n), seed))

    def distribution(self, orderings: UInt8Array) -> FloatArray:
        steps = list(enumerate(self.bounds(orderings.shape[1]).tolist()))
        return after_swaps(orderings, reversed(steps))


METHOD = FisherYates
