"""Undoing weights: rows drawn in proportion to them become uniform ones, and no others do.

Lay the items that are left end to end, each as long as its weight. A right sampler draws the item
under a uniform point, so a random point within that item is uniform too. The item under the same
point, among equal ones that the new row has left, is the new row's draw. So equal weights
change nothing.

Rosenblatt (1952), "Remarks on a multivariate transformation".
"""

from typing import NamedTuple, Self

import numpy as np

from fastcore._core import checks, philox
from fastcore._core.arrays import FloatArray
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._core.compiler.structs import struct
from fastcore._core.words import Words, new_words
from fastcore.shuffles._audit.items import CodeArray
from fastcore.shuffles._audit.rows import slices


@struct
class SumTree(NamedTuple):
    """Node i is the sum of nodes 2i and 2i + 1, and the second half are the leaves.

    A sum is always added afresh. Taking a large weight off it would lose the small ones.
    """

    sums: FloatArray

    def set_leaf(self, leaf: int, value: float) -> None:
        sums, node = self.sums, len(self.sums) // 2 + int64(leaf)
        sums[node] = value
        while node > 1:
            node >>= 1
            sums[node] = sums[2 * node] + sums[2 * node + 1]

    def sum_before(self, leaf: int) -> float:
        total, node = 0.0, len(self.sums) // 2 + int64(leaf)
        while node > 1:
            total += self.sums[node - 1] * (node & 1)
            node >>= 1
        return total

    def leaf_at(self, offset: float) -> int:
        node = 1
        while 2 * node < len(self.sums):
            left = self.sums[2 * node]
            is_right = offset >= left
            node, offset = 2 * node + is_right, offset - left * is_right
        return node - len(self.sums) // 2


def _tree_of(values: FloatArray) -> SumTree:
    size = 1 << (len(values) - 1).bit_length()
    sums = np.zeros(2 * size)
    sums[size : size + len(values)] = values
    while (size := size // 2) >= 1:
        sums[size : 2 * size] = sums[2 * size : 4 * size : 2] + sums[2 * size + 1 : 4 * size : 2]
    return SumTree(sums)


class Weighting(NamedTuple):
    """The weights, and trees of the items that a row and its uniform twin have left."""

    weights: FloatArray
    weighted: SumTree
    equal: SumTree
    words: Words

    @classmethod
    def of(cls, weights: FloatArray, seed: int) -> Self:
        checks.memory(f"weights for {len(weights):,} items", 9 * weights.nbytes)
        trees = _tree_of(weights), _tree_of(np.ones(len(weights)))
        return cls(weights, *trees, new_words(seed, philox.UNDOING_WEIGHTS))

    def undone(self, rows: CodeArray, first: int) -> CodeArray:
        """Return the uniform twins of the samples from `first` on."""
        twins = np.empty_like(rows)
        if rows.shape[1] <= _WHOLE_ROW:
            _undo_rows(self, first, rows, twins)
            return twins
        for sample, (row, twin) in enumerate(zip(rows, twins, strict=True), first):
            self.words.start(sample)
            for step in _undo, _put_back:
                for part in slices(len(row)):
                    step(self, row[part], twin[part])
        return twins


_WHOLE_ROW = 2**16  # A longer row is taken in slices, for Ctrl-C.


@kernel
def _undo_rows(weighting: Weighting, first: int, rows: CodeArray, twins: CodeArray) -> None:
    for i in range(len(rows)):
        weighting.words.start(first + i)
        _undo(weighting, rows[i], twins[i])
        _put_back(weighting, rows[i], twins[i])


@kernel
def _undo(weighting: Weighting, row: CodeArray, twin: CodeArray) -> None:
    weights, weighted, equal, words = weighting
    for place, item in enumerate(row):
        within = (words.word() << uint64(21) | words.word() >> uint64(11)) / 2.0**53
        point = (weighted.sum_before(item) + within * weights[item]) / weighted.sums[1]
        left = equal.sums[1]
        twin[place] = equal.leaf_at(point * left if point < 1 else left - 1)  # It may be NaN.
        weighted.set_leaf(item, 0.0)
        equal.set_leaf(twin[place], 0.0)


@kernel
def _put_back(weighting: Weighting, row: CodeArray, twin: CodeArray) -> None:
    for place, item in enumerate(row):
        weighting.weighted.set_leaf(item, weighting.weights[item])
        weighting.equal.set_leaf(twin[place], 1.0)
