"""Undoing weights: rows drawn in proportion to them become uniform ones, and no others do.

Lay the items that are left end to end, each as long as its weight. A right sampler draws the item
under a uniform point, so a random point within that item is uniform too. The item under the same
point, among equal ones that the new row has left, is the new row's draw. So equal weights
change nothing.

Rosenblatt (1952), "Remarks on a multivariate transformation".
"""

from typing import NamedTuple

import numpy as np

from fastcore._core import checks, philox
from fastcore._core.arrays import FloatArray
from fastcore._core.compiler.jit import int64, kernel, uint64
from fastcore._core.compiler.structs import struct
from fastcore._core.words import Words, new_words
from fastcore.shuffles._audit.items import CodeArray
from fastcore.shuffles._audit.rows import SLICE_LENGTH, slices

_LAST_POINT = 1 - 2.0**-40


@struct
class Line(NamedTuple):
    """The items that are left, end to end, as a tree of sums.

    Node i is the sum of nodes 2i and 2i + 1, and the second half are the leaves.
    A sum is always added afresh. Taking a large weight off it would lose the small ones.
    """

    lengths: FloatArray
    sums: FloatArray

    def put_back(self, items: CodeArray) -> None:
        for item in items:
            self.set_leaf(item, self.lengths[item])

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


def _line_of(values: FloatArray) -> Line:
    size = 1 << (len(values) - 1).bit_length()
    sums = np.zeros(2 * size)
    sums[size : size + len(values)] = values
    while (size := size // 2) >= 1:
        sums[size : 2 * size] = sums[2 * size : 4 * size : 2] + sums[2 * size + 1 : 4 * size : 2]
    return Line(values, sums)


class Weighting:
    """Undoes the weights of one thread's rows."""

    def __init__(self, weights: FloatArray, seed: int) -> None:
        checks.memory(f"weights for {len(weights):,} items", 15 * weights.nbytes)
        self._words, order = (
            new_words(seed, philox.UNDOING_WEIGHTS),
            np.argsort(weights, kind="stable"),
        )
        self._rank = np.argsort(order).astype(np.uint32)
        self._by_item, self._by_weight = _line_of(weights), _line_of(weights[order])
        self._equal = _line_of(np.ones(len(weights)))

    def undone(self, rows: CodeArray, first: int) -> CodeArray:
        """Return the uniform twins of the samples from `first` on."""
        points, twins = self._points(self._by_item, rows, first), np.empty_like(rows)
        for i in range(0, len(rows), step := _rows_at_once(rows)):
            for part in slices(rows.shape[1]):
                _draw(self._equal, points[i : i + step], part.start, part.stop, twins[i : i + step])
        return twins

    def quantiles(self, rows: CodeArray, first: int) -> FloatArray:
        """Return the draws' points if the items lie from the lightest to the heaviest."""
        return self._points(self._by_weight, self._rank[rows], first)

    def _points(self, line: Line, rows: CodeArray, first: int) -> FloatArray:
        points = np.empty(rows.shape)
        for i in range(0, len(rows), step := _rows_at_once(rows)):
            for part in slices(rows.shape[1]):
                some = rows[i : i + step], part.start, part.stop, points[i : i + step]
                _locate(line, self._words, first + i, *some)
        return points


def _rows_at_once(rows: CodeArray) -> int:
    """A row that is taken in slices must be taken alone."""
    return len(rows) if rows.shape[1] <= SLICE_LENGTH else 1


@kernel
def _locate(
    line: Line, words: Words, first: int, rows: CodeArray, start: int, stop: int, points: FloatArray
) -> None:
    """Find a random point within each item, as a fraction of those left."""
    for i in range(len(rows)):
        if start == 0:
            words.start(first + i)
        for place in range(start, stop):
            item = rows[i, place]
            within = (words.word() << uint64(21) | words.word() >> uint64(11)) / 2.0**53
            point = (line.sum_before(item) + within * line.lengths[item]) / line.sums[1]
            points[i, place] = point if point < _LAST_POINT else _LAST_POINT  # Also for NaN.
            line.set_leaf(item, 0.0)
        if stop == rows.shape[1]:
            line.put_back(rows[i])


@kernel
def _draw(line: Line, points: FloatArray, start: int, stop: int, rows: CodeArray) -> None:
    """Draw the item under each point."""
    for i in range(len(rows)):
        for place in range(start, stop):
            rows[i, place] = line.leaf_at(points[i, place] * line.sums[1])
            line.set_leaf(rows[i, place], 0.0)
        if stop == rows.shape[1]:
            line.put_back(rows[i])
